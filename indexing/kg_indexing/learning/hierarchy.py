"""Communities within communities, each named by its most central members (Sellah and Hilaire, 3.1)."""

from dataclasses import dataclass
from math import ceil

import numpy as np
from scipy import sparse

from kg_indexing.learning.graphs import GOOD_MODULARITY, louvain
from kg_ontologies.arrays import Ints


@dataclass(frozen=True)
class Community:
    members: list[int]
    """The most central first. Those of its parts are included."""
    parts: list["Community"]

    @property
    def representatives(self) -> list[int]:
        return self.members[: ceil(len(self.members) / 10)]


def communities(graph: sparse.csr_array, seed: int, smallest: int = 3) -> list[Community]:
    """A community is cut again while that has a good modularity. No part is under `smallest` members."""

    def community(nodes: Ints) -> Community:
        inner = graph[nodes][:, nodes]
        parts, modularity = louvain(inner, seed) if len(nodes) > smallest else ([], 0)
        kept = [nodes[part] for part in parts if len(part) >= smallest and modularity >= GOOD_MODULARITY]
        central = nodes[np.argsort(-inner.sum(axis=1), kind="stable")]
        return Community(central.tolist(), [community(part) for part in kept])

    return [community(nodes) for nodes in louvain(graph, seed)[0] if len(nodes) > max(1, smallest // 2)]
