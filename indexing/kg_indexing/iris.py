"""The IRIs that we mint. Each depends on a name alone, so it is the same on every machine."""

from urllib.parse import quote, unquote

COLLECTION = "urn:kgserver:collection"
DOCUMENT = "urn:kgserver:document:"
AUTHOR = "urn:kgserver:author:"
REVISION = "urn:kgserver:revision:"

GRAPH = "urn:kgserver:graph:"
"""Every graph that the server writes starts so. All others are the user's."""
CATALOG = GRAPH + "catalog"
DOCUMENTS = GRAPH + "documents"
ONTOLOGY = GRAPH + "ontology:"
ANNOTATIONS = GRAPH + "annotations:"


def document_iri(id: str) -> str:
    return DOCUMENT + quote(id, safe="")


def document_id(iri: str) -> str:
    return unquote(iri.removeprefix(DOCUMENT))


def author_iri(name: str) -> str:
    return AUTHOR + quote(name, safe="")
