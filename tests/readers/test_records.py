import json
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg_indexing.identity import keys, merge, mint_id, same_work
from kg_indexing.notation import split_authors
from kg_indexing.readers.files import read_bytes
from kg_indexing.records import Record, Skipped, parse_record

A, B, C = (f"http://example.org/{name}" for name in "abc")
PAPER = {
    "title": "Soil respiration under snow",
    "abstract": "We measured the gas that soil gives off under deep snow.",
    "authors": ["de Berg, Åse"],
    "year": 2021,
}
OTHER = {"title": "Tides of the north", "abstract": "Gauges show a slow rise of the sea since spring."}


def test_a_clean_record_comes_back_unchanged():
    fields = {"id": " a/1", "title": " T ", "abstract": "", "keywords": [], "year": None, "subjects": [A]}
    fields |= {"authors": [{"name": "Lee", "affiliation": None, "x": 1}], "Extra": {"deep": [1.5, None]}}
    assert Record(**fields).model_dump(exclude_unset=True) == fields


def test_a_record_as_people_write_it():
    written = {"ID": 7, "Title": 1984, "abstract": None, "year": "3 May 2021", "Keywords": "ice, snow"}
    written |= {
        "authors": ["Lee", None, {"family": "Wu", "given": "Bo"}],
        "subjects": A,
        "x": [float("nan"), "\ud800"],
    }
    record = Record(**written)
    assert (record.id, record.title, record.year, record.keywords) == ("7", "1984", 2021, ["ice", "snow"])
    assert ([a.name for a in record.authors], record.subjects) == (["Lee", "Wu, Bo"], [A])
    assert record.x == [None, "\ufffd"]


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"title": " "}, "neither a title nor an abstract"),
        ({"title": ["a"]}, "title: found ['a']; give it as text"),
        ({"year": "12x"}, "year: found '12x'; give a year"),
        ({"subjects": ["deep snow"]}, "subjects[0]: 'deep snow' is not an IRI"),
        ({"authors": [{"x": 1}]}, "authors[0].name: it is missing"),
        ({"authors": ["Lee"] * 20_001}, "authors: its length is 20,001"),
        ({"abstract": "a" * 1_000_001}, "abstract: it has 1,000,001 characters"),
        ({"x": json.loads("[" * 40 + "]" * 40)}, "x: it is nested more than 32"),
    ],
)
def test_a_reason_names_the_field_and_the_cause(fields, reason):
    assert reason in parse_record({"title": "One"} | fields, 1).reason


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=6),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["name", "\ud800"]), inner),
    max_leaves=4,
)


@given(st.dictionaries(st.sampled_from([*Record.model_fields, "x"]), json_values, max_size=2))
def test_any_json_gives_a_storable_record_or_a_reason(fields):
    record = parse_record({"title": "One"} | fields, 1)
    if not isinstance(record, Skipped):
        text = json.dumps(record.model_dump(exclude_unset=True), allow_nan=False, ensure_ascii=False)
        assert Record(**json.loads(text.encode())) == record


@given(st.text(st.characters(max_codepoint=127, exclude_characters="<"), max_size=20))
def test_a_titles_key_is_the_same_with_and_without_accents(title):
    plain, accented = (Record(**PAPER | {"title": title + end}) for end in ("e", "é"))
    assert keys(plain)[0] == keys(accented)[0]


def test_the_latest_review_of_a_concept_wins():
    verdicts = [
        (A, False, "2021-01-03T00:00Z"),
        (A, True, "2021-01-02T00:00"),
        (C, True, "2021-01-01T00:00Z"),
    ]
    reviews = [{"concept": concept, "accepted": accepted, "at": at} for concept, accepted, at in verdicts]
    assert Record(title="One", subjects=[A, B], reviews=reviews).given_subjects == [B, C]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Lee, Ann", ["Lee, Ann"]),
        ("Lee A., Wu B.", ["Lee A.", "Wu B."]),
        ("Lee, A., Dos Santos, H. B., & Wu, B.", ["Lee, A.", "Dos Santos, H. B.", "Wu, B."]),
        ("Ann Lee, Bo Wu and Al Roy, Jr.", ["Ann Lee", "Bo Wu", "Al Roy Jr."]),
    ],
)
def test_author_lists(text, names):
    assert split_authors(text) == names


@pytest.mark.parametrize(
    ("a", "b", "same"),
    [
        ({}, {"title": "SOIL RESPIRATION UNDER SNOW.", "authors": ["Ase De Berg"]}, True),
        ({}, {"abstract": "", "authors": ["De Berg A."]}, True),
        ({"doi": "10.5555/X"}, {"doi": "https://doi.org/10.5555/x", "title": "[Jord]", "year": 2022}, True),
        ({"arxiv": "2101.00001v1", "year": None}, {"doi": "10.48550/arXiv.2101.00001"}, True),
        ({"authors": [], "year": None}, {"authors": [], "year": None}, True),
        ({}, {"year": None}, False),
        ({}, {"authors": ["Wu, B."]}, False),
        ({}, {"abstract": OTHER["abstract"]}, False),
        ({"doi": "10.5555/1"}, {"doi": "10.5555/2"}, False),
        ({"doi": "10.5555/supplement"}, {"doi": "10.5555/supplement"} | OTHER, False),
        ({"doi": "n/a", "year": 2020}, {"doi": "n/a"}, False),
        (
            {"title": "Editorial", "abstract": "", "venue": "Ice"},
            {"title": "Editorial", "abstract": ""},
            False,
        ),
        ({"abstract": "", "pages": "1-4"}, {"abstract": "", "pages": "77"}, False),
    ],
)
def test_same_work(a, b, same):
    a, b = Record(**PAPER | a), Record(**PAPER | b)
    assert same_work(a, b) == same_work(b, a) == same
    assert set(keys(a)) & set(keys(b)) if same else mint_id(a) != mint_id(b)


choices = {
    "title": [PAPER["title"], OTHER["title"]],
    "abstract": ["", PAPER["abstract"], OTHER["abstract"]],
    "authors": [[], ["Lee"], ["Lee", "Wu"], ["Wu"]],
    "year": [None, 2021],
    "doi": [None, "10.5555/1", "10.5555/2"],
    "pmid": [None, "1", "2"],
}
works = st.sampled_from([dict(zip(choices, row, strict=True)) for row in product(*choices.values())])


@given(st.lists(works, min_size=2, max_size=8))
def test_adding_a_file_again_adds_nothing(rows):
    def add(record):
        for name, kept in held.items():
            if set(keys(kept)) & set(keys(record)) and same_work(kept, record):
                held[name] = merge(kept, record)
                return
        assert mint_id(record) not in held
        held[mint_id(record)] = record

    held, sizes = {}, set()
    for _ in range(2):
        for row in rows:
            add(Record(**row))
        sizes.add(len(held))
    assert len(sizes) == 1


def test_merging_fills_gaps_and_keeps_what_was_there():
    kept = Record(**PAPER, id="doc-1", keywords=["ice"])
    authors = [{"name": "Berg A.", "affiliation": "Tromsø"}, {"name": "Wu B."}]
    merged = merge(
        kept, Record(title="SOIL", year=2022, venue="Ice", keywords=["Ice", "snow"], authors=authors)
    )
    assert (merged.id, merged.title, merged.year, merged.venue) == ("doc-1", kept.title, 2021, "Ice")
    assert merged.keywords == ["ice", "snow"]
    assert [(a.name, a.affiliation) for a in merged.authors] == [("de Berg, Åse", "Tromsø"), ("Wu B.", None)]


@pytest.mark.parametrize(
    ("text", "people"),
    [
        (
            "Ada Sample (MIT)*; Ann Lee (MIT, USA; ETH)*",
            [("Ada Sample", "MIT"), ("Ann Lee", "MIT, USA; ETH")],
        ),
        ("Ada Sample, PhD, Bo Wu, MD", [("Ada Sample", None), ("Bo Wu", None)]),
        ("Ada Sample1,2, Bo Wu <bo@example.org>", [("Ada Sample", None), ("Bo Wu", None)]),
        ("Sample, MD", [("Sample, MD", None)]),
    ],
)
def test_bylines_of_conference_systems(text, people):
    (row,) = read_bytes(f'Title,Authors\nSoil,"{text}"\n'.encode(), "made-up.csv")
    for record in (row, Record(title="Soil", authors=text)):
        assert [(author.name, author.affiliation) for author in record.authors] == people
    assert Record(title="Soil", authors=[{"name": text}]).authors[0].name == text


def test_a_year_in_words_is_kept_as_the_date():
    record = Record(title="Soil", year="in press")
    assert (record.year, record.date) == (None, "in press")
    assert Record(title="Soil", year="in press", date="May").date == "May"


def test_a_merge_tells_what_it_did_not_take(collection):
    row = {"title": "Grazing and soil carbon", "authors": "Ann Lee", "year": 2026, "decision": "pending"}
    collection.add(row)
    assert collection.add(row | {"decision": "Pending."}).warnings == []
    (warning,) = collection.add(row | {"decision": "accept"}).warnings
    assert "kept: 1, such as doc-" in warning
    assert "(decision)" in warning
