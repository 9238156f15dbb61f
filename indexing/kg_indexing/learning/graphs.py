"""Graphs as symmetric sparse matrices: of nearest neighbours, and cut into communities."""

import numpy as np
from scipy import sparse
from sklearn.neighbors import kneighbors_graph
from sknetwork.clustering import Louvain, get_modularity

from kg_ontologies.arrays import Floats, Ints

GOOD_MODULARITY = 0.3
"""Under this, a graph has no community structure to speak of (Newman and Girvan 2004)."""
LEAST_GAIN = 1e-5
"""Of modularity, for Louvain to make another pass."""


def neighbour_graph(vectors: Floats, neighbours: int) -> sparse.csr_array:
    """Each row of length 1 joined to its nearest, by edges that weigh their cosine."""
    rows = np.flatnonzero(vectors.any(axis=1))
    if len(rows) < 2:
        return sparse.csr_array((len(vectors), len(vectors)))
    # The Euclidean search is several times faster than the one by cosine.
    near = kneighbors_graph(vectors[rows], min(neighbours, len(rows) - 1), mode="distance").tocoo()
    cosines = np.maximum(1 - near.data**2 / 2, 0).round(5)
    graph = sparse.csr_array((cosines, (rows[near.row], rows[near.col])), (len(vectors), len(vectors)))
    return graph + graph.T


def louvain(graph: sparse.csr_array, seed: int, resolution: float = 1.0) -> tuple[list[Ints], float]:
    """The communities, largest first, and their modularity (Blondel et al. 2008)."""
    labels, modularity = np.arange(graph.shape[0]), 0.0
    if graph.count_nonzero():
        matrix = sparse.csr_matrix(graph)
        search = Louvain(
            resolution,
            "newman",
            LEAST_GAIN,
            LEAST_GAIN,
            shuffle_nodes=True,
            return_probs=False,
            return_aggregate=False,
            random_state=seed,
        )
        labels = search.fit_predict(matrix)
        modularity = float(get_modularity(matrix, labels))
    nodes = labels.argsort(kind="stable").astype(np.int32)
    parts = np.split(nodes, np.flatnonzero(np.diff(labels[nodes])) + 1) if len(nodes) else []
    return sorted(parts, key=lambda part: (-len(part), part[0])), modularity
