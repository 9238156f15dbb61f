"""What an operator watches: health, readiness, Prometheus metrics and the request log."""

import logging
import time
from collections.abc import Callable
from http import HTTPMethod

from fastapi import FastAPI, Response
from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)
from starlette.types import ASGIApp, Message, Receive, Scope, Send

log = logging.getLogger(__name__)


def install(app: FastAPI, documents: Callable[[], int]) -> None:
    """Call this after adding `Guard`, so that refusals are counted too.

    `documents` counts the collection, and raises a `KgError` while that cannot answer.
    """
    registry = CollectorRegistry()
    ProcessCollector(registry=registry)
    Gauge("kgserver_documents", "Documents in the collection.", registry=registry).set_function(documents)
    app.add_middleware(Meter, registry=registry)

    @app.get("/health", tags=["operations"])
    async def health() -> dict[str, str]:
        """The process answers."""
        return {"status": "ok"}

    @app.get("/ready", tags=["operations"])
    def ready() -> dict[str, str]:
        """The collection is open, and a thread is free to answer from it."""
        documents()
        return {"status": "ready"}

    @app.get("/metrics", tags=["operations"], response_class=Response)
    def metrics() -> Response:
        """Counters in Prometheus's text format."""
        return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)


class Meter:
    """Counts and logs a request by its route's pattern: a real address may hold a text or the token."""

    def __init__(self, app: ASGIApp, registry: CollectorRegistry) -> None:
        self.app = app
        self._requests = Counter(
            "kgserver_requests", "Requests answered.", ["method", "route", "status"], registry=registry
        )
        self._seconds = Histogram("kgserver_request_seconds", "Time to answer.", ["route"], registry=registry)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        start, status = time.perf_counter(), 499  # the customary code for a client that left

        async def watch(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self.app(scope, receive, watch)
        finally:
            seconds = time.perf_counter() - start
            route = getattr(scope.get("route"), "path", "other")
            method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
            self._requests.labels(method, route, status).inc()
            self._seconds.labels(route).observe(seconds)
            level = logging.DEBUG if method in ("GET", "HEAD") and status < 400 else logging.INFO
            log.log(level, "%s %s %d %.0f ms", method, route, status, seconds * 1000)
