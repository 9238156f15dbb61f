"""A text's concepts and its domain, and the zones that users give to concepts."""

from typing import Annotated as With

from fastapi import APIRouter, Depends, Query
from pydantic import BaseModel

from kg_indexing.records import Record
from kg_search.annotations import Annotated
from kg_search.domains import METHODS, Assignment
from kg_search.paging import MOST_LISTED
from kgserver.collection.annotate import Assignments, ZoneTag
from kgserver.http.access import writer
from kgserver.http.dependencies import Served

router = APIRouter(prefix="/api", tags=["annotate"])


class AnnotateRequest(Record):
    ontology: str | None = None


class DomainRequest(Record):
    within: str | None = None
    method: str = METHODS[0]


class ZoneRequest(BaseModel):
    concept: str
    zone: str | None
    ontology: str | None = None


@router.post("/annotate")
def annotate(collection: Served, request: AnnotateRequest) -> Annotated:
    """A record's concepts with their spans and zones, and the rest of its perimeter. Nothing is stored."""
    return collection.annotate(request, request.ontology)


@router.post("/domains")
def domain(collection: Served, request: DomainRequest) -> Assignment:
    """How well each ontology fits a record, or each SKOS group of the one `within`. Nothing is stored."""
    return collection.domain(request, request.within, request.method)


@router.get("/domains")
def domains(
    collection: Served,
    limit: With[int, Query(ge=0, le=MOST_LISTED)] = 100,
    offset: With[int, Query(ge=0)] = 0,
    within: str | None = None,
    method: str = METHODS[0],
) -> Assignments:
    """The same for the stored documents, in the order of adding."""
    return collection.domains(limit, offset, within, method)


@router.get("/zones")
def zones(collection: Served) -> list[ZoneTag]:
    """The zone tags that were set here."""
    return collection.zones()


@router.put("/zones", dependencies=[Depends(writer)])
def set_zone(collection: Served, request: ZoneRequest) -> list[ZoneTag]:
    """Tag a concept and all beneath it, or with a null zone take its tag away. The reply is all the tags."""
    collection.set_zone(request.concept, request.zone, request.ontology)
    return collection.zones()
