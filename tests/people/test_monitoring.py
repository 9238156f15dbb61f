"""The science monitoring task, through a real collection. Everyone here is made up."""

import io
import json
import random

import pytest

import kgserver
from kg_indexing.tasks import filling
from kg_ontologies.errors import InputError, NotFoundError
from support import SAMPLE_RECORDS, run

GRAPH = "urn:kgserver:graph:task:monitoring"
SKY = b"""@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <urn:example:> .
:compact a skos:Concept ; skos:prefLabel "compact object" .
:pulsar a skos:Concept ; skos:prefLabel "pulsar" ; skos:broader :compact .
:comet a skos:Concept ; skos:prefLabel "comet" ."""
LYON = "Pulsar Group, Notional University, Lyon, France"
ORCID = "0000-0001-0000-0001"


def paper(id, title, year, *authors):
    return {"id": id, "title": title, "year": year, "authors": list(authors), "venue": "Made-Up Letters"}


PAPERS = [
    paper("a", "Timing a pulsar", 2020, {"name": "John Smith", "affiliation": LYON}, "Ada Sample"),
    paper("b", "A pulsar glitch in a young pulsar", 2021, "Smith, J.", "Sample, A."),
    paper("c", "Dust of a comet", 2021, {"name": "John Smith", "affiliation": "Mock Institute, Kenya"}),
    paper("d", "Pulsar winds", 2022, {"name": "Bea Mock", "orcid": ORCID}),
    paper("e", "A comet meets a pulsar", None, {"name": "Bea Married", "orcid": ORCID}, "Cy Dummy"),
    paper("f", "Pulsar scintillation", 2022, "Ada Sample"),
]


@pytest.fixture(scope="module")
def sky(tmp_path_factory):
    with kgserver.Collection(tmp_path_factory.mktemp("sky")) as collection:
        collection.add_ontology(SKY, "sky")
        collection.add(PAPERS)
        yield collection


def triples(collection):
    rows = collection.sparql(f"SELECT ?s ?p ?o {{ GRAPH <{GRAPH}> {{ ?s ?p ?o }} }}")
    return {tuple(row.values()) for row in rows}


def test_a_name_shows_all_who_bear_it(sky):
    for name in ("John Smith", "Smith, J.", "smi"):
        found = sky.instances(text=name).instances
        assert [(each.names, each.documents) for each in found] == [
            (["John Smith", "Smith, J."], 2),
            (["John Smith"], 1),
        ]
    with pytest.raises(InputError, match=found[1].iri):
        sky.profile("Smith, J.")
    with pytest.raises(NotFoundError):
        sky.profile("Nobody Atall")


def test_a_profile(sky):
    smith = sky.profile(sky.instances(text="Smith").instances[0].iri)
    assert [each.label for each in smith.interests] == ["pulsar"]
    assert [(each.label, each.shared) for each in smith.coauthors] == [("Ada Sample", 2)]
    assert [each.id for each in smith.articles] == ["b", "a"]
    assert [each.label for each in smith.links[0].instances] == ["Pulsar Group, Notional University"]
    bea = sky.profile(ORCID)
    assert (bea.names, bea.attributes) == (["Bea Married", "Bea Mock"], {"ORCID": [ORCID]})
    assert [each.label for each in sky.profile("Kenya").interests] == ["comet"]
    assert [each.label for each in sky.profile("made-up letters").interests] == ["pulsar", "comet"]


def test_sparql_gives_the_same_interests(sky):
    rows = sky.sparql(f"""SELECT ?concept (SUM(kg:representativity(?d, ?concept)) / 2 AS ?weight) {{
        ?r task:orcid "{ORCID}" ; task:writes ?d . ?d kg:mentions ?concept }} GROUP BY ?concept""")
    expected = {each.iri: each.weight for each in sky.profile(ORCID).interests}
    assert {row["concept"]: row["weight"] for row in rows} == pytest.approx(expected, abs=1e-5)
    assert sky.sparql(
        'ASK { ?r task:worksFor/task:situatedIn/kg:name "France" ; a/rdfs:subClassOf foaf:Person }'
    )
    assert sky.sparql(
        'ASK { ?d dcterms:creator ?n . ?n foaf:name "Smith, J." . [] task:signsAs ?n ; task:writes ?d }'
    )


def test_from_a_concept(sky):
    found = sky.experts("compact object")
    assert (found.documents, found.total) == (5, 5)
    assert [each.label for each in sky.experts("comet", "laboratory").instances] == ["Mock Institute"]
    assert sky.experts("comet", limit=1).instances[0].articles[0].id in ("c", "e")
    course = sky.trend("compact object")
    assert [(y.year, y.documents, y.share) for y in course.years] == [
        (2020, 1, 1),
        (2021, 1, 0.5),
        (2022, 2, 1),
    ]
    assert course.undated == 1


def test_reviewers_have_no_conflict(sky):
    assert len(sky.reviewers("Glitches of a pulsar").reviewers) == 6
    found = sky.reviewers({"abstract": "Glitches of a pulsar", "authors": ["Smith J"]})
    assert {each.label for each in found.reviewers} == {"Bea Married", "Cy Dummy"}
    assert [each.reason for each in found.excluded if each.label == "Ada Sample"] == ["co-author"] * 2
    renamed = sky.reviewers({"title": "Pulsars", "authors": [{"name": "B. Other", "orcid": ORCID}]})
    assert {each.label for each in renamed.reviewers} == {"John Smith", "Ada Sample"}
    rows = sky.sparql('SELECT * { (?r ?score) kg:reviewers ("Glitches of a pulsar" "Smith J") }')
    assert {row["r"]: row["score"] for row in rows} == {each.iri: each.score for each in found.reviewers}


def test_any_history_gives_the_graph_of_a_fresh_load(collection, tmp_path):
    rng, held = random.Random(1), {}
    names = ["John Smith", "J. Smith", "James Smith", "Ada Sample", "Sample A", 'O"Mock\\', "王伟"]
    for step in range(24):
        id = f"p {rng.randrange(9)}"
        if id in held and rng.random() < 0.4:
            collection.remove(held.pop(id)["id"])
        else:
            authors = [
                {"name": name, "affiliation": rng.choice([LYON, None])} for name in rng.sample(names, 2)
            ]
            held[id] = paper(id, "The same title", rng.choice([2020, 2021]), *authors)
            collection.add([held[id]])
        [triples, kgserver.Collection.instances, repr][step % 3](collection)
    with kgserver.Collection(tmp_path / "fresh") as fresh:
        fresh.add(list(held.values())[::-1])
        assert triples(fresh) == triples(collection)
        assert fresh.instances() == collection.instances()


def test_the_work_is_put_off_and_then_kept(tmp_path, monkeypatch):
    mapped, facts = [], filling.facts
    monkeypatch.setattr(filling, "facts", lambda *given: mapped.append(given[1].id) or facts(*given))
    with kgserver.Collection(tmp_path / "c") as collection:
        collection.add(PAPERS)
        assert collection.sparql("SELECT * { <urn:kgserver:document:a> ?p ?o }")
        assert not mapped
        assert collection.instances().total == 6
        collection.add([paper("g", "One more", 2030, "John Smith", "Ada Sample")])
    mapped.clear()
    with kgserver.Collection(tmp_path / "c") as collection:
        assert collection.instances().instances[0].documents == 3
        assert mapped == ["g"]
        before = triples(collection)
    next((tmp_path / "c/derived").glob("task-*")).write_bytes(b"garbled" * 1000)
    with kgserver.Collection(tmp_path / "c") as collection:
        assert triples(collection) == before


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * { ?s ?p ?o }",
        "SELECT * { ?s a ?class }",
        "SELECT * { ?s dcterms:hasPart* ?o }",
        "nq",
        "backup",
    ],
)
def test_what_was_removed_never_shows(collection, tmp_path, query):
    def shown():
        if query == "nq":
            collection.export(output := io.BytesIO(), "nq")
            return output.getvalue().decode()
        if query == "backup":
            collection.backup(copy := tmp_path / str(collection.status().documents))
            with kgserver.Collection(copy) as restored:
                return str(list(restored.corpus.store.quads(GRAPH)))
        return str(collection.sparql(query))

    collection.add(PAPERS)
    triples(collection)
    assert "researcher:dummy" in shown()
    collection.remove("e")
    assert "dummy" not in (text := shown().lower())
    assert "document:e" not in text


def test_a_stored_copy_tells_the_authors(sample):
    record = SAMPLE_RECORDS["sample-01"]
    proposed = {each.label for each in sample.reviewers(record["abstract"]).reviewers}
    assert proposed
    assert proposed.isdisjoint(author["name"] for author in record["authors"])


def test_odd_text_stays_text(collection):
    odd = ["a\x00b\x7f\u2028", "> . <x", "\\u0041 '\"\n", "%", "\U0001f600\ufffe", " "]
    authors = [{"name": text, "affiliation": text, "orcid": text} for text in odd]
    collection.add([paper(f"{text}.", "A title", 0, *authors) | {"venue": text} for text in odd])
    assert {name for each in collection.instances(limit=99).instances for name in each.names} == set(odd[:-1])
    assert {o for _, _, o in triples(collection)} >= set(odd[:-1])
    for text in [*odd, "\udc80"]:
        for each in collection.instances(text=text, limit=1).instances:
            assert collection.profile(each.iri).documents


def test_over_http_and_the_command_line(server):
    def get(route, **parameters):
        return server.reader.get(route, params=parameters)

    first = get("/api/instances", q="Ada Sample").json()["instances"][0]
    interest = get("/api/profile", iri=first["iri"]).json()["interests"][0]["iri"]
    assert first["iri"] in [each["iri"] for each in get("/api/experts", concept=interest).json()["instances"]]
    assert get("/api/trend", concept=interest).json()["documents"]
    assert get("/api/instances", kind="planet").status_code == 404
    assert first["iri"] in get("/store", graph=GRAPH).text
    assert "foaf:Person" in get("/api/tasks/monitoring/ontology").text

    record = SAMPLE_RECORDS["sample-01"]
    found = server.reader.post("/api/reviewers", json=record | {"limit": 3}).json()
    assert len(found["reviewers"]) == 3
    assert {each["label"] for each in found["excluded"]} >= {author["name"] for author in record["authors"]}

    assert json.loads(run(server.folder, "people", "Ada Sample", "--json").stdout)["instances"] == [first]
    assert "works for" in run(server.folder, "profile", "Ada Sample").stdout
    assert (
        "Ada Sample (author)"
        in run(server.folder, "reviewers", record["title"], "--author", "A. Sample").stdout
    )
