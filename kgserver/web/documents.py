"""One document. Its slower parts are fetched after the page."""

from fastapi import Request, Response

from kgserver.http.dependencies import Served
from kgserver.web.frame import page, pages

SIMILAR = 5

router = pages()


@router.get("/document")
def document(request: Request, collection: Served, id: str, ontology: str | None = None) -> Response:
    return page(request, "document.html", collection.get(id), chosen=ontology)


@router.get("/document/perimeter")
def perimeter(request: Request, collection: Served, id: str, ontology: str | None = None) -> Response:
    """A text beside itself gains no concept from the other, so the comparison holds its own perimeter."""
    record = collection.get(id)
    return page(request, "perimeter.html", collection.compare(record, record, ontology=ontology).perimeters)


@router.get("/document/similar")
def similar(request: Request, collection: Served, id: str) -> Response:
    found = collection.search(like=id, limit=SIMILAR, facets=False, explain=False)
    return page(request, "similar.html", found, id=id)
