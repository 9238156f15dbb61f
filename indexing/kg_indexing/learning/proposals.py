"""The learnt terms that an ontology lacks, and where each would go."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from kg_indexing.extraction.lexicon import Lexicon
from kg_indexing.learning.terms import heads
from kg_indexing.learning.thesaurus import Entry, Proposal
from kg_indexing.learning.vectors import matrix_of
from kg_ontologies.arrays import Rows

LEAST_COMPANY = 0.3
"""The share of a term's texts that must mention a concept, for the two to be related."""
LEAST_FOR_WORD = 10
LEAST_LIFT = 4
"""And how many times that share must exceed the concept's share of all texts."""


def propose(
    terms: Sequence[Entry], documents: sparse.csr_array, lexicon: Lexicon, mentioned: Rows
) -> Iterator[Proposal]:
    """`documents` has a column for each term. Its rows, and those of `mentioned`, are the same texts."""
    ontology = lexicon.ontology
    mentions = matrix_of(mentioned, len(ontology)).sign()
    shared, frequencies = sparse.csr_array(documents.T @ mentions), mentions.sum(axis=0)
    for i, term in enumerate(terms):
        spelled_out = [label for label in term.alternatives if not label.isupper()]
        if any(map(lexicon.meanings, [term.label, *spelled_out])):
            continue
        row = slice(shared.indptr[i], shared.indptr[i + 1])
        concepts, both = shared.indices[row], shared.data[row]
        dice = dict(zip(concepts.tolist(), 2 * both / (frequencies[concepts] + term.documents), strict=True))
        kinds = next(filter(None, map(lexicon.meanings, heads(term.label, ontology.language))), [])
        bar = np.maximum(LEAST_COMPANY, LEAST_LIFT * frequencies[concepts] / mentioned.size)
        close = np.sort(concepts[both >= np.maximum(2, bar * term.documents)]).tolist()
        if " " not in term.label and not (close and term.documents >= LEAST_FOR_WORD):
            continue  # A lone word that is rare or belongs nowhere is seldom a concept.
        best = max(kinds or close, key=lambda concept: dice.get(concept, 0), default=None)
        place = None if best is None else ontology.concept(best)
        yield Proposal(
            *(term.iri, term.label, term.alternatives, term.documents, ontology.name, place),
            "broader" if kinds else "related" if close else None,
        )
