"""Judging an ontology against the collection."""

from fastapi import APIRouter, Depends

from kg_search.fit import OntologyFit
from kgserver.http.access import writer
from kgserver.http.concepts import Limit
from kgserver.http.dependencies import FILE_BODY, RawBody, Served

router = APIRouter(prefix="/api", tags=["fit"])


@router.get("/fit")
def fit_loaded(collection: Served, ontology: str | None = None, limit: Limit = 20) -> OntologyFit:
    """How well a loaded ontology covers the documents, and the frequent phrases that it lacks."""
    return collection.fit_loaded_ontology(ontology, limit)


@router.post("/fit", dependencies=[Depends(writer)], openapi_extra=FILE_BODY)
def fit_file(collection: Served, content: RawBody, filename: str = "", limit: Limit = 20) -> OntologyFit:
    """The same for the ontology in the body, which is not kept. Like any upload, it needs the token."""
    return collection.fit_ontology(content, limit, filename=filename)
