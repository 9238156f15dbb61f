"""The collection's own page: adding ontologies and files, and watching that happen."""

from functools import partial
from tempfile import TemporaryFile
from typing import Literal

from fastapi import Depends, Request, Response
from fastapi.responses import StreamingResponse
from starlette.background import BackgroundTask

from kg_indexing.progress import Progress
from kg_ontologies.errors import InputError
from kgserver.http.access import writer
from kgserver.http.dependencies import Served
from kgserver.web.forms import Posted
from kgserver.web.frame import attachment, page, pages, see
from kgserver.web.jobs import Job, Queued, progress_page
from kgserver.web.templating import counted

router = pages()
WRITES = [Depends(writer)]


@router.get("/collection")
def overview(request: Request, collection: Served, queues: Queued) -> Response:
    return page(
        request,
        "start.html",
        collection.status(),
        jobs=queues.imports.all(),
        megabytes=collection.settings.max_upload_mb,
    )


@router.post("/collection/ontologies", dependencies=WRITES)
def add_ontology(collection: Served, queues: Queued, form: Posted) -> Response:
    if len(form.files) != 1:
        raise InputError("Choose one ontology file.")
    (file,) = form.files
    name = form["replaces"] or form["name"]

    def work(progress: Progress) -> object:
        return collection.add_ontology(file.content, name, filename=file.name, progress=progress)

    return _watch(queues.imports.start(Job(f"Adding the ontology {file.name}", "ontology"), work))


@router.post("/collection/ontologies/remove", dependencies=WRITES)
def remove_ontology(collection: Served, queues: Queued, form: Posted) -> Response:
    job = Job(f"Removing the ontology {form['name']}", "removal")
    return _watch(
        queues.imports.start(job, lambda progress: collection.remove_ontology(form["name"], progress))
    )


@router.post("/collection/documents", dependencies=WRITES)
def add_documents(collection: Served, queues: Queued, form: Posted) -> Response:
    if not form.files:
        raise InputError("Choose at least one file.")
    columns = form.columns
    files = form.files[0].name if len(form.files) == 1 else counted(len(form.files), "file")

    def work(progress: Progress) -> object:
        return collection.add(form.files, columns=columns, wait=False, progress=progress)

    return _watch(queues.imports.start(Job(f"Adding {files}", "documents"), work))


@router.get("/collection/export", dependencies=WRITES)
def export(collection: Served, format: Literal["csv", "ris", "jsonl"]) -> Response:
    """Through a file with no name, which goes when the reply ends."""
    file = TemporaryFile()  # noqa: SIM115
    collection.export(file, format)
    file.seek(0)
    chunks = iter(partial(file.read, 2**20), b"")
    return StreamingResponse(
        chunks, 200, attachment(f"documents.{format}"), "application/octet-stream", BackgroundTask(file.close)
    )


@router.get("/collection/jobs/{id}")
def watch(request: Request, collection: Served, queues: Queued, id: str) -> Response:
    job = queues.imports.get(id)
    if not job.succeeded:
        return progress_page(request, job, "Collection")
    return page(request, "imported.html", job.state, kind=job.given, status=collection.status())


def _watch(job: Job) -> Response:
    return see(f"/collection/jobs/{job.id}")
