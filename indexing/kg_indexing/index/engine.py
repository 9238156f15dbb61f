"""What an engine has to offer. `embedded.py` does so on tantivy, and `opensearch.py` on a cluster."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Protocol, TypeAlias

from kg_indexing.index.entries import Entry
from kg_indexing.index.forward import Forward
from kg_indexing.index.queries import Hits, Query
from kg_ontologies.arrays import Ints


class Searcher(Protocol):
    """The index as it stood at one commit."""

    forward: Forward

    def words(self, text: str, field: str = "text") -> list[str]:
        """The terms that this text would have in a field."""

    def frequency(self, field: str, term: str) -> int:
        """How many documents have a term. Removed ones may still count."""

    def count(self, query: Query) -> int: ...

    def years(self, query: Query) -> dict[int, int]:
        """How many of the matching documents each year has."""

    def first(self, query: Query, limit: int) -> Ints:
        """The lowest numbers that match."""

    def search(self, query: Query, limit: int) -> Hits: ...

    def stored(self, numbers: Sequence[int]) -> dict[int, bytes]:
        """The records as JSON, without the fields that were not given."""


class Index(Protocol):
    revision: int | None
    """The store's revision at the last commit."""

    @property
    def lagging(self) -> bool:
        """Whether a cluster has missed writes. The next commit that reaches it catches up."""

    def write(self, stale: Sequence[int], entries: Sequence[Entry]) -> None:
        """Remove some documents and add others. Searchers see it after `commit`."""

    def commit(self, revision: int) -> None: ...

    def save(self) -> None:
        """Keep the forward index. At the next start, what changed after this is written again."""

    def searcher(self) -> Searcher: ...

    def close(self) -> None: ...


MOST_YEARS = 20_000
EMPTY = -1
"""The revision of an index that holds nothing yet."""

Changes: TypeAlias = Iterable[tuple[int, Entry | None]]
Journal: TypeAlias = Callable[[int], Changes | None]
"""The documents that changed after a revision, as they are now, or None if that is no longer known."""
Remote: TypeAlias = Callable[[Path, str, Journal], Index]
"""Opens an index on a cluster, from its local folder, its language and the journal to catch up from."""
