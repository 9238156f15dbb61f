"""Suggested subjects, the map of neighbours, and reviews."""

from dataclasses import fields
from typing import Any, Literal

from fastapi import APIRouter, Depends
from pydantic import BaseModel, ConfigDict

from kg_indexing.records import Line
from kg_search.annotations import Document
from kg_search.suggestion.maps import Map
from kg_search.suggestion.results import Options, Replacement, Suggestions
from kgserver.http.access import writer
from kgserver.http.dependencies import Served

router = APIRouter(prefix="/api", tags=["suggest"])


class SuggestRequest(BaseModel):
    """A record and the options. With no text, `id` names a stored document, or `neighbours` stand alone."""

    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)

    id: str | None = None
    title: str | None = None
    abstract: str | None = None
    ontology: str | None = None
    limit: int | None = None
    threshold: float = 0
    concise: bool = False
    within: list[str] = []
    exclude: list[str] = []
    method: Literal["blend", "usi"] = "blend"
    neighbours: list[str] = []
    point: tuple[float, float] | None = None
    mu: float = 0

    def arguments(self) -> dict[str, Any]:
        record = self.model_dump()
        options = {name: record.pop(name) for name in ("ontology", *(each.name for each in fields(Options)))}
        has_text = any(value for name, value in record.items() if name.lower() in ("title", "abstract"))
        return options | ({"record": record} if has_text else {"id": self.id})


class MapRequest(SuggestRequest):
    tiles: int = 8


class ReviewRequest(BaseModel):
    """A concept is given by its IRI, a notation or a label. `replace` maps the wrong one to the right one."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    id: str
    accept: list[str] = []
    reject: list[str] = []
    replace: dict[str, str] = {}
    by: Line | None = None
    ontology: str | None = None


@router.post("/suggest")
def suggest(collection: Served, request: SuggestRequest) -> Suggestions:
    """Subjects for a record, each with its evidence. Nothing is stored."""
    return collection.suggest(**request.arguments())


@router.post("/suggest/map")
def subject_map(collection: Served, request: MapRequest) -> Map:
    """The record's neighbours on a plane, in tiles. Send a `point` to /api/suggest for its subjects."""
    return collection.subject_map(tiles=request.tiles, **request.arguments())


@router.get("/suggest/replacements")
def replacements(
    collection: Served, concept: str, ontology: str | None = None, limit: int = 20
) -> list[Replacement]:
    """The nearest concepts, to offer in place of a suggestion."""
    return collection.replacements(concept, ontology, limit)


@router.post("/reviews", dependencies=[Depends(writer)], response_model_exclude_unset=True)
def review(collection: Served, request: ReviewRequest) -> Document:
    """Accept, reject or replace subjects of a stored document. The reply is that document."""
    return collection.review(**dict(request))
