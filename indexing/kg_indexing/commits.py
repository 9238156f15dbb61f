"""The triples of a load, on their way into the store."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Self

import pyoxigraph as ox

from kg_indexing.analysis import Prepared
from kg_indexing.store import Store, net
from kg_indexing.workers import Batch

MOST_BYTES = 48 * 2**20
"""Of TriG in one commit. Oxigraph takes five times as much memory to load it."""


class Commits:
    """Gathers new documents into large commits, and makes each while the load goes on.

    After every second commit Oxigraph rewrites much of the store, so a commit is as large as the store
    that it joins, up to `MOST_BYTES`.
    """

    def __init__(
        self,
        store: Store,
        quads_of: Callable[[Iterable[str]], list[ox.Quad]],
        on_commit: Callable[[Batch], None],
    ) -> None:
        self._store, self._quads_of, self._on_commit = store, quads_of, on_commit
        self._first_new = store.next_number
        self._gathered: Batch = []
        self._triples = bytearray()
        self._thread = ThreadPoolExecutor(1)
        self._running: tuple[Future[None], Batch] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._thread.shutdown()

    def put(self, batch: Batch, documents: Sequence[Prepared]) -> list[int]:
        """Returns those that replace an earlier version. They are committed at once."""
        triples = {
            n: d.record_triples + d.annotation_triples for (n, _), d in zip(batch, documents, strict=True)
        }
        old = {number: record for number, record in batch if number < self._first_new}
        if old:
            self.finish()
            stale = self._quads_of(record.id or "" for record in old.values())
            self._store.commit(*net(b"".join(map(triples.pop, old)), stale), numbers=list(old))
            self._on_commit(list(old.items()))
        if triples:
            self._first_new = max(triples) + 1
            self._gathered += [each for each in batch if each[0] in triples]
            self._triples += b"".join(triples.values())
            if 2 * len(self._gathered) >= self._first_new or len(self._triples) >= MOST_BYTES:
                self.start()
        return list(old)

    def start(self) -> None:
        """Begin to commit what has gathered."""
        if batch := self._gathered:
            self._wait()
            commit = self._thread.submit(
                self._store.commit, bytes(self._triples), numbers=[n for n, _ in batch]
            )
            self._running, self._gathered, self._triples = (commit, batch), [], bytearray()

    def finish(self) -> None:
        """Return when the store has all that was put."""
        self.start()
        self._wait()

    def _wait(self) -> None:
        if self._running:
            (commit, batch), self._running = self._running, None
            commit.result()
            self._on_commit(batch)
