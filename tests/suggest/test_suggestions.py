from math import log2

import numpy as np
import pytest

from kg_ontologies.arrays import Rows
from kg_ontologies.errors import InputError, NotFoundError
from kg_ontologies.measures import Measure
from kg_search.suggestion import blend, neighbours
from kg_search.suggestion.evaluation import scores
from kg_search.suggestion.maps import coordinates
from kgserver import Collection
from suggest.library import BRANCHES, EX, NEVER_GIVEN, jargon, labels, paper, stock, thesaurus

HERON_AND_QUARTZ = " ".join([*jargon("heron")[:4], *jargon("quartz")[:4], "quartz", NEVER_GIVEN])
ICE = "moraine serac crevasse firn"


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    with Collection(tmp_path_factory.mktemp("library")) as collection:
        yield stock(collection, 150)


def test_adding_fits_the_blend_and_it_shows_its_evidence(library, monkeypatch):
    monkeypatch.setattr(blend, "fit", None)
    found = library.suggest(HERON_AND_QUARTZ)
    assert (found.method, found.calibrated) == ("blend", True)
    top = {each.label: each for each in found.results[:2]}
    assert [HERON_AND_QUARTZ[span.start : span.end] for span in top["quartz"].spans] == ["quartz"]
    assert not top["heron"].spans and len(top["heron"].neighbours) == 3
    for neighbour in top["heron"].neighbours:
        stored = library.get(neighbour.id)
        assert EX + "heron" in stored.subjects and stored.title == neighbour.title
    assert all(each.score < 0.1 for each in found.results if each.label == NEVER_GIVEN)


def test_scores_are_chances(library):
    papers = [paper(number) for number in range(1000, 1100)]
    found = zip(papers, library.suggest_many(papers), strict=True)
    chances, right = np.array(
        [(s.score, s.iri in p["subjects"]) for p, each in found for s in each.results]
    ).T
    assert chances.sum() == pytest.approx(right.sum(), rel=0.1)
    assert right[chances > 0.8].mean() > 0.8 and right[chances < 0.2].mean() < 0.2


def test_a_records_own_subjects_are_not_read_and_it_is_not_its_own_neighbour(library):
    assert library.suggest(paper(1000)) == library.suggest(paper(1000) | {"subjects": []})
    assert "p3" not in [n.id for each in library.suggest(id="p3").results for n in each.neighbours]


def test_options(library):
    everything = {each.label: each.score for each in library.suggest(HERON_AND_QUARTZ, limit=100).results}
    assert set(labels(library.suggest(HERON_AND_QUARTZ, concise=True))) == {"heron", "quartz"}
    assert set(labels(library.suggest(HERON_AND_QUARTZ, threshold=0.5))) == {"heron", "quartz"}
    assert labels(library.suggest(HERON_AND_QUARTZ, limit=0)) == []
    birds = library.suggest(HERON_AND_QUARTZ, within=["bird"], exclude=[EX + "falcon"]).results
    assert [(each.label, each.score) for each in birds] == [
        pair for pair in everything.items() if pair[0] in ("heron", "puffin", "magpie")
    ]
    assert set(labels(library.suggest(HERON_AND_QUARTZ, method="usi", within=["bird"]))) <= {
        *BRANCHES["bird"]
    }


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({}, InputError, "Give a title"),
        ({"record": "heron", "id": "p1"}, InputError, "Give one of them"),
        ({"record": "heron", "limit": -1}, InputError, "limit"),
        ({"record": "heron", "threshold": float("nan")}, InputError, "threshold"),
        ({"record": "heron", "within": "bird"}, InputError, "list"),
        ({"record": "heron", "within": ["birdd"]}, NotFoundError, "nearest are: bird"),
        ({"neighbours": ["nobody"]}, NotFoundError, "nobody"),
    ],
)
def test_refusals(library, arguments, error, message):
    with pytest.raises(error, match=message):
        library.suggest(**arguments)


def test_with_no_indexed_document_the_text_decides(collection):
    stock(collection, 0).add({"title": "An alder that nobody indexed"})
    found = collection.suggest(
        {"title": "The heron", "abstract": "We watched a heron all day. " * 5 + "A larch."}
    )
    assert (found.method, found.calibrated, labels(found)) == ("text", False, ["heron", "larch"])
    assert (
        labels(collection.suggest("nothing known")) == labels(collection.suggest("heron", method="usi")) == []
    )
    assert collection.subject_map("heron").tiles == []


def test_a_few_distant_documents_do_not_outvote_the_text(collection):
    stock(collection, 3)
    words = " ".join(f"word{number}" for number in range(100))
    assert labels(collection.suggest(f"A paper on {words} and a glacier"))[0] == "glacier"


def test_usi_needs_no_text(collection):
    given = {"a": ["heron", "quartz"], "b": ["heron", "quartz"], "c": ["heron", "larch"], "d": []}
    stock(collection, 0).add([{"id": i, "title": i, "subjects": [EX + s for s in given[i]]} for i in given])
    found = collection.suggest(neighbours=["a", "b", "c"])
    assert [(s.label, [n.id for n in s.neighbours]) for s in found.results] == [
        ("heron", [*"abc"]),
        ("quartz", [*"ab"]),
    ]
    with pytest.raises(InputError, match="'d' has no subject"):
        collection.suggest(neighbours=["a", "d"])


def test_changes_count_at_once_with_no_new_fit(collection, monkeypatch):
    stock(collection, 90).suggest(ICE)
    monkeypatch.setattr(blend, "fit", None)
    collection.add({"id": "ice", "title": ICE})
    assert labels(collection.suggest(ICE)) == []
    collection.review("ice", accept=["glacier"])
    assert [(s.label, s.neighbours[0].title) for s in collection.suggest(ICE).results] == [("glacier", ICE)]
    collection.remove("ice")
    assert labels(collection.suggest(ICE)) == []
    collection.add(paper(5) | {"title": "Retitled", "abstract": ICE})
    assert {s.iri for s in collection.suggest(ICE).results} == set(paper(5)["subjects"])
    assert collection.suggest(ICE).results[0].neighbours[0].title == "Retitled"


@pytest.mark.parametrize("most_filtered", [0, 1000])
def test_documents_beyond_the_sample_are_found_through_the_index(collection, monkeypatch, most_filtered):
    monkeypatch.setattr(blend, "MOST_REMEMBERED", 10)
    monkeypatch.setattr(neighbours, "MOST_FILTERED", most_filtered)
    stock(collection, 90)
    for number in range(0, 90, 9):
        found = collection.suggest(paper(number)["abstract"]).results
        assert f"p{number}" in [each.neighbours[0].id for each in found if each.neighbours]


def test_reviews_are_rdf_and_outlast_re_adding_and_reindexing(collection):
    stock(collection, 30)
    first, second = paper(1)["subjects"]
    collection.review("p1", accept=["glacier"], reject=[first], replace={second: "bird"}, by="Ada Sample")
    collection.add(paper(1))
    collection.reindex()
    assert set(collection.get("p1").given_subjects) == {EX + "glacier", EX + "bird"}
    assert not {first, second} & {each.iri for each in collection.suggest(id="p1", limit=100).results}
    assert "glacier" in labels(collection.suggest(paper(1)["abstract"]))
    ask = f"""ASK {{ GRAPH ?g {{ ?document <urn:kgserver:vocab#review> ?review .
        ?review <urn:kgserver:vocab#replaces> <{second}> ; <urn:kgserver:vocab#reviewer> "Ada Sample" ;
            <http://www.w3.org/ns/prov#generatedAtTime> ?at }} }}"""
    assert collection.sparql(ask) is True
    collection.review("p1", accept=[first])
    assert first in collection.get("p1").given_subjects
    with pytest.raises(InputError, match="both accepted and rejected"):
        collection.review("p1", accept=["heron"], reject=[EX + "heron"])


def test_replacements_are_the_nearest_concepts(library):
    assert {each.label for each in library.replacements("heron")} == {"bird", "falcon", "puffin", "magpie"}


def test_the_ontology_that_fits_is_chosen(collection):
    stock(collection, 0).add_ontology(thesaurus({"sonata": ["violin"]}, ()), "music", filename="music.ttl")
    found = collection.suggest_many(["A sonata for the violin", "A heron in an alder"])
    assert [each.ontology for each in found] == ["music", "nature"]
    assert collection.suggest("A violin, a sonata and a heron", within=["bird"]).ontology == "nature"


def test_the_map(library):
    drawn = library.subject_map(HERON_AND_QUARTZ, tiles=4)
    assert len(drawn.tiles) == 16 and len(drawn.documents) > 30
    assert all(max(abs(dot.x), abs(dot.y)) <= 2 * drawn.tile_size + 1e-6 for dot in drawn.documents)
    for position, tile in enumerate(drawn.tiles):
        at_centre = library.suggest(HERON_AND_QUARTZ, point=(tile.x, tile.y))
        assert set(labels(at_centre)) == {concept.label for concept in tile.subjects}
        same = [i for i, other in enumerate(drawn.tiles) if other.subjects == tile.subjects and i != position]
        assert tile.alike == same
    assert len({tuple(tile.subjects) for tile in drawn.tiles}) > 2


def test_three_documents_lie_at_their_true_distances(library):
    ontology = library.snapshot.theme().ontology
    sets = [["heron"], ["heron", "larch"], ["falcon", "quartz"]]
    subjects, measure = (
        Rows.of([ontology.positions[EX + s] for s in each] for each in sets),
        Measure(ontology),
    )
    points = coordinates(measure, subjects)
    assert np.linalg.norm(points - points[0], axis=1) == pytest.approx(
        1 - measure.sets(subjects.row(0), subjects), abs=1e-5
    )


def test_the_scores_of_one_document(library):
    ontology = library.snapshot.theme().ontology
    heron, larch, quartz, glacier = (
        ontology.positions[EX + s] for s in ("heron", "larch", "quartz", "glacier")
    )
    expected = [1 / 3, 1 / 2, 2 / 5, (1 / log2(3)) / (1 + 1 / log2(3)), (1 / 3 + 1 / 2) / 2]
    assert scores(Measure(ontology), [larch, heron, quartz], [heron, glacier], 3) == pytest.approx(expected)


def test_evaluation(library):
    scored = library.evaluate_suggest([*map(paper, range(1000, 1040)), {"title": "No subjects"}], limit=2)
    assert (scored.documents, scored.skipped, scored.learnt_from) == (40, 1, 150) and scored.f1 > 0.9
    scored = library.evaluate_suggest(share=0.5, limit=2)
    assert (scored.documents, scored.learnt_from) == (75, 75) and scored.f1 > 0.7


def test_evaluation_never_learns_from_a_test_document(collection):
    ice = {"title": ICE, "keywords": ["glacier"]}
    stock(collection, 20).add(ice)
    scored = collection.evaluate_suggest([ice])
    assert (scored.learnt_from, scored.f1) == (20, 0)
