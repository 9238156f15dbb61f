"""A bounded cache whose hits cost one dictionary look-up, for loops that run once a token."""

from collections.abc import Callable
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")


class Memo(dict[K, V]):
    """Computes what it lacks, and starts afresh when it is full."""

    def __init__(self, compute: Callable[[K], V], limit: int = 250_000) -> None:
        self.compute, self.limit = compute, limit

    def __missing__(self, key: K) -> V:
        if len(self) >= self.limit:
            self.clear()
        value = self[key] = self.compute(key)
        return value
