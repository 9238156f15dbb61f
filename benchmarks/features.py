"""Each feature, as one call through each interface."""

import html
import io
import json
import re
import subprocess
import time
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import httpx

from common import KGSERVER
from kgserver import Collection
from kgserver.web.links import link

LONG_TEXT = 2000
VERDICT_CODES = (0, 3, 4, 5, 6)

Request = str | tuple[str, str, dict[str, Any]]
"""An address to GET; or a method, an address and httpx's options."""


class Feature(NamedTuple):
    python: Callable[[Collection], object] | None = None
    command: list[object] | None = None
    http: Request | None = None
    page: Request | None = None


class Probe(NamedTuple):
    """What one round asks about."""

    record: dict[str, Any]
    """It is not stored."""
    long: str
    id: str
    iri: str
    concept: str
    label: str
    ontology: str
    peer: str
    """Another concept of that ontology."""


def probes(collection: Collection, unseen: list[dict[str, Any]], count: int) -> Iterator[Probe]:
    unseen = [each for each in unseen if each["title"] and each["abstract"]]
    documents = (collection.get(each.id) for each in collection.documents(5 * count).documents)
    for i, document in enumerate(islice((each for each in documents if each.concepts), count)):
        record, first = {name: unseen[i][name] for name in ("title", "abstract")}, document.concepts[0]
        long = " ".join(" ".join(each["abstract"] for each in unseen[i:]).split()[:LONG_TEXT])
        peer = [each.iri for each in document.concepts if each.ontology == first.ontology][-1]
        yield Probe(record, long, document.id, document.iri, first.iri, first.label, first.ontology, peer)


def post(address: str, **body: object) -> Request:
    return "POST", address, {"json": body}


def form(address: str, **fields: str) -> Request:
    return "POST", address, {"data": fields}


def _search(q: str) -> Feature:
    return Feature(lambda c: c.search(q), ["search", "--", q], link("/api/search", q=q), link("/", q=q))


def _on_text(name: str, text: str, page: str | None = None) -> Feature:
    return Feature(
        lambda c: getattr(c, name)(text),
        [name, "--", text],
        post(f"/api/{name}", abstract=text),
        page and form(page, abstract=text),
    )


def _sparql(query: str) -> Feature:
    return Feature(
        lambda c: c.sparql(query),
        ["sparql", query],
        link("/sparql", query=query),
        link("/query", query=query),
    )


def questions(probe: Probe) -> dict[str, Feature]:
    record, long, id, iri, concept, label, ontology, peer = probe
    text, title, word, typed = (
        record["abstract"],
        record["title"],
        max(record["title"].split(), key=len),
        label[:-2],
    )
    other, q = long[-1000:], " ".join(title.split()[:4])
    return {
        "Status": Feature(Collection.status, ["status"], "/api/status", "/"),
        "Get a document": Feature(
            lambda c: c.get(id), None, f"/api/documents/{id}", link("/document", id=id)
        ),
        "List documents": Feature(Collection.documents, None, "/api/documents", "/annotate"),
        "Search, a title": _search(title),
        "Search, one word": _search(word),
        "Check": _on_text("check", text, "/check"),
        "Check, 2,000 words": _on_text("check", long, "/check"),
        "Compare": Feature(
            lambda c: c.compare(text, other),
            ["check", "--against", other, "--", text],
            post("/api/compare", a=record, b={"abstract": other}),
        ),
        "Annotate": _on_text("annotate", text),
        "Annotate, 2,000 words": _on_text("annotate", long),
        "Domain": Feature(
            lambda c: c.domain(text), ["domains", "--", text], post("/api/domains", abstract=text)
        ),
        "Suggest": _on_text("suggest", text, "/annotate/text"),
        "Suggest, 2,000 words": _on_text("suggest", long, "/annotate/text"),
        "Map of subjects": Feature(
            lambda c: c.subject_map(id=id),
            None,
            post("/api/suggest/map", id=id),
            link("/annotate", id=id, view="map"),
        ),
        "Find a concept": Feature(
            lambda c: c.find_concepts(typed), ["concept", "find", typed], link("/api/concepts", q=typed)
        ),
        "Show a concept": Feature(
            lambda c: c.concept(concept),
            ["concept", "show", concept],
            link("/api/concept", iri=concept),
            link("/concept", iri=concept),
        ),
        "Compare concepts": Feature(
            lambda c: c.compare_concepts(concept, peer),
            ["concept", "compare", concept, peer],
            post("/api/concepts/compare", a=concept, b=peer),
        ),
        "SPARQL, a document": _sparql(f"SELECT * {{ <{iri}> ?p ?o }}"),
        "SPARQL, a join": _sparql(f"SELECT * {{ ?d kg:mentions <{concept}> ; dcterms:title ?t }} LIMIT 100"),
        "People": Feature(Collection.instances, ["people"], "/api/instances", "/explore"),
        "Experts": Feature(
            lambda c: c.experts(concept),
            ["experts", concept],
            link("/api/experts", concept=concept),
            link("/explore", concept=concept, theme=concept, ontology=ontology),
        ),
        "Trend": Feature(lambda c: c.trend(concept), ["trend", concept], link("/api/trend", concept=concept)),
        "Reviewers": _on_text("reviewers", text),
        "Cluster a search": Feature(
            lambda c: c.clusters(q=q),
            ["cluster", "--", q],
            post("/api/clusters", q=q),
            link("/clusters", q=q),
        ),
        "Cluster all": Feature(Collection.clusters, ["cluster"], post("/api/clusters"), "/clusters"),
        "Fit": Feature(
            lambda c: c.fit_ontology(ontology),
            ["ontology", "fit", ontology],
            link("/api/fit", ontology=ontology),
        ),
        "Learn": Feature(Collection.learn, ["ontology", "learn"], post("/api/learn")),
        "Export": Feature(lambda c: c.export(io.BytesIO()), ["export"]),
    }


def writes(probe: Probe, file: Path) -> dict[str, Feature]:
    """`file` gets the new record."""
    id, concept, record = probe.id, probe.concept, probe.record | {"id": file.stem}
    file.write_text(line := json.dumps(record))
    upload = "POST", "/collection/documents", {"files": {"files": (file.name, line)}}
    return {
        "Add one": Feature(
            lambda c: c.add(record), ["add", file], ("POST", "/api/documents", {"json": [record]}), upload
        ),
        "Review": Feature(
            lambda c: c.review(id, [concept]),
            ["review", id, "--accept", concept],
            post("/api/reviews", id=id, accept=[concept]),
            form(link("/annotate", id=id), accept=concept),
        ),
        "Remove one": Feature(lambda c: c.remove(id), ["remove", id], ("DELETE", f"/api/documents/{id}", {})),
    }


def run(folder: Path, words: list[object]) -> None:
    name = 2 if words[0] in ("concept", "ontology") else 1
    command = [*KGSERVER, *map(str, [*words[:name], "--data", folder, *words[name:]])]
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=False)
    assert done.returncode in VERDICT_CODES, done.stderr


def send(client: httpx.Client, request: Request, accept: str = "*/*") -> httpx.Response:
    method, address, options = ("GET", request, {}) if isinstance(request, str) else request
    reply = client.request(method, address, headers={"Accept": accept}, follow_redirects=True, **options)
    assert reply.is_success, f"{reply.status_code} for {reply.url}"
    return reply


def visit(client: httpx.Client, request: Request) -> None:
    """Until all that the page's script would fetch is there."""
    reply = send(client, request, "text/html")
    while "data-running" in reply.text or "data-waiting" in reply.text:
        time.sleep(0.05 * ("data-running" in reply.text))
        reply = send(client, str(reply.url))
    assert "This failed." not in reply.text, f"The job at {reply.url} failed"
    for part in re.findall(r'data-part href="([^"]+)"', reply.text):
        send(client, html.unescape(part))
