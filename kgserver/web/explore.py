"""The task ontology and the theme ontology side by side (Hernandez et al. 2007, section 5)."""

from functools import cache
from typing import Annotated

from fastapi import Query, Request, Response

from kg_indexing.tasks.mapping import MONITORING
from kg_search.concepts import Description
from kg_search.paging import MOST_LISTED
from kgserver.http.dependencies import Served
from kgserver.web.frame import Offset, here, page, pages, see, waiting
from kgserver.web.outlines import NARROWER, Branch
from kgserver.web.templating import PAGE_SIZE

INTERESTS, TOPS = 6, 20
MOST_STEPS = 100

Many = Annotated[list[str], Query(default_factory=list, max_length=MOST_STEPS)]

router = pages()


@router.get("/explore")
def explore(
    request: Request,
    collection: Served,
    concept: Many,
    grow: Many,
    hide: Many,
    ontology: str | None = None,
    whole: bool = False,
    theme: str = "",
    task: str = MONITORING,
    kind: str = "",
    name: str = "",
    entity: str = "",
    offset: Offset = 0,
) -> Response:
    """`concept`, `grow`, `hide` and `whole` make the view. `theme` and `entity` are what is chosen."""
    status = collection.status()
    if not status.documents:
        return page(request, "empty.html", status, section="Explore")
    if shell := waiting(request, "Explore"):
        return shell
    names = [each.name for each in status.ontologies]
    ontology = ontology or next(iter(names), None)

    @cache
    def describe(reference: str) -> Description:
        return collection.concept(reference, ontology, 0)

    profile = collection.profile(entity, None, ontology, INTERESTS, task) if entity else None
    lit = {interest.iri: interest for interest in profile.interests} if profile else {}
    view = Branch()
    for iri in (*concept, *lit):
        view.place(describe(iri))
    tops = collection.find_concepts("", ontology, MOST_LISTED).results
    most = len(tops) if whole else 0 if concept or lit else TOPS
    for rank, top in enumerate(sorted(tops, key=lambda top: -top.documents)):
        if rank < most or f"{top.iri} {NARROWER}" in grow:
            view.add(top)
    view.grow(grow, hide, describe)

    chosen = collection.concept(theme, ontology, PAGE_SIZE, offset) if theme else None
    if chosen and chosen.iri not in {*concept, *(branch.iri for branch in view.walk())}:
        shown = [iri for iri in hide if iri not in {step.iri for step in chosen.path}]
        return see(here(request).but(theme=chosen.iri, concept=[*concept, chosen.iri], hide=shown))

    info = collection.task(task)
    kind = kind or max(info.classes, key=lambda each: (each.field == "authors", each.field != "id")).label
    result = {
        "task": info,
        "themes": view.branches,
        "other_top_concepts": max(len(tops) - most, 0),
        "theme": chosen,
        "entity": profile,
        "experts": collection.experts(chosen.iri, kind, ontology, INTERESTS, task) if chosen else None,
        "instances": None if chosen or profile else collection.instances(kind, name, PAGE_SIZE, offset, task),
    }
    context = {"names": names, "ontology": ontology, "tasks": collection.tasks(), "kind": kind, "name": name}
    return page(request, "explore.html", result, lit=lit, grow=grow, hide=hide, offset=offset, **context)
