"""Light and heavy semantic clustering, and their flattening (Fiorini 2015, sections 3.6 and 3.7)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kg_ontologies.arrays import Ints, Rows
from kg_ontologies.measures import Measure
from kg_search.clustering.labels import MU, published_label
from kg_search.clustering.tree import Group

ALPHA, BETA = 0.2, 0.87
DEEPEST = 40
"""A tree can be a chain as long as its documents are many, which no reader of JSON follows."""


class Dendrogram(NamedTuple):
    """The first nodes are the documents, and the last is the root."""

    labels: list[list[int]]
    children: list[list[int]]
    distances: list[float]
    """From each node but the root to its parent."""


def agglomerate(measure: Measure, sets: Sequence[Ints], heavy: bool, mu: float = MU) -> Dendrogram:
    """Join the two clusters whose labels are most alike, again and again. No set may be empty."""
    labels = [each.tolist() for each in sets]
    tree = Dendrogram(labels, [[] for _ in sets], [0.0] * (2 * len(sets) - 2))
    nodes, members = list(range(len(sets))), {slot: [slot] for slot in range(len(sets))}
    documents = Rows.of(sets)
    similarity = np.array([measure.sets(each, documents) for each in sets])
    np.fill_diagonal(similarity, -1)
    while len(members) > 1:
        a, b = divmod(int(similarity.argmax()), len(sets))
        pair = [nodes[a], nodes[b]]
        members[a] += members.pop(b)
        label = published_label(
            measure, Rows.of(labels[node] for node in (members[a] if heavy else pair)), mu
        )
        slots = [slot for slot in members if slot != a]
        compared = Rows.of(labels[node] for node in [*pair, *(nodes[slot] for slot in slots)])
        scores = measure.sets(np.array(label, np.int32), compared)
        tree.distances[pair[0]], tree.distances[pair[1]] = (1 - scores[:2]).round(6).tolist()
        similarity[b] = similarity[:, b] = -1
        similarity[a, slots] = similarity[slots, a] = scores[2:]
        nodes[a] = len(labels)
        labels.append(label)
        tree.children.append(pair)
    return tree


def flatten(tree: Dendrogram, documents: Sequence[int]) -> Group:
    """Without the nodes whose branches are all short or all long, or whose label is their parent's."""
    low, high = np.quantile(tree.distances or [0], [ALPHA, BETA])
    top = len(tree.labels) - 1
    root = Group(label=tree.labels[top])
    waiting = [(node, root, 1) for node in tree.children[top] or [top]]
    while waiting:
        node, parent, depth = waiting.pop()
        if not tree.children[node]:
            parent.documents.append(documents[node])
            continue
        branches = [tree.distances[each] for each in (node, *tree.children[node])]
        extreme = max(branches) <= low or min(branches) >= high
        if not (extreme or tree.labels[node] == parent.label or depth > DEEPEST):
            parent.groups.append(Group(label=tree.labels[node]))
            parent, depth = parent.groups[-1], depth + 1
        waiting += [(child, parent, depth) for child in tree.children[node]]
    return root
