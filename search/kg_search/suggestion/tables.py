"""Sparse matrices as plain arrays, and their products with a sparse vector."""

from typing import Any, NamedTuple

import numpy as np

from kg_ontologies.arrays import Floats, Ints, Offsets, Rows, kernel


class Table(NamedTuple):
    starts: Offsets
    columns: Ints
    weights: Floats

    @classmethod
    def of(cls, rows: Rows) -> "Table":
        """With every weight 1."""
        return cls(*rows, np.ones(len(rows.values), np.float32))

    @classmethod
    def from_scipy(cls, matrix: Any) -> "Table":
        rows = matrix.tocsr()
        rows.eliminate_zeros()
        return cls(rows.indptr.astype(np.int64), rows.indices.astype(np.int32), rows.data.astype(np.float32))

    def to_scipy(self, width: int) -> Any:
        from scipy.sparse import csr_array

        return csr_array((self.weights, self.columns, self.starts), (len(self.starts) - 1, width), copy=True)


def summed(table: Table, rows: Ints, factors: Floats, width: int) -> Floats:
    return _product(table, rows, factors, width, False)


def greatest(table: Table, rows: Ints, factors: Floats, width: int) -> Floats:
    return _product(table, rows, factors, width, True)


@kernel
def _product(table: Table, rows: Ints, factors: Floats, width: int, by_maximum: bool) -> Floats:
    """For each column, the sum or the maximum over `i` of `factors[i] * table[rows[i], column]`."""
    starts, columns, weights = table
    totals = np.zeros(width, np.float32)
    for i, row in enumerate(rows):
        factor = factors[i]
        # With unsigned indices, numba need not test for negative ones.
        for entry in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            column, value = np.uint32(columns[entry]), factor * weights[entry]
            totals[column] = max(totals[column], value) if by_maximum else totals[column] + value
    return totals


@kernel
def best(scores: Floats, limit: int) -> Ints:
    """Where the greatest scores over 0 are, the greatest first, and ties by position. By insertion."""
    places, count, least = np.empty(min(limit, len(scores)), np.int32), 0, np.float32(0)
    for place in range(len(scores) if limit else 0):
        if scores[place] > least:
            count = min(count + 1, limit)
            slot = count - 1
            while slot and scores[places[slot - 1]] < scores[place]:
                places[slot] = places[slot - 1]
                slot -= 1
            places[slot] = place
            if count == limit:
                least = scores[places[count - 1]]
    return places[:count]
