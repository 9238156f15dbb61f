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


def best(scores: Floats, limit: int, floor: float = 0) -> Ints:
    """Where the greatest scores over the floor are, the greatest first, and ties by position."""
    places = np.flatnonzero(scores > floor)
    if 0 < limit < len(places):
        found = scores[places]
        places = places[found >= np.partition(found, -limit)[-limit]]
    return places[np.argsort(-scores[places], kind="stable")[:limit]].astype(np.int32)
