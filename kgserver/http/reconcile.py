"""The Reconciliation Service API 0.2, which OpenRefine speaks. Each ontology is a type.

Any web page may call these routes, so they tell of concepts and never of documents, not even how many.
"""

from html import escape
from typing import Annotated, Any

from fastapi import APIRouter, Form, Request
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from kg_ontologies.errors import InputError, TooLargeError
from kg_ontologies.lookup import MAX_CHARACTERS, WHOLE_SYNONYM
from kg_ontologies.namespaces import SKOS
from kg_search.concepts import Completion
from kgserver.collection.whole import Collection
from kgserver.http.dependencies import Served

router = APIRouter(prefix="/reconcile", tags=["reconcile"])
MOST_QUERIES = 100
MOST_CANDIDATES = 100
PAGE = 10


class Query(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    query: str = ""
    type: str | list[str] | None = None
    limit: int = Field(5, ge=0)


_QUERIES = TypeAdapter(dict[str, Query])


@router.get("")
def manifest(collection: Served, request: Request, queries: str | None = None) -> dict[str, Any]:
    """The service's manifest; or with `queries`, as the POST."""
    if queries is not None:
        return reconcile(collection, queries)
    url = str(request.url.replace(query=""))
    return {
        "versions": ["0.2"],
        "name": "kgserver",
        "identifierSpace": SKOS + "Concept",
        "schemaSpace": SKOS + "ConceptScheme",
        "defaultTypes": [_type(name) for name in collection.snapshot.themes],
        "view": {"url": url + "/preview?id={{id}}"},
        "preview": {"url": url + "/preview?id={{id}}", "width": 400, "height": 160},
        "suggest": {
            kind: {"service_url": url, "service_path": f"/suggest/{kind}"} for kind in ("entity", "type")
        },
    }


@router.post("")
def reconcile(collection: Served, queries: Annotated[str, Form()]) -> dict[str, Any]:
    try:
        parsed = _QUERIES.validate_json(queries)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, ("queries", *fault["loc"])))
        raise InputError(
            f'{place}: {fault["msg"]}. Send JSON such as {{"q0": {{"query": "quasars"}}}}.'
        ) from None
    if len(parsed) > MOST_QUERIES:
        raise TooLargeError(f"There are {len(parsed):,} queries. Send up to {MOST_QUERIES} at once.")
    return {key: {"result": _candidates(collection, query)} for key, query in parsed.items()}


@router.get("/suggest/entity")
def suggest_entity(
    collection: Served, prefix: str = "", cursor: int = 0, type: str | None = None
) -> dict[str, Any]:
    found = collection.find_concepts(prefix, type or None, PAGE, cursor).results
    return {"result": [_entity(each) | {"notable": [_type(each.ontology)]} for each in found]}


@router.get("/suggest/type")
def suggest_type(collection: Served, prefix: str = "", cursor: int = 0) -> dict[str, Any]:
    names = [name for name in collection.snapshot.themes if name.lower().startswith(prefix.lower())]
    return {"result": [_type(name) for name in names[max(cursor, 0) :]]}


@router.get("/preview", response_class=HTMLResponse)
def preview(collection: Served, id: str) -> HTMLResponse:
    concept = collection.concept(id, limit=0)
    path = " > ".join(step.label for step in concept.path[:-1])
    lines = [path, concept.definition, "; ".join(concept.synonyms), concept.iri]
    body = "".join(f"<p>{escape(line)}</p>" for line in lines if line)
    return HTMLResponse(
        f"<!doctype html><title>{escape(concept.label)}</title>"
        f'<body style="font: 13px sans-serif"><strong>{escape(concept.label)}</strong>{body}',
        headers={"content-security-policy": "default-src 'none'; style-src 'unsafe-inline'"},
    )


def _candidates(collection: Collection, query: Query) -> list[dict[str, Any]]:
    """A `match` is the one concept that the text names in full. One odd cell does not fail its batch."""
    if not query.query.strip() or len(query.query) > MAX_CHARACTERS:
        return []
    asked = [query.type] if isinstance(query.type, str) else query.type or []
    names = [name for name in collection.snapshot.themes if name in asked or not any(asked)]
    limit = min(query.limit, MOST_CANDIDATES)
    found = [
        each for name in names for each in collection.find_concepts(query.query, name, limit + 1).results
    ]
    found.sort(key=lambda each: -each.score)
    alone = len(found) < 2 or found[1].score < found[0].score
    return [
        _entity(each)
        | {
            "score": round(100 * each.score, 2),
            "match": each is found[0] and alone and each.score >= WHOLE_SYNONYM,
            "type": [_type(each.ontology)],
        }
        for each in found[:limit]
    ]


def _entity(concept: Completion) -> dict[str, Any]:
    return {
        "id": concept.iri,
        "name": concept.label,
        "description": "; ".join(c.label for c in concept.broader),
    }


def _type(ontology: str) -> dict[str, str]:
    return {"id": ontology, "name": ontology}
