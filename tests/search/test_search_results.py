import json

import pytest

import kgserver
from support import SAMPLE_RECORDS, run


def ids(found):
    return [hit.id for hit in found.results]


def marked(hit):
    return [hit.snippet[start:end] for start, end in hit.highlights]


def test_a_title_finds_its_paper(sample):
    for record in SAMPLE_RECORDS.values():
        assert sample.search(record["title"], 1, explain=False).results[0].title == record["title"]


@pytest.mark.parametrize("mode", ["hybrid", "concepts"])
def test_narrower_concepts_are_found_and_explained(sky, mode):
    hits = {hit.id: hit for hit in sky.search("compact objects", mode=mode).results}
    assert hits.keys() == {"crust", "timing", "shadow"}
    assert hits["crust"].concepts[0].explanation == "neutron stars, narrower than compact objects"
    assert [step.label for step in hits["timing"].concepts[0].path] == [
        "pulsars",
        "neutron stars",
        "compact objects",
    ]
    assert marked(hits["crust"]) == ["neutron star"]
    assert hits["crust"].signals["concepts"] > 0 < hits["crust"].signals["graph"]
    assert sky.search("compact objects", mode="keywords").total == 0


def test_an_implied_concept_is_found_below_a_stated_one(sky, tmp_path, papers):
    with kgserver.Collection(tmp_path) as collection:
        collection.add_ontology(sky.folder.path.with_name("sky.ttl"))
        collection.add([*papers, {"id": "stated", "abstract": "We build an interferometer in a mine."}])
        for mode in ("hybrid", "concepts"):
            stated, implied = collection.search("interferometers", mode=mode).results
            assert (stated.id, implied.id, implied.concepts[0].relation) == ("stated", "noise", "implied")


def test_a_near_concept_shows_its_path(sky):
    (hit,) = sky.search("pulsars title:crust").results
    assert hit.concepts[0].explanation == "neutron stars, broader than pulsars"


@pytest.mark.parametrize("mode", ["hybrid", "concepts", "keywords"])
def test_signals_add_up_to_scores_that_fall(sample, mode):
    hits = sample.search("plagiarism detection with sentence embeddings", 60, mode=mode).results
    assert len(hits) > 3
    assert [sum(hit.signals.values()) for hit in hits] == pytest.approx([hit.score for hit in hits], abs=1e-5)
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)


def test_a_facet_counts_what_its_filter_keeps(sky, sample):
    for collection, q in ((sky, "hole mercury pulsar"), (sample, "machine learning")):
        facets = collection.search(q).facets
        assert list(facets) == ["concept", "year", "author", "venue"] and all(facets.values())
        for facet in (facet for values in facets.values() for facet in values):
            assert collection.search(f"{q} {facet.filter}", 0, facets=False).total == facet.count
    rolled_up = {facet.label: facet.count for facet in sky.search("crust clock shadow").facets["concept"]}
    assert (rolled_up["compact objects"], rolled_up["neutron stars"], rolled_up["pulsars"]) == (3, 2, 1)


@pytest.fixture(scope="module")
def crowd(tmp_path_factory, model):
    """More matches than are rescored, many of them tied, and not in the index's order."""
    records = [
        {"id": str(n), "title": "comet " + "tail " * (n % 3), "year": 2000 + n % 4 if n % 5 else None}
        for n in range(300)
    ]
    with kgserver.Collection(tmp_path_factory.mktemp("crowd"), embedding_model=model) as collection:
        collection.add([*records, {"id": "faint", "title": "comet " + "dust " * 50 + "car", "year": 1900}])
        collection.add(records[::7])
        yield collection


@pytest.mark.parametrize("sort", ["relevance", "newest", "oldest"])
@pytest.mark.parametrize(("q", "mode"), [("comet", "hybrid"), ("comet", "keywords"), ("NOT moon", "hybrid")])
def test_pages_are_slices_of_one_order(crowd, q, mode, sort):
    whole = crowd.search(q, 1000, mode=mode, sort=sort, explain=False)
    assert whole.total == len(set(ids(whole))) == 301
    pages = [
        crowd.search(q, 37, at, mode, sort=sort, facets=False, explain=False) for at in range(0, 340, 37)
    ]
    assert [id for page in pages for id in ids(page)] == ids(whole)
    if sort != "relevance":
        years = [hit.year for hit in whole.results]
        assert years == sorted(filter(None, years), reverse=sort == "newest") + [None] * 60
    assert crowd.search(q, offset=10**30, mode=mode, sort=sort).results == []


def test_filters_apply_before_the_cut_off(crowd):
    assert ids(crowd.search("comet year:1900")) == ids(crowd.search("automobile year:1900")) == ["faint"]


def test_a_snippet_is_the_stretch_that_matches(collection):
    filler = "Nothing of note is said in this sentence. " * 20
    collection.add(
        [{"id": "a", "abstract": f"{filler}Here 🌠 comets lose their <i>tails</i> & x<y. {filler}"}]
    )
    (hit,) = collection.search("comet tail").results
    assert hit.snippet.startswith("… Here 🌠 comets lose their tails & x<y.") and hit.snippet.endswith(" …")
    assert marked(hit) == ["comets", "tails"]


def test_a_concept_is_marked_in_whatever_words_name_it(sky, collection):
    collection.add_ontology(sky.folder.path.with_name("sky.ttl"))
    text = "RESULTS: Venus  is near. A <i>neutron</i>\nstar (NS) cools. Each NS spins for 5 ns."
    collection.add([{"id": "a", "title": "A pulsar", "abstract": text}])
    (hit,) = collection.search("compact objects").results
    assert marked(hit) == ["neutron star", "NS", "NS"]


def test_more_like_this(sample):
    by_abstract = sample.search(SAMPLE_RECORDS["sample-19"]["abstract"], 6, explain=False)
    found = sample.search(like="sample-19")
    assert ids(by_abstract)[0] == "sample-19" not in ids(found)
    assert ids(found)[0] in ids(by_abstract)
    assert {hit.year for hit in sample.search("year:2022", like="sample-19").results} == {2022}


def test_an_empty_collection_and_one_with_no_ontology(collection, papers):
    assert collection.search("hole").total == 0
    collection.add(papers)
    assert ids(collection.search("black hole"))[0] == "shadow"
    found = collection.search("black hole", mode="concepts")
    assert found.total == 0 and "no concept" in found.query.notes[0]


def test_the_fronts_agree(server, sample):
    q = "clustering year:[2000 TO *]"
    reply = server.reader.get("/api/search", params={"q": q, "limit": 3}).json()
    assert {"id", "title", "score", "snippet", "concepts"} <= reply["results"][0].keys()
    assert json.loads(run(server.folder, "search", q, "--limit", 3, "--json").stdout) == reply
    assert reply["total"] == sample.search(q).total
    printed = run(server.folder, "search", "clustering", "documnets", "--facets").stdout
    assert "Did you mean: clustering documents" in printed and "By year:" in printed
    assert server.reader.get("/api/search", params={"q": ""}).status_code == 400
    assert server.reader.get("/api/search", params={"like": "nothing"}).status_code == 404
