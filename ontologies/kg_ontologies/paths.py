"""Shortest paths among a few concepts, found without searching the whole ontology.

A path climbs from both of its ends, and the two climbs meet at a concept or are joined by one bridge.
"""

from typing import NamedTuple

import numpy as np

from kg_ontologies.arrays import Flags, Floats, Ints, Rows, kernel

MOST_CONCEPTS = 1000
"""A text with more is a book, and its pairs of concepts are too many to join."""


class Edges(NamedTuple):
    targets: Rows
    costs: Floats

    @classmethod
    def of(cls, size: int, sources: Ints, targets: Ints, costs: Floats, kept: Flags) -> "Edges":
        order = np.flatnonzero(kept)[np.argsort(sources[kept], kind="stable")]
        starts = np.zeros(size + 1, np.int64)
        np.cumsum(np.bincount(sources[order], minlength=size), out=starts[1:])
        return cls(Rows(starts, targets[order]), costs[order].astype(np.float32))


class Graph(NamedTuple):
    climbs: Edges
    bridges: Edges
    """Listed at both ends."""
    limit: float
    """A path that costs this much or more is no path."""


@kernel
def shortest_paths(
    graph: Graph, concepts: Ints, sources: int, last: Ints
) -> tuple[Floats, Ints, list[int], list[int]]:
    """The cheapest path from each of the first `sources` concepts to each later one.

    A step is a concept reached in one climb. Returns `distance[i, j]` (`graph.limit` where there is no
    path), `ends[i, j]` (the last step of both climbs), and each step's concept and the step before it.
    Step 0 stands for none. `last` is scratch space, a zero for each concept, and is left as it was found.
    """
    (climb_starts, climb_to), climb_costs = graph.climbs
    (bridge_starts, bridge_to), bridge_costs = graph.bridges
    distance = np.full((sources, len(concepts)), graph.limit, np.float32)
    ends = np.zeros((sources, len(concepts), 2), np.int32)
    at, before, owner, cost = [0], [0], [0], [0.0]
    under = [0]  # the step of an earlier climb at the same concept: `last` is the top of this stack
    for j in range(len(concepts)):
        first = len(at)
        pending = [(int(concepts[j]), 0, 0.0)]
        for concept, previous, spent in pending:
            step = int(last[concept])
            if step < first:
                under.append(step)
                step = last[concept] = len(at)
                at.append(concept)
                owner.append(j)
                before.append(previous)
                cost.append(spent)
            elif spent < cost[step] - 1e-5:
                before[step], cost[step] = previous, spent
            else:
                continue
            for edge in range(climb_starts[concept], climb_starts[concept + 1]):
                if spent + climb_costs[edge] < graph.limit:
                    pending.append((int(climb_to[edge]), step, spent + climb_costs[edge]))
        for step in range(first, len(at)):
            start = bridge_starts[at[step]]
            for edge in range(start - 1, bridge_starts[at[step] + 1]):  # first with no bridge
                other = last[at[step] if edge < start else bridge_to[edge]]
                spent = cost[step] + (0.0 if edge < start else bridge_costs[edge])
                while other:
                    i = owner[other]
                    if i < j and spent + cost[other] < distance[i, j]:
                        distance[i, j] = spent + cost[other]
                        ends[i, j, 0], ends[i, j, 1] = other, step
                    other = under[other]
        if j >= sources:
            for step in range(first, len(at)):
                last[at[step]] = under[step]
    for concept in at:
        last[concept] = 0
    return distance, ends, at, before
