"""One concept."""

from fastapi import Request, Response

from kgserver.http.dependencies import Served
from kgserver.web.frame import Offset, page, pages
from kgserver.web.templating import PAGE_SIZE

EXPERTS = 5

router = pages()


@router.get("/concept")
def concept(
    request: Request, collection: Served, iri: str, ontology: str | None = None, offset: Offset = 0
) -> Response:
    return page(request, "concept.html", collection.concept(iri, ontology, PAGE_SIZE, offset), offset=offset)


@router.get("/concept/course")
def course(request: Request, collection: Served, iri: str, ontology: str | None = None) -> Response:
    """Fetched after the page, as it reads every document of the concept."""
    experts = {
        kind: collection.experts(iri, kind, ontology, EXPERTS) for kind in ("researcher", "laboratory")
    }
    return page(request, "course.html", {"trend": collection.trend(iri, ontology), **experts})
