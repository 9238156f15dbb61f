"""Reviewing the subjects that are suggested for a document, from a list or from the map."""

import math
from typing import Literal

from fastapi import Depends, Request, Response

from kg_indexing.records import Record
from kg_ontologies.errors import NotFoundError
from kgserver.collection.base import as_record
from kgserver.collection.whole import Collection
from kgserver.http.access import writer
from kgserver.http.dependencies import Served
from kgserver.web.forms import Posted
from kgserver.web.frame import Offset, here, page, pages, see, waiting
from kgserver.web.templating import PAGE_SIZE

REPLACEMENTS = 9  # one for each digit key

router = pages()


@router.get("/annotate")
def annotate(
    request: Request,
    collection: Served,
    id: str = "",
    ontology: str | None = None,
    view: Literal["list", "map"] = "list",
    x: float | None = None,
    y: float = 0,
    replace: str = "",
    at: int | None = None,
    offset: Offset = 0,
) -> Response:
    """`x` and `y` are a place on the map. `at` is the suggestion that has the focus.

    Beside an `id`, `offset` is the place of the next document in the list.
    """
    status = collection.status()
    if not (status.documents and status.ontologies):
        return page(request, "empty.html", status, section="Annotate")
    if not id:
        listing = collection.documents(PAGE_SIZE, offset)
        counts = [len(_subjects(collection, each)) for each in listing.documents]
        return page(request, "annotate_list.html", listing, counts=counts, offset=offset)
    if shell := waiting(request, "Annotate"):
        return shell
    document = collection.get(id)
    point = (x, y) if view == "map" and x is not None else None
    suggestions = collection.suggest(id=id, ontology=ontology, point=point)
    ontology = suggestions.ontology
    drawn = collection.subject_map(id=id, ontology=ontology) if view == "map" else None
    tile = (
        min(drawn.tiles, key=lambda t: math.dist((t.x, t.y), point), default=None)
        if drawn and point
        else None
    )
    offered = any(each.iri == replace for each in suggestions.results)  # not after a change of ontology
    result = {
        "document": document,
        "suggestions": suggestions,
        "replacements": collection.replacements(replace, ontology, REPLACEMENTS) if offered else [],
        "map": drawn,
        "next": next((each.id for each in collection.documents(1 if offset else 0, offset).documents), None),
    }
    subjects = _subjects(collection, document)
    labels = {iri: _label(collection, iri) for iri in [*subjects, *(r.concept for r in document.reviews)]}
    names = [each.name for each in status.ontologies]
    return page(
        request,
        "annotate.html",
        result,
        subjects=subjects,
        labels=labels,
        names=names,
        tile=tile,
        offset=offset,
        replace=replace,
        at=at,
    )


@router.post("/annotate", dependencies=[Depends(writer)])
def review(
    request: Request, collection: Served, id: str, form: Posted, ontology: str | None = None
) -> Response:
    accept, reject = ([form[name]] if form[name] else [] for name in ("accept", "reject"))
    replace = {form["replace"]: accept.pop()} if form["replace"] and accept else {}
    collection.review(id, accept, reject, replace, by=request.query_params.get("by"), ontology=ontology)
    # A rejected suggestion leaves the list, so the next one takes its place.
    at = str(int(form["at"]) + bool(accept)) if form["at"].isdecimal() else None
    return see(here(request).but(replace=None, at=at))


@router.post("/annotate/text")
def annotate_text(request: Request, collection: Served, form: Posted) -> Response:
    """For a text that is not in the collection, and does not enter it."""
    record = as_record(form["abstract"])
    return page(request, "annotate_text.html", collection.suggest(record), record=record)


def _subjects(collection: Collection, document: Record) -> list[str]:
    """Those that its keywords name too, and those that no ontology has."""
    known = collection.subjects(document.id or "")
    return list(dict.fromkeys([*document.given_subjects, *(each.iri for each in known)]))


def _label(collection: Collection, iri: str) -> str:
    try:
        return collection.concept(iri, limit=0).label
    except NotFoundError:
        return iri
