"""Runs the analysis of a large load on every core, one batch ahead of the writer."""

import gc
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from contextlib import closing
from itertools import chain, islice
from typing import TypeVar

from kg_indexing.analysis import Analyser, Prepared
from kg_indexing.records import Record

T = TypeVar("T")
Batch = list[tuple[int, Record]]

BATCH = 4000
"""Documents to a commit."""
TASK = 250
"""Documents to a worker's task."""
WORTH_WORKERS = 2000
"""Fewer documents are analysed sooner than a worker starts."""
MOST_WORKERS = 8
"""The one writer cannot keep up with more."""

_analyser: Analyser


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    iterator = iter(items)
    return iter(lambda: list(islice(iterator, size)), [])


def prepared(analyser: Analyser, batches: Iterator[Batch]) -> Iterator[tuple[Batch, list[Prepared]]]:
    for batch in batches:
        if len(batch) < WORTH_WORKERS:
            yield batch, analyser.prepare(batch)
        else:
            with closing(_Pool(analyser)) as pool:
                yield from pool.prepared(chain([batch], batches))


class _Pool:
    def __init__(self, analyser: Analyser) -> None:
        import loky

        self._executor = loky.ProcessPoolExecutor(
            min(loky.cpu_count(), MOST_WORKERS),
            initializer=_start,
            initargs=(analyser,),
            timeout=120,  # workers outlive a killed parent by no more than this
            env={"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
        )

    def close(self) -> None:
        self._executor.shutdown(kill_workers=True)

    def prepared(self, batches: Iterator[Batch]) -> Iterator[tuple[Batch, list[Prepared]]]:
        executor: Executor = self._executor
        started = ((batch, executor.map(_prepare, batched(batch, TASK))) for batch in batches)
        current = next(started, None)
        while current:
            batch, tasks = current
            current = next(started, None)
            yield batch, list(chain.from_iterable(tasks))


def _start(analyser: Analyser) -> None:
    global _analyser
    _analyser = analyser
    gc.set_threshold(100_000)  # a batch is many objects and no cycles


def _prepare(batch: Batch) -> list[Prepared]:
    return _analyser.prepare(batch)
