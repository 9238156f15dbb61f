"""A Dask cluster that takes the place of this machine's cores."""

import pickle
import time
import uuid
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from threading import Lock
from typing import Any, TypeVar

from kg_ontologies.errors import InputError, UnavailableError

S = TypeVar("S")
T = TypeVar("T")
R = TypeVar("R")

CONNECT_SECONDS = 10
PATIENCE = 60
"""Seconds to wait while the cluster has no worker."""


class Scheduler:
    """Connects at the first task, so a collection can be read while the cluster is down."""

    def __init__(self, address: str) -> None:
        self._address = address
        self._client: Any = None
        self._shared: dict[type, tuple[object, Any]] = {}
        self._lock = Lock()

    def close(self) -> None:
        if self._client:
            self._client.close()
        self._client, self._shared = None, {}

    def map(self, function: Callable[[S, T], R], shared: S, tasks: Iterable[T]) -> Iterator[R]:
        """Starts `function(shared, task)` for each task. `shared` is sent once, however many calls use it."""
        parcels = [pickle.dumps(task) for task in tasks]  # or Dask would search each one for futures
        with self._lock, self._errors(), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            client, sent = self._connected(), self._sent(shared)
            futures = [client.submit(_run, function, sent, each, pure=False) for each in parcels]
        return (pickle.loads(self._result(future)) for future in futures)

    def _connected(self) -> Any:
        if not self._client or self._client.status != "running":
            try:
                from distributed import Client
            except ImportError:
                raise InputError(
                    "A scheduler needs Dask. Install kgserver with the extra `cluster`."
                ) from None
            self.close()
            try:
                self._client = Client(self._address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
            except (ValueError, TypeError) as error:
                raise InputError(
                    f"{self._address!r} is no scheduler's address ({error}). Write it as tcp://HOST:8786."
                ) from None
        return self._client

    def _sent(self, shared: object) -> Any:
        """As a task, which Dask runs again if its workers die. Scattered data would be lost with them."""
        known, future = self._shared.get(type(shared), (None, None))
        if known is not shared or future.status in ("error", "cancelled"):
            key = f"{type(shared).__name__}-{uuid.uuid4().hex}"
            future = self._client.submit(pickle.loads, pickle.dumps(shared), key=key)
            self._shared[type(shared)] = shared, future
        return future

    def _result(self, future: Any) -> bytes:
        staffed = time.monotonic()
        with self._errors():
            while True:
                try:
                    return bytes(future.result(timeout=1))
                except TimeoutError:
                    if future.status == "error":
                        raise
                    if future.client.nthreads():
                        staffed = time.monotonic()
                    elif time.monotonic() > staffed + PATIENCE:
                        raise ConnectionError(f"it has had no worker for {PATIENCE} s") from None

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except Exception as error:  # whatever a worker raised is raised again here
            raise UnavailableError(
                f"The Dask cluster at {self._address} did not do its work: {type(error).__name__}: {error}."
                " Check that it runs, with this version of kgserver on each worker, and repeat the command:"
                " it goes on where it stopped."
            ) from error


def _run(function: Callable[[S, Any], object], shared: S, parcel: bytes) -> bytes:
    return pickle.dumps(function(shared, pickle.loads(parcel)))
