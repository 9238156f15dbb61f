"""Long work that goes on without its browser tab. Jobs live in memory, under addresses nobody can guess."""

import logging
import secrets
import threading
import time
import traceback
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Annotated, Any

from fastapi import Depends, Request, Response

from kg_indexing.progress import Progress
from kg_ontologies.errors import KgError, NotFoundError, UnavailableError
from kgserver.web.frame import page

LIFE_SECONDS = 3600
MOST_KEPT = 100
MOST_WAITING = 20
PATIENCE_SECONDS = 0.3
"""Work that ends this soon is shown with no page of progress before it."""

log = logging.getLogger(__name__)


@dataclass(eq=False)
class Job:
    title: str
    given: Any = None
    """What it works on, for whoever wants to run it again."""
    id: str = field(default_factory=lambda: secrets.token_urlsafe(24))
    stage: str = "Waiting for its turn"
    done: int = 0
    total: int = 0
    result: Any = None
    error: str | None = None
    ended: threading.Event = field(default_factory=threading.Event)
    expires: float = float("inf")

    @property
    def succeeded(self) -> bool:
        return self.ended.is_set() and self.error is None

    @property
    def state(self) -> dict[str, Any]:
        names = ("title", "stage", "done", "total", "error", "result")
        return {"ended": self.ended.is_set()} | {name: getattr(self, name) for name in names}


class Jobs:
    """One kind of work, done in turn."""

    def __init__(
        self, noun: str, threads: int = 1, most: int = MOST_KEPT, life: float = LIFE_SECONDS
    ) -> None:
        self._noun, self._most, self._life = noun, most, life
        self._pool = ThreadPoolExecutor(threads, noun)
        self._jobs: dict[Hashable, Job] = {}
        self._lock = threading.RLock()
        self._closed = False

    def start(
        self,
        job: Job,
        work: Callable[[Progress], object],
        key: Hashable = None,
        patience: float = PATIENCE_SECONDS,
    ) -> Job:
        """With a `key`, the job that was started under it before, if that is still kept."""
        with self._lock:
            if key in self._jobs:
                return self._jobs[key]
            ended = [name for name, each in self._jobs.items() if each.ended.is_set()]
            if len(self._jobs) - len(ended) >= MOST_WAITING:
                raise UnavailableError("The server has too much work waiting. Try again in a minute.")
            if ended and len(self._jobs) >= self._most:
                del self._jobs[ended[0]]
            self._jobs[key or job.id] = job
        self._pool.submit(self._run, job, work)
        job.ended.wait(patience)
        return job

    def get(self, id: str) -> Job:
        self.sweep()
        if job := self._jobs.get(id):
            return job
        raise NotFoundError(
            f"This {self._noun} is gone. It is kept for an hour, and not past a restart. Run it again."
        )

    def all(self) -> list[Job]:
        """The newest first."""
        with self._lock:
            return list(reversed(self._jobs.values()))

    def forget(self, id: str) -> None:
        with self._lock:
            self._jobs.pop(id, None)

    def sweep(self) -> None:
        with self._lock:
            self._jobs = {name: job for name, job in self._jobs.items() if job.expires > time.monotonic()}

    def close(self) -> None:
        """Running work stops when it next reports its progress."""
        self._closed = True
        self._pool.shutdown(cancel_futures=True)

    def _run(self, job: Job, work: Callable[[Progress], object]) -> None:
        def progress(stage: str, done: int, total: int) -> None:
            if self._closed:
                raise UnavailableError("The server was stopped.")
            job.stage, job.done, job.total = stage, done, total

        try:
            progress("Working", 0, 0)
            job.result = work(progress)
        except KgError as error:
            job.error = str(error)
        except Exception as error:  # Its message may quote a submission, so only the place is logged.
            kind = type(error).__name__
            log.error("Unexpected %s\n%s", kind, "".join(traceback.format_tb(error.__traceback__)))
            job.error = f"The server failed with {kind}. Its log shows where: please report this."
        job.expires = time.monotonic() + self._life
        job.ended.set()


@dataclass(frozen=True)
class Queues:
    """Apart, so that a long import holds up no check."""

    imports: Jobs = field(default_factory=lambda: Jobs("import"))
    checks: Jobs = field(default_factory=lambda: Jobs("check", threads=2))
    clusters: Jobs = field(default_factory=lambda: Jobs("tree", most=8))


async def _queues(request: Request) -> Queues:
    queues: Queues = request.app.state.queues
    return queues


Queued = Annotated[Queues, Depends(_queues)]


def progress_page(request: Request, job: Job, section: str) -> Response:
    """For a job that still runs, or that failed."""
    return page(request, "job.html", job.state, section=section)
