"""What documents are compared by: their concepts with the ancestors of those, and their phrases."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from kg_indexing.learning.vectors import matrix_of, tf_idf, unit
from kg_indexing.phrases import key_phrases, plain_text
from kg_indexing.records import Record
from kg_indexing.workers import batched
from kg_ontologies.arrays import Flags, Floats, Ints, Rows
from kg_ontologies.measures import Measure
from kg_search.clustering.tree import Leaf

DECAY = 0.5
"""What an ancestor keeps of a concept's weight, at each step up."""
GIVEN_WEIGHT, FOUND_WEIGHT = 2.5, 0.6
"""Of a document's concepts, where its words weigh 1."""
BATCH = 10_000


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


class Texts:
    """The documents' words and whole phrases. Each counts from the first batch in which two share it."""

    def __init__(self, records: Iterable[Record], language: str) -> None:
        self.language = language
        self.leaves: list[Leaf] = []
        self.wordings: list[str] = []
        self._columns: dict[str, int] = {}
        parts = [self._read(batch) for batch in batched(records, BATCH)] or [self._read([])]
        self.keys = list(self._columns)
        for part in parts:
            part.resize(part.shape[0], len(self.keys))
        self.counts = sparse.vstack(parts, format="csr")

    def _read(self, records: list[Record]) -> sparse.csr_array:
        for record in records:
            source = (record.model_extra or {}).get("source_id")
            self.leaves.append(Leaf(str(record.id), record.title, None if source is None else str(source)))
        phrases = key_phrases(list(map(plain_text, records)), self.language)
        uses = phrases.whole | np.array([" " not in key for key in phrases.keys], bool)[phrases.ids]
        known = np.array([key in self._columns for key in phrases.keys], bool)
        new = (phrases.frequencies(uses) > 1) & ~known
        for key, wordings in phrases.wordings(uses & new[phrases.ids]).items():
            self._columns[key] = len(self._columns)
            self.wordings.append(wordings.most_common(1)[0][0])
        columns = np.array([self._columns.get(key, -1) for key in phrases.keys], np.int32)[phrases.ids]
        return matrix_of(phrases.rows(uses & (columns >= 0), columns), len(self._columns)).log1p()


def document_vectors(texts: Texts, annotations: Annotations | None) -> sparse.csr_array:
    """Given subjects outweigh the words. Found concepts, which come from the words, weigh less than those."""
    words = tf_idf(texts.counts)
    if annotations is None:
        return words
    concepts = annotations.vectors
    shared = sparse.diags_array((concepts.sign().sum(axis=0) > 1).astype(np.float32))
    balance = sparse.diags_array(np.where(annotations.given, GIVEN_WEIGHT, FOUND_WEIGHT).astype(np.float32))
    return unit(sparse.hstack([balance @ unit(concepts @ shared), words], format="csr"))
