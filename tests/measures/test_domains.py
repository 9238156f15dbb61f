"""All texts here are made up."""

import random

import pytest

from kg_ontologies.errors import InputError, NotFoundError
from measures.graphs import chains

STARS = ["quasar", "pulsar", "nebula", "redshift", "comet"]
CELLS = ["ribosome", "enzyme", "neuron", "antibody", "plasmid"]
GENERAL = ["calibration", "regression", "photography", "statistics"]


@pytest.fixture
def two_fields(collection):
    collection.add_ontology(chains(*STARS, name="sky"), "sky")
    collection.add_ontology(
        chains(*CELLS, *GENERAL, *(f"gene_x{i}" for i in range(300)), name="life"), "life"
    )
    return collection


def test_a_large_ontology_does_not_win_by_its_general_words(two_fields):
    text = "A quasar and its redshift: photography, calibration, regression and statistics."
    assert two_fields.annotate(text).ontology == "sky"
    assert two_fields.annotate("An enzyme of the ribosome.").ontology == "life"
    assert two_fields.annotate(text, "life").ontology == "life"
    by_paper = two_fields.domain(text, method="cooccurrence").domains
    assert [(each.ontology, each.score) for each in by_paper] == [("life", 16 / 20), ("sky", 4 / 20)]


def test_the_papers_rule_counts_pairs_by_paragraph(two_fields):
    text = "A quasar, a pulsar, a comet.\n\nAn enzyme.\n\nA neuron.\n\nA plasmid and a ribosome."
    assert [each.score for each in two_fields.domain(text, method="cooccurrence").domains] == [9 / 15, 6 / 15]


def test_unlabelled_documents_teach_the_words_that_no_label_has(two_fields):
    draw = random.Random(0)
    fields = {
        "sky": (STARS, [f"lens{i}" for i in range(40)]),
        "life": (CELLS, [f"dish{i}" for i in range(40)]),
    }
    two_fields.add(
        {"id": f"{name}-{i}", "abstract": " and ".join([draw.choice(labels), *draw.sample(jargon, 10)])}
        for name, (labels, jargon) in fields.items()
        for i in range(60)
    )
    for name, (_, jargon) in fields.items():
        best = two_fields.domain(" ".join(jargon[:10])).domains[0]
        assert best.ontology == name and best.score > 0.9
    stored = two_fields.domains(limit=1000)
    assert stored.total == 120
    assert all(each.id.startswith(each.domains[0].ontology) for each in stored.documents)
    assert two_fields.get("life-3").ontology_scores[0].ontology == "life"


@pytest.mark.parametrize("method", ["labels", "cooccurrence"])
def test_a_scheme_or_a_collection_serves_as_a_domain(collection, method):
    body = f":sky a skos:Collection ; skos:prefLabel 'Sky' ; skos:member :{', :'.join(STARS)} ."
    body += ":life a skos:ConceptScheme ; skos:prefLabel 'Life' ."
    body += "".join(f":{cell} skos:inScheme :life ." for cell in CELLS)
    collection.add_ontology(chains(*STARS, *CELLS, body=body), "both")
    for text, label in (("A pulsar, a nebula and a neuron.", "Sky"), ("An enzyme.", "Life")):
        assert collection.domain(text, "both", method).domains[0].label == label
    assert [each.score for each in collection.domain("?", "both", method).domains] == [0.5, 0.5]


def test_what_cannot_be_asked(collection):
    assert collection.domain("A quasar.").domains == []
    collection.add_ontology(chains(*STARS), "sky")
    with pytest.raises(InputError, match="no SKOS scheme or collection"):
        collection.domain("A quasar.", "sky")
    with pytest.raises(NotFoundError, match="sky"):
        collection.domain("A quasar.", "earth")
