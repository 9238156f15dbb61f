"""The concepts of a text that is not stored."""

from fastapi import APIRouter

from kg_indexing.records import Record
from kg_search.annotations import Annotated
from kgserver.http.dependencies import Served

router = APIRouter(prefix="/api", tags=["annotate"])


class AnnotateRequest(Record):
    ontology: str | None = None


@router.post("/annotate")
def annotate(collection: Served, request: AnnotateRequest) -> Annotated:
    """A record's concepts with their spans, and the rest of its perimeter. Nothing is stored."""
    return collection.annotate(request, request.ontology)
