"""Documents, ontologies and status."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, Query
from pydantic import SkipValidation
from starlette.convertors import PathConvertor, register_url_convertor

from kg_indexing.intake import Summary
from kg_indexing.records import Record, parse_record
from kg_ontologies.errors import TooLargeError
from kg_search.annotations import Document
from kg_search.paging import MOST_LISTED
from kgserver.collection.documents import Listing, column_map
from kgserver.collection.ontologies import LoadedOntology, OntologyInfo
from kgserver.collection.upkeep import Status
from kgserver.http.access import writer
from kgserver.http.dependencies import FILE_BODY, RawBody, Served, Uploads


class AnyText(PathConvertor):
    regex = "(?s:.*)"  # an id may hold slashes, and line breaks too


register_url_convertor("text", AnyText())
router = APIRouter(prefix="/api", tags=["collection"])
WRITES = [Depends(writer)]


@router.get("/status")
def status(collection: Served) -> Status:
    return collection.status()


@router.post("/documents", dependencies=WRITES)
def add_documents(
    collection: Served, records: Annotated[list[SkipValidation[Record]], Body()], strict: bool = False
) -> Summary:
    """Add records, or replace those of the same id. A bad one is reported; with `strict`, none is taken."""
    if len(records) > (most := collection.settings.max_batch):
        raise TooLargeError(f"There are {len(records):,} records. Send up to {most:,} at once.")
    parsed = [parse_record(fields, position) for position, fields in enumerate(records)]
    return collection.add(parsed, strict=strict, wait=False)


@router.post("/upload", dependencies=WRITES, openapi_extra=FILE_BODY)
def upload(
    collection: Served,
    files: Uploads,
    strict: bool = False,
    mapping: Annotated[list[str] | None, Query(alias="map", description="FIELD=COLUMN")] = None,
) -> Summary:
    """Add the records of a file in any format: the body itself, or the files of a multipart form."""
    return collection.add(files, strict=strict, columns=column_map(mapping or []), wait=False)


@router.get("/documents", response_model_exclude_unset=True)
def list_documents(
    collection: Served,
    limit: Annotated[int, Query(ge=0, le=MOST_LISTED)] = 100,
    offset: Annotated[int, Query(ge=0)] = 0,
) -> Listing:
    """In the order of adding."""
    return collection.documents(limit, offset)


@router.get("/documents/{id:text}", response_model_exclude_unset=True)
def get_document(collection: Served, id: str) -> Document:
    """The record, with its concepts."""
    return collection.get(id)


@router.delete("/documents/{id:text}", dependencies=WRITES, response_model_exclude_unset=True)
def remove_document(collection: Served, id: str) -> Document:
    """Remove a document everywhere. The reply is what was removed."""
    document = collection.get(id)
    collection.remove(id)
    return document


@router.get("/ontologies")
def list_ontologies(collection: Served) -> list[OntologyInfo]:
    return collection.ontologies()


@router.put("/ontologies/{name}", dependencies=WRITES, openapi_extra=FILE_BODY)
def put_ontology(collection: Served, name: str, content: RawBody, filename: str = "") -> LoadedOntology:
    """Load the body as an ontology, or as its new release. `filename` is a hint to its format."""
    return collection.add_ontology(content, name, filename=filename)


@router.delete("/ontologies/{name}", dependencies=WRITES)
def remove_ontology(collection: Served, name: str) -> dict[str, Any]:
    collection.remove_ontology(name)
    return {"removed": name}
