"""A list of entries for each document, which changes without disturbing those who read it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from kg_ontologies.arrays import Ints, Offsets


def grown(array: NDArray[Any], length: int) -> NDArray[Any]:
    """A copy of at least this length, padded with zeros."""
    copy = np.zeros((max(length, len(array)), *array.shape[1:]), array.dtype)
    copy[: len(array)] = array
    return copy


@dataclass(frozen=True)
class Ragged:
    """New entries go behind the old in a shared buffer, so an earlier version stays as it was."""

    bounds: Offsets
    """The start and the end of each document's entries."""
    entries: NDArray[Any]
    used: int

    @classmethod
    def empty(cls, dtype: DTypeLike) -> "Ragged":
        return cls(np.zeros((0, 2), np.int64), np.zeros(0, dtype), 0)

    def put(self, numbers: Ints, starts: Offsets, entries: NDArray[Any]) -> "Ragged":
        bounds = grown(self.bounds, int(numbers.max(initial=-1)) + 1)
        bounds[numbers] = self.used + np.column_stack([starts[:-1], starts[1:]])
        used = self.used + len(entries)
        buffer = self.reserved(len(entries)).entries
        buffer[self.used : used] = entries
        return Ragged(bounds, buffer, used)

    def reserved(self, more: int) -> "Ragged":
        """With room for so many more entries."""
        if (needed := self.used + more) <= len(self.entries):
            return self
        return Ragged(self.bounds, grown(self.entries[: self.used], needed * 3 // 2), self.used)

    def take(self, numbers: Ints) -> tuple[Offsets, NDArray[Any]]:
        first, last = self.bounds[numbers].T
        starts = np.concatenate([[0], np.cumsum(last - first)])
        return starts, self.entries[np.repeat(first - starts[:-1], last - first) + np.arange(starts[-1])]

    def packed(self) -> "Ragged":
        """The same, without the entries that were replaced."""
        numbers = np.arange(len(self.bounds), dtype=np.int32)
        return Ragged.empty(self.entries.dtype).put(numbers, *self.take(numbers))
