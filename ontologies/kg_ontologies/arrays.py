"""Flat arrays, and the decorator that compiles a kernel over them."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import Any, NamedTuple, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int32]
Offsets = NDArray[np.int64]
Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    return cast(F, numba.njit(cache=True, nogil=True)(function))


class Rows(NamedTuple):
    """A list of integer lists: row `i` is `values[starts[i]:starts[i + 1]]`. Kernels take it whole."""

    starts: Offsets
    values: Ints

    @classmethod
    def of(cls, rows: Iterable[Sequence[int] | Ints]) -> "Rows":
        lists = list(rows)
        starts = np.cumsum([0, *map(len, lists)], dtype=np.int64)
        return cls(starts, np.fromiter(chain.from_iterable(lists), np.int32, starts[-1]))

    @property
    def size(self) -> int:
        return len(self.starts) - 1

    def row(self, i: int) -> Ints:
        return self.values[self.starts[i] : self.starts[i + 1]]

    def owners(self) -> Ints:
        """The row that each value lies in."""
        return np.repeat(np.arange(self.size, dtype=np.int32), np.diff(self.starts))
