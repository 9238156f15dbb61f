"""What SKOS, RDFS and OWL statements compile to."""

from dataclasses import fields

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import Store

from kg_ontologies import hierarchy
from kg_ontologies.compiled import load, save
from kg_ontologies.compiler import compile_ontology
from kg_ontologies.errors import StorageError, TooLargeError
from kg_ontologies.hierarchy import descendants, path_up
from kg_ontologies.sources import read_source
from ontologies.inputs import EX, PREFIXES, is_a, links, terms, turtle


def test_cycles_are_cut_and_reported_and_stay_browsable():
    ontology = turtle(
        ":z skos:broader :top, :y . :y skos:broader :z . :p skos:broader :q . :q skos:broader :p ."
    )
    assert is_a(ontology) == {("z", "top"), ("y", "z"), ("q", "p")}
    assert {("z", "related", "y"), ("p", "related", "q")} <= links(ontology)
    assert "p < q < p; z < y < z" in ontology.notes[0]


@given(st.sets(st.tuples(st.integers(0, 8), st.integers(0, 8)), min_size=1))
def test_any_graph_gives_a_hierarchy_that_agrees_with_networkx(edges):
    ontology = turtle("".join(f":c{low} skos:broader :c{high} ." for low, high in edges))
    stated = nx.DiGraph((f"c{low}", f"c{high}") for low, high in edges)
    assert ontology.labels == sorted(stated)
    kept = is_a(ontology)
    assert kept <= set(stated.edges)
    assert all(nx.has_path(stated, high, low) for low, high in set(stated.edges) - kept)
    graph = nx.DiGraph(zip(ontology.parents.owners().tolist(), ontology.parents.values.tolist(), strict=True))
    graph.add_nodes_from(range(len(ontology)))
    assert nx.is_directed_acyclic_graph(graph)
    for concept in graph:
        arcs = nx.shortest_path_length(graph, concept)
        start, end = ontology.ancestors.starts[concept : concept + 2]
        assert ontology.ancestors.row(concept).tolist() == sorted(arcs)
        assert ontology.ancestor_arcs[start:end].tolist() == [arcs[high] for high in sorted(arcs)]
        assert ontology.depths[concept] == nx.dag_longest_path_length(graph.subgraph(arcs)) + 1
        assert set(descendants(ontology, concept)) == nx.ancestors(graph, concept) | {concept}
        assert set(ontology.children.row(concept)) == set(graph.predecessors(concept))
        for high in graph:
            path = path_up(ontology, concept, high)
            assert len(path) == arcs.get(high, -1) + 1 and nx.is_path(graph, path)


def test_a_hierarchy_too_large_to_close_is_refused(monkeypatch):
    monkeypatch.setattr(hierarchy, "MAX_ANCESTOR_PAIRS", 100)
    with pytest.raises(TooLargeError):
        turtle("".join(f":c{i + 1} skos:broader :c{i} ." for i in range(20)))


def test_narrower_several_parents_sub_properties_and_no_hierarchy():
    ontology = turtle(
        ":a skos:narrower :c . :b skos:narrower :c . :d :kind :c . :kind rdfs:subPropertyOf skos:broader ."
    )
    assert is_a(ontology) == {("c", "a"), ("c", "b"), ("d", "c")} and not links(ontology)
    assert turtle(":a a skos:Concept . :b a skos:Concept .").depths.tolist() == [1, 1]


def test_labels_are_found_wherever_they_are():
    ontology = turtle("""
        :a a skos:Concept; skos:prefLabel "Untagged"; skos:hiddenLabel "Untaged"; dcterms:title "Edited" .
        :b a skos:Concept; skos:altLabel "Only alternative"@en-GB .
        :c a skos:Concept; skosxl:prefLabel :l; skosxl:altLabel [ skosxl:literalForm "XL"@en ] .
        :l a skosxl:Label; skosxl:literalForm "Extended"@en .
        :NeutronStar a skos:Concept .""")
    assert terms(ontology) == {
        "Untagged": ["Untaged", "Untagged"],
        "Only alternative": ["Only alternative"],
        "Extended": ["Extended", "XL"],
        "Neutron Star": ["Neutron Star"],
    }
    assert set(np.array(ontology.terms)[ontology.term_preferred]) == {"Untagged", "Extended", "Neutron Star"}


def test_terms_are_of_the_language_and_shown_labels_fall_back():
    body = """:a skos:prefLabel "Star"@en, "Stern"@de, "Étoile"@fr; skos:definition "Hot"@en, "Heiß"@de .
        :b skos:prefLabel "Comet"@en, "Comète"@fr ."""
    german = turtle(body, "de")
    assert (german.labels, german.terms, german.definitions) == (["Stern", "Comet"], ["Stern"], ["Heiß", ""])
    assert "no label in de" in german.notes[0]
    assert turtle(body, "fr").terms == ["Étoile", "Comète"]
    spanish = turtle(body, "es")
    assert spanish.terms == ["Star", "Comet"] and "those in en are used" in spanish.notes[0]


def test_deprecated_concepts_lead_to_their_successors():
    ontology = turtle("""
        :a skos:prefLabel "Oldest"; owl:deprecated "true"; dcterms:isReplacedBy :b .
        :b skos:prefLabel "Old"; owl:deprecated true; dcterms:isReplacedBy :c; skos:broader :top .
        :c skos:prefLabel "New"; owl:deprecated false; skos:related :b .
        :d skos:prefLabel "Gone"; :deprecated true; dcterms:isReplacedBy :d .
        :e skos:prefLabel "Child"; skos:broader :b .""")
    assert ontology.successors.tolist() == [2, 2, 2, -1, 4, 5]
    assert terms(ontology) == {"New": ["New", "Old", "Oldest"], "Child": ["Child"], "top": ["top"]}
    assert is_a(ontology) == {("Child", "top")} and not links(ontology)


OWL = """
    :partOf a owl:TransitiveProperty . :hasPart owl:inverseOf :partOf . :near a owl:SymmetricProperty .
    :seeToo a owl:AnnotationProperty .
    :Body a owl:Class; rdfs:subClassOf owl:Thing, :Elsewhere;
        owl:equivalentClass [ owl:unionOf (:Galaxy :Star) ] .
    :Galaxy a owl:Class; :seeToo :Body; owl:disjointWith :Star;
        rdfs:subClassOf [ owl:onProperty :hasPart; owl:onClass :Star; owl:minQualifiedCardinality 1 ] .
    :Star a owl:Class;
        rdfs:subClassOf [ a owl:Restriction; owl:onProperty :partOf; owl:someValuesFrom :Galaxy ],
        [ a owl:Restriction; owl:onProperty :orbits; owl:allValuesFrom :Body ] .
    :Binary a owl:Class; owl:equivalentClass
        [ a owl:Class; owl:intersectionOf (:Star [ owl:onProperty :near; owl:someValuesFrom :Galaxy ]) ] .
    :sun a :Star ."""


def test_owl_restrictions_become_relations():
    ontology = turtle(OWL)
    assert is_a(ontology) == {("Galaxy", "Body"), ("Star", "Body"), ("Binary", "Star")}
    assert links(ontology) == {
        ("Star", "part Of", "Galaxy"),
        ("Galaxy", "has Part", "Star"),
        ("Binary", "near", "Galaxy"),
        ("Galaxy", "near", "Binary"),
    }
    assert ontology.transitive.tolist() == [True, False, True]
    assert ontology.notes == [f"Parents that the file does not define, left out: {EX}Elsewhere."]
    assert is_a(turtle(":Dog rdfs:subClassOf :Animal .")) == {("Dog", "Animal")}


THEME = """
    :Descriptor a owl:Class; rdfs:subClassOf skos:Concept . :Note a owl:Class .
    :scheme a skos:ConceptScheme; skos:prefLabel "Theme" . :set a skos:Collection; skos:memberList (:c :d) .
    :a a :Descriptor; kg:zone kg:Context; kg:structural true; skos:inScheme :scheme .
    :b a skos:Concept; skos:broader :a; kg:zone kg:Contribution; :uses :d; skos:exactMatch :c .
    :c a skos:Concept; skos:broader :b; skos:notation "2", "1" .
    :d a skos:Concept; skos:broader [ a skos:Concept; skos:prefLabel "Nameless"; skos:broader :a ] .
    :e a skos:Concept ."""


def test_zones_groups_and_relations_of_a_thesaurus():
    ontology = turtle(THEME)
    assert ontology.labels == list("abcde")
    assert ontology.zones.tolist() == [0, 1, 1, 0, -1]
    assert ontology.structural.tolist() == [True, False, False, False, False]
    assert links(ontology) == {("b", "uses", "d")}
    assert [group.label for group in ontology.groups] == ["Theme", "set"]
    assert [ontology.group_members.row(i).tolist() for i in range(2)] == [[0], [2, 3]]
    assert ontology.notations[2] == ["1", "2"]
    assert ontology.notes == ["Concepts with no IRI, left out: Nameless."]


def test_a_property_that_restates_the_hierarchy_is_no_relation():
    body = (
        "".join(f":c{i} skos:broader :mid; :inFacet :top ." for i in range(101)) + ":mid skos:broader :top ."
    )
    assert not links(turtle(body))
    assert len(links(turtle(body + ":c1 :inFacet :c2 ."))) == 102


def assert_same(a, b):
    for field in fields(a):
        np.testing.assert_equal(getattr(a, field.name), getattr(b, field.name), err_msg=field.name)


@given(st.sampled_from([OWL, THEME]), st.randoms(use_true_random=False))
def test_neither_order_nor_the_store_changes_the_result(body, random):
    triples = read_source((PREFIXES + body).encode(), "x.ttl").triples
    random.shuffle(triples)
    store = Store()
    store.extend(triples)
    assert_same(compile_ontology("test", triples, "en"), turtle(body))
    assert_same(compile_ontology("test", store, "en"), turtle(body))


def test_an_ontology_comes_back_from_disk_or_says_what_to_do(tmp_path):
    save(turtle(THEME), tmp_path)
    assert_same(load(tmp_path), turtle(THEME))
    (tmp_path / "ontology.npz").write_bytes(b"PK\x03\x04")
    with pytest.raises(StorageError, match="reindex"):
        load(tmp_path)
