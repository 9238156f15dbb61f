"""One suite for both indexes."""

import json
from collections import Counter
from math import log

import pytest
from hypothesis import given
from hypothesis import strategies as st

import kgserver
from kg_indexing.index.queries import EVERYTHING, Between, Boolean, OneOf, Phrase, Terms
from kg_ontologies.errors import NotFoundError
from support import SAMPLE, SAMPLE_RECORDS

WORDS = ["red", "green", "blue", "cold", "warm"]
RECORDS = [
    {
        "id": f"d/{n} é",
        "title": " ".join(WORDS[(n * step // 3) % 5] for step in range(1, 2 + n % 6)),
        "authors": [{"name": name} for name in ("Zoë Ames", "Li Wei")[: n % 3]],
        **({"year": 2000 + n % 4} if n % 5 else {}),
    }
    for n in range(40)
]


@pytest.fixture(scope="module", params=["tantivy", "opensearch"])
def engine(request):
    return {"index_url": request.getfixturevalue("opensearch")} if request.param == "opensearch" else {}


@pytest.fixture(scope="module")
def index(engine, tmp_path_factory):
    with kgserver.Collection(tmp_path_factory.mktemp("colours"), **engine) as collection:
        collection.add(RECORDS, wait=False)
        yield collection.snapshot.index


def matches(query, number):
    record = RECORDS[number]
    match query:
        case Terms(_, weights):
            return bool(weights.keys() & record["title"].split())
        case Phrase(_, words):
            return bool(words) and f" {' '.join(words)} " in f" {record['title']} "
        case OneOf(_, values):
            return number in values
        case Between(_, low, high):
            return "year" in record and (low or 0) <= record["year"] <= (high or 9999)
    return (
        all(matches(each, number) for each in [*query.must, *query.filter])
        and not any(matches(each, number) for each in query.must_not)
        and bool(query.must or not query.should or any(matches(each, number) for each in query.should))
    )


words, years = st.sampled_from([*WORDS, "absent"]), st.none() | st.integers(1999, 2004)
queries = st.recursive(
    st.builds(Terms, st.just("text"), st.dictionaries(words, st.floats(0.1, 3), max_size=3))
    | st.builds(Phrase, st.just("text"), st.lists(words, max_size=2))
    | st.builds(OneOf, st.just("number"), st.lists(st.integers(0, 45)))
    | st.builds(Between, st.just("year"), years, years),
    lambda inner: st.builds(Boolean, *[st.lists(inner, max_size=2)] * 4),
    max_leaves=6,
)


@given(queries)
def test_a_query_matches_what_a_plain_reading_does(index, query):
    expected = [number for number in range(len(RECORDS)) if matches(query, number)]
    hits = index.search(query, 100)
    assert sorted(hits.numbers.tolist()) == expected
    assert hits.scores.tolist() == sorted(hits.scores, reverse=True)
    assert index.count(query) == len(expected)
    assert index.first(query, 7).tolist() == expected[:7]
    assert index.years(query) == Counter(RECORDS[n]["year"] for n in expected if "year" in RECORDS[n])


def test_scores_are_weighted_bm25(index):
    texts = [record["title"].split() for record in RECORDS]
    having, mean = sum("red" in text for text in texts), sum(map(len, texts)) / len(texts)
    idf = log(1 + (len(texts) - having + 0.5) / (having + 0.5))
    hits = index.search(Boolean(must=[Terms("text", {"red": 2})], filter=[Terms("text", {"blue": 1})]), 100)
    assert len(hits.numbers) and index.frequency("text", "red") == having
    for number, score in zip(*hits, strict=True):
        count, length = texts[number].count("red"), len(texts[number])
        assert score == pytest.approx(2 * idf * count * 2.2 / (count + 0.3 + 0.9 * length / mean), rel=1e-4)


def test_names_are_found_by_their_words(index):
    assert index.count(Phrase("author", index.words("ZOE ames", "author"))) == 26
    assert [index.frequency("author", name) for name in ("li", "li", "ames", "bo")] == [13, 13, 26, 0]
    assert index.count(Phrase("author", ["ames", "li"])) == 0
    assert index.search(OneOf("id", ["d/7 é"]), 5).numbers.tolist() == [7]
    assert json.loads(index.stored([7, 3])[7])["id"] == "d/7 é"
    assert index.stored([]) == {}


def test_more_terms_and_values_than_a_query_may_have(index):
    many = {f"other{n}": 1.0 for n in range(3000)}
    query = Boolean(should=[Terms("text", many | {"red": 0.5}), Terms("title", many | {"blue": 2.0})])
    expected = index.search(Terms("text", {"red": 1, "blue": 1}), 100).numbers
    assert sorted(index.search(query, 100).numbers) == sorted(expected)
    assert index.count(OneOf("number", range(70_000))) == len(RECORDS)
    assert index.count(Between("year", -(10**12), 10**12)) == 32


def test_more_hits_than_the_result_window(engine, tmp_path):
    with kgserver.Collection(tmp_path, **engine) as collection:
        collection.add(({"id": str(n), "title": WORDS[n % 2]} for n in range(10_050)), wait=False)
        hits = collection.snapshot.index.search(Terms("text", {"red": 1, "green": 2}), 20_000)
        assert hits.numbers.tolist() == [*range(1, 10_050, 2), *range(0, 10_050, 2)]
        assert collection.snapshot.index.count(EVERYTHING) == 10_050


def test_a_write_shows_at_once_and_leaves_earlier_snapshots_alone(engine, tmp_path):
    with kgserver.Collection(tmp_path, **engine) as collection:
        collection.add([{"id": "a", "title": "red"}, {"id": "b", "title": "red"}], wait=False)
        before = collection.snapshot
        collection.remove("a")
        collection.add([{"id": "b", "title": "blue"}, {"id": "c", "title": "red"}], wait=False)
        assert before.index.search(Terms("text", {"red": 1}), 5).numbers.tolist() == [0, 1]
        assert [record.title for record in before.stream()] == ["red", "red"]
    with kgserver.Collection(tmp_path, **engine) as collection:
        assert [hit.id for hit in collection.search("red").results] == ["c"]
        assert collection.verify().ok
        with pytest.raises(NotFoundError):
            collection.get("a")


def test_searches_checks_and_suggestions_are_those_of_the_sample(engine, sample, tmp_path):
    with kgserver.Collection(tmp_path, **engine) as collection:
        collection.add(SAMPLE / "abstracts.jsonl")
        collection.add_ontology(SAMPLE / "text-mining.ttl")
        for q in (
            "plagiarism detection",
            '"machine translation" year:2015..2030',
            "parsing -neural",
            "year:2021",
        ):
            ours, theirs = collection.search(q), sample.search(q)
            assert [hit.id for hit in ours.results] == [hit.id for hit in theirs.results]
            assert (ours.total, ours.facets) == (theirs.total, theirs.facets)
        text = SAMPLE_RECORDS["sample-07"]["abstract"]
        match = collection.check(text).matches[0]
        assert (match.id, match.verdict) == ("sample-07", "copied")
        assert collection.suggest(text).results[0].iri == sample.suggest(text).results[0].iri
