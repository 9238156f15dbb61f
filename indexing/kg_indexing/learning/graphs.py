"""Graphs as symmetric sparse matrices: of nearest neighbours, and cut into communities."""

import networkx as nx
import numpy as np
from scipy import sparse
from sklearn import config_context
from sklearn.neighbors import kneighbors_graph

from kg_ontologies.arrays import Floats, Ints

GOOD_MODULARITY = 0.3
"""Under this, a graph has no community structure to speak of (Newman and Girvan 2004)."""


def neighbour_graph(vectors: Floats, neighbours: int) -> sparse.csr_array:
    """Each row joined to its nearest, by edges that weigh their cosine."""
    with config_context(working_memory=32):
        graph = kneighbors_graph(vectors, min(neighbours, len(vectors) - 1), mode="distance", metric="cosine")
    graph.data = np.maximum(1 - graph.data, 0).round(5)
    return sparse.csr_array(graph + graph.T)


def louvain(graph: sparse.csr_array, seed: int, resolution: float = 1.0) -> tuple[list[Ints], float]:
    """The communities, largest first, and their modularity (Blondel et al. 2008)."""
    network, edges = nx.empty_graph(graph.shape[0]), sparse.triu(graph)
    network.add_weighted_edges_from(
        zip(edges.row.tolist(), edges.col.tolist(), edges.data.tolist(), strict=True)
    )
    if not graph.count_nonzero():
        return [np.array([node], np.int32) for node in network], 0.0
    found = nx.community.louvain_communities(network, resolution=resolution, seed=seed)
    found.sort(key=lambda nodes: (-len(nodes), min(nodes)))
    return [np.array(sorted(nodes), np.int32) for nodes in found], nx.community.modularity(network, found)
