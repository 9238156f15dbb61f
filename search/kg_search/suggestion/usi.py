"""USI (Fiorini 2015, section 2.4): the few concepts that best stand for some documents' subjects."""

import numpy as np

from kg_ontologies.arrays import Flags, Floats, Ints, Rows, kernel
from kg_ontologies.errors import TooLargeError
from kg_ontologies.measures import Measure

NEIGHBOURS = 10
MOST_CONCEPTS = 3000
TIE = 1e-9
"""Scores this close are equal, so that the order of a sum decides nothing."""


def annotation(
    measure: Measure, neighbours: Rows, most: int, mu: float = 0, allowed: Flags | None = None
) -> Ints:
    """Up to `most` of the neighbours' subjects, sorted by position. No neighbour may be empty."""
    concepts, renumbered = np.unique(neighbours.values, return_inverse=True)
    if len(concepts) > MOST_CONCEPTS:
        raise TooLargeError(f"The neighbours have over {MOST_CONCEPTS:,} subjects together. Name fewer.")
    start = np.ones(len(concepts), np.bool_) if allowed is None else allowed[concepts]
    rows = Rows(neighbours.starts, renumbered.astype(np.int32))
    costs = np.full(len(concepts), mu, np.float32)
    chosen: Ints = concepts[select(measure.matrix(concepts, concepts), rows, start, costs, most)]
    return chosen if most else chosen[:0]


@kernel
def select(similarity: Floats, neighbours: Rows, start: Flags, costs: Floats, most: int) -> Flags:
    """Algorithm 1 of the thesis: from `start`, take the best removal while that raises
    `f(A) = mean BMA(A, neighbour) - sum of costs[A]`, or while `|A| > most`. In the thesis each cost is `mu`.
    The similarity must be symmetric.

    As in 2.4.3.3, no BMA is computed twice. `2 k BMA` sums to `sum of columns[a] / |A| + sum of
    weights[r] * first[r]`. `columns[a]` sums a's best match in each neighbour, and never changes. `first[r]`
    is r's best match in A, and falls to `second[r]` when that concept goes.
    """
    starts, subjects = neighbours
    n, k = len(similarity), len(starts) - 1
    columns, weights, matches = np.zeros(n), np.zeros(n), np.zeros(n, np.float32)
    for neighbour in range(k):
        for entry in range(starts[neighbour], starts[neighbour + 1]):
            row = similarity[subjects[entry]]
            weights[subjects[entry]] += 1 / (starts[neighbour + 1] - starts[neighbour])
            for a in range(n):
                matches[a] = max(matches[a], row[a])
        for a in range(n):
            columns[a] += matches[a]
            matches[a] = 0

    kept, live, size, column_sum = start.copy(), np.empty(n, np.int32), 0, 0.0
    for a in range(n):
        if kept[a]:
            live[size] = a
            size += 1
            column_sum += columns[a]
    first, second, losses = np.zeros(n), np.zeros(n), np.zeros(n)
    first_at, second_at, removed = np.full(n, -1), np.full(n, -1), -1
    while size > 1:
        for r in range(n):
            if first_at[r] == removed or second_at[r] == removed:
                if removed >= 0:
                    losses[first_at[r]] -= weights[r] * (first[r] - second[r])
                top, runner, top_at, runner_at = -1.0, -1.0, -1, -1
                for i in range(size):
                    value = similarity[r, live[i]]
                    if value > top:
                        top, runner, top_at, runner_at = value, top, live[i], top_at
                    elif value > runner:
                        runner, runner_at = value, live[i]
                first[r], second[r], first_at[r], second_at[r] = top, runner, top_at, runner_at
                losses[top_at] += weights[r] * (top - runner)
        best_gain, place = -np.inf, 0
        for i in range(size):
            change = (column_sum - columns[live[i]]) / (size - 1) - column_sum / size - losses[live[i]]
            gain = change / (2 * k) + costs[live[i]]
            if gain > best_gain + TIE:
                best_gain, place = gain, i
        if best_gain <= TIE and size <= most:
            break
        removed = live[place]
        kept[removed] = False
        column_sum -= columns[removed]
        size -= 1
        for i in range(place, size):
            live[i] = live[i + 1]
    return kept
