"""SPARQL over all that the collection holds."""

import json
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from kg_ontologies.namespaces import XSD
from kg_search.ranking.ranker import rank
from kg_search.sparql.abilities import Abilities
from kg_search.sparql.endpoint import Endpoint
from kg_search.sparql.messages import Answer, Limits, Query
from kg_search.sparql.pool import Steps, finish
from kgserver.collection.base import served
from kgserver.collection.people import People

if TYPE_CHECKING:
    from rdflib import Graph

_NATIVE: dict[str, Callable[[str], object]] = {
    XSD + "integer": int,
    XSD + "decimal": float,
    XSD + "double": float,
    XSD + "float": float,
    XSD + "boolean": json.loads,
}


class Sparql(People):
    def sparql(
        self, query: str, default_graphs: Sequence[str] = (), named_graphs: Sequence[str] = ()
    ) -> list[dict[str, Any]] | bool | str:
        """Rows of plain values for SELECT, a truth value for ASK, and Turtle for CONSTRUCT and DESCRIBE."""
        answer = self.sparql_answer(query, "*/*", default_graphs, named_graphs)
        if answer.media_type == "text/turtle":
            return answer.body.decode()
        results = json.loads(answer.body)
        if "boolean" in results:
            return bool(results["boolean"])
        names = results["head"]["vars"]
        return [{name: _plain(row.get(name)) for name in names} for row in results["results"]["bindings"]]

    @served
    def sparql_answer(
        self,
        query: str,
        accept: str = "*/*",
        default_graphs: Sequence[str] = (),
        named_graphs: Sequence[str] = (),
    ) -> Answer:
        """The result, written in the format that an Accept header prefers."""
        return finish(self.sparql_steps(Query(query, accept, tuple(default_graphs), tuple(named_graphs))))

    def sparql_steps(self, query: Query) -> Steps:
        """For an event loop, in the process that holds the folder."""
        if awaited := self.tasks_awaited(query):
            yield
            self.write_tasks(awaited)
        snapshot = self.snapshot
        abilities = Abilities(
            snapshot, lambda q, limit: rank(snapshot, q, limit, space=self._embeddings.space), self.reviewers
        )
        return (yield from self._endpoint.answer(query, abilities))

    def graph(self, iri: str | None = None) -> "Graph":
        """A live, read-only rdflib view of one graph, or of all together."""
        from kg_search.sparql.view import view

        return view(self.sparql_answer, iri)

    @cached_property
    def _endpoint(self) -> Endpoint:
        settings = self.settings
        limits = Limits(
            settings.sparql_timeout,
            settings.sparql_memory_mb,
            settings.sparql_max_result_mb,
            settings.sparql_service_hosts,
        )
        endpoint = Endpoint(self.corpus.store, self.corpus.scratch, limits, settings.sparql_workers)
        self._closing.callback(endpoint.close)
        return endpoint


def _plain(term: dict[str, Any] | None) -> object:
    if term is None:
        return None
    try:
        return _NATIVE[term["datatype"]](term["value"])
    except (KeyError, ValueError):  # text, an IRI, or a number that is ill-formed
        return f"_:{term['value']}" if term["type"] == "bnode" else term["value"]
