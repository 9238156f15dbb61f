"""What some indexed documents tell about each subject: its words, its company and its track record."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from kg_indexing.files import Arrays
from kg_indexing.snapshot import Snapshot
from kg_indexing.themes import Theme
from kg_ontologies.arrays import Floats, Ints, Rows
from kg_ontologies.ontology import Ontology
from kg_search.suggestion.bags import STEMS, Bag, hashed
from kg_search.suggestion.tables import Table

COMMON_SHARE, COMMON_LEAST = 0.25, 20
"""A term that is in more of the documents than both of these does not make two of them alike."""
WEAKEST_CUE = 0.02


class Memory(NamedTuple):
    numbers: Ints
    idf: Floats
    weights: Floats
    """The idf, or 0 for a common term."""
    postings: Table
    """Term by document: the unit tf-idf vectors."""
    cues: Table
    """Term by concept: how much likelier the term makes the subject."""
    company: Table
    """Concept by concept: the share of the first's documents that have the second too."""
    centroid_lengths: Floats
    """Of the sum of the vectors of each subject's documents."""
    given: Floats
    """How many of the documents have each concept as a subject."""
    mentioned: Floats
    confirmed: Floats
    """How many both mention a concept and have it as a subject."""
    labels: Table
    """Stem by label: its share of the idf of the label's stems."""
    label_idf: Floats

    def arrays(self) -> Arrays:
        arrays: dict[str, Any] = {}
        for name, value in self._asdict().items():
            parts = value._asdict() if isinstance(value, Table) else {"": value}
            arrays |= {f"{name}.{part}": array for part, array in parts.items()}
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Memory":
        def field(name: str) -> Any:
            if f"{name}." in arrays:
                return arrays[f"{name}."]
            return Table._make(arrays[f"{name}.{part}"] for part in Table._fields)

        return cls._make(map(field, cls._fields))


_STEMS: WeakKeyDictionary[Ontology, Rows] = WeakKeyDictionary()


def label_stems(snapshot: Snapshot, theme: Theme) -> Rows:
    """Kept for as long as the ontology is: the first reviews of a collection each bring a new fit."""
    if (ontology := theme.ontology) not in _STEMS:
        stems = [dict.fromkeys(snapshot.index.words(term)) for term in ontology.terms]
        _STEMS[ontology] = Rows(np.cumsum([0, *map(len, stems)]), hashed(chain.from_iterable(stems)))
    return _STEMS[ontology]


def remember(theme: Theme, numbers: Ints, bags: Sequence[Bag], labels: Rows) -> Memory:
    size, concepts = len(numbers), len(theme.ontology)
    width = STEMS + concepts
    starts = np.cumsum([0, *(len(bag.terms) for bag in bags)])
    terms = Rows(starts, np.concatenate([np.zeros(0, np.int32), *(bag.terms for bag in bags)]))
    frequencies = np.bincount(terms.values, minlength=width)
    idf = (np.log((size + 1) / (frequencies + 1)) + 0.1).astype(np.float32)
    weights = idf * (frequencies <= max(COMMON_SHARE * size, COMMON_LEAST))
    vectors = np.concatenate([np.zeros(0, np.float32), *(bag.vector(weights) for bag in bags)])
    postings = Table.from_scipy(Table(*terms, vectors).to_scipy(width).T)

    subjects = Table.of(theme.subjects(numbers)).to_scipy(concepts)
    mentions = Table.of(theme.mentioned(numbers)).to_scipy(concepts)
    given = subjects.sum(axis=0)
    centroids = postings.to_scipy(size) @ subjects

    cues = (Table.of(Rows(*postings[:2])).to_scipy(size) @ subjects).tocoo()
    seen = frequencies[cues.row]
    cues.data = (cues.data - seen * given[cues.col] / max(size, 1) - 0.5) / (seen + 3)
    cues.data[cues.data < WEAKEST_CUE] = 0

    company = (subjects.T @ subjects).tocoo()
    company.data = company.data / (given[company.row] + 3) * (company.row != company.col)

    owners = labels.owners()
    label_idf = np.bincount(owners, idf[labels.values], labels.size).astype(np.float32)
    shares = Table(*labels, idf[labels.values] / label_idf[owners])
    return Memory(
        numbers,
        idf,
        weights,
        postings,
        Table.from_scipy(cues),
        Table.from_scipy(company),
        np.sqrt(np.bincount(centroids.indices, centroids.data**2, concepts)).astype(np.float32),
        given,
        mentions.sum(axis=0),
        (mentions * subjects).sum(axis=0),
        Table.from_scipy(shares.to_scipy(width).T),
        label_idf,
    )
