"""Runs the analysis of a large load on every core, or on a Dask cluster, one batch ahead of the writer."""

import gc
import pickle
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from typing import TypeAlias, TypeVar

from kg_indexing.analysis import Analyser, Prepared
from kg_indexing.records import Record
from kg_indexing.scheduler import Scheduler

T = TypeVar("T")
R = TypeVar("R")
Batch = list[tuple[int, Record]]
Run: TypeAlias = Callable[[Iterable[list[T]]], Iterator[list[R]]]
"""Starts some tasks at once, and gives their results in order."""

BATCH = 2500
"""Documents that are handled together."""
TASK = 250
"""Documents to a worker's task."""
WORTH_SENDING = 50
"""Fewer are done here sooner than a cluster answers."""
MOST_WORKERS = 8
"""The one writer cannot keep up with more."""
YOUNG_OBJECTS = 1_000_000
"""Between two searches for cycles during a load, which makes many objects and no cycles."""

_analyser: Analyser


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    iterator = iter(items)
    return iter(lambda: list(islice(iterator, size)), [])


def prepared(
    analyser: Analyser, batches: Iterator[Batch], scheduler: Scheduler | None = None
) -> Iterator[tuple[Batch, list[Prepared]]]:
    first = list(islice(batches, 2))
    if scheduler and sum(map(len, first)) >= WORTH_SENDING:
        yield from ahead(partial(scheduler.map, Analyser.prepare, analyser), chain(first, batches), TASK)
    elif len(first) < 2:  # one batch is analysed sooner than a worker starts
        yield from ((batch, analyser.prepare(batch)) for batch in first)
    else:
        with _processes(analyser) as run:
            yield from ahead(run, chain(first, batches), TASK)


def ahead(run: Run[T, R], batches: Iterable[list[T]], task: int) -> Iterator[tuple[list[T], list[R]]]:
    """Each batch with its results. The next one is under way while the caller deals with it."""
    started = ((batch, run(batched(batch, task))) for batch in batches)
    current = next(started, None)
    while current:
        batch, tasks = current
        current = next(started, None)
        yield batch, list(chain.from_iterable(tasks))


@contextmanager
def _processes(analyser: Analyser) -> Iterator[Run[tuple[int, Record], Prepared]]:
    import loky

    executor = loky.ProcessPoolExecutor(
        min(loky.cpu_count(), MOST_WORKERS),
        initializer=_start,
        initargs=(analyser,),
        timeout=120,  # workers outlive a killed parent by no more than this
        env={"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
    )
    thresholds = gc.get_threshold()
    gc.set_threshold(YOUNG_OBJECTS)
    try:
        # As bytes, since loky's own pickler is several times slower, and results wait in less memory.
        yield lambda tasks: map(pickle.loads, executor.map(_prepare, map(pickle.dumps, tasks)))
    finally:
        gc.set_threshold(*thresholds)
        executor.shutdown(kill_workers=True)


def _start(analyser: Analyser) -> None:
    global _analyser
    _analyser = analyser
    gc.set_threshold(YOUNG_OBJECTS)


def _prepare(batch: bytes) -> bytes:
    return pickle.dumps(_analyser.prepare(pickle.loads(batch)))
