"""The pages, joined."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from fastapi import APIRouter, FastAPI, Request
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from kgserver.web import (
    annotate,
    api_docs,
    check,
    clusters,
    concepts,
    documents,
    explore,
    people,
    search,
    sparql,
    start,
)
from kgserver.web.frame import error_page
from kgserver.web.jobs import Queues
from kgserver.web.templating import STATIC

PAGES = (search, documents, concepts, people, explore, check, annotate, clusters, sparql, start, api_docs)
SWEEP_SECONDS = 30


def install(app: FastAPI) -> None:
    """Call this after `problems.install`: a program that asks for an unknown path still gets its answer."""
    app.state.queues = Queues()
    site = APIRouter(lifespan=_lifespan)
    for each in PAGES:
        site.include_router(each.router)
    app.include_router(site)
    app.mount("/static", StaticFiles(directory=STATIC))
    problem: Any = app.exception_handlers[HTTPException]

    @app.exception_handler(404)
    async def missing(request: Request, error: HTTPException) -> Any:
        if "text/html" in request.headers.get("accept", ""):
            return error_page(request, 404, "There is no page at this address.")
        return await problem(request, error)


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    queues = vars(app.state.queues).values()

    async def sweep() -> None:
        while True:
            await asyncio.sleep(SWEEP_SECONDS)
            for jobs in queues:
                jobs.sweep()

    sweeper = asyncio.create_task(sweep())
    yield
    sweeper.cancel()
    for jobs in queues:
        jobs.close()
