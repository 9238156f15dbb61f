"""The default tree: communities of the documents' neighbour graph, and communities within those."""

from math import log10

import numpy as np
from scipy import sparse

from kg_indexing.learning.graphs import GOOD_MODULARITY, louvain, neighbour_graph
from kg_indexing.learning.vectors import latent
from kg_ontologies.arrays import Floats, Ints
from kg_search.clustering.tree import Group

NEIGHBOURS = 16
DIMENSIONS = 48
POWER = 2
LEAST_RESOLUTION = 0.6
"""It rises to 1 at 10,000 documents, where small fields would else be lumped together."""
RESOLUTIONS = (0.6, 0.8, 1, 1.3, 2, 3)
SMALLEST_SPLIT = 20
DEEPEST = 3
LEAST_COSINE = 0.05
"""A document that is less like the rest of its cluster than this is an outlier."""


def divide(vectors: sparse.csr_array, documents: Ints, seed: int, depth: int = 0) -> Group:
    """Outliers stay in the group that was divided."""
    whole = Group(documents.tolist())
    if len(documents) < (SMALLEST_SPLIT if depth else 3) or depth == DEEPEST:
        return whole
    own = vectors[documents]
    graph = _graph(own, seed)
    parts, modularity = louvain(graph, seed, max(LEAST_RESOLUTION, log10(len(documents)) / 4))
    if depth and modularity < GOOD_MODULARITY:
        return whole
    kept = [documents[part[_belonging(own[part]) >= LEAST_COSINE]] for part in parts]
    kept = [part for part in kept if 1 < len(part) < len(documents)]
    outliers = np.setdiff1d(documents, np.concatenate([documents[:0], *kept]))
    return Group(outliers.tolist(), [divide(vectors, part, seed, depth + 1) for part in kept])


def subdivide(root: Group, vectors: sparse.csr_array, seed: int, most: int) -> None:
    """Cut each undivided group of over `most` documents, at the least resolution that parts them."""
    for group in root.walk():
        if not group.groups and len(group.documents) > most:
            documents = np.array(sorted(group.documents))
            graph = _graph(vectors[documents], seed)
            cuts = (louvain(graph, seed, resolution)[0] for resolution in RESOLUTIONS)
            parts = next((cut for cut in cuts if len(cut) > 1), [])
            if groups := [Group(documents[part].tolist()) for part in parts if len(part) > 1]:
                group.groups, group.documents = groups, [int(documents[p[0]]) for p in parts if len(p) == 1]


def assign(root: Group, vectors: sparse.csr_array, documents: Ints) -> None:
    """Send each document down the tree, at each fork to the group whose centre is nearest.

    A group's own documents are outliers, and attract none, unless it was formed with a label for them.
    """
    nearest = np.full(len(documents), len(root.groups))
    if root.groups and len(documents):
        parts = [*(group.members() for group in root.groups), root.documents if root.label else []]
        centres = np.array([vectors[part].sum(axis=0) for part in parts])
        cosines = vectors[documents] @ centres.T / np.maximum(np.linalg.norm(centres, axis=1), 1e-9)
        nearest = np.where(cosines.max(axis=1) >= LEAST_COSINE, cosines.argmax(axis=1), nearest)
        for i, group in enumerate(root.groups):
            assign(group, vectors, documents[nearest == i])
    root.documents += documents[nearest == len(root.groups)].tolist()


def _graph(vectors: sparse.csr_array, seed: int) -> sparse.csr_array:
    neighbours = min(NEIGHBOURS, max(2, vectors.shape[0] // 4))
    return neighbour_graph(latent(vectors, DIMENSIONS, seed, POWER), neighbours)


def _belonging(vectors: sparse.csr_array) -> Floats:
    """The cosine of each row with the sum of the others."""
    total, squares = vectors.sum(axis=0), vectors.power(2).sum(axis=1)
    products = vectors @ total
    return np.asarray(
        (products - squares) / np.sqrt(np.maximum(total @ total - 2 * products + squares, 1e-4))
    )
