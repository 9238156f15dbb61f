"""Searching."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import TypeAdapter

from kg_search.paging import MOST_LISTED
from kg_search.ranking.candidates import Mode
from kg_search.ranking.results import Results
from kg_search.ranking.search import Sort
from kgserver.http.dependencies import Served

router = APIRouter(prefix="/api", tags=["search"])
_RESULTS = TypeAdapter(Results)
"""FastAPI would first validate each hit, in yet another thread."""


@router.get("/search", response_model=Results)
def search(
    collection: Served,
    q: Annotated[str, Query(description="Any text; phrases, AND, OR, NOT and fields are understood.")] = "",
    limit: Annotated[int, Query(ge=0, le=MOST_LISTED)] = 10,
    offset: Annotated[int, Query(ge=0)] = 0,
    mode: Mode = "hybrid",
    sort: Sort = "relevance",
    like: Annotated[str | None, Query(description="The id of a document to find more of.")] = None,
    meanings: Annotated[list[str] | None, Query(description="IRIs to choose for ambiguous terms.")] = None,
    facets: bool = True,
    explain: Annotated[bool, Query(description="Give snippets, concept matches and spelling.")] = True,
) -> Response:
    """The documents that match, each with the reasons for its place."""
    found = collection.search(
        q, limit, offset, mode, sort=sort, like=like, meanings=meanings or (), facets=facets, explain=explain
    )
    return Response(_RESULTS.dump_json(found), media_type="application/json")
