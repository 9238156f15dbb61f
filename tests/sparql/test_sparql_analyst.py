"""The slips that people make, and the ways in and out for their own data."""

import csv
import io
import json

import pytest

from kg_ontologies.errors import ForbiddenError, InputError, NotFoundError
from kg_ontologies.namespaces import SKOS
from support import run

REST = "\n ?d kg:venue ?v\n}\nLIMIT 2"


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("SELECT * {\n ?d kg:year ?y" + REST, "line 3, column 2, near '?d'"),
        ("SELECT * {\n FILTER(?y == 1)" + REST, "line 2, column 12, near '=='. Write =."),
        ("SELECT * {\n FILTER(?y and ?z)" + REST, "near 'and'. Write &&."),
        ("SELECT * {\n ?d kg:search 'a b' ; kg:year y ." + REST, "line 2, column 31, near 'y'"),
        ("SELECT * { # a  note\n ?d dc:title ?t ." + REST, "near 'dc:title'. Declare the prefix dc:"),
        ("SELECT * {\n ?d kg:year ?y BIND(1 AS ?y)" + REST, "SPARQL. BIND needs a new variable, and ?y"),
        ("SELECT * {\n OPTIONAL { ?d kg:year ?y ." + REST, "A { is never closed"),
        (
            "SELECT ?v (COUNT(*) AS ?n) {" + REST,
            "SPARQL. The SELECT contains a variable that is unbound. List",
        ),
        ("SELECT * {" + REST + "\nORDER BY ?v", "line 5, column 1, near 'ORDER'"),
        ("SELECT * {\n ?d kg:year", "at its end, in line 2"),
    ],
)
def test_a_syntax_error_is_placed_at_its_word(sample, query, message):
    with pytest.raises(InputError) as raised:
        sample.sparql(query)
    assert message in str(raised.value)


def test_an_empty_result_names_the_terms_that_no_triple_has(collection):
    collection.add_ontology(
        f'<urn:example:c> a <{SKOS}Concept> ; <{SKOS}prefLabel> "Pulsar"@en .'.encode(), "sky"
    )
    collection.add({"id": "a:1", "title": "Pulsar timing", "year": 2020, "keywords": ["Pulsar"]})
    hints = collection.sparql_hints("""PREFIX ex: <urn:example:> SELECT (kg:isUnder(?d, ?c) AS ?x) {
        ?d kg:title ?t ; kg:year "2020"^^xsd:integer ; kg:under "Pulsar" ; dcterms:title "Pulsar timing" .
        <urn:kgserver:document:a:1> kg:mentions ?c . ?c skos:prefLabel 'Pulsar' }""")
    assert hints == [
        "No triple has kg:title.",
        "No triple has <urn:kgserver:document:a:1>. Write <urn:kgserver:document:a%3A1>.",
        "No triple has 'Pulsar'. Write 'Pulsar'@en.",
    ]


def test_a_graph_of_one_s_own_needs_no_server(collection, tmp_path):
    file = tmp_path / "mine.ttl"
    for number in (1, 2):
        file.write_text(f"<urn:example:s> <urn:example:p> {number} .")
        assert collection.add_graph("urn:example:mine", file).triples == 1
        assert collection.sparql("SELECT ?o { ?s <urn:example:p> ?o }") == [{"o": number}]
    with pytest.raises(ForbiddenError):
        collection.add_graph("urn:kgserver:graph:documents", file)
    with pytest.raises(InputError, match="absolute IRI"):
        collection.add_graph("mine", file)
    collection.remove_graph("urn:example:mine")
    assert "urn:example:mine" not in collection.graphs()
    with pytest.raises(NotFoundError):
        collection.remove_graph("urn:example:mine")


def test_the_commands_work_through_a_server(server, tmp_path):
    (tmp_path / "mine.ttl").write_text('<urn:example:s> <urn:example:cell> "=1+é" .')
    added = run(server.folder, "graph", "add", "urn:example:cells", tmp_path / "mine.ttl", "--json")
    assert json.loads(added.stdout) == {"triples": 1, "notes": []}
    query = "SELECT ?o { ?s <urn:example:cell> ?o }"
    assert run(server.folder, "sparql", query, "--csv").stdout == '\ufeff"o"\n"\'=1+é"\n'
    assert server.reader.get("/sparql", params={"query": query, "format": "csv"}).text == "o\r\n=1+é\r\n"
    assert run(server.folder, "graph", "remove", "urn:example:cells").returncode == 0
    assert run(server.folder, "sparql", query).stderr == "No triple has <urn:example:cell>.\n"


def test_reviewers_as_a_sheet(server, tmp_path):
    (tmp_path / "talks.jsonl").write_text('{"id": "7", "title": "Query expansion for patents"}')
    done = run(server.folder, "reviewers", tmp_path / "talks.jsonl", "--csv", "--limit", 2)
    rows = list(csv.DictReader(io.StringIO(done.stdout.removeprefix("\ufeff"))))
    assert [(row["submission"], row["rank"]) for row in rows] == [("7", "1"), ("7", "2")]


def test_a_country_answers_to_its_other_names(collection):
    author = {"name": "Ada Sample", "affiliation": "Notional University, Texas"}
    collection.add({"title": "Farms in the USA", "authors": [author]})
    assert collection.profile("USA").label == "United States"
    assert collection.instances("country", "Texas").total == 0
