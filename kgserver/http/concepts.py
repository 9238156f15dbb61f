"""Looking up, reading and comparing concepts."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query

from kg_search.concept_similarity import Method, Similarity
from kg_search.concepts import Completions, Description
from kg_search.paging import MOST_LISTED
from kgserver.http.dependencies import Served

router = APIRouter(prefix="/api", tags=["concepts"])

Limit = Annotated[int, Query(ge=0, le=MOST_LISTED)]
Offset = Annotated[int, Query(ge=0)]


@dataclass(frozen=True, kw_only=True)
class ConceptSets(Method):
    """Each side is a concept or a list of them, by IRI, notation or label."""

    a: str | list[str]
    b: str | list[str]
    ontology: str | None = None


@router.get("/concepts")
def find_concepts(
    collection: Served, q: str = "", ontology: str | None = None, limit: Limit = 10, offset: Offset = 0
) -> Completions:
    """Autocomplete that forgives typing errors. With no `q`, the top concepts."""
    return collection.find_concepts(q, ontology, limit, offset)


@router.get("/concept")
def get_concept(
    collection: Served,
    iri: Annotated[str, Query(description="An IRI, a notation or a label")],
    ontology: str | None = None,
    limit: Limit = 10,
    offset: Offset = 0,
) -> Description:
    """One concept with its relations, and a page of its documents."""
    return collection.concept(iri, ontology, limit, offset)


@router.post("/concepts/compare")
def compare_concepts(collection: Served, sets: ConceptSets) -> Similarity:
    """The similarity of two concepts or two sets.

    `measure` is lin, resnik, tversky or proximity; `ic` is seco, zhou, sanchez, ancestors or resnik;
    `sets` is bma, jaccard or perimeter.
    """
    return collection.compare_concepts(**vars(sets))
