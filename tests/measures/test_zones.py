"""All texts here are made up."""

import json

import pytest

import kgserver
from kg_indexing.records import Record
from kg_ontologies.errors import InputError
from kg_search.ideas import compare_ideas
from measures.graphs import chains
from support import run

TEXT = (
    "Spam filtering is an important problem for users. We use a decision tree algorithm to solve it."
    " Experiments on the newswire corpus show clear gains."
)
CONCEPTS = ("spam_filtering", "learner tree_learner decision_tree", "newswire_corpus")
INFERRED = {
    "spam filtering": "context",
    "decision tree": "contribution",
    "newswire corpus": "application_domain",
}


def zones(collection):
    return {concept.label: concept.zone for concept in collection.annotate(TEXT).concepts}


def test_zones_are_inferred_from_usage_and_a_tag_on_an_ancestor_wins(collection):
    collection.add_ontology(chains(*CONCEPTS), "terms")
    assert zones(collection) == INFERRED
    collection.add_ontology(chains(*CONCEPTS, body=":learner kg:zone kg:Context ."), "terms")
    assert zones(collection) == INFERRED | {"decision tree": "context"}


def test_a_concept_has_one_zone_in_both_texts(collection):
    collection.add_ontology(chains(*CONCEPTS), "terms")
    other = Record(abstract="The problem of decision trees has a long history. We use spam filtering.")
    (idea,) = compare_ideas(collection.snapshot, Record(abstract=TEXT), [other])
    shared = [term.label for terms in idea.terms.values() for term in terms.shared if term.iri]
    assert sorted(shared) == ["decision tree", "spam filtering"]


def test_a_users_tags_outlast_a_release_and_a_restart(tmp_path):
    with kgserver.Collection(tmp_path) as collection:
        collection.add_ontology(chains(*CONCEPTS), "terms")
        collection.set_zone("tree learner", "context")
        collection.set_zone("learner", "application_domain")
        collection.add_ontology(chains(*CONCEPTS, "something_new"), "terms")
        with pytest.raises(InputError, match="context, contribution"):
            collection.set_zone("learner", "method")
    with kgserver.Collection(tmp_path) as collection:
        assert zones(collection)["decision tree"] == "context"
        collection.set_zone("tree learner", None)
        assert zones(collection)["decision tree"] == "application_domain"
        assert [(tag.label, tag.zone) for tag in collection.zones()] == [("learner", "application_domain")]


def test_tags_and_domains_through_a_server(server):
    def annotated():
        return server.reader.post("/api/annotate", json={"title": "Sentiment analysis"}).json()["concepts"][0]

    before = annotated()
    tag = {"concept": before["iri"], "zone": "application_domain"}
    assert server.reader.put("/api/zones", json=tag).status_code == 401
    assert server.writer.put("/api/zones", json=tag | {"concept": "no such thing"}).status_code == 404
    assert server.writer.put("/api/zones", json=tag).json() == server.reader.get("/api/zones").json() != []
    assert annotated()["zone"] == "application_domain" != before["zone"]
    assert json.loads(run(server.folder, "zones", before["iri"], "none", "--json").stdout) == []
    assert annotated() == before

    listed = server.reader.get("/api/domains").json()
    assert json.loads(run(server.folder, "domains", "--json").stdout) == listed["documents"]
    assert server.reader.post("/api/domains", json={"title": "Spam"}).json()["domains"][0]["score"] == 1
    assert server.reader.post("/api/domains", json={"title": "Spam", "method": "x"}).status_code == 400


def test_in_french_the_place_of_a_sentence_gives_the_zone(tmp_path):
    text = (
        "Le pourriel gêne les utilisateurs. Il coûte cher. Les filtres échouent souvent."
        " Nous entraînons un perceptron. Il est rapide. Les résultats sont bons."
    )
    with kgserver.Collection(tmp_path, language="fr") as collection:
        collection.add_ontology(chains("pourriel", "perceptron").replace(b"@en", b"@fr"), "termes")
        found = {concept.label: concept.zone for concept in collection.annotate(text).concepts}
    assert found == {"pourriel": "context", "perceptron": "contribution"}
