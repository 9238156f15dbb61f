"""The SPARQL 1.1 Graph Store Protocol."""

from collections.abc import Iterator
from contextlib import closing
from tempfile import TemporaryFile
from typing import IO, Annotated
from uuid import uuid4

import pyoxigraph as ox
from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import JSONResponse, StreamingResponse

from kg_indexing.iris import ONTOLOGY
from kg_ontologies.errors import ForbiddenError, InputError, NotFoundError, StorageError
from kg_ontologies.namespaces import PREFIXES
from kg_search.sparql.formats import GRAPH_FORMATS, NotAcceptableError, negotiate
from kg_search.sparql.syntax import named_node
from kgserver.collection.whole import Collection
from kgserver.http.access import writer
from kgserver.http.bodies import files_of
from kgserver.http.dependencies import Served

TABLE_SUFFIXES = {"text/csv": ".csv", "text/tab-separated-values": ".tsv"}

_TURTLE = {"schema": {"type": "string", "examples": ["<urn:example:s> <urn:example:p> 1 ."]}}
_RDF_BODY = {"requestBody": {"required": True, "content": {"text/turtle": _TURTLE}}}

router = APIRouter(tags=["graphs"])


async def _target(
    request: Request,
    graph: Annotated[str | None, Query(description="The graph's IRI.", examples=["urn:example:mine"])] = None,
    default: Annotated[str | None, Query(description="Names the default graph, which is yours.")] = None,
) -> str | None:
    """A POST that names no graph makes one."""
    if graph is None and default is None and request.method == "POST":
        return uuid4().urn
    if (graph is None) == (default is None):
        raise InputError("Name one graph, with ?graph=IRI or with ?default. A GET of /sparql lists them.")
    return None if graph is None else named_node(graph).value


async def _files(request: Request) -> list[tuple[str, bytes]]:
    """The media type and content of the body, or of each file of a form."""
    return [(kind, content) for _, kind, content in await files_of(request)]


Target = Annotated[str | None, Depends(_target)]
Files = Annotated[list[tuple[str, bytes]], Depends(_files)]


@router.get("/store", response_class=Response)
@router.head("/store", include_in_schema=False)
def read_graph(request: Request, collection: Served, graph: Target) -> Response:
    """Any graph, whole."""
    collection.write_task_graph(graph)
    if not collection.corpus.store.has_graph(graph):
        raise NotFoundError(f"There is no graph <{graph}>. A GET of /sparql lists those that there are.")
    format = negotiate(request.headers.get("accept", ""), GRAPH_FORMATS)
    # Through a file: a graph may be larger than memory, and Oxigraph's iterators cannot change thread.
    file = TemporaryFile(dir=collection.corpus.scratch)  # noqa: SIM115
    if request.method == "GET":
        _dump(collection, graph, format, file)
    return StreamingResponse(_drain(file), headers={"vary": "Accept"}, media_type=format.media_type)


@router.put("/store", dependencies=[Depends(writer)], openapi_extra=_RDF_BODY)
def replace_graph(collection: Served, graph: Target, files: Files) -> Response:
    """Replace a graph of your own, or load a release of the ontology whose graph this is."""
    if not (graph and graph.startswith(ONTOLOGY)):
        return _write(collection, graph, files, replace=True)
    if len(files) > 1:
        raise InputError("An ontology is one file. Merge these first.")
    name, (kind, content) = graph.removeprefix(ONTOLOGY), files[0]
    loaded = collection.add_ontology(content, name, filename=name + TABLE_SUFFIXES.get(kind, ""))
    return JSONResponse(vars(loaded), 200 if loaded.replaced else 201)


@router.post("/store", dependencies=[Depends(writer)], openapi_extra=_RDF_BODY)
def extend_graph(collection: Served, graph: Target, files: Files) -> Response:
    """Add triples to a graph of your own. With no graph named, Location gives the new one's IRI."""
    if graph and graph.startswith(ONTOLOGY):
        raise ForbiddenError("An ontology changes by whole releases. PUT the new one to this graph.")
    response = _write(collection, graph, files, replace=False)
    if graph and graph.isascii() and response.status_code == 201:
        response.headers["location"] = graph
    return response


@router.delete("/store", dependencies=[Depends(writer)], status_code=204)
def drop_graph(collection: Served, graph: Target) -> None:
    """Remove a graph of your own, or the ontology whose graph this is."""
    if graph and graph.startswith(ONTOLOGY):
        return collection.remove_ontology(graph.removeprefix(ONTOLOGY))
    return collection.remove_graph(graph)


def _write(collection: Collection, graph: str | None, files: Files, replace: bool) -> Response:
    existed = collection.corpus.store.has_graph(graph)
    return JSONResponse(vars(collection.write_graph(graph, files, replace)), 200 if existed else 201)


def _dump(collection: Collection, graph: str | None, format: ox.RdfFormat, file: IO[bytes]) -> None:
    with closing(quad.triple for quad in collection.corpus.store.quads(graph)) as triples:
        try:
            ox.serialize(triples, file, format, prefixes=PREFIXES)
        except OSError as error:
            file.close()
            if error.errno:
                raise StorageError(
                    f"The graph cannot be written out: {error}. Free some disk space."
                ) from None
            raise NotAcceptableError(
                f"{format.name} cannot hold this graph: {error}. Accept Turtle."
            ) from None


def _drain(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while chunk := file.read(2**20):
            yield chunk
