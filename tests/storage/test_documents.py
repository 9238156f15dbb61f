from importlib.resources import files

import pyoxigraph as ox
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kgserver
from kg_indexing import intake
from kg_indexing.iris import ANNOTATIONS, CATALOG, DOCUMENTS
from kg_ontologies.errors import InputError, NotFoundError
from kg_ontologies.namespaces import KG, PREFIXES
from storage import model
from support import SAMPLE, SAMPLE_RECORDS

SKY = b"""@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <urn:x:> .
:objects a skos:Concept ; skos:prefLabel "Celestial bodies"@en .
:compact a skos:Concept ; skos:prefLabel "Compact objects"@en ; skos:broader :objects .
:neutron a skos:Concept ; skos:prefLabel "Neutron stars"@en ; skos:broader :compact .
:hole a skos:Concept ; skos:prefLabel "Black holes"@en ; skos:broader :compact .
"""
MERGER = {
    "id": "10.1000/a<b>#c",
    "title": "A neutron star meets a black hole",
    "abstract": "Neutron stars are dense.",
    "authors": [{"name": "Zed Sample", "affiliation": "Made-up Lab"}, {"name": "Ada Sample"}],
    "year": 2020,
}


def quads(collection):
    """All that the store says of documents."""
    store = collection.corpus.store
    graphs = [graph for graph in store.graphs() if graph.startswith((DOCUMENTS, ANNOTATIONS))]
    return {quad for graph in graphs for quad in store.quads(graph)}


def select(collection, query):
    store = ox.Store()
    store.extend(quads(collection))
    rows = store.query(query, prefixes=PREFIXES, use_default_graph_as_union=True)
    return [tuple(term.value for term in row) for row in rows]


def test_a_document_is_stored_in_the_documented_shape(collection):
    collection.add_ontology(SKY, "sky")
    collection.add(MERGER)
    assert select(collection, "SELECT ?d ?id ?year { ?d dcterms:identifier ?id ; kg:year ?year }") == [
        ("urn:kgserver:document:10.1000%2Fa%3Cb%3E%23c", MERGER["id"], "2020")
    ]
    first = "SELECT ?name { ?d bibo:authorList/rdf:_1 ?a ; dcterms:creator ?a . ?a foaf:name ?name }"
    assert select(collection, first) == [("Zed Sample",)]
    evidence = (
        "SELECT ?c ?n ?s { ?d kg:mentions ?c ; kg:annotation [ kg:concept ?c ; kg:count ?n ; kg:spans ?s ] }"
    )
    assert sorted(select(collection, evidence)) == [
        ("urn:x:hole", "1", "title:23-33"),
        ("urn:x:neutron", "2", "title:2-14 abstract:0-13"),
    ]
    assert select(collection, "SELECT ?c { ?d kg:implies ?c }") == [("urn:x:compact",)]


def test_the_vocabulary_explains_every_term_in_use(sample):
    turtle = b"".join(f.read_bytes() for f in files("kg_ontologies").iterdir() if f.name.endswith(".ttl"))
    explained = {q.subject for q in ox.parse(turtle, ox.RdfFormat.TURTLE) if "comment" in str(q.predicate)}
    stored = quads(sample) | set(sample.corpus.store.quads(CATALOG))
    used = {term for quad in stored for term in quad if str(term).startswith(f"<{KG}")}
    assert len(used) > 10
    assert used <= explained


def test_replacing_and_removing_leave_nothing_behind(collection):
    collection.add_ontology(SKY, "sky")
    collection.add({"id": "other", "title": "Black holes", "authors": ["Ada Sample"]})
    before = quads(collection)
    collection.add(MERGER)
    assert collection.add({"id": MERGER["id"], "title": "Now on comets"}).updated == 1
    assert collection.get(MERGER["id"]).concepts == []
    assert select(collection, "SELECT ?name { ?a foaf:name ?name }") == [("Ada Sample",)]
    collection.remove(MERGER["id"])
    assert quads(collection) == before
    assert collection.snapshot.theme().frequencies.sum() == 1


def test_an_unknown_id_removes_nothing(collection):
    collection.add(MERGER)
    with pytest.raises(NotFoundError, match="'nobody'"):
        collection.remove([MERGER["id"], "nobody"])
    assert collection.status().documents == 1


def test_any_text_comes_back_unchanged(collection):
    texts = st.lists(
        st.sampled_from(['"', "\\", "\\u0041", "\n", "\r", "} .", ">", "#"]) | st.text(max_size=4)
    )
    words = texts.map(lambda parts: "x" + "".join(parts))

    @settings(max_examples=25)
    @given(words, words)
    def check(id, text):
        record = {"id": id, "title": text, "authors": [{"name": text}], "venue": text, "own": {text: [1.5]}}
        collection.add(record)
        assert model.stored(collection)[id] == record
        assert collection.verify().ok
        collection.remove(id)
        assert quads(collection) == set()

    check()


def test_good_records_are_taken_beside_bad_ones_unless_strict(collection):
    records = [MERGER, {"year": 2020}, {"title": "T", "subjects": ["urn:x:unknown"]}]
    with pytest.raises(InputError, match="Nothing was added"):
        collection.add(iter(records), strict=True)
    assert collection.status().documents == 0
    summary = collection.add(records)
    assert (summary.seen, summary.added, [each.position for each in summary.skipped]) == (3, 2, [1])
    assert summary.unknown_subjects == ["urn:x:unknown"]


def test_a_missing_file_stops_a_load_before_it_starts(collection, tmp_path):
    with pytest.raises(InputError, match=r"gone\.jsonl does not exist"):
        collection.add([SAMPLE / "abstracts.jsonl", tmp_path / "gone.jsonl"])
    assert collection.status().documents == 0


def test_records_with_no_id_are_matched_and_those_with_one_never(collection):
    work = {"title": "One made-up paper on pulsars", "doi": "10.1000/one"}
    summary = collection.add([work, work | {"doi": "https://doi.org/10.1000/ONE", "abstract": "Fuller."}])
    assert (summary.added, summary.merged) == (1, 1)
    assert collection.add(work).updated == 1
    assert [record["abstract"] for record in model.stored(collection).values()] == ["Fuller."]
    assert collection.add([work | {"id": "a"}, work | {"id": "b"}]).added == 2


def test_an_ontology_is_applied_to_what_is_there_and_leaves_no_trace(collection):
    collection.add(MERGER | {"keywords": ["compact object"], "subjects": ["urn:x:hole"]})
    bare = quads(collection)
    collection.add_ontology(SKY, "sky")
    subjects = sorted(select(collection, "SELECT ?c { ?d dcterms:subject ?c }"))
    assert subjects == [("urn:x:compact",), ("urn:x:hole",)]
    loaded = collection.add_ontology(SKY.replace(b":hole", b":well"), "sky")
    assert (loaded.replaced, loaded.added, loaded.removed) == (True, ["urn:x:well"], ["urn:x:hole"])
    assert "urn:x:well" in {concept.iri for concept in collection.get(MERGER["id"]).concepts}
    assert collection.verify().ok
    collection.remove_ontology("sky")
    assert quads(collection) == bare
    assert not [graph for graph in collection.corpus.store.graphs() if "sky" in graph]


def test_a_broken_release_changes_nothing(collection):
    collection.add_ontology(SKY, "sky")
    before = collection.status()
    with pytest.raises(InputError, match="line 6"):
        collection.add_ontology(SKY + b":a :b .", "sky", filename="sky.ttl")
    assert collection.status() == before


def test_a_snapshot_outlasts_later_writes(collection):
    collection.add_ontology(SKY, "sky")
    collection.add(MERGER)
    snapshot = collection.snapshot
    collection.add({"id": MERGER["id"], "title": "Comets"})
    collection.remove(MERGER["id"])
    assert [record.title for record in snapshot.stream()] == [MERGER["title"]]
    assert snapshot.theme().weighted(snapshot.numbers).counts.tolist() == [1, 2]


def test_workers_and_batches_store_what_one_process_does(sample, tmp_path, monkeypatch):
    monkeypatch.setattr(intake, "BATCH", 25)
    records = list(SAMPLE_RECORDS.values())
    drafts = [{"id": record["id"], "title": "A draft on parsing", "authors": ["Gone"]} for record in records]
    with kgserver.Collection(tmp_path) as collection:
        collection.add_ontology(SAMPLE / "text-mining.ttl")
        summary = collection.add(drafts[:30] + records)
        assert (summary.added, summary.updated, len(summary.repeated_ids)) == (60, 30, 30)
        assert len(quads(collection) ^ quads(sample)) == 0
        assert collection.verify().ok


@pytest.fixture
def tiny_batches(monkeypatch):
    monkeypatch.setattr(intake, "BATCH", 5)


def test_a_load_that_breaks_off_shows_just_what_the_store_has(collection, tiny_batches):
    records = list(SAMPLE_RECORDS.values())

    def breaking():
        yield from records[:37]  # 20 are committed, 10 wait for the next commit
        raise InputError("cut short")

    with pytest.raises(InputError, match="cut short"):
        collection.add(breaking())
    assert [each.id for each in collection.documents().documents] == [each["id"] for each in records[:20]]
    assert collection.verify().ok
    assert collection.add(records).added == 40
    assert collection.verify().ok


def test_a_record_meets_its_twin_on_its_way_to_the_store(collection, tiny_batches):
    papers = [{"title": f"Comet {n}", "doi": f"10.1000/{n}"} for n in range(30)]
    summary = collection.add(papers + [paper | {"year": 2020} for paper in reversed(papers)])
    assert (summary.added, summary.merged) == (30, 30)
    assert [each.year for each in collection.documents().documents] == [2020] * 30
    assert collection.verify().ok


def test_a_collection_keeps_its_language(tmp_path):
    with kgserver.Collection(tmp_path, language="de") as collection:
        collection.add({"title": "Arbeitsmärkte"})
    with pytest.raises(InputError, match="language is 'de'"):
        kgserver.Collection(tmp_path, language="fr")
    with kgserver.Collection(tmp_path) as collection:
        assert collection.status().language == "de"
