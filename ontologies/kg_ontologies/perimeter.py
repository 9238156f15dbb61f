"""Semantic perimeters, and the similarity of two of them (Iltache et al., sections 3.2.2 and 3.2.3)."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from kg_ontologies.arrays import Flags, Floats, Ints, Offsets, Rows, kernel
from kg_ontologies.measures import renumber
from kg_ontologies.ontology import Ontology
from kg_ontologies.paths import MOST_CONCEPTS, Edges, Graph, shortest_paths

GENERALITY = 0.05
"""The paper's `g`: the weight that an added concept loses for each arc, and the least that it keeps."""
LONGEST_LINK = 4
"""The arcs of the longest path that links two concepts. A transversal edge counts as two."""


class Shape(NamedTuple):
    """What the kernels read of an ontology."""

    graph: Graph
    ancestors: Rows
    arcs: Ints
    ranks: Ints
    """The depth of a concept that may be added to a perimeter, and 0 for the root and structural ones."""
    branches: Ints
    """The top concept of each concept's branch."""


_shapes: WeakKeyDictionary[Ontology, Shape] = WeakKeyDictionary()


def implied(ontology: Ontology, documents: Rows) -> tuple[Rows, Floats]:
    """Each document's link concepts, sorted, and their weights."""
    shape = _shape(ontology)
    starts, links, weights = _links(shape, _initial(ontology, documents), np.zeros(len(ontology), np.int32))
    return Rows(starts, links), weights


def perimeter_scores(ontology: Ontology, concepts: Ints, others: Rows) -> Floats:
    """The paper's equation 5, from initial concepts. A text with no concept scores 0."""
    texts = Rows(
        np.append(0, others.starts + len(concepts)), np.append(concepts, others.values).astype(np.int32)
    )
    texts = _initial(ontology, texts)
    return _scores(_shape(ontology), texts, implied(ontology, texts)[0], np.zeros(len(ontology), np.int32))


def enriched(ontology: Ontology, a: Ints, b: Ints) -> tuple[Ints, Floats]:
    """The concepts of two perimeters after mutual enrichment, and a row of weights for each text."""
    texts = _initial(ontology, Rows.of([a, b]))
    return _enriched(
        _shape(ontology), texts, implied(ontology, texts)[0], 1, np.zeros(len(ontology), np.int32)
    )


def _initial(ontology: Ontology, documents: Rows) -> Rows:
    kept: Flags = ~ontology.structural[documents.values]
    return Rows(np.append(0, np.cumsum(kept))[documents.starts], documents.values[kept])


def _shape(ontology: Ontology) -> Shape:
    if ontology not in _shapes:
        parents, related, size = ontology.parents, ontology.related, len(ontology)
        tops = (np.diff(parents.starts) == 0) & ~ontology.deprecated
        roots = tops & (ontology.structural | (tops.sum() == 1))
        sources = np.concatenate([parents.owners(), related.owners()])
        targets = np.concatenate([parents.values, related.values])
        arcs = np.repeat([1, 2], [len(parents.values), len(related.values)])
        costs = arcs + 0.1 / np.maximum(ontology.depths[targets], 1)  # of equal paths, the deepest wins
        edges = (size, sources, targets, costs.astype(np.float32))
        kept = ~roots[sources] & ~roots[targets]
        graph = Graph(Edges.of(*edges, kept), Edges.of(*edges, kept & False), LONGEST_LINK + 0.5)
        ranks = np.where(roots | ontology.structural, 0, ontology.depths).astype(np.int32)
        _shapes[ontology] = Shape(
            graph, ontology.ancestors, ontology.ancestor_arcs, ranks, _branches(ontology)
        )
    return _shapes[ontology]


def _branches(ontology: Ontology) -> Ints:
    """A concept continues its parent's branch if it is that parent's only child, and has no other parent."""
    low, high = ontology.parents.owners(), ontology.parents.values
    chained = (np.diff(ontology.parents.starts)[low] == 1) & (np.diff(ontology.children.starts)[high] == 1)
    tops = np.arange(len(ontology), dtype=np.int32)
    tops[low[chained]] = high[chained]
    while (tops != tops[tops]).any():
        tops = tops[tops]
    return tops


@kernel
def _weights(shape: Shape, added: Ints, initial: Ints, arcs: Ints) -> Floats:
    """`1 - g * arcs` from the lowest initial concept beneath (equation 4). With none beneath, one arc."""
    starts, above = shape.ancestors
    for concept in added:
        arcs[concept] = 1
    for concept in initial:
        for entry in range(starts[concept], starts[concept + 1]):
            if arcs[above[entry]]:
                arcs[above[entry]] = max(arcs[above[entry]], shape.arcs[entry])
    weights = np.empty(len(added), np.float32)
    for i, concept in enumerate(added):
        weights[i] = max(1 - GENERALITY * arcs[concept], GENERALITY)
        arcs[concept] = 0
    return weights


@kernel
def _links(shape: Shape, documents: Rows, scratch: Ints) -> tuple[Offsets, Ints, Floats]:
    """The concepts inside one shortest path between each two initial concepts."""
    starts = np.zeros_like(documents.starts)
    links, weights = [np.int32(0)][:0], [np.float32(0)][:0]
    for document in range(len(starts) - 1):
        initial = _row(documents, document)
        initial = _sorted(initial[: len(initial) if len(initial) <= MOST_CONCEPTS else 0])
        _, ends, at, before = shortest_paths(shape.graph, initial, len(initial), scratch)
        used = np.zeros(len(at), np.bool_)
        for end in ends.ravel():
            step = int(end)
            while step and not used[step]:
                used[step] = True
                step = before[step]
        found, count = np.empty(len(at), np.int32), 0
        for stated in initial:
            scratch[stated] = 1
        for i, concept in enumerate(at):
            if used[i] and shape.ranks[concept] and not scratch[concept]:
                scratch[concept], found[count] = 1, concept
                count += 1
        for concept in at:
            scratch[concept] = 0
        found = _sorted(found[:count])
        for i, weight in enumerate(_weights(shape, found, initial, scratch)):
            links.append(found[i])
            weights.append(weight)
        starts[document + 1] = len(links)
    return starts, np.array(links), np.array(weights)


@kernel
def _sorted(values: Ints) -> Ints:
    """Insertion sort: these arrays are short, and `np.sort` takes seconds to compile."""
    result = values.copy()
    for i in range(1, len(result)):
        while i and result[i - 1] > result[i]:
            result[i - 1], result[i] = result[i], result[i - 1]
            i -= 1
    return result


@kernel
def _enriched(shape: Shape, texts: Rows, links: Rows, other: int, scratch: Ints) -> tuple[Ints, Floats]:
    """Texts 0 and `other` both gain the deepest common ancestor of each pair with one concept from each."""
    starts, above = shape.ancestors
    stated_a, stated_b = _row(texts, 0), _row(texts, other)
    a, b = np.concatenate((stated_a, _row(links, 0))), np.concatenate((stated_b, _row(links, other)))
    nodes = np.concatenate((a, b, np.empty(len(a) * len(b), np.int32)))
    count = len(a) + len(b)
    for x in a:
        for ancestor in above[starts[x] : starts[x + 1]]:
            scratch[ancestor] = shape.ranks[ancestor]
        for y in b:
            rank = 0
            for entry in range(starts[y], starts[y + 1]):
                if scratch[above[entry]] > rank:
                    rank, nodes[count] = scratch[above[entry]], above[entry]
            count += rank > 0
        for ancestor in above[starts[x] : starts[x + 1]]:
            scratch[ancestor] = 0
    distinct, places = renumber(nodes[:count], scratch)
    added = _weights(shape, distinct, np.concatenate((stated_a, stated_b)), scratch)
    weights = np.zeros((2, len(distinct)), np.float32)
    for i, place in enumerate(places):
        if not len(a) <= i < len(a) + len(b):
            weights[0, place] = max(weights[0, place], 1 if i < len(stated_a) else added[place])
        if i >= len(a):
            weights[1, place] = max(weights[1, place], 1 if i < len(a) + len(stated_b) else added[place])
    return distinct, weights


@kernel
def _scores(shape: Shape, texts: Rows, links: Rows, scratch: Ints) -> Floats:
    """`common branches / all branches * sum of the lesser weights / sum of the greater` (equation 5)."""
    scores = np.zeros(len(texts.starts) - 2, np.float32)
    for other in range(len(scores)):
        nodes, weights = _enriched(shape, texts, links, other + 1, scratch)
        lesser, greater, common, branches = 0.0, 0.0, 0, 0
        for i, node in enumerate(nodes):
            low = min(weights[0, i], weights[1, i])
            lesser += low
            greater += max(weights[0, i], weights[1, i])
            branch = shape.branches[node]  # scratch: 1 for a branch met, 2 for a common one
            branches += scratch[branch] == 0
            common += low > 0 and scratch[branch] < 2
            scratch[branch] = max(scratch[branch], 2 if low > 0 else 1)
        for node in nodes:
            scratch[shape.branches[node]] = 0
        scores[other] = common / branches * lesser / greater if common else 0
    return scores


@kernel
def _row(rows: Rows, i: int) -> Ints:
    return rows.values[rows.starts[i] : rows.starts[i + 1]]
