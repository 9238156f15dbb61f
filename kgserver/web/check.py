"""Checking submissions. They and their reports stay in memory, and expire with their job."""

from dataclasses import dataclass, replace
from typing import Literal

from fastapi import Request, Response
from pydantic import TypeAdapter, ValidationError

from kg_indexing.progress import Progress
from kg_indexing.records import Record, Skipped
from kg_ontologies.errors import InputError, NotFoundError
from kg_search.check.exclusions import Exclusions
from kg_search.check.results import Checked
from kg_search.check.table import as_csv
from kgserver.collection.base import as_record
from kgserver.collection.documents import read
from kgserver.collection.whole import Collection
from kgserver.http.access import signed_in
from kgserver.http.dependencies import Served
from kgserver.report.page import report
from kgserver.web.forms import Form, Posted
from kgserver.web.frame import Offset, download, page, pages, see
from kgserver.web.jobs import Job, Queued, Queues, progress_page
from kgserver.web.links import link

router = pages()


@dataclass(frozen=True)
class Submitted:
    records: list[Record]
    skipped: list[Skipped]
    exclude: Exclusions


@router.get("/check")
def form(request: Request, collection: Served) -> Response:
    settings = collection.settings
    megabytes = settings.max_upload_mb if signed_in(request) else settings.max_body_mb
    return page(request, "check.html", collection.status(), megabytes=megabytes)


@router.post("/check")
def submit(collection: Served, queues: Queued, form: Posted) -> Response:
    pasted = {name: form[name] for name in ("title", "abstract", "authors") if form[name]}
    if not (form.files or form["abstract"] or form["title"]):
        raise InputError("There is nothing to check. Paste an abstract, or choose a file.")
    found = list(read(form.files, form.columns)) if form.files else []
    records = [each for each in found if isinstance(each, Record)]
    records += [as_record(pasted)] if form["abstract"] or form["title"] else []
    skipped = [each for each in found if isinstance(each, Skipped)]
    if not records:
        raise InputError(f"No record could be read{f': {skipped[0].reason}' if skipped else ''}.")
    return see(f"/check/{_start(collection, queues, Submitted(records, skipped, Exclusions())).id}")


@router.get("/check/{id}")
def outcome(
    request: Request,
    queues: Queued,
    id: str,
    position: int = 0,
    offset: Offset = 0,
    format: Literal["html", "csv", "json"] | None = None,
) -> Response:
    job = queues.checks.get(id)
    if not job.succeeded:
        return progress_page(request, job, "Check")
    checks: list[Checked] = job.result
    if format == "html":
        return download(report(checks), "similarity-report.html", "text/html")
    if format == "csv":
        return download(as_csv(checks), "similarity-report.csv", "text/csv")
    chosen = next((each for each in checks if len(checks) == 1 or each.submission.position == position), None)
    return page(
        request, "checked.html", chosen or checks, chosen=chosen, checks=checks, job=job, offset=offset
    )


@router.get("/check/{id}/reviewers")
def reviewers(request: Request, collection: Served, queues: Queued, id: str, position: int = 1) -> Response:
    """Fetched after the page: the first question about people reads every byline."""
    records = queues.checks.get(id).given.records
    if not 1 <= position <= len(records):
        raise NotFoundError(f"This check has no submission {position}. Go back to its list.")
    return page(request, "reviewers.html", collection.reviewers(records[position - 1]))


@router.post("/check/{id}")
def exclude(collection: Served, queues: Queued, id: str, form: Posted) -> Response:
    """Checks again with other exclusions. The new report takes the place of the old."""
    submitted = replace(queues.checks.get(id).given, exclude=_exclusions(form))
    job = _start(collection, queues, submitted)
    queues.checks.forget(id)
    return see(link(f"/check/{job.id}", position=form["position"]))


@router.post("/check/{id}/forget")
def forget(queues: Queued, id: str) -> Response:
    queues.checks.forget(id)
    return see("/check")


def _start(collection: Collection, queues: Queues, submitted: Submitted) -> Job:
    def work(progress: Progress) -> list[Checked]:
        if len(submitted.records) == 1:
            return [collection.check(submitted.records[0], exclude=submitted.exclude)]
        return collection.check_batch(submitted.records, exclude=submitted.exclude, progress=progress)

    return queues.checks.start(Job("Checking", submitted), work)


def _exclusions(form: Form) -> Exclusions:
    chosen = {
        "ids": sorted({id for name, id in form.fields.items() if name.startswith("source-")}),
        "authors": [name.strip() for name in form["authors"].split(";") if name.strip()],
        **{name: form[name] for name in ("own", "before", "after") if form[name]},
    }
    try:
        return TypeAdapter(Exclusions).validate_python(chosen)
    except ValidationError:
        raise InputError("Give each year as a number, such as 2020.") from None
