"""The HTTP application over one collection."""

from importlib.metadata import version

from fastapi import Depends, FastAPI, Response

from kg_ontologies.errors import NotFoundError
from kgserver.collection import remote
from kgserver.collection.whole import Collection
from kgserver.http import (
    annif,
    annotate,
    check,
    clusters,
    concepts,
    documents,
    fit,
    graphs,
    learn,
    operations,
    people,
    problems,
    reconcile,
    search,
    sparql,
    suggest,
)
from kgserver.http.access import Guard, writer
from kgserver.http.dependencies import RawBody
from kgserver.web import site

AREAS = (sparql, search, documents, annotate, check, suggest, clusters, concepts, fit, learn, people)
PROTOCOLS = (graphs, annif, reconcile)


def create_app(collection: Collection, token: str) -> FastAPI:
    app = FastAPI(
        title="kgserver",
        version=version("kgserver"),
        description="Writing needs `Authorization: Bearer TOKEN`. Errors are RFC 9457 problem documents.",
        docs_url=None,
        redoc_url=None,
    )
    app.state.collection = collection
    for area in (*AREAS, *PROTOCOLS):
        app.include_router(area.router)

    @app.post(remote.ROUTE + "/{name}", dependencies=[Depends(writer)], include_in_schema=False)
    def call(name: str, body: RawBody) -> Response:
        """For a `Collection` that is opened on the served folder."""
        method = getattr(getattr(Collection, name, None), "served", None)
        if method is None:
            raise NotFoundError(f"This server has no call {name!r}. Use the same version of kgserver.")
        return Response(remote.answer(method, collection, body), media_type="application/json")

    problems.install(app)
    site.install(app)
    app.add_middleware(Guard, settings=collection.settings, token=token)
    operations.install(app, lambda: collection.snapshot.size)
    return app
