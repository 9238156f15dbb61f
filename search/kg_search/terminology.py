"""What the collection tells of its words: how rare each is, and which are used in like documents."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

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
    """Latent semantic analysis (Deerwester et al. 1990) of a sample of the documents."""

    rows: dict[str, int]
    """Row 0 of the arrays stands for every stem that is too rare to be listed."""
    idf: Floats
    topics: Floats

    def find(self, stems: Iterable[str]) -> Indices:
        return np.array([self.rows.get(stem, 0) for stem in stems], np.intp)

    def place(self, text: Counter[str]) -> Floats:
        """Its topics. The vector is short for a text that is unlike the collection."""
        rows = self.find(text)
        weights = np.sqrt(np.array(list(text.values()), np.float32)) * self.idf[rows]
        return np.asarray(weights @ self.topics[rows] / (np.linalg.norm(weights) or 1), np.float32)


def terminology(snapshot: Snapshot) -> Terminology:
    arrays = snapshot.models.get("terminology", lambda: _fit(sample(snapshot)))
    return Terminology(stem_rows(arrays["stems"]), arrays["idf"], arrays["topics"])


def stem_counts(record: Record, language: str) -> Counter[str]:
    return Counter(roles(language).reader.stems(" ".join(clean(text).text for text in record.texts)))


def sample(snapshot: Snapshot) -> list[Counter[str]]:
    """Spread evenly over the order of adding."""
    numbers = snapshot.numbers[np.linspace(0, snapshot.size - 1, min(snapshot.size, SAMPLE), dtype=np.intp)]
    return [stem_counts(record, snapshot.language) for record in snapshot.stream(numbers)]


def count_matrix(texts: Sequence[Mapping[str, float]], rows: Mapping[str, int]) -> "csr_matrix":
    """Column 0 takes the stems that are not in `rows`."""
    from scipy.sparse import csr_matrix

    columns = np.array([rows.get(stem, 0) for text in texts for stem in text], np.int32)
    counts = np.array([count for text in texts for count in text.values()], np.float32)
    return csr_matrix((counts, columns, np.cumsum([0, *map(len, texts)])), (len(texts), len(rows) + 1))


def packed(stems: Iterable[str]) -> NDArray[Any]:
    """Stems as an array that can be saved."""
    return np.array(" ".join(stems).encode())


def stem_rows(stems: NDArray[Any]) -> dict[str, int]:
    """Packed stems, numbered from 1."""
    return _stem_rows(stems.item())


@lru_cache(4)
def _stem_rows(stems: bytes) -> dict[str, int]:
    return {stem: row for row, stem in enumerate(stems.decode().split(), 1)}


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6), np.float32)


def _fit(texts: list[Counter[str]]) -> Arrays:
    frequencies = Counter(stem for text in texts for stem in text)
    listed = {stem: count for stem, count in frequencies.items() if count >= LEAST_DOCUMENTS}
    stems = packed(listed)
    idf = np.log((len(texts) + 2) / (np.array([1, *listed.values()]) + 0.5)).astype(np.float32)
    topics = np.zeros((len(idf), DIMENSIONS), np.float32)
    if min(len(texts), len(listed)) > DIMENSIONS:
        from sklearn.preprocessing import normalize
        from sklearn.utils.extmath import randomized_svd

        weighted = count_matrix(texts, stem_rows(stems))[:, 1:].sqrt().multiply(idf[1:]).tocsr()
        topics[1:] = randomized_svd(normalize(weighted), DIMENSIONS, n_iter=3, random_state=0)[2].T
    return {"stems": stems, "idf": idf, "topics": topics}
