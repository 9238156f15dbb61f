"""SPARQL over all that the collection holds."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any

import pyoxigraph as ox

from kg_indexing.iris import GRAPH
from kg_ontologies.errors import InputError, NotFoundError
from kg_ontologies.namespaces import XSD
from kg_search.ranking.ranker import rank
from kg_search.sparql.abilities import Abilities
from kg_search.sparql.endpoint import Endpoint
from kg_search.sparql.formats import GRAPH_FORMATS, UnsupportedError
from kg_search.sparql.messages import Answer, Limits, Query
from kg_search.sparql.pool import Steps, finish
from kg_search.sparql.slips import absent_terms
from kg_search.sparql.syntax import BASE, named_node
from kgserver.collection.base import served
from kgserver.collection.ontologies import fetch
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


@dataclass(frozen=True)
class WrittenGraph:
    triples: int
    notes: list[str]
    """What was repaired."""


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
        names, rows = _table(results)
        return [dict(zip(names, row, strict=True)) for row in rows]

    def sparql_table(self, query: str) -> tuple[list[str], list[list[object]]]:
        """The header and the rows of a SELECT."""
        answer = self.sparql_answer(query)
        if answer.media_type == "text/turtle" or "results" not in (results := json.loads(answer.body)):
            raise InputError("Only the result of SELECT is a table. Choose another format.")
        return _table(results)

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

    @served
    def sparql_hints(self, query: str) -> list[str]:
        """Why a query may have found nothing: its terms that no triple has."""

        def ask(text: str) -> bool:
            return bool(json.loads(finish(self._endpoint.answer(Query(text), None)).body)["boolean"])

        return list(absent_terms(query, self.snapshot.language, ask))

    def sparql_steps(self, query: Query) -> Steps:
        """For an event loop, in the process that holds the folder."""
        if awaited := self._tasks_awaited(query):
            yield
            self._write_tasks(awaited)
        snapshot = self.snapshot
        abilities = Abilities(
            snapshot, lambda q, limit: rank(snapshot, q, limit, space=self._embeddings.space), self.reviewers
        )
        return (yield from self._endpoint.answer(query, abilities))

    def graph(self, iri: str | None = None) -> "Graph":
        """A live, read-only rdflib view of one graph, or of all together."""
        from kg_search.sparql.view import view

        return view(self.sparql_answer, iri)

    @served
    def graphs(self) -> list[str]:
        return self.corpus.store.graphs()

    def add_graph(self, iri: str, source: str | PathLike[str]) -> WrittenGraph:
        """Load an RDF file or URL as a graph of your own, in place of any that has this IRI."""
        content, name = fetch(source)
        if not (format := ox.RdfFormat.from_extension(name.rpartition(".")[2].replace("owl", "rdf"))):
            raise InputError(f"{name} is not named as RDF is: .ttl, .nt, .rdf or .jsonld. Convert it first.")
        return self.write_graph(iri, [(format.media_type, content)], replace=True)

    @served
    def write_graph(self, iri: str | None, files: list[tuple[str, bytes]], replace: bool) -> WrittenGraph:
        """From media types and contents. None is the default graph."""
        from kg_ontologies.rdf import read_rdf
        from kg_ontologies.repairs import Repairs

        repairs, triples = Repairs(BASE if iri is None else named_node(iri).value), []
        for kind, content in files:
            if kind not in GRAPH_FORMATS:
                raise UnsupportedError(f"Send one of these, as Content-Type: {', '.join(GRAPH_FORMATS)}.")
            try:
                triples += read_rdf(content, GRAPH_FORMATS[kind.replace("/n3", "/turtle")], repairs)
            except InputError as error:
                raise InputError(f"The RDF cannot be read: {error}") from None
        self.corpus.write_graph(iri, triples, replace)
        return WrittenGraph(len(triples), repairs.notes())

    @served
    def remove_graph(self, iri: str | None) -> None:
        """One of your own. None empties the default graph."""
        if iri is not None and not iri.startswith(GRAPH) and iri not in self.graphs():
            raise NotFoundError(
                f"There is no graph <{iri}>. `kgserver graph list` lists those that there are."
            )
        self.corpus.drop_graph(iri)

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


def _table(results: dict[str, Any]) -> tuple[list[str], list[list[object]]]:
    names = results["head"]["vars"]
    return names, [[_plain(row.get(name)) for name in names] for row in results["results"]["bindings"]]


def _plain(term: dict[str, Any] | None) -> object:
    if term is None:
        return None
    try:
        return _NATIVE[term["datatype"]](term["value"])
    except (KeyError, ValueError):  # text, an IRI, or a number that is ill-formed
        return f"_:{term['value']}" if term["type"] == "bnode" else term["value"]
