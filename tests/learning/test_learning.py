import json
import math
import random

import numpy as np
import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st
from rdflib import SKOS
from scipy import sparse

from kg_indexing.learning.hierarchy import communities
from kg_indexing.learning.learner import learn
from kg_indexing.learning.skos import proposals_turtle, thesaurus_turtle
from kg_indexing.learning.words import Words, associations
from kg_indexing.records import Record
from kg_ontologies.errors import InputError
from support import run

FIELDS = [
    ["neutron stars", "binary stars", "stars", "light curves", "pulsar", "magnetar", "accretion disk"],
    ["steam engine", "diesel engine", "engine", "crankshaft", "piston", "flywheel", "steam engine boiler"],
    *(
        [f"{stem}{end}" for end in ("ium", "ite", "ose", "ane", "ol", "ine")]
        for stem in ["bar", "cor", "dul", "fen", "gal", "hex", "jun", "kel", "lum", "mor"]
    ),
]


def made_up():
    choice = random.Random(0)
    records = [
        Record(
            id=f"{field}-{i}",
            abstract=" ".join(
                "It is about the {}, the {}, and the {}.".format(*choice.sample(terms, 3)) for _ in range(2)
            ),
        )
        for field, terms in enumerate(FIELDS)
        for i in range(8)
    ]
    variants = "It is a neutron star (NS). The NS has a lightcurve, as the pulsar has an accretion disc."
    return records + [Record(id=f"variant-{i}", abstract=variants) for i in range(2)]


RECORDS = made_up()


@pytest.fixture(scope="module")
def thesaurus():
    return learn(RECORDS, "en")


def entry(thesaurus, label):
    (found,) = [each for each in thesaurus.concepts if label in (each.label, *each.alternatives)]
    return found


@given(st.lists(st.lists(st.booleans(), min_size=4, max_size=4), min_size=1, max_size=12))
def test_associations_follow_the_papers_equations(rows):
    formulas = {
        "pmi": lambda both, a, b: math.log2(both * len(rows) / (a * b)),
        "jaccard": lambda both, a, b: both / (a + b - both),
        "dice": lambda both, a, b: 2 * both / (a + b),
    }
    for name, formula in formulas.items():
        graph = associations(sparse.csr_array(np.array(rows, np.float32)), name, 0.31).toarray()
        for i, j in np.ndindex(4, 4):
            both, a, b = (sum(row[x] and row[y] for row in rows) for x, y in ((i, j), (i, i), (j, j)))
            score = formula(both, a, b) if both and i != j else 0
            assert graph[i, j] == pytest.approx(score if score > 0.31 else 0, abs=1e-5)


def test_collocations_keep_their_order_and_stop_at_gaps():
    texts = ["A poison pill. By Drexel Burnham Lambert. Salt and pepper. Tin, lead."] * 3 + ["It is."] * 100
    found = {each.text: each for each in Words(texts, "en", 2).collocations(2, 0)}
    assert set(found) == {"poison pill", "drexel burnham", "burnham lambert", "drexel burnham lambert"}
    assert found["poison pill"].pmi == pytest.approx(math.log2(112 / 3), abs=1e-3)
    assert {text for text, each in found.items() if each.clustered} == {
        "poison pill",
        "drexel burnham lambert",
    }


def test_a_community_is_cut_again_only_where_that_is_good():
    twins = np.kron(np.eye(2), np.ones((4, 4))) + 0.1 - 1.1 * np.eye(8)
    heavy = 100 * (1 - np.eye(12))
    whole, halved = communities(sparse.csr_array(sparse.block_diag([heavy, twins])), 0)
    assert not whole.parts and len(whole.representatives) == 2
    assert [sorted(part.members) for part in halved.parts] == [[12, 13, 14, 15], [16, 17, 18, 19]]


def test_variants_and_acronyms_are_one_concept(thesaurus):
    assert entry(thesaurus, "NS") is entry(thesaurus, "neutron star") is entry(thesaurus, "neutron stars")
    assert entry(thesaurus, "lightcurve").label == "light curves"
    assert entry(thesaurus, "accretion disc").label == "accretion disk"


def test_terms_lie_under_their_heads_and_their_topics(thesaurus):
    assert entry(thesaurus, "engine").iri in entry(thesaurus, "diesel engine").broader
    assert entry(thesaurus, "steam engine boiler").related == [entry(thesaurus, "steam engine").iri]
    assert (
        entry(thesaurus, "piston").broader
        == entry(thesaurus, "flywheel").broader
        != entry(thesaurus, "pulsar").broader
    )


def test_the_head_comes_first_in_french():
    lines = [
        "Voici une étoile.",
        "Voici une étoile à part, et une étoile de mer.",
        "Ceci est une étoile variable.",
    ]
    found = learn([Record(abstract=line) for line in lines * 3], "fr")
    assert entry(found, "étoile").iri in entry(found, "étoile de mer").broader


@pytest.mark.parametrize("unit", ["terms", "words"])
@pytest.mark.parametrize("most", [1, 30, 5000])
def test_the_skos_is_valid_bounded_and_repeats(unit, most):
    text = thesaurus_turtle(learn(RECORDS, "en", unit=unit, max_concepts=most))
    assert text == thesaurus_turtle(learn(RECORDS, "en", unit=unit, max_concepts=most))
    graph = rdflib.Graph().parse(data=text)
    concepts = set(graph.subjects(rdflib.RDF.type, SKOS.Concept))
    assert 0 < len(concepts) <= most
    assert len({graph.value(each, SKOS.prefLabel, any=False) for each in concepts}) == len(concepts)
    for concept in concepts:
        above = set(graph.objects(concept, SKOS.broader * "+"))
        related = set(graph.objects(concept, SKOS.related))
        assert concept not in above and not above & related and above | related <= concepts
        assert graph.value(concept, SKOS.prefLabel) not in set(graph.objects(concept, SKOS.altLabel))


def test_it_is_usable_at_once_and_an_edited_one_is_kept(collection):
    collection.add(RECORDS)
    learnt = collection.learn()
    assert learnt.loaded and [each.concepts for each in collection.ontologies()] == [len(learnt.concepts)]
    assert {hit.id[:2] for hit in collection.search("concept:engine").results} == {"1-"}
    assert all(each.label for each in collection.clusters(method="louvain").tree.children[:3])
    edited = thesaurus_turtle(learnt).replace('"piston"', '"plunger"')
    assert not collection.add_ontology(edited.encode(), filename="learnt.ttl").notes
    assert not collection.learn().loaded
    assert [each.label for each in collection.annotate("A plunger").concepts] == ["plunger"]


def test_missing_terms_are_proposed_with_a_place(collection):
    collection.add(RECORDS)
    turtle = "".join(
        f'<urn:x:{name}> <{SKOS.prefLabel}> "{name}" .' for name in ("engine", "pulsar", "crankshaft")
    )
    collection.add_ontology(turtle.encode(), filename="mine.ttl")
    learnt = collection.learn()
    places = {each.label: (each.relation, each.place and each.place.label) for each in learnt.proposals}
    assert not learnt.loaded and "pulsar" not in places
    assert places["diesel engine"] == ("broader", "engine")
    assert places["light curves"] == ("related", "pulsar")
    collection.add_ontology((turtle + proposals_turtle(learnt)).encode(), filename="mine.ttl")
    assert not collection.learn().proposals


@pytest.mark.parametrize("unit", ["terms", "words"])
@pytest.mark.parametrize("titles", [[], ["?"], ["Pulsars", "Engines"]])
def test_too_little_text_is_refused(unit, titles):
    with pytest.raises(InputError, match="Add more"):
        learn([Record(title=title) for title in titles], "en", unit=unit)


def test_fronts(server, tmp_path):
    assert server.reader.post("/api/learn", json={}).status_code == 401
    assert server.writer.post("/api/learn", json={"max_concepts": 0}).status_code == 400
    turtle = server.writer.post("/api/learn?format=skos", json={}).text
    learnt = json.loads(run(server.folder, "ontology", "learn", "-o", tmp_path / "a.ttl", "--json").stdout)
    assert learnt["proposals"] and not learnt["loaded"]
    assert (tmp_path / "a.ttl").read_text("utf-8") == turtle
    assert "cannot be written" in run(server.folder, "ontology", "learn", "-o", tmp_path / "no/a.ttl").stderr
