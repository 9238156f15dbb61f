"""Worker processes, started when needed, replaced when they die, and ended when they are idle."""

import os
import pickle
import select
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Generator
from contextlib import suppress

from kg_ontologies.errors import InputError, KgError, TooLargeError, UnavailableError
from kg_search.sparql.messages import Answer, Call, Job, Limits, receive, send

MOMENT_MS = 2
IDLE_SECONDS = 15.0
"""After a large query a worker holds hundreds of megabytes, and only its end gives them back."""

Steps = Generator[None, None, Answer]
"""Work that yields before anything that may take more than a moment.

An event loop takes the first step itself, and the rest in a thread. Most queries need no second step,
and handing one to a thread costs more than running it.
"""


class Worker:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "kg_search.sparql.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # a panic may quote the data
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "MALLOC_ARENA_MAX": "1"},
            start_new_session=True,  # Ctrl-C is for the server, which lets queries finish
        )
        assert self._process.stdin and self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout
        self.last_used = 0.0
        self._incoming = select.poll()
        self._incoming.register(self._replies, select.POLLIN)

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def run(self, job: Job, serve: Callable[[Call], object]) -> Steps:
        try:
            send(self._requests, job)
            if not self._incoming.poll(MOMENT_MS):
                yield
            while isinstance(message := receive(self._replies), Call):
                yield
                send(self._requests, serve(message))
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            raise _cause_of_death(self._process.wait(), job.limits) from None
        except BaseException:
            self.kill()  # it is in the middle of a query
            raise
        if isinstance(message, KgError):
            raise message
        assert isinstance(message, Answer)
        return message

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        self.kill()
        self._replies.close()
        with suppress(BrokenPipeError):
            self._requests.close()


def step(steps: Steps) -> Answer | None:
    try:
        return next(steps)
    except StopIteration as end:
        answer: Answer = end.value
        return answer


def finish(steps: Steps) -> Answer:
    while (answer := step(steps)) is None:
        pass
    return answer


def _cause_of_death(code: int, limits: Limits) -> KgError:
    match -code:
        case signal.SIGALRM:
            return UnavailableError(
                f"The query hit its time limit of {limits.seconds:g} s. Narrow it, or raise sparql_timeout."
            )
        case signal.SIGABRT:
            return TooLargeError(
                f"The query needs more than {limits.memory_mb} MB of memory. Sort or group fewer rows, "
                "or raise sparql_memory_mb."
            )
        case signal.SIGSEGV | signal.SIGBUS:
            return InputError("The query nests too deeply for the engine. Simplify it.")
    return UnavailableError(f"The process that ran the query ended with code {code}. Try again.")


class Pool:
    def __init__(self, size: int) -> None:
        self._size = size
        self._change = threading.Condition()
        self._waiting = 0
        self._idle: list[Worker] = []
        self._busy: set[Worker] = set()
        self._closed = threading.Event()
        threading.Thread(target=self._retire, daemon=True).start()

    def take_at_once(self) -> Worker | None:
        with self._change:
            return self._take() if self._idle and not self._waiting else None

    def take(self, patience: float) -> Worker:
        with self._change:
            self._waiting += 1
            try:
                if not self._change.wait_for(lambda: len(self._busy) < self._size, patience):
                    raise UnavailableError("Every SPARQL worker is busy. Try again, or raise sparql_workers.")
            finally:
                self._waiting -= 1
            return self._take()

    def _take(self) -> Worker:
        """The worker used last, whose caches are warm."""
        while self._idle and not self._idle[-1].alive:
            self._idle.pop().close()
        worker = self._idle.pop() if self._idle else Worker()
        self._busy.add(worker)
        return worker

    def give_back(self, worker: Worker) -> None:
        with self._change:
            self._busy.remove(worker)
            if worker.alive:
                worker.last_used = time.monotonic()
                self._idle.append(worker)
            else:
                worker.close()
            self._change.notify()

    def _retire(self) -> None:
        while not self._closed.wait(IDLE_SECONDS / 3):
            with self._change:
                while self._idle and time.monotonic() - self._idle[0].last_used > IDLE_SECONDS:
                    self._idle.pop(0).close()

    def close(self) -> None:
        self._closed.set()
        with self._change:
            for worker in self._busy:
                worker.kill()
            while self._idle:
                self._idle.pop().close()
