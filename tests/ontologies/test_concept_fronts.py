"""Looking up, reading and comparing concepts, from Python, HTTP and the command line."""

import json
import math

import pytest

import kgserver
from kg_ontologies.errors import InputError, NotFoundError, TooLargeError
from ontologies.inputs import EX, PREFIXES
from support import run

SKY = f"""{PREFIXES}
:star skos:prefLabel "Star"; skos:narrower :compact, :giant .
:compact skos:prefLabel "Compact object"; skos:narrower :pulsar, :hole; skos:definition "Very dense." .
:pulsar skos:prefLabel "Pulsar"; skos:altLabel "Beacon"; skos:notation "P1"; :emits :radio .
:hole skos:prefLabel "Black hole" .
:giant skos:prefLabel "Red giant"; skos:altLabel "Beacon" .
:radio skos:prefLabel "Radio wave" .
:old skos:prefLabel "Frozen star"; owl:deprecated true; dcterms:isReplacedBy :hole .
:gone skos:prefLabel "Aether"; owl:deprecated true ."""


@pytest.fixture(scope="module")
def sky(tmp_path_factory):
    with kgserver.Collection(tmp_path_factory.mktemp("sky")) as collection:
        collection.add_ontology(SKY.encode(), "sky")
        collection.add_ontology(b"term\nPulse wave\nHeart\n", "body", filename="body.csv")
        collection.add(
            [
                {
                    "id": "often",
                    "title": "Pulsars",
                    "abstract": "A pulsar orbits a black hole. The pulsar spins.",
                },
                {"id": "given", "title": "Untold", "subjects": [EX + "old"]},
                {"id": "other", "title": "Red giants"},
            ]
        )
        yield collection


def labels(concepts):
    return [concept.label for concept in concepts]


def test_look_up_spans_ontologies_and_pages(sky):
    found = sky.find_concepts("puls").results
    assert [(c.label, c.ontology, c.documents) for c in found] == [
        ("Pulsar", "sky", 1),
        ("Pulse wave", "body", 0),
    ]
    assert labels(found[0].broader) == ["Compact object"]
    assert labels(sky.find_concepts("puls", offset=1).results) == ["Pulse wave"]
    tops = sky.find_concepts(ontology="sky", limit=1)
    assert (tops.total, labels(tops.results)) == (2, ["Radio wave"])


def test_a_concept_comes_with_its_relations_and_the_documents_beneath_it(sky):
    compact = sky.concept("compact object")
    assert (labels(compact.path), compact.definition) == (["Star", "Compact object"], "Very dense.")
    assert [(c.label, c.documents) for c in compact.narrower] == [("Black hole", 2), ("Pulsar", 1)]
    assert [(d.id, labels(d.concepts)) for d in compact.results] == [
        ("often", ["Black hole", "Pulsar"]),
        ("given", ["Black hole"]),
    ]
    assert [d.id for d in sky.concept(EX + "compact", offset=1).results] == ["given"]
    pulsar = sky.concept("P1", limit=0)
    assert (pulsar.synonyms, pulsar.documents, pulsar.results) == (["Beacon"], 1, [])
    assert [(c.relation.label, c.label, c.forward) for c in pulsar.related] == [("emits", "Radio wave", True)]
    assert not sky.concept("Radio wave").related[0].forward
    old = sky.concept(EX + "old")
    assert old.deprecated and old.successor.label == "Black hole"


def test_measures_by_name(sky):
    lin = sky.compare_concepts("Pulsar", EX + "old")
    assert lin.score == pytest.approx(1 - math.log(3) / math.log(6))
    assert (lin.a[0].nearest.label, lin.a[0].ancestor.label) == ("Black hole", "Compact object")
    assert sky.compare_concepts(["Pulsar", "Black hole", "P1"], "Pulsar").score == pytest.approx(
        ((1 + lin.score) / 2 + 1) / 2
    )
    assert sky.compare_concepts("Pulsar", "Black hole", sets="jaccard").score == 0.5
    assert sky.compare_concepts("Pulsar", "Radio wave").score == 0
    assert sky.compare_concepts("Pulsar", "Radio wave", measure="proximity").score == pytest.approx(
        1 / (1 + math.log(5))
    )
    assert sky.compare_concepts("Pulsar", "Pulsar", sets="perimeter").score == 1
    assert sky.compare_concepts("Pulsar", "Compact object", measure="tversky", alpha=0).score == 1
    by_ic = {
        sky.compare_concepts("Pulsar", "Black hole", ic=ic).score for ic in ("zhou", "sanchez", "resnik")
    }
    assert len(by_ic) == 3


@pytest.mark.parametrize(
    ("a", "options", "error", "message"),
    [
        ("Beacon", {}, InputError, f"several concepts.*{EX}giant, {EX}pulsar"),
        ("Pulsra", {}, NotFoundError, "nearest are: Pulsar"),
        ("Heart", {}, NotFoundError, "No concept of body is called 'Star'"),
        (EX + "gone", {}, InputError, "no successor"),
        ([], {}, InputError, "empty"),
        (["Star"] * 101, {}, TooLargeError, "over 100"),
        ("Star", {"measure": "x"}, InputError, "tversky, proximity"),
        ("Star", {"ic": "x"}, InputError, "seco"),
        ("Star", {"alpha": math.nan}, InputError, "alpha"),
        ("Star", {"ontology": "x"}, NotFoundError, "body, sky"),
    ],
)
def test_refusals(sky, a, options, error, message):
    with pytest.raises(error, match=message):
        sky.compare_concepts(a, "Star", **options)


def test_no_ontology_is_a_valid_state(collection):
    assert collection.find_concepts("star").results == []


def test_http_and_the_command_line_agree(server):
    found = server.reader.get("/api/concepts", params={"q": "sentimnet anal"}).json()["results"][0]
    assert found["label"] == "sentiment analysis"
    concept = server.reader.get("/api/concept", params={"iri": found["iri"]}).json()
    assert concept["documents"] == found["documents"] > 0
    assert server.reader.get("/api/concept", params={"iri": EX}).status_code == 404
    sets = {"a": found["iri"], "b": ["text classification"], "measure": "resnik"}
    compared = server.reader.post("/api/concepts/compare", json=sets).json()
    assert compared["score"] > 0 and compared["method"]["measure"] == "resnik"

    done = run(server.folder, "concept", "compare", sets["a"], *sets["b"], "--measure", "resnik", "--json")
    assert json.loads(done.stdout) == compared
    assert found["iri"] in run(server.folder, "concept", "find", "sentimnet").stdout
    assert concept["results"][0]["id"] in run(server.folder, "concept", "show", found["label"]).stdout
