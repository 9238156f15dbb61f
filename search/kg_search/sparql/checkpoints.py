"""Frozen copies of the store for workers to read, since Oxigraph allows no reader beside its writer."""

import shutil
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol
from uuid import uuid4


class Source(Protocol):
    @property
    def revision(self) -> int: ...

    def checkpoint(self, folder: Path) -> object: ...


class Checkpoints:
    """The first query after a write makes a checkpoint, and the last one to leave an old one removes it."""

    def __init__(self, store: Source, scratch: Path) -> None:
        self._store = store
        self._scratch = scratch
        self._lock = threading.Lock()
        self._revision = -1
        self._latest: Path | None = None
        self._readers: Counter[Path] = Counter()

    @contextmanager
    def current(self) -> Iterator[Path]:
        needed = self._store.revision
        with self._lock:
            folder = self._latest if self._latest and self._revision >= needed else self._renew()
            self._readers[folder] += 1
        try:
            yield folder
        finally:
            with self._lock:
                self._readers[folder] -= 1
                self._sweep()

    def close(self) -> None:
        with self._lock:
            self._latest = None
            self._sweep()

    def _renew(self) -> Path:
        revision = self._store.revision  # read first: the copy may hold more, never less
        folder = self._scratch / f"sparql-{uuid4().hex}"
        self._store.checkpoint(folder)
        self._revision, self._latest = revision, folder
        return folder

    def _sweep(self) -> None:
        for folder in [
            folder for folder, count in self._readers.items() if not count and folder != self._latest
        ]:
            shutil.rmtree(folder, ignore_errors=True)
            del self._readers[folder]
