"""Annif's REST API, version 1. Each ontology is a project, and its own vocabulary."""

from importlib.metadata import version
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Form, Query, Request
from pydantic import BaseModel, Field

from kg_ontologies.errors import InputError, TooLargeError
from kg_ontologies.ontology import Ontology
from kg_search.suggestion.results import MOST_RESULTS
from kgserver.collection.base import as_record
from kgserver.collection.whole import Collection
from kgserver.http.access import writer
from kgserver.http.dependencies import Served

router = APIRouter(prefix="/v1", tags=["annif"])
MOST_BATCHED = 32


class Cutoffs(BaseModel):
    limit: int = Field(10, ge=0)
    threshold: float = Field(0, ge=0, le=1)
    language: str | None = None


class SuggestForm(Cutoffs):
    text: str = ""


async def _has_text(request: Request) -> None:
    """An empty text is in order, but FastAPI cannot tell it from a missing one."""
    if "text" not in await request.form():
        raise InputError("The request has no `text`. Send a form, not JSON, with a field of that name.")


class BatchDocument(BaseModel):
    text: str
    document_id: str | None = None


class Batch(BaseModel):
    documents: list[BatchDocument] = Field(max_length=MOST_BATCHED)


class Subject(BaseModel):
    uri: str


class IndexedDocument(BaseModel):
    text: str = ""
    subjects: list[Subject] = []


@router.get("/")
def information() -> dict[str, str]:
    return {"title": "kgserver's Annif REST API", "version": version("kgserver")}


@router.get("/vocabs")
def vocabularies(collection: Served) -> dict[str, Any]:
    return {"vocabs": [_vocabulary(theme.ontology) for theme in collection.snapshot.themes.values()]}


@router.get("/projects")
def projects(collection: Served) -> dict[str, Any]:
    return {"projects": [_project(theme.ontology) for theme in collection.snapshot.themes.values()]}


@router.get("/projects/{project_id}")
def project(collection: Served, project_id: str) -> dict[str, Any]:
    return _project(collection.snapshot.theme(project_id).ontology)


@router.post("/projects/{project_id}/suggest", dependencies=[Depends(_has_text)])
def suggest(collection: Served, project_id: str, form: Annotated[SuggestForm, Form()]) -> dict[str, Any]:
    return {"results": _results(collection, project_id, [form.text], form)[0]}


@router.post("/projects/{project_id}/suggest-batch")
def suggest_batch(
    collection: Served, project_id: str, batch: Batch, cutoffs: Annotated[Cutoffs, Query()]
) -> list[dict[str, Any]]:
    found = _results(collection, project_id, [each.text for each in batch.documents], cutoffs)
    return [
        {"document_id": document.document_id, "results": results}
        for document, results in zip(batch.documents, found, strict=True)
    ]


@router.post("/projects/{project_id}/learn", status_code=204, dependencies=[Depends(writer)])
def learn(collection: Served, project_id: str, documents: list[IndexedDocument]) -> None:
    """Each text becomes a document of the collection. One with no text or no subject is passed over."""
    collection.snapshot.theme(project_id)
    if len(documents) > (most := collection.settings.max_batch):
        raise TooLargeError(f"There are {len(documents):,} documents. Send up to {most:,} at once.")
    records = [
        as_record({"abstract": each.text, "subjects": [subject.uri for subject in each.subjects]})
        for each in documents
        if each.text.strip() and each.subjects
    ]
    collection.add(records, wait=False)


def _vocabulary(ontology: Ontology) -> dict[str, Any]:
    size = int((~ontology.deprecated).sum())
    return {"vocab_id": ontology.name, "languages": [ontology.language], "size": size, "loaded": True}


def _project(ontology: Ontology) -> dict[str, Any]:
    return {
        "project_id": ontology.name,
        "name": ontology.name,
        "language": ontology.language,
        "backend": {"backend_id": "kgserver"},
        "vocab": _vocabulary(ontology),
        "vocab_language": ontology.language,
        "is_trained": True,
        "modification_time": None,
    }


def _results(
    collection: Collection, name: str, texts: list[str], cutoffs: Cutoffs
) -> list[list[dict[str, Any]]]:
    ontology = collection.snapshot.theme(name).ontology
    if cutoffs.language not in (None, ontology.language):
        raise InputError(
            f"The labels of {name} are in {ontology.language!r}. Ask for that, or for no language."
        )
    limit, worded = min(cutoffs.limit, MOST_RESULTS), [text for text in texts if text.strip()]
    found = collection.suggest_many(worded, name, limit=limit, threshold=cutoffs.threshold)
    by_text = {text: suggestions.results for text, suggestions in zip(worded, found, strict=True)}
    return [
        [
            {
                "uri": each.iri,
                "label": each.label,
                "notation": next(iter(ontology.notations[ontology.positions[each.iri]]), None),
                "score": each.score,
            }
            for each in by_text.get(text, ())
        ]
        for text in texts
    ]
