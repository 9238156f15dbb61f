"""The SPARQL 1.1 Protocol, for queries."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from urllib.parse import parse_qs

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.routing import APIRoute

from kg_ontologies.errors import InputError, TooLargeError
from kg_search.sparql.description import describe
from kg_search.sparql.formats import GRAPH_FORMATS, MEDIA_TYPES, negotiate
from kg_search.sparql.messages import Query
from kg_search.sparql.pool import finish, step
from kg_search.sparql.slips import NO_UPDATES
from kgserver.collection.whole import Collection
from kgserver.http.bodies import FORM, media_type

QUERY, UPDATE = "application/sparql-query", "application/sparql-update"
DATASET = ("default-graph-uri", "named-graph-uri")
TABLES = ("csv", "tsv")
"""What `format` may name, for a spreadsheet or `read_csv`, which send no Accept header of their own."""
MAX_QUERY_MB = 4

_TEXT = {"type": "string", "examples": ["SELECT * { ?document dcterms:title ?title } LIMIT 10"]}
_IRIS = {"type": "array", "items": {"type": "string"}}
_FORMAT = {"name": "format", "in": "query", "schema": {"type": "string", "enum": TABLES}}
_OPTIONS = [*({"name": name, "in": "query", "schema": _IRIS} for name in DATASET), _FORMAT]
_GET = {"parameters": [{"name": "query", "in": "query", "schema": _TEXT}, *_OPTIONS]}
_FORMS = {
    QUERY: {"schema": {"type": "string", "format": "binary"}},
    FORM: {"schema": {"type": "object", "properties": {"query": _TEXT}}},
}
_POST = {"parameters": _OPTIONS, "requestBody": {"required": True, "content": _FORMS}}


class _Direct(APIRoute):
    """Hands over the request as it is. FastAPI's search for parameters takes as long as a small query."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        return self.endpoint


router = APIRouter(tags=["sparql"], route_class=_Direct)
# Queries wait for their workers here, so that slow ones take no thread from the other routes.
_waiting = ThreadPoolExecutor(64, "sparql")


@router.head("/sparql", include_in_schema=False)
@router.post("/sparql", openapi_extra=_POST, response_class=Response)
@router.get("/sparql", openapi_extra=_GET, response_class=Response)
async def sparql(request: Request) -> Response:
    """Run a query. A GET with none gives the service description."""
    collection: Collection = request.app.state.collection
    accept, parameters = request.headers.get("accept", ""), await _parameters(request)
    if "update" in parameters:
        raise InputError(NO_UPDATES)
    if (table := parameters.get("format", [""])[0]) in TABLES:
        accept = f"{MEDIA_TYPES[table]}, {accept or '*/*'}"
    queries = parameters.get("query", [])
    if not queries and request.method != "POST":
        format = negotiate(accept, GRAPH_FORMATS)
        graphs = await run_in_threadpool(collection.corpus.store.graphs)
        kind, body = format.media_type, describe(str(request.url.replace(query="")), graphs, format)
    elif len(queries) == 1:
        default, named = (tuple(filter(None, parameters.get(name, ()))) for name in DATASET)
        steps = collection.sparql_steps(Query(queries[0].removeprefix("\ufeff"), accept, default, named))
        kind, body = step(steps) or await asyncio.get_running_loop().run_in_executor(_waiting, finish, steps)
    else:
        raise InputError(f"Send exactly one `query`. This request has {len(queries)}.")
    return Response(body, headers={"vary": "Accept"}, media_type=kind)


async def _parameters(request: Request) -> dict[str, list[str]]:
    """Those of the address and of the body, whichever of the three forms the request has."""
    encoded = request.scope["query_string"]
    kind = media_type(request.headers.get("content-type")) if request.method == "POST" else None
    if kind == UPDATE:
        raise InputError(NO_UPDATES)
    if kind not in (None, FORM, QUERY):
        raise HTTPException(415, f"POST a query as {QUERY}, or as the field `query` of an {FORM} form.")
    body = await request.body() if kind else b""
    if len(body) > MAX_QUERY_MB * 2**20:
        raise TooLargeError(
            f"The query is over {MAX_QUERY_MB} MB. PUT its data to /store, and join with that."
        )
    if kind == FORM:
        encoded += b"&" + body
    try:
        parameters = parse_qs(encoded.decode(), keep_blank_values=True, errors="strict", max_num_fields=1000)
        if kind == QUERY:
            parameters.setdefault("query", []).append(body.decode())
    except ValueError:
        raise InputError("A SPARQL request has to be in UTF-8, with at most 1,000 parameters.") from None
    return parameters
