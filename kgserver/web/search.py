"""The front page, and a search."""

from functools import partial
from typing import Annotated, Literal

from fastapi import Query, Request, Response

from kg_indexing.spreadsheets import to_csv
from kg_search.paging import MOST_LISTED
from kg_search.ranking.candidates import Mode
from kg_search.ranking.results import Hit
from kg_search.ranking.search import Sort
from kgserver.collection.whole import Collection
from kgserver.http.dependencies import Served
from kgserver.web.frame import Offset, download, page, pages, see
from kgserver.web.outlines import nested
from kgserver.web.templating import PAGE_SIZE

NEWEST = 5
COLUMNS = ("id", "title", "authors", "year", "venue", "score")

router = pages()


@router.get("/")
def search(
    request: Request,
    collection: Served,
    only: Annotated[list[str], Query(default_factory=list)],
    meanings: Annotated[list[str], Query(default_factory=list)],
    q: str = "",
    like: str | None = None,
    offset: Offset = 0,
    mode: Mode = "hybrid",
    sort: Sort = "relevance",
    format: Literal["json", "csv"] | None = None,
) -> Response:
    """`only` holds the filters of the facets that were chosen. They join the query."""
    query = " ".join([q, *only]).strip()
    if not (query or like):
        return _front(request, collection)
    find = partial(collection.search, query, mode=mode, sort=sort, like=like, meanings=meanings)
    if format == "csv":
        hits = find(MOST_LISTED, facets=False, explain=False).results
        return download(to_csv(COLUMNS, map(_row, hits)), "results.csv", "text/csv")
    results = find(PAGE_SIZE, offset)
    ontologies = (theme.ontology for theme in collection.snapshot.themes.values())
    asked = {
        "q": q,
        "query": query,
        "only": only,
        "meanings": meanings,
        "like": like,
        "mode": mode,
        "sort": sort,
    }
    tree = nested(results.facets.get("concept", []), ontologies)
    return page(request, "search.html", results, tree=tree, offset=offset, most=MOST_LISTED, **asked)


def _front(request: Request, collection: Collection) -> Response:
    status = collection.status()
    if not status.documents:
        return see("/collection")
    newest = collection.documents(NEWEST, max(status.documents - NEWEST, 0)).documents[::-1]
    tops = collection.find_concepts(limit=MOST_LISTED).results
    return page(request, "front.html", {"status": status, "newest": newest, "concepts": tops})


def _row(hit: Hit) -> tuple[object, ...]:
    return hit.id, hit.title, "; ".join(hit.authors), hit.year, hit.venue, hit.score
