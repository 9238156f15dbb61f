"""The W3C's protocol and graph store tests, a point query beside `oxigraph serve`, and `kg:under`."""

import http.client
import io
import json
import socket
import statistics
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote, urlsplit
from urllib.request import url2pathname

import httpx
from rdflib import RDFS, Graph, Namespace, URIRef
from rdflib.compare import isomorphic
from rdflib.query import Result
from rdflib.term import Node

from common import main, peer, records, scratch, table
from corpora import stored
from kg_indexing.iris import document_iri
from kgserver import Collection
from live import serving

MF = Namespace("http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#")
HT = Namespace("http://www.w3.org/2011/http#")
CNT = Namespace("http://www.w3.org/2011/content#")
UT = Namespace("http://www.w3.org/2009/sparql/tests/test-update#")
SD = Namespace("http://www.w3.org/ns/sparql-service-description#")

MANIFESTS = (
    "protocol/manifest.ttl",
    "graph-store-protocol/manifest-indirect.ttl",
    "graph-store-protocol/manifest-direct.ttl",
)
STATUSES = {"OK": "200", "Created": "201", "NoContent": "204", "NotFound": "404"}
DOCUMENTS, QUERIES = 5000, 2000


def conformance(data: Path) -> None:
    totals, listed = [], []
    with scratch() as folder, serving(folder / "empty") as server:
        for path in MANIFESTS:
            manifest = Graph().parse(data / "w3c" / path)
            outcomes = []
            for test in manifest.items(next(manifest.objects(None, MF.entries))):
                reason = _reason_to_leave_out(manifest, test)
                fault = None if reason else next(_faults(manifest, test, server.client), None)
                outcomes.append("left out" if reason else "failed" if fault else "passed")
                if reason or fault:
                    listed.append((URIRef(str(test)).fragment, outcomes[-1], reason or fault))
            totals.append((path, *map(outcomes.count, ("passed", "failed", "left out"))))
    table(["manifest", "passed", "failed", "left out"], totals)
    table(["test", "outcome", "why"], listed)


def _reason_to_leave_out(manifest: Graph, test: Node) -> str | None:
    if URIRef(str(test)).fragment.startswith("update_"):
        return "SPARQL Update is refused by design"
    if (test, MF.requires, MF.DirectGraphIdentification) in manifest:
        return "graphs are named by ?graph=, not by the request's own URL"
    return None


def _faults(manifest: Graph, test: Node, client: httpx.Client) -> Iterator[str]:
    """Runs one test, on a store with none of the graphs that earlier ones left."""
    for name in Graph().parse(data=client.get("/sparql").text).objects(None, SD.name):
        client.delete("/store", params={"graph": name})
    client.delete("/store?default")
    for given in manifest.objects(test, UT.graphData):
        content = Path(url2pathname(urlsplit(str(manifest.value(given, UT.graph))).path)).read_bytes()
        graph = {"graph": str(manifest.value(given, RDFS.label))}
        client.put("/store", params=graph, content=content, headers={"Content-Type": "text/turtle"})
    location = ""
    for request in manifest.items(manifest.value(manifest.value(test, MF.action), HT.requests)):
        path = str(manifest.value(request, HT.absolutePath)).replace("$LOCATION$", quote(location))
        path = path.replace("/sparql/", "/sparql", 1).replace("/gsp", "/store", 1)
        method = str(manifest.value(request, HT.methodName))
        reply = client.request(
            method, path, headers=_headers(manifest, request), content=_body(manifest, request)
        )
        location = reply.headers.get("location", location)
        yield from (
            f"{method}: {fault}" for fault in _compare(manifest, manifest.value(request, HT.resp), reply)
        )


def _compare(manifest: Graph, expected: Node, reply: httpx.Response) -> Iterator[str]:
    names = [URIRef(str(status)).fragment for status in manifest.objects(expected, MF.expectedStatus)]
    starts = tuple(STATUSES.get(name, name.removeprefix("StatusCode").rstrip("x")) for name in names)
    if not str(reply.status_code).startswith(starts):
        yield f"status {reply.status_code}, not {' or '.join(names)}"
    for name, value in _headers(manifest, expected).items():
        if reply.headers.get(name) != value:
            yield f"{name} is {reply.headers.get(name)}, not {value}"
    kind = reply.headers.get("content-type", "").partition(";")[0]
    form, body = str(manifest.value(expected, MF.expectedFormat)), _body(manifest, expected)
    if form == "RDF" or body:
        graph = Graph().parse(data=reply.content, format=kind)
        if body and not isomorphic(graph, Graph().parse(data=body)):
            yield "another graph came back"
    elif form in ("boolean", "tabular"):
        result = Result.parse(io.BytesIO(reply.content), content_type=kind)
        truth = manifest.value(expected, MF.expectedBoolean)
        if (result.type == "ASK") != (form == "boolean") or (
            truth is not None and result.askAnswer != truth.value
        ):
            yield f"the result is {reply.text}"


def _headers(manifest: Graph, message: Node) -> dict[str, str]:
    headers = (
        header for listed in manifest.objects(message, HT.headers) for header in manifest.items(listed)
    )
    return {str(manifest.value(h, HT.fieldName)): str(manifest.value(h, HT.fieldValue)) for h in headers}


def _body(manifest: Graph, message: Node) -> bytes | None:
    if body := manifest.value(message, HT.body):
        return str(manifest.value(body, CNT.chars)).encode(str(manifest.value(body, CNT.characterEncoding)))
    return None


def speed(data: Path) -> None:
    """One client on a kept connection asks each server in turn, for another document each time."""
    documents = records(data / "pool/astro.jsonl.gz", DOCUMENTS)
    with scratch() as folder:
        with Collection(folder / "ours", embedding_model="none") as collection:
            collection.add_ontology(data / "ontologies/uat.rdf.gz")
            collection.add(documents)
            collection.complete()
            collection.corpus.store.checkpoint(folder / "theirs")
        with serving(folder / "ours") as server, _oxigraph(folder / "theirs") as port:
            ports = (server.client.base_url.port, port)
            ours, theirs = (http.client.HTTPConnection("127.0.0.1", each) for each in ports)
            rows = []
            for name, pattern in (("title", "<http://purl.org/dc/terms/title> ?o"), ("all triples", "?p ?o")):
                times = []
                for document in documents[:QUERIES]:
                    query = quote(f"SELECT * {{ <{document_iri(document['id'])}> {pattern} }}")
                    pair = [_timed(ours, f"/sparql?query={query}"), _timed(theirs, f"/query?query={query}")]
                    assert pair[0][1] == pair[1][1] > 0
                    times.append([seconds * 1000 for seconds, _ in pair])
                medians = [statistics.median(each) for each in zip(*times, strict=True)]
                rows.append((name, *medians, medians[0] / medians[1]))
    table(["a document's", "kgserver, median ms", "oxigraph serve", "ratio"], rows)


def under(data: Path) -> None:
    """Papers a year beneath a concept, by `kg:under` and by the property path that it stands for."""
    query = "SELECT ?y (COUNT(DISTINCT ?d) AS ?n) {{ ?d {} <{}> ; kg:year ?y }} GROUP BY ?y ORDER BY ?y"
    rows = []
    for pool, name in (("pubmed", "mesh"), ("arxiv", "physh")):
        with Collection(stored(data, pool, name)) as collection:
            collection.sparql("ASK {}")
            tops = sorted(collection.find_concepts(limit=1000).results, key=lambda top: -top.documents)
            tops = [top for top in tops if top.documents]
            for top in (tops[0], tops[len(tops) // 2]):
                answers, times = [], []
                for predicate in ("kg:under", "kg:under", "(kg:mentions|dcterms:subject)/skos:broader*"):
                    start = time.perf_counter()
                    answers.append(collection.sparql(query.format(predicate, top.iri)))
                    times.append(1000 * (time.perf_counter() - start))
                rows.append(
                    (pool, top.label, top.documents, *times, times[2] / times[1], answers[0] == answers[2])
                )
    table(["pool", "concept", "documents", "kg:under, first ms", "again", "path", "ratio", "same"], rows)


def _timed(connection: http.client.HTTPConnection, path: str) -> tuple[float, int]:
    start = time.perf_counter()
    connection.request("GET", path, headers={"Accept": "application/sparql-results+json"})
    body = connection.getresponse().read()
    return time.perf_counter() - start, len(json.loads(body)["results"]["bindings"])


@contextmanager
def _oxigraph(store: Path) -> Iterator[int]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [peer("oxigraph"), "serve", "-l", store, "-b", f"127.0.0.1:{port}", "--union-default-graph"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None:
                with suppress(ConnectionError), closing(socket.create_connection(("127.0.0.1", port))):
                    break
                time.sleep(0.1)
            yield port
        finally:
            process.terminate()


if __name__ == "__main__":
    main(conformance, speed, under)
