"""Which queries wait for the task's graph."""

import pytest

from kg_indexing.tasks.mapping import read_task, shipped
from kg_search.profiles.reach import reaches
from kg_search.sparql.messages import Query

TASK = read_task("monitoring", shipped())


@pytest.mark.parametrize(
    "query",
    [
        "ASK { ?r task:writes ?d }",
        "PREFIX t: <urn:kgserver:monitoring#wri> ASK { ?r t:tes ?d }",
        "ASK { ?r kg:name 'Ada' }",
        "ASK{?s?p?o}",
        "ASK { [] ?p <urn:kgserver:document:a> }",
        "ASK { _:b ?p -1 }",
        "ASK { ?s dcterms:title ?t ; ?p ?o }",
        "ASK { ?s a kg:Document, ?class }",
        "ASK { ?s a/rdfs:subClassOf foaf:Person }",
        "ASK { ?s (a|foaf:made) ?o }",
        "ASK { foaf:Person ^rdfs:subClassOf/^a ?s }",
        "ASK { ?s !dcterms:title ?o }",
        "ASK { ?s dcterms:title ?t FILTER(EXISTS { ?x ?p ?s }) }",
        "ASK { { SELECT ?s { ?s ?p ?o } ORDER BY ?s } }",
        "ASK { { SELECT ?s { ?s dcterms:title ?t } ORDER BY ?s } ?x ?p ?s }",
        "ASK { GRAPH <urn:a> { GRAPH ?g { ?s ?p ?o } } }",
        "SELECT ?g { GRAPH ?g {} }",
        "ASK FROM <urn:kgserver:graph:task:monitoring> { ?s ?p ?o }",
        "DESCRIBE <urn:kgserver:researcher:0000-0001-0000-0001>",
        "ASK { task:Researcher rdfs:subClassOf ?c }",
    ],
)
def test_these_wait(query):
    assert reaches(Query(query), TASK, False)


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * { <urn:kgserver:document:a> ?p ?o }",
        "SELECT * { <urn:kgserver:document:a> a ?class }",
        "DESCRIBE <urn:kgserver:document:a>",
        "SELECT ?d ?t ?n { ?d a kg:Document ; dcterms:title ?t ; dcterms:creator [ foaf:name ?n ] }",
        "SELECT (COUNT(*) AS ?n) { ?d kg:year ?y FILTER(!BOUND(?y) || ?y * 2 > 1) }",
        "ASK { OPTIONAL { ?d rdfs:label ?l } }",
        "ASK { { SELECT ?a ?b ?c { ?a kg:mentions ?b . ?b skos:broader* ?c } GROUP BY ?a ?b ?c } }",
        "ASK { VALUES (?a ?b ?c) { (1 2 3) } }",
        "ASK { GRAPH <urn:kgserver:graph:documents> { ?s ?p ?o } }",
        "ASK FROM <urn:example:mine> { ?s ?p ?o }",
    ],
)
def test_these_do_not(query):
    assert not reaches(Query(query), TASK, False)


def test_the_requests_dataset_decides():
    assert not reaches(Query("ASK { ?s ?p ?o }", default_graphs=("urn:example:mine",)), TASK, True)
    assert reaches(
        Query("ASK { ?s ?p ?o }", named_graphs=("urn:kgserver:graph:task:monitoring",)), TASK, True
    )
