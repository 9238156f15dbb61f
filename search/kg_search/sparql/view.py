"""An rdflib graph that answers from a collection's SPARQL."""

import io
from collections.abc import Callable, Sequence
from typing import Any

from rdflib import Graph, URIRef
from rdflib.graph import DATASET_DEFAULT_GRAPH_ID
from rdflib.plugins.stores.sparqlstore import SPARQLStore
from rdflib.query import Result

from kg_search.sparql.messages import Answer

Ask = Callable[[str, str, Sequence[str]], Answer]
"""From a query, an Accept header and the default graphs."""


class _Store(SPARQLStore):
    """rdflib's client for an endpoint, with a call in place of HTTP."""

    def __init__(self, ask: Ask) -> None:
        super().__init__("urn:kgserver:sparql")
        self._ask = ask

    def _query(self, query: str, default_graph: str | None = None, **unused: Any) -> Result:
        accept = "application/sparql-results+json, application/rdf+xml"
        named = default_graph and default_graph != DATASET_DEFAULT_GRAPH_ID  # `Graph.query` names even that
        answer = self._ask(query, accept, [str(default_graph)] if named else [])
        return Result.parse(io.BytesIO(answer.body), content_type=answer.media_type)


def view(ask: Ask, graph: str | None) -> Graph:
    return Graph(_Store(ask), URIRef(graph) if graph else DATASET_DEFAULT_GRAPH_ID, bind_namespaces="none")
