"""An encoder with the vectors that it has made, and how they follow the documents."""

import logging
import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path
from threading import Event, Lock
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from kg_indexing.index.entries import cleaned_texts
from kg_indexing.progress import Progress
from kg_indexing.records import Record
from kg_indexing.scheduler import Scheduler
from kg_indexing.snapshot import Snapshot
from kg_indexing.vectors.model import Model, fetch_model, local_model
from kg_indexing.vectors.table import Table
from kg_indexing.workers import WORTH_SENDING, Run, ahead, batched
from kg_ontologies.arrays import Floats
from kg_ontologies.errors import UnavailableError

if TYPE_CHECKING:
    from kg_indexing.vectors.encoder import Encoder

BATCH = 32
CLUSTER_BATCH = 128 * BATCH
STAGE = "Sentence vectors"

T = TypeVar("T")

log = logging.getLogger(__name__)


class Space:
    def __init__(self, encoder: "Encoder", table: Table) -> None:
        self.encoder, self.table = encoder, table
        self._threads = cache(lambda process: ThreadPoolExecutor(os.cpu_count()))
        """Kept, as the encoder is slower in a new thread. A forked process needs its own."""

    def beside(self, work: Callable[[], T]) -> Future[T]:
        """Returns once it has begun: until then, the caller would keep the interpreter from it."""
        begun = Event()

        def run() -> T:
            begun.set()
            return work()

        future = self._threads(os.getpid()).submit(run)
        begun.wait()
        return future


class Embeddings:
    """Only `follow` uses the network. With no model, it says so once and does nothing."""

    def __init__(self, model: str, folder: Path) -> None:
        self._model, self._folder = model, folder
        self._space: Space | None = None
        self._sought = self._fetched = model.lower() == "none"
        self._fetching = False
        self._opening, self._following = Lock(), Lock()

    @property
    def space(self) -> Space | None:
        with self._opening:
            if not self._sought:
                self._open(local_model)
                self._sought = True
        return self._space

    def pending(self, snapshot: Snapshot) -> int:
        if space := self.space:
            return len(space.table.missing(snapshot.digests))
        return snapshot.size if self._fetching else 0

    def follow(
        self, current: Callable[[], Snapshot], progress: Progress, scheduler: Scheduler | None = None
    ) -> None:
        """Make the missing vectors. Each batch is kept, so `progress` may raise to stop."""
        while not self._following.acquire(timeout=0.2):
            progress(STAGE, 0, self.pending(current()))
        try:
            if not self.space and not self._fetched:
                self._fetching = True
                self._open(fetch_model)
            if self._space:
                _encode_missing(self._space, current(), progress, scheduler)
        finally:
            self._fetching = False
            self._following.release()

    def _open(self, find: Callable[[str], Model | None]) -> None:
        try:
            if model := find(self._model):
                from kg_indexing.vectors.encoder import Encoder

                encoder = Encoder(model)
                table = Table(self._folder / "vectors.bin", encoder.dimensions, encoder.fingerprint)
                self._space = Space(encoder, table)
        except UnavailableError as error:
            self._fetched = True
            log.warning(
                "%s. Search works on words and concepts alone. Give --embedding-model the folder of a"
                " model, or none to do without.",
                error,
            )


def _encode_missing(
    space: Space, snapshot: Snapshot, progress: Progress, scheduler: Scheduler | None
) -> None:
    space.table.prune(snapshot.digests)
    missing, done = space.table.missing(snapshot.digests), 0
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        run: Run[Record, Floats] = partial(threads.map, partial(_encode, space.encoder))
        batch, task = BATCH, 1
        if scheduler and len(missing) >= WORTH_SENDING:
            run, batch, task = partial(scheduler.map, _encode, space.encoder), CLUSTER_BATCH, BATCH
        for records, vectors in ahead(run, batched(snapshot.stream(missing), batch), task):
            progress(STAGE, done, len(missing))
            numbers, done = missing[done : done + len(records)], done + len(records)
            space.table.put(numbers, snapshot.digests[numbers], np.array(vectors))


def _encode(encoder: "Encoder", records: list[Record]) -> list[Floats]:
    return [encoder.encode("\n".join(cleaned_texts(record))) for record in records]
