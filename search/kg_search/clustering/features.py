"""What documents are compared by: their concepts with the ancestors of those, and their phrases."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from kg_indexing.learning.vectors import matrix_of, tf_idf, unit
from kg_indexing.phrases import key_phrases
from kg_indexing.records import Record
from kg_indexing.text import clean
from kg_ontologies.arrays import Flags, Floats, Ints, Rows
from kg_ontologies.measures import Measure

DECAY = 0.5
"""What an ancestor keeps of a concept's weight, at each step up."""
GIVEN_WEIGHT, FOUND_WEIGHT = 2.5, 0.6
"""Of a document's concepts, where its words weigh 1."""


@dataclass(frozen=True)
class Annotations:
    """Each document's given subjects, or else the concepts found in it."""

    measure: Measure
    concepts: Rows
    counts: Floats
    weights: Floats
    """These two run beside `concepts.values`. A given subject has 1 in both."""
    given: Flags
    """For each document, whether its concepts were given."""

    def of(self, documents: Iterable[int]) -> list[Ints]:
        return [self.concepts.row(document) for document in documents]

    @cached_property
    def vectors(self) -> sparse.csr_array:
        """A concept brings its ancestors, the less the farther up and the less informative they are."""
        ontology = self.measure.ontology
        shares = DECAY**ontology.ancestor_arcs * np.maximum(self.measure.ic, 0.01)[ontology.ancestors.values]
        lineages = unit(matrix_of(ontology.ancestors, len(ontology), shares.astype(np.float32)))
        return unit(matrix_of(self.concepts, len(ontology), self.weights) @ lineages)


class Phrases:
    """The documents' words, and their whole phrases."""

    def __init__(self, records: Iterable[Record], language: str) -> None:
        self.language = language
        columns: dict[str, int] = {}
        wordings: Counter[tuple[int, str]] = Counter()
        rows = []
        for record in records:
            row = []
            for phrase in key_phrases("\n\n".join(clean(text).text for text in record.texts), language):
                if phrase.whole or " " not in phrase.text:
                    column = columns.setdefault(phrase.key, len(columns))
                    wordings[column, phrase.text] += 1
                    row.append(column)
            rows.append(np.array(row, np.int32))
        counts = matrix_of(Rows.of(rows), len(columns))
        shared = np.flatnonzero(counts.sign().sum(axis=0) > 1)
        self.counts = counts[:, shared].log1p()
        keys, commonest = list(columns), dict(pair for pair, _ in reversed(wordings.most_common()))
        self.keys = [keys[column] for column in shared]
        self.wordings = [" ".join(commonest[column].split()) for column in shared.tolist()]


def document_vectors(phrases: Phrases, annotations: Annotations | None) -> sparse.csr_array:
    """Given subjects outweigh the words. Found concepts, which come from the words, weigh less than those."""
    words = tf_idf(phrases.counts)
    if annotations is None:
        return words
    concepts = annotations.vectors
    shared = sparse.diags_array((concepts.sign().sum(axis=0) > 1).astype(np.float32))
    balance = sparse.diags_array(np.where(annotations.given, GIVEN_WEIGHT, FOUND_WEIGHT).astype(np.float32))
    return unit(sparse.hstack([balance @ unit(concepts @ shared), words], format="csr"))
