"""A researcher, a laboratory, or any other instance of a task ontology."""

from fastapi import Request, Response

from kg_indexing.iris import DOCUMENT, document_id, document_iri
from kg_indexing.tasks.mapping import MONITORING
from kg_search.paging import MOST_LISTED
from kgserver.http.dependencies import Served
from kgserver.web.frame import page, pages, see, waiting
from kgserver.web.links import link

LISTED = 30

router = pages()


@router.get("/profile")
def profile(request: Request, collection: Served, iri: str, task: str = MONITORING) -> Response:
    if iri.startswith(DOCUMENT):
        return see(link("/document", id=document_id(iri)))
    return waiting(request, "Explore") or page(
        request, "profile.html", collection.profile(iri, limit=LISTED, task=task)
    )


@router.get("/author")
def author(request: Request, collection: Served, id: str, name: str) -> Response:
    """Of all who bear this name, the one who wrote this document."""
    if shell := waiting(request, "Explore"):
        return shell
    links = collection.profile(document_iri(id), limit=MOST_LISTED).links
    people = (each for relation in links for each in relation.instances if each.kind == "researcher")
    if person := next((each for each in people if name in each.names), None):
        return see(link("/profile", iri=person.iri))
    return see(link("/explore", name=name))
