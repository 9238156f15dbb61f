"""Labels as numbers. A key is the sum of its words' roots, so all the variants of a label share it."""

from itertools import chain
from typing import NamedTuple

import numpy as np

from kg_indexing.extraction.labels import wordings
from kg_indexing.extraction.memo import Memo
from kg_indexing.extraction.words import PAUSE, TOKEN, morphology
from kg_ontologies.arrays import Ints, Offsets
from kg_ontologies.ontology import Ontology

LONGEST_TERM = 24
"""In tokens."""


class Keys(NamedTuple):
    keys: Offsets
    """Sorted."""
    terms: Ints
    """For each of `keys`, a position in the ontology's `terms`."""
    roots: Offsets
    """Every root that a label has."""
    pauses: Offsets
    """The keys of the beginnings of labels that go on after punctuation or a conjunction."""
    edged: Offsets
    """The keys of labels that start or end with a token that adds nothing, such as "vitamin A"."""


def label_keys(ontology: Ontology) -> Keys:
    terms, sizes, tokens = _tokenised(ontology)
    owners = np.repeat(np.arange(len(terms)), sizes)
    starts = np.cumsum(sizes) - sizes
    content = tokens > 0
    sums = np.concatenate([[0], np.cumsum(tokens * content)])  # If it wraps around, differences still hold.
    keys = sums[starts + sizes] - sums[starts]
    pauses = np.flatnonzero(tokens == PAUSE)
    order = np.argsort(keys, kind="stable")
    return Keys(
        keys[order],
        terms[order],
        np.unique(tokens[content]),
        np.setdiff1d(sums[pauses] - sums[starts[owners[pauses]]], [0]),
        np.unique(keys[~(content[starts] & content[starts + sizes - 1])]),
    )


def _tokenised(ontology: Ontology) -> tuple[Ints, Offsets, Offsets]:
    """Each wording's term and number of tokens, and the roots of all their tokens."""
    words = morphology(ontology.language).words
    chunks: Memo[str, list[int]] = Memo(lambda chunk: [words[token].root for token in TOKEN.findall(chunk)])
    terms, sizes, tokens = [], [], []
    labelled = zip(ontology.terms, ontology.term_preferred.tolist(), strict=True)
    for term, (label, preferred) in enumerate(labelled):
        for wording, _ in wordings(label, preferred):
            roots = [*chain.from_iterable(map(chunks.__getitem__, wording.split()))]
            if 0 < len(roots) <= LONGEST_TERM:
                terms.append(term)
                sizes.append(len(roots))
                tokens += roots
    return np.array(terms, np.int32), np.array(sizes, np.int64), np.array(tokens, np.int64)
