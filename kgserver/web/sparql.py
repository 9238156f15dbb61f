"""The SPARQL editor, and the way from an IRI to its page."""

import json
import re
from contextlib import suppress
from typing import Literal

from fastapi import Request, Response

from kg_indexing.iris import DOCUMENT, document_id
from kg_indexing.spreadsheets import to_csv
from kg_ontologies.errors import InputError, KgError, NotFoundError
from kgserver.collection.whole import Collection
from kgserver.http.dependencies import Served
from kgserver.web.frame import download, page, pages, see, waiting
from kgserver.web.links import link

MOST_ROWS = 500
MEDIA_TYPES = {
    "srj": "application/sparql-results+json",
    "srx": "application/sparql-results+xml",
    "ttl": "text/turtle",
    "nt": "application/n-triples",
    "jsonld": "application/ld+json",
}
EXAMPLES = {
    "Some documents": """\
SELECT ?document ?title ?year {
  ?document dcterms:title ?title .
  OPTIONAL { ?document kg:year ?year }
}
LIMIT 20""",
    "Documents by year": """\
SELECT ?year (COUNT(?document) AS ?documents) {
  ?document kg:year ?year .
}
GROUP BY ?year
ORDER BY DESC(?year)""",
    "Search, then join": """\
SELECT ?document ?title ?score {
  (?document ?score) kg:search ($label 20) .
  ?document dcterms:title ?title .
}
ORDER BY DESC(?score)""",
    "Under a concept": """\
# $label, or any concept below it
SELECT ?document ?title {
  ?document kg:under <$iri> ;
            dcterms:title ?title .
}
LIMIT 20""",
    "Weights of concepts": """\
SELECT ?title ?concept (kg:representativity(?document, ?concept) AS ?weight) {
  ?document kg:search ($label 3) .
  ?document dcterms:title ?title ;
            kg:mentions ?concept .
}
ORDER BY ?title DESC(?weight)""",
    "Authors on a topic": """\
SELECT ?name (COUNT(DISTINCT ?document) AS ?documents) {
  ?document kg:search ($label 100) .
  ?document dcterms:creator/foaf:name ?name .
}
GROUP BY ?name
ORDER BY DESC(?documents)
LIMIT 20""",
    "A document as a graph": """\
CONSTRUCT { ?document ?property ?value } {
  { SELECT ?document { ?document a kg:Document } LIMIT 1 }
  ?document ?property ?value .
}""",
}
"""`$label` and `$iri` stand for a concept of the collection."""

router = pages()


@router.get("/query")
def editor(
    request: Request,
    collection: Served,
    query: str = "",
    format: Literal["json", "csv", "srj", "srx", "ttl", "nt", "jsonld"] | None = None,
) -> Response:
    query = query.replace("\r\n", "\n")
    if format == "csv":
        return download(to_csv(*collection.sparql_table(query)), "result.csv", "text/csv")
    if format and format in MEDIA_TYPES:
        answer = collection.sparql_answer(query, MEDIA_TYPES[format])
        return download(answer.body, f"result.{format}", answer.media_type)
    if query and (shell := waiting(request, "SPARQL")):
        return shell
    shown = {"query": query, "examples": _examples(collection), "most": MOST_ROWS}
    return page(request, "sparql.html", _run(collection, query) if query.strip() else {}, **shown)


@router.get("/resource")
def resource(collection: Served, iri: str) -> Response:
    """Its own page if it has one, and else its triples."""
    if iri.startswith(DOCUMENT) and "/" not in iri:
        return see(link("/document", id=document_id(iri)))
    with suppress(NotFoundError, InputError):
        return see(link("/concept", iri=collection.concept(iri, limit=0).iri))
    for task in collection.tasks():
        with suppress(NotFoundError, InputError):
            return see(link("/profile", iri=collection.profile(iri, limit=0, task=task).iri, task=task))
    return see(link("/query", query=f"SELECT ?property ?value {{\n  <{iri}> ?property ?value .\n}}"))


def _run(collection: Collection, query: str) -> object:
    """SPARQL's own JSON for a table or a truth value; else the graph, or the error with its line."""
    try:
        answer = collection.sparql_answer(query)
    except KgError as error:
        line = re.search(r"\b[Ll]ine (\d+)", str(error))
        return {"error": str(error), "line": int(line[1]) if line else None}
    if answer.media_type == "text/turtle":
        return {"turtle": answer.body.decode()}
    result = json.loads(answer.body)
    if "results" in result and not result["results"]["bindings"]:
        with suppress(KgError):
            result["hints"] = collection.sparql_hints(query)
    return result


def _examples(collection: Collection) -> dict[str, str]:
    top = max(collection.find_concepts().results, key=lambda concept: concept.documents, default=None)
    label = json.dumps(top.label if top else "method", ensure_ascii=False)
    return {
        name: text.replace("$label", label).replace("$iri", top.iri if top else "")
        for name, text in EXAMPLES.items()
        if top or not ("$iri" in text or "?concept" in text)
    }
