"""Frozen copies of the store for workers to read, since Oxigraph allows no reader beside its writer."""

import shutil
import threading
from collections import Counter
from pathlib import Path
from typing import Protocol
from uuid import uuid4

from kg_ontologies.errors import StorageError


class Source(Protocol):
    @property
    def revision(self) -> int: ...

    def checkpoint(self, folder: Path) -> object: ...


class Checkpoints:
    """The first query after a write makes a checkpoint, and the last one to leave an old one removes it."""

    def __init__(self, store: Source, scratch: Path) -> None:
        self._store = store
        self._scratch = scratch
        self._renewing = threading.Lock()
        self._lock = threading.Lock()
        self._revision = -1
        self._latest: Path | None = None
        self._readers: Counter[Path] = Counter()

    def take_at_once(self, revision: int) -> Path | None:
        """The latest checkpoint, if it holds this revision."""
        with self._lock:
            if self._latest is None or self._revision < revision:
                return None
            self._readers[self._latest] += 1
            return self._latest

    def take(self, revision: int) -> Path:
        with self._renewing:
            if folder := self.take_at_once(revision):
                return folder
            revision = self._store.revision  # read first: the copy may hold more, never less
            folder = self._scratch / f"sparql-{uuid4().hex}"
            try:
                self._store.checkpoint(folder)
            except (OSError, RuntimeError) as error:
                raise StorageError(
                    f"The store cannot be readied for SPARQL: {error}. Free some disk space."
                ) from None
            with self._lock:
                self._revision, self._latest = revision, folder
                self._readers[folder] += 1
            return folder

    def give_back(self, folder: Path) -> None:
        with self._lock:
            self._readers[folder] -= 1
        self._sweep()

    def close(self) -> None:
        with self._lock:
            self._latest = None
        self._sweep()

    def _sweep(self) -> None:
        with self._lock:
            old = [folder for folder, count in self._readers.items() if not count and folder != self._latest]
            for folder in old:
                del self._readers[folder]
        for folder in old:
            shutil.rmtree(folder, ignore_errors=True)
