import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg_ontologies.errors import InputError
from kg_ontologies.lookup import Lookup
from ontologies.inputs import EX, turtle

ONTOLOGY = turtle("""
    :hole skos:prefLabel "Black holes"; skos:altLabel "Collapsar", "Black hole"; skos:notation "B1" .
    :massive skos:prefLabel "Supermassive black holes" .
    :dwarf skos:prefLabel "Black dwarf stars"; skos:altLabel "Stars" .
    :star skos:prefLabel "Stars" .
    :sphere skos:prefLabel "Strömgren spheres" .
    :comet skos:prefLabel "Komet"@de .
    :c skos:prefLabel "C" . :cpp skos:prefLabel "C++" .
    :old skos:prefLabel "Frozen star"; owl:deprecated true; dcterms:isReplacedBy :hole .
    :gone skos:prefLabel "Aether"; owl:deprecated true .""")
LOOKUP = Lookup(ONTOLOGY)


def labels(text, limit=10):
    return [ONTOLOGY.labels[found.concept] for found in LOOKUP.find(text, limit)]


@pytest.mark.parametrize(
    "text",
    [
        "black ho",
        "BLACK-HOLES",
        "holes black",
        "blakc hol",
        "blackhole",
        "colaps",
        "frozen",
        "B1",
        EX + "old",
    ],
)
def test_prefixes_slips_codes_and_former_names_find_the_concept(text):
    assert labels(text)[0] == "Black holes"


def test_the_closest_comes_first_and_each_concept_once():
    assert labels("black hole") == ["Black holes", "Supermassive black holes"]
    assert [(found.term, found.score) for found in LOOKUP.find("stars", 2)] == [("Stars", 1), ("Stars", 0.99)]
    assert labels("stars", 1) == ["Stars"]
    assert labels("c++")[0] == "C++"


def test_accents_other_languages_and_nothing():
    assert labels("stromg") == ["Strömgren spheres"]
    assert labels("kom") == ["Komet"]
    assert labels("aether") == labels(EX + "gone") == labels("?") == labels("") == []
    with pytest.raises(InputError):
        labels("star " * 200)


@given(st.text(max_size=30))
def test_any_text_is_a_query(text):
    scores = [found.score for found in LOOKUP.find(text)]
    assert scores == sorted(scores, reverse=True) and all(0 <= score <= 1 for score in scores)
