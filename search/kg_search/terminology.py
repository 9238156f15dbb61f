"""What the collection tells of its words: how rare each is, and which are used in like documents."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from kg_indexing.files import Arrays
from kg_indexing.records import Record
from kg_indexing.roles import Indices, roles
from kg_indexing.snapshot import Snapshot
from kg_indexing.text import clean
from kg_ontologies.arrays import Floats

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

SAMPLE = 5000
DIMENSIONS = 64
LEAST_DOCUMENTS = 3


@dataclass(frozen=True, eq=False)
class Terminology:
    rows: dict[str, int]
    """Row 0 of the arrays stands for every stem that is too rare to be listed."""
    idf: Floats
    vectors: Floats
    """Of unit length, by latent semantic analysis of the collection."""

    def find(self, stems: list[str]) -> Indices:
        return np.array([self.rows.get(stem, 0) for stem in stems], np.intp)


def terminology(snapshot: Snapshot) -> Terminology:
    arrays = snapshot.models.get("terminology", lambda: _fit(snapshot))
    return Terminology(_rows(arrays["stems"].item()), arrays["idf"], arrays["vectors"])


@lru_cache(2)
def _rows(stems: bytes) -> dict[str, int]:
    return {stem: row for row, stem in enumerate(stems.decode().split(), 1)}


def stem_counts(record: Record, language: str) -> Counter[str]:
    return Counter(roles(language).reader.stems(" ".join(clean(text).text for text in record.texts)))


def sample(snapshot: Snapshot) -> tuple[list[str], "csr_matrix"]:
    """The stems of an even sample of the documents, and a row of their counts for each document."""
    from scipy.sparse import csr_matrix

    numbers = snapshot.numbers[np.linspace(0, snapshot.size - 1, min(snapshot.size, SAMPLE), dtype=np.intp)]
    texts = [stem_counts(record, snapshot.language) for record in snapshot.stream(numbers)]
    columns: dict[str, int] = {}
    found = [columns.setdefault(stem, len(columns)) for text in texts for stem in text]
    counts = np.array([count for text in texts for count in text.values()], np.float32)
    starts = np.cumsum([0, *map(len, texts)])
    return list(columns), csr_matrix((counts, found, starts), (len(texts), len(columns)))


def _fit(snapshot: Snapshot) -> Arrays:
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    stems, counts = sample(snapshot)
    frequencies = counts.getnnz(axis=0)
    listed = np.flatnonzero(frequencies >= LEAST_DOCUMENTS)
    idf = np.log((counts.shape[0] + 2) / (np.append(1, frequencies[listed]) + 0.5)).astype(np.float32)
    vectors = np.zeros((len(idf), DIMENSIONS), np.float32)
    if min(counts.shape[0], len(listed)) > DIMENSIONS:
        weighted = normalize(counts[:, listed].sqrt().multiply(idf[1:]).tocsr())
        _, strengths, topics = randomized_svd(weighted, DIMENSIONS, n_iter=3, random_state=0)
        vectors[1:] = normalize(topics.T * np.sqrt(strengths))
    return {"stems": np.array(" ".join(stems[i] for i in listed).encode()), "idf": idf, "vectors": vectors}
