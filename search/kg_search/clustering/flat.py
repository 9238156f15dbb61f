"""Sellah and Hilaire's two clusterings of documents, on tf-idf over clusters of words (section 3.2)."""

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.metrics import euclidean_distances, silhouette_score

from kg_indexing.learning.graphs import louvain
from kg_indexing.learning.vectors import matrix_of, tf_idf
from kg_ontologies.arrays import Floats, Ints
from kg_search.clustering.features import Annotations

MOST_CLUSTERS = 60
NEAREST = 5


def topic_vectors(annotations: Annotations) -> sparse.csr_array:
    """A cluster of words is a concept with narrower ones, or with none above. It counts all that it holds."""
    ontology = annotations.measure.ontology
    topics = np.flatnonzero((np.diff(ontology.children.starts) > 0) | (ontology.depths == 1))
    counts = matrix_of(annotations.concepts, len(ontology), annotations.counts)
    return tf_idf(counts @ matrix_of(ontology.ancestors, len(ontology))[:, topics])


def by_silhouette(vectors: sparse.csr_array) -> list[Ints]:
    """Ward's agglomeration, cut where the silhouette is greatest."""
    distances = _distances(vectors)
    tree = linkage(squareform(distances, checks=False), "ward")
    cuts = [fcluster(tree, count, "maxclust") for count in range(1, min(MOST_CLUSTERS + 1, len(distances)))]
    best = max(
        cuts, key=lambda cut: silhouette_score(distances, cut, metric="precomputed") if cut.max() > 1 else -1
    )
    return [np.flatnonzero(best == cluster).astype(np.int32) for cluster in np.unique(best)]


def by_louvain(vectors: sparse.csr_array, seed: int) -> list[Ints]:
    """A document is joined to those within half its mean distance, or else to its five nearest."""
    distances = _distances(vectors)
    means = distances.sum(axis=1, keepdims=True) / (len(distances) - 1)
    np.fill_diagonal(distances, np.inf)
    edges = distances < means / 2
    for lone in np.flatnonzero(~edges.any(axis=1)):
        edges[lone, np.argsort(distances[lone], kind="stable")[: min(NEAREST, len(distances) - 1)]] = True
    return louvain(sparse.csr_array(edges | edges.T, dtype=np.float32), seed)[0]


def _distances(vectors: sparse.csr_array) -> Floats:
    return np.asarray(euclidean_distances(vectors))
