import json

import pytest
from rdflib import DCTERMS, Graph, Literal, URIRef
from rdflib.compare import isomorphic
from rdflib.plugins.stores.sparqlstore import SPARQLStore
from SPARQLWrapper import CSV, JSON, POST, POSTDIRECTLY, XML, SPARQLWrapper

from kg_indexing.iris import CATALOG, DOCUMENT, DOCUMENTS, ONTOLOGY
from support import SAMPLE_RECORDS, run

TITLE = SAMPLE_RECORDS["sample-01"]["title"]
SELECT = "SELECT ?title { ?d dcterms:identifier 'sample-01' ; dcterms:title ?title }"
TURTLE = {"Content-Type": "text/turtle"}
MINE = {"graph": "urn:example:mine"}


def test_rdflib_store(server):
    store = SPARQLStore(f"{server.url}/sparql")
    graph = Graph(store, URIRef(DOCUMENTS))
    assert graph.value(URIRef(DOCUMENT + "sample-01"), DCTERMS.title) == Literal(TITLE)
    assert [str(row.title) for row in graph.query(SELECT)] == [TITLE]
    assert len(graph.query("CONSTRUCT WHERE { ?d dcterms:title ?t }").graph) == len(SAMPLE_RECORDS)
    assert URIRef(ONTOLOGY + "text-mining") in set(store.contexts())


def test_sparqlwrapper(server):
    client = SPARQLWrapper(f"{server.url}/sparql", returnFormat=JSON)
    client.setQuery(SELECT)
    assert client.queryAndConvert()["results"]["bindings"][0]["title"]["value"] == TITLE
    client.setMethod(POST)
    client.setReturnFormat(CSV)
    assert TITLE in client.queryAndConvert().decode()
    client.setRequestMethod(POSTDIRECTLY)
    client.setReturnFormat(XML)
    client.setQuery(f"DESCRIBE <{DOCUMENT}sample-01>")
    assert (None, DCTERMS.title, Literal(TITLE)) in client.queryAndConvert()


@pytest.mark.parametrize(
    ("request_", "status", "message"),
    [
        ({"data": {"update": "CLEAR ALL"}}, 400, "/store"),
        ({"data": {"query": "CLEAR ALL"}}, 400, "/store"),
        ({"content": "CLEAR ALL", "headers": {"Content-Type": "application/sparql-update"}}, 400, "/store"),
        ({"content": "ASK {}"}, 415, "application/sparql-query"),
        ({"content": b"\xff", "headers": {"Content-Type": "application/sparql-query"}}, 400, "UTF-8"),
        ({"data": {"query": ["ASK {}", "ASK {}"]}}, 400, "exactly one"),
        ({"data": {"query": "ASK {}", "default-graph-uri": "no iri"}}, 400, "absolute IRI"),
        ({"data": {"query": "ASK {}"}, "headers": {"Accept": "text/turtle"}}, 406, "text/csv"),
        ({"data": {"query": "ASK {}" + " " * 2**22}}, 413, "4 MB"),
    ],
)
def test_refusals(server, request_, status, message):
    reply = server.writer.post("/sparql", **request_)
    assert reply.status_code == status and message in reply.json()["detail"]


def test_service_description(server):
    graph = Graph().parse(data=server.reader.get("/sparql").text)
    assert {URIRef(f"{server.url}/sparql"), URIRef(DOCUMENTS)} <= set(graph.objects())


def test_a_graph_of_one_s_own_joins_the_collection(server):
    data = f"<{DOCUMENT}sample-01> <urn:example:note> [ <urn:example:stars> 5 ] ."
    join = {"query": "ASK { ?d <urn:example:note>/<urn:example:stars> 5 ; dcterms:title ?t }"}
    for method in ("PUT", "POST", "DELETE"):
        assert (
            server.reader.request(method, "/store", params=MINE, content=data, headers=TURTLE).status_code
            == 401
        )
    assert server.writer.put("/store", params=MINE, content=data, headers=TURTLE).status_code == 201
    assert server.reader.get("/sparql", params=join).json()["boolean"]
    for kind in ("text/turtle", "application/n-triples", "application/rdf+xml", "application/ld+json"):
        body = server.reader.get("/store", params=MINE, headers={"Accept": kind}).content
        assert isomorphic(Graph().parse(data=body, format=kind), Graph().parse(data=data))
        assert server.writer.put(
            "/store", params=MINE, content=body, headers={"Content-Type": kind}
        ).is_success
    assert server.writer.put("/store", params=MINE, content="<a> <b", headers=TURTLE).status_code == 400
    assert server.writer.post("/store", params=MINE, files={"f": ("f.ttl", data, "text/turtle")}).is_success
    assert len(Graph().parse(data=server.reader.get("/store", params=MINE).text)) == 4
    assert server.writer.delete("/store", params=MINE).status_code == 204
    assert server.reader.head("/store", params=MINE).status_code == 404
    assert not server.reader.get("/sparql", params=join).json()["boolean"]


@pytest.mark.parametrize("graph", [DOCUMENTS, CATALOG, "urn:kgserver:graph:annotations:text-mining"])
def test_derived_graphs_can_be_read_and_not_written(server, graph):
    for method in ("PUT", "POST", "DELETE"):
        reply = server.writer.request(method, "/store", params={"graph": graph}, content="", headers=TURTLE)
        assert reply.status_code == 403
    assert len(Graph().parse(data=server.reader.get("/store", params={"graph": graph}).text))


def test_a_format_that_cannot_hold_a_graph_is_refused(server):
    server.writer.put("/store", params=MINE, content="<a:s> <a:p> <<( <a:s> <a:p> 1 )>> .", headers=TURTLE)
    reply = server.reader.get("/store", params=MINE, headers={"Accept": "application/ld+json"})
    server.writer.delete("/store", params=MINE)
    assert reply.status_code == 406


def test_a_put_loads_a_release(server):
    graph = {"graph": ONTOLOGY + "parts"}
    skos = "http://www.w3.org/2004/02/skos/core#"
    for label, status in (("hinge", 201), ("examiner", 200)):
        release = f'@prefix s: <{skos}> . <urn:example:{label}> a s:Concept ; s:prefLabel "{label}"@en .'
        assert (
            server.writer.put("/store", params=graph, content=release, headers=TURTLE).status_code == status
        )
    query = "SELECT DISTINCT ?c { GRAPH <urn:kgserver:graph:annotations:parts> { ?d kg:mentions ?c } }"
    found = server.reader.get("/sparql", params={"query": query}, headers={"Accept": "text/csv"})
    assert server.writer.post("/store", params=graph, content=release, headers=TURTLE).status_code == 403
    assert server.writer.delete("/store", params=graph).status_code == 204
    assert found.text.split() == ["c", "urn:example:examiner"]


def test_command_line_beside_a_server(server):
    assert TITLE in run(server.folder, "sparql", SELECT).stdout
    assert json.loads(run(server.folder, "sparql", "-", "--json", stdin="ASK {}").stdout)["boolean"]
