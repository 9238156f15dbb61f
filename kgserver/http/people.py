"""Task ontologies, their instances, and who works on what."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response

from kg_indexing.records import Record
from kg_indexing.tasks.mapping import MONITORING
from kg_search.profiles.results import Experts, Instances, Profile, Reviewers, TaskInfo, Trend
from kgserver.http.access import writer
from kgserver.http.concepts import Limit, Offset
from kgserver.http.dependencies import FILE_BODY, Served, Uploads

router = APIRouter(prefix="/api", tags=["people"])

Kind = Annotated[str, Query(description="A class of the task: researcher, laboratory, country, venue...")]
ConceptName = Annotated[str, Query(description="An IRI, a notation or a label")]


class ReviewersRequest(Record):
    limit: int = 10


@router.get("/instances")
def instances(
    collection: Served,
    kind: Kind = "researcher",
    q: str = "",
    limit: Limit = 20,
    offset: Offset = 0,
    task: str = MONITORING,
) -> Instances:
    """All of a class, or all who bear the name `q`. Those with most documents come first."""
    return collection.instances(kind, q, limit, offset, task)


@router.get("/profile")
def profile(
    collection: Served,
    iri: Annotated[str, Query(description="An IRI, or a name that only one bears")],
    kind: str | None = None,
    ontology: str | None = None,
    limit: Limit = 20,
    task: str = MONITORING,
) -> Profile:
    """A researcher's, laboratory's, country's or venue's interests, co-authors, relations and articles."""
    return collection.profile(iri, kind, ontology, limit, task)


@router.get("/experts")
def experts(
    collection: Served,
    concept: ConceptName,
    kind: Kind = "researcher",
    ontology: str | None = None,
    limit: Limit = 20,
    task: str = MONITORING,
) -> Experts:
    """Who works on a concept or on those beneath it."""
    return collection.experts(concept, kind, ontology, limit, task)


@router.get("/trend")
def trend(collection: Served, concept: ConceptName, ontology: str | None = None) -> Trend:
    """A concept's course over the years."""
    return collection.trend(concept, ontology)


@router.post("/reviewers")
def reviewers(collection: Served, request: ReviewersRequest) -> Reviewers:
    """Reviewers for a record, leaving out its authors and their co-authors. Nothing is stored."""
    return collection.reviewers(request, request.limit)


@router.get("/tasks")
def tasks(collection: Served) -> list[str]:
    """The names of the task ontologies."""
    return collection.tasks()


@router.get("/tasks/{name}")
def task(collection: Served, name: str) -> TaskInfo:
    """A task's classes and relations."""
    return collection.task(name)


@router.get("/tasks/{name}/ontology", response_class=Response)
def task_ontology(collection: Served, name: str) -> Response:
    """A task's ontology and mapping, as Turtle."""
    return Response(collection.task_ontology(name), media_type="text/turtle")


@router.put("/tasks/{name}", dependencies=[Depends(writer)], openapi_extra=FILE_BODY)
def put_task(collection: Served, name: str, uploads: Uploads) -> TaskInfo:
    """Load or replace a task, from its ontology and mapping in RDF: the body, or the files of a form."""
    return collection.add_task(name, *(upload.content for upload in uploads))


@router.delete("/tasks/{name}", dependencies=[Depends(writer)], status_code=204)
def remove_task(collection: Served, name: str) -> None:
    """Remove a task and its instances. The documents stay."""
    collection.remove_task(name)
