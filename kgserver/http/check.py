"""Checks and comparisons. They only read, and keep nothing of what they are sent."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Response
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field

from kg_indexing.records import Record, Skipped
from kg_ontologies.errors import InputError
from kg_search.check.checker import LIMIT, MOST_MATCHES
from kg_search.check.exclusions import Exclusions
from kg_search.check.results import Checked, Match
from kg_search.check.table import as_csv
from kg_search.ideas import ZONE_WEIGHTS
from kgserver.collection.documents import column_map, read
from kgserver.http.access import writer
from kgserver.http.dependencies import FILE_BODY, Served, Uploads
from kgserver.report.page import report

FORMATS: dict[int | str, dict[str, Any]] = {200: {"content": {"text/html": {}, "text/csv": {}}}}
Format = Annotated[Literal["json", "html", "csv"], Query(description="`html` is the printable report.")]
Limit = Annotated[int, Field(ge=1, le=MOST_MATCHES)]


def _confidential(response: Response) -> None:
    response.headers["cache-control"] = "no-store"


router = APIRouter(prefix="/api", tags=["check"], dependencies=[Depends(_confidential)], responses=FORMATS)


class IdeaOptions(BaseModel):
    ontology: str | None = Field(None, description="By default the one that fits the submission.")
    zone_weights: tuple[float, float, float] = ZONE_WEIGHTS


class CheckOptions(IdeaOptions):
    limit: Limit | None = None
    exclude: Exclusions = Exclusions()

    def arguments(self, limit: int) -> dict[str, Any]:
        return {name: getattr(self, name) for name in CheckOptions.model_fields} | {
            "limit": self.limit or limit
        }


class Submission(CheckOptions, Record):
    """A record, with the options of its check."""


class Batch(CheckOptions):
    records: list[Record]


class Pair(IdeaOptions):
    a: Record
    b: Record


@router.post("/check", response_model=Checked)
def check(
    collection: Served, submission: Submission, limit: Limit = LIMIT, format: Format = "json"
) -> Checked | Response:
    """Was this text reused, and is its idea in the collection? The document of its own id is left out."""
    checked = collection.check(submission, **submission.arguments(limit))
    return checked if format == "json" else _file([checked], format)


@router.post("/check/batch", response_model=list[Checked])
def check_batch(
    collection: Served, batch: Batch, limit: Limit = LIMIT, format: Format = "json"
) -> list[Checked] | Response:
    """Each record against the collection and against the others, the gravest first."""
    results = collection.check_batch(batch.records, **batch.arguments(limit))
    return results if format == "json" else _file(results, format)


@router.post("/check/upload", response_model=list[Checked], openapi_extra=FILE_BODY)
def check_upload(
    collection: Served,
    files: Uploads,
    limit: Limit = LIMIT,
    format: Format = "json",
    mapping: Annotated[list[str] | None, Query(alias="map", description="FIELD=COLUMN")] = None,
) -> list[Checked] | Response:
    """The records of a file in any format, as a batch: the body itself, or the files of a multipart form."""
    records = []
    for item in read(files, column_map(mapping or [])):
        if isinstance(item, Skipped):
            raise InputError(f"Nothing was checked. {item.source}:{item.position}: {item.reason}")
        records.append(item)
    results = collection.check_batch(records, limit)
    return results if format == "json" else _file(results, format)


@router.post("/compare", response_model=Match)
def compare(collection: Served, pair: Pair, format: Format = "json") -> Match | Response:
    """`a` as the submission and `b` as its source. Neither has to be stored."""
    match = collection.compare(pair.a, pair.b, ontology=pair.ontology, zone_weights=pair.zone_weights)
    return match if format == "json" else _file([Checked.of(pair.a, match)], format)


@router.get("/duplicates", response_model=list[Checked], dependencies=[Depends(writer)])
def duplicates(collection: Served, limit: Limit = LIMIT, format: Format = "json") -> list[Checked] | Response:
    """The stored documents that share wording. It checks every one of them, so it needs the token."""
    results = collection.duplicates(limit)
    return results if format == "json" else _file(results, format)


def _file(results: Sequence[Checked], format: str) -> Response:
    csv = format == "csv"
    response = Response(as_csv(results), media_type="text/csv") if csv else HTMLResponse(report(results))
    _confidential(response)
    return response
