"""Worker processes, started when needed and replaced when they die."""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from kg_ontologies.errors import InputError, KgError, TooLargeError, UnavailableError
from kg_search.sparql.messages import Answer, Call, Job, Limits, receive, send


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

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def run(self, job: Job, serve: Callable[[Call], object]) -> Answer:
        try:
            message = self._exchange(job, job.limits)
            while isinstance(message, Call):
                message = self._exchange(serve(message), job.limits)
        except BaseException:
            self.close()  # it is in the middle of a query
            raise
        if isinstance(message, KgError):
            raise message
        return message

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        self.kill()
        self._replies.close()
        with suppress(BrokenPipeError):
            self._requests.close()

    def _exchange(self, message: object, limits: Limits) -> Answer | Call | KgError:
        try:
            send(self._requests, message)
            reply: Answer | Call | KgError = receive(self._replies)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            raise _cause_of_death(self._process.wait(), limits) from None
        return reply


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
        self._slots = threading.Semaphore(size)
        self._lock = threading.Lock()
        self._idle: list[Worker] = []
        self._busy: set[Worker] = set()

    @contextmanager
    def worker(self, patience: float) -> Iterator[Worker]:
        if not self._slots.acquire(timeout=patience):
            raise UnavailableError("Every SPARQL worker is busy. Try again, or raise sparql_workers.")
        try:
            worker = self._take()
            try:
                yield worker
            finally:
                with self._lock:
                    self._busy.remove(worker)
                    self._idle.append(worker)
        finally:
            self._slots.release()

    def _take(self) -> Worker:
        """The worker used last, whose caches are warm."""
        with self._lock:
            while self._idle and not self._idle[-1].alive:
                self._idle.pop().close()
            worker = self._idle.pop() if self._idle else Worker()
            self._busy.add(worker)
            return worker

    def close(self) -> None:
        with self._lock:
            for worker in self._busy:
                worker.kill()
            while self._idle:
                self._idle.pop().close()
