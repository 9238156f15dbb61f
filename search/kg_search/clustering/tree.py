"""A tree of clusters: `Group` while it is built, `Clustering` as results show it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from kg_ontologies.ontology import Concept
from kg_search.clustering import Method


@dataclass(eq=False)
class Group:
    """Documents and concepts are positions."""

    documents: list[int] = field(default_factory=list)
    """Those that lie in none of its groups."""
    groups: list["Group"] = field(default_factory=list)
    label: list[int] | None = None
    """None until it is labelled."""

    def walk(self) -> Iterator["Group"]:
        waiting = [self]
        while waiting:
            group = waiting.pop()
            yield group
            waiting += group.groups

    def members(self) -> list[int]:
        return [document for group in self.walk() for document in group.documents]


@dataclass(frozen=True)
class Leaf:
    id: str
    title: str
    source_id: str | None = None
    """Its id in the file that it came from, such as a submission's number."""


@dataclass(frozen=True)
class Cluster:
    name: str
    """Its first concepts, or else the words. A word is added if its parent or a sibling has the same."""
    label: list[Concept]
    words: list[str]
    """The words that most set its documents apart from the others of its parent."""
    size: int
    children: list["Cluster | Leaf"]
    """Its clusters, largest first, then the documents that are in none of them."""


@dataclass(frozen=True)
class Clustering:
    tree: Cluster
    ontology: str | None
    language: str
    method: Method
    sampled: int | None
    """The size of the sample, if the tree was built on one and the other documents were assigned to it."""
    notes: list[str]
