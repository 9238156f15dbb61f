"""Stored documents, made ready to be clustered."""

import numpy as np

from kg_indexing.snapshot import Snapshot
from kg_indexing.themes import Theme
from kg_ontologies.arrays import Ints, Rows
from kg_ontologies.errors import TooLargeError
from kg_ontologies.measures import Measure
from kg_search.clustering import Method
from kg_search.clustering.clusterer import cluster
from kg_search.clustering.features import Annotations
from kg_search.clustering.tree import Clustering

MOST_DOCUMENTS = 200_000


def cluster_stored(
    snapshot: Snapshot, numbers: Ints, ontology: str | None, method: Method, seed: int, max_size: int | None
) -> Clustering:
    if len(numbers) > MOST_DOCUMENTS:
        raise TooLargeError(
            f"A tree lists up to {MOST_DOCUMENTS:,} documents, and there are {len(numbers):,}."
            " Cluster a search or a list of ids."
        )
    annotations = None
    if ontology is not None:
        annotations = _annotations(snapshot.theme(ontology), numbers)
    elif snapshot.themes:
        annotations = _annotations(
            max(snapshot.themes.values(), key=lambda theme: _fit(theme, numbers)), numbers
        )
    return cluster(snapshot.stream(numbers), annotations, snapshot.language, method, seed, max_size)


def _fit(theme: Theme, numbers: Ints) -> tuple[int, int, int]:
    """The given subjects, then the mentions of labels of several words, which seldom match by chance."""
    mentioned = theme.mentioned(numbers).values
    concepts, counts = np.unique(mentioned, return_counts=True)
    long = int(counts[[" " in theme.ontology.labels[concept] for concept in concepts.tolist()]].sum())
    return len(theme.subjects(numbers).values), long, len(mentioned)


def _annotations(theme: Theme, numbers: Ints) -> Annotations:
    subjects, found = theme.subjects(numbers), theme.weighted(numbers)
    given = np.diff(subjects.starts) > 0
    kept = ~given[found.concepts.owners()]
    concepts, counts = found.concepts.values[kept], found.counts[kept]
    weights = np.log1p(counts) * theme.idf(concepts) * theme.lexicon.salience[concepts]
    owners = np.concatenate([subjects.owners(), found.concepts.owners()[kept]])
    order, ones = np.argsort(owners, kind="stable"), np.ones(len(subjects.values))
    starts = np.searchsorted(owners[order], np.arange(len(numbers) + 1))
    return Annotations(
        Measure(theme.ontology),
        Rows(starts, np.concatenate([subjects.values, concepts])[order]),
        np.concatenate([ones, counts], dtype=np.float32)[order],
        np.concatenate([ones, weights], dtype=np.float32)[order],
        given,
    )
