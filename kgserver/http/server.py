"""Runs the application: its socket, its token, its background work, and a clean end."""

import ctypes
import logging
import platform
import re
import secrets
import signal
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress

import uvicorn

from kg_indexing.files import replace_file
from kg_indexing.folder import Address
from kg_ontologies.errors import InputError, KgError
from kgserver.collection.whole import Collection
from kgserver.http.app import create_app

SHUTDOWN_SECONDS = 10
TRIM_SECONDS = 2
"""Of work, between two returns of free memory to the system. Each takes about 10 ms."""

log = logging.getLogger(__name__)


def run(collection: Collection, ready: Callable[[str, str], None]) -> None:
    """Serve until interrupted. `ready` hears the URL and the token once requests can be sent."""
    settings, folder = collection.settings, collection.corpus.folder
    token = settings.token or _kept_token(collection)
    config = uvicorn.Config(
        create_app(collection, token),
        log_config=None,
        access_log=False,
        proxy_headers=False,
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
    server = uvicorn.Server(config)
    logging.getLogger("kgserver").setLevel(logging.INFO)
    for ending in (signal.SIGINT, signal.SIGTERM):  # uvicorn raises these again when it has stopped
        signal.signal(ending, server.handle_exit)
    stopping = threading.Event()
    follower = threading.Thread(target=_follow, args=(collection, stopping), daemon=True)
    with _listen(settings.host, settings.port) as listener:
        host, port = listener.getsockname()[:2]
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        url = f"http://{f'[{host}]' if ':' in host else host}:{port}"
        _warm_up(collection)
        folder.announce(Address(url, token))
        ready(url, token)
        follower.start()
        threading.Thread(target=_trim, args=(stopping,), daemon=True).start()
        try:
            server.run([listener])
        finally:
            stopping.set()
            follower.join(SHUTDOWN_SECONDS)


def _warm_up(collection: Collection) -> None:
    """A search of our own, so that no user's waits for spaCy, the encoder or the kernels to load."""
    with suppress(KgError):
        for record in collection.documents(limit=1).documents:
            collection.search(" ".join(re.findall(r"\w+", f"{record.title} {record.abstract}".lower())[:8]))


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}:{port}: {error}. Choose another --port or --host."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _kept_token(collection: Collection) -> str:
    path = collection.folder.path / "token"
    if not (path.exists() and path.read_text().strip()):
        replace_file(path, secrets.token_urlsafe(24).encode())
    return path.read_text().strip()


class _StoppedError(Exception):
    pass


def _follow(collection: Collection, stopping: threading.Event) -> None:
    """Keeps vectors and fitted models current behind the writes."""

    def progress(stage: str, done: int, total: int) -> None:
        if stopping.is_set():
            raise _StoppedError

    followed = None
    while not stopping.wait(0.2):
        if followed is not (snapshot := collection.corpus.snapshot):
            followed = snapshot
            try:
                collection.complete(progress)
            except _StoppedError:
                return
            except (KgError, OSError) as error:
                log.warning("Background work stopped, and goes on after the next write: %s", error)


def _trim(stopping: threading.Event) -> None:
    """Until asked, glibc keeps what each thread has freed: hundreds of megabytes after slow requests."""
    if platform.libc_ver()[0] != "glibc":
        return
    trimmed = 0.0
    while not stopping.wait(0.5):
        if time.process_time() > trimmed + TRIM_SECONDS:
            ctypes.CDLL(None).malloc_trim(0)
            trimmed = time.process_time()
