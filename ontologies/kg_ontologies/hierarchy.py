"""The is-a hierarchy: making it acyclic, closing it, and walking it."""

from dataclasses import dataclass

import numpy as np

from kg_ontologies.arrays import Ints, Rows
from kg_ontologies.errors import TooLargeError
from kg_ontologies.ontology import Ontology

MAX_ANCESTOR_PAIRS = 20_000_000


@dataclass(frozen=True)
class Hierarchy:
    """The fields of `Ontology` that have these names, and the cycles that were cut."""

    parents: Rows
    children: Rows
    ancestors: Rows
    ancestor_arcs: Ints
    depths: Ints
    cycles: list[list[int]]
    """In each, a concept is under the next, and the edge from the first to the second was cut."""


def build_hierarchy(size: int, edges: set[tuple[int, int]]) -> Hierarchy:
    """From (child, parent) edges, which may form cycles."""
    parents: list[list[int]] = [[] for _ in range(size)]
    for child, parent in sorted(edges):
        parents[child].append(parent)
    order, cycles = _cut_cycles(parents)
    depths = [1] * size
    above: list[dict[int, int]] = [{} for _ in range(size)]
    pairs = 0
    for concept in order:
        arcs = above[concept]
        arcs[concept] = 0
        for parent in parents[concept]:
            depths[concept] = max(depths[concept], depths[parent] + 1)
            for ancestor, count in above[parent].items():
                if arcs.get(ancestor, size) > count:
                    arcs[ancestor] = count + 1
        pairs += len(arcs)
        if pairs > MAX_ANCESTOR_PAIRS:
            raise TooLargeError(
                f"The hierarchy has over {MAX_ANCESTOR_PAIRS:,} pairs of a concept and an ancestor. "
                "Load one branch of it."
            )
    ancestors = [sorted(arcs) for arcs in above]
    counts = (arcs[ancestor] for arcs, row in zip(above, ancestors, strict=True) for ancestor in row)
    return Hierarchy(
        Rows.of(parents),
        Rows.of(_children(parents)),
        Rows.of(ancestors),
        np.fromiter(counts, np.int32, pairs),
        np.array(depths, np.int32),
        cycles,
    )


def descendants(ontology: Ontology, concept: int) -> Ints:
    """The concept and all beneath it, sorted by position."""
    starts, values = ontology.ancestors
    return (np.searchsorted(starts, np.flatnonzero(values == concept), side="right") - 1).astype(np.int32)


def path_up(ontology: Ontology, low: int, high: int) -> list[int]:
    """A shortest chain of is-a edges, both ends included. Empty unless `high` is `low` or above it."""

    def arcs(concept: int) -> int:
        above, start = ontology.ancestors.row(concept).tolist(), ontology.ancestors.starts[concept]
        return int(ontology.ancestor_arcs[start + above.index(high)]) if high in above else len(ontology)

    high = int(high)
    if arcs(low) == len(ontology):
        return []
    path = [int(low)]
    while path[-1] != high:
        parents = ontology.parents.row(path[-1]).tolist()
        path.append(min(parents, key=arcs) if parents[1:] else parents[0])
    return path


def _children(parents: list[list[int]]) -> list[list[int]]:
    children: list[list[int]] = [[] for _ in parents]
    for child, row in enumerate(parents):
        for parent in row:
            children[parent].append(child)
    return children


def _levels(parents: list[list[int]]) -> list[int]:
    """The fewest edges from a top concept; `len(parents)` where no top concept is above."""
    children = _children(parents)
    levels = [len(parents) if row else 0 for row in parents]
    queue = [concept for concept, row in enumerate(parents) if not row]
    for concept in queue:
        for child in children[concept]:
            if levels[child] == len(parents):
                levels[child] = levels[concept] + 1
                queue.append(child)
    return levels


def _cut_cycles(parents: list[list[int]]) -> tuple[list[int], list[list[int]]]:
    """Cuts each cycle above its highest concept, which so keeps its way to the top.

    Gives the concepts with parents first, and the cycles.
    """
    levels = _levels(parents)
    done: dict[int, None] = {}
    cycles = []
    for start in range(len(parents)):
        while start not in done:
            path = {start: None}
            while path:
                concept = next(reversed(path))
                parent = next((parent for parent in parents[concept] if parent not in done), None)
                if parent is None:
                    done[path.popitem()[0]] = None
                elif parent not in path:
                    path[parent] = None
                else:
                    walked = list(path)
                    cycle = walked[walked.index(parent) :]
                    highest = cycle.index(min(cycle, key=lambda member: (levels[member], member)))
                    cycle = cycle[highest:] + cycle[:highest]
                    parents[cycle[0]].remove(cycle[1 % len(cycle)])
                    cycles.append(cycle)
                    break
    return list(done), cycles
