"""Searching."""

from fastapi import APIRouter

from kg_search.ranking.ranker import Mode
from kg_search.ranking.results import Results
from kgserver.http.dependencies import Served

router = APIRouter(prefix="/api", tags=["search"])


@router.get("/search")
def search(collection: Served, q: str, limit: int = 10, offset: int = 0, mode: Mode = "hybrid") -> Results:
    return collection.search(q, limit, offset, mode)
