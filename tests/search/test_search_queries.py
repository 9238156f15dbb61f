import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kg_ontologies.errors import InputError, NotFoundError, TooLargeError

SKY = "http://example.org/sky/"


def ids(found):
    return [hit.id for hit in found.results]


@pytest.mark.parametrize(
    ("q", "expected"),
    [
        ('"black hole"', "shadow"),
        ("“black hole”", "shadow"),
        ("black AND paint", "code"),
        ("crust OR lake", "crust lake"),
        ("black NOT paint NOT concept:pulsars", "shadow"),
        ("(crust OR lake) AND NOT fish", "crust"),
        ("(black paint) OR lake", "code lake"),
        ("NOT year:[2020 TO *]", "orbit lake"),
        ("title:hole", "shadow"),
        ("title:(shadow OR clock)", "shadow timing"),
        ('author:"Ada Sample"', "crust timing"),
        ('author="Ada Sample"', "crust"),
        ("author:invented year:2019", "orbit"),
        ("venue:sky", "crust timing shadow"),
        ("venue=Sky", "crust shadow"),
        ("year:[2020 TO 2022]", "crust timing noise code"),
        ("year:{2020 TO 2022}", "code"),
        ("year:[TO 2019]", "orbit"),
        ("year:[2024 TO 2020]", ""),
        ('concept:"compact object"', "crust timing shadow"),
        (f"concept:{SKY}neutron", "crust timing"),
        (f"concept:<{SKY}neutron> clock", "timing"),
        ("concept:Mercury", "orbit lake"),
        ("concept:unheard", ""),
        ("automobile year:2020", ""),
        ("pretend", "lake"),
        ("zzyzx", ""),
        ("???", ""),
    ],
)
def test_what_matches(sky, q, expected):
    found = sky.search(q)
    assert (set(ids(found)), found.total) == (set(expected.split()), len(expected.split()))


@pytest.mark.parametrize("mode", ["hybrid", "concepts", "keywords"])
@pytest.mark.parametrize(
    ("q", "expected"),
    [
        ("crust OR year:2019", "crust orbit"),
        ("zzyzx OR year:2019", "orbit"),
        ("automobile OR venue:code", "code"),
        ("concept:pulsars OR author:invented", "timing shadow orbit"),
        ("concept:pulsars OR lake", "timing lake"),
        ("(pulsar OR NOT venue:sky) year:2022", "timing noise"),
    ],
)
def test_or_keeps_what_only_one_side_matches(sky, q, expected, mode):
    for options in ({}, {"facets": False, "sort": "newest"}):
        found = sky.search(q, mode=mode, **options)
        assert (sorted(ids(found)), found.total) == (sorted(expected.split()), len(expected.split()))
        assert all(hit.score >= 0 for hit in found.results)


def test_or_ranks_the_side_with_words_first(sky):
    assert ids(sky.search("year:2020 OR lake")) == ["lake", "crust"]


@pytest.mark.parametrize(
    "q", ["C++ (templates", "z>6", 'paint "unclosed', "paint AND", "paint)", "code: paint?"]
)
def test_slips_are_read_as_words(sky, q):
    assert ids(sky.search(q))[0] == "code"


def test_pasted_text_is_not_taken_for_syntax(sky):
    assert ids(sky.search("WHY THE CRUST DOES NOT BREAK"))[0] == "crust"
    found = sky.search('What do we know of the so-called "photon ring" near a black hole?')
    assert ids(found)[0] == "shadow"
    assert "not required" in found.query.notes[0]
    assert sky.search("AND").total > 0


PIECES = 'AND OR NOT ( ) " [ ] TO * title: year: concept: author: venue= 2020 hole Mercury \\ $ <b> \0 \ud800'


@settings(max_examples=200)
@given(
    st.lists(st.sampled_from([*PIECES.split(), *" " * 12]) | st.text(max_size=3), min_size=1, max_size=14),
    st.sampled_from(["hybrid", "concepts", "keywords"]),
    st.sampled_from(["relevance", "newest"]),
)
def test_any_text_is_a_query(sky, pieces, mode, sort):
    if (q := "".join(pieces)).strip():
        found = sky.search(q, mode=mode, sort=sort)
        assert found.total == len(found.results) == len(set(ids(found)))


@pytest.mark.parametrize(
    "q",
    ["(" * 3000 + "a AND hole", "NOT " * 150 + "hole", "a AND b OR " * 99 + "hole", "hole " * 3000],
    ids=len,
)
def test_long_and_deep_queries_are_answered(sky, q):
    found = sky.search(q)
    assert found.total == len(found.results)


def test_bad_requests_say_why(sky):
    for arguments in ({"q": " "}, {"limit": 1001}, {"offset": -1}, {"mode": "magic"}, {"sort": "size"}):
        with pytest.raises(InputError):
            sky.search(**{"q": "hole"} | arguments)
    with pytest.raises(TooLargeError):
        sky.search("hole " * 5000)
    with pytest.raises(NotFoundError):
        sky.search(like="nothing")


def test_the_reply_says_how_the_query_was_read(sky):
    read = sky.search("the mass of neutron stars year:[2020 TO 2021] NOT concept:unheard").query
    assert read.words == ["mass", "neutron", "stars"]
    assert [(each.iri, each.text) for each in read.concepts] == [(f"{SKY}neutron", "neutron stars")]
    assert read.filters == ["year:[2020 TO 2021]", 'NOT concept:"unheard"']
    assert "'unheard'" in read.notes[0]


@pytest.mark.parametrize(("meaning", "paper"), [("mercury-planet", "orbit"), ("mercury-metal", "lake")])
def test_a_meaning_can_be_picked(sky, meaning, paper):
    (concept,) = sky.search("Mercury").query.concepts
    assert {each.broader[0] for each in concept.meanings} == {"planets", "heavy metals"}
    assert ids(sky.search("Mercury", mode="concepts", meanings=[SKY + meaning])) == [paper]
    assert ids(sky.search("concept:Mercury", meanings=[SKY + meaning])) == [paper]
    assert ids(sky.search("Mercury", meanings=[SKY + meaning]))[0] == paper


def test_spelling(sky):
    assert sky.search("Gravitatonal wavse year:2022").suggestion == "Gravitational waves year:2022"
    assert sky.search("gravitational waves").suggestion is None
    assert sky.search("planets").suggestion is None


def test_a_doi_finds_its_document(collection):
    collection.add(
        [{"id": "a", "title": "Soil", "doi": "10.5555/Ab-2"}, {"id": "b", "title": "10 5555 ab 2"}]
    )
    for q in ("10.5555/ab-2", "doi:10.5555/AB-2", "https://doi.org/10.5555/Ab-2"):
        assert ids(collection.search(q)) == ["a"]
    missing = collection.search("10.5555/ab-3")
    assert (ids(missing), missing.query.notes) == ([], ["No document has this DOI."])


def test_a_wildcard_is_noted(collection):
    assert "no wildcards" in collection.search("dino*").query.notes[0]


def test_initials_match_the_names_that_they_stand_for(collection):
    names = [
        "Ada Sample",
        "Sample, Ada B.",
        "Sample AB",
        "A. Sample",
        "Bo Sample",
        "Sample Adams",
        "Al O'Néil",
    ]
    collection.add([{"id": name, "title": "Made up", "authors": [name, "Al Other"]} for name in names])
    for asked, expected in {
        "Sample, A.": names[:4],
        "a. sample": names[:4],
        "Sample AB": names[:4],
        "Ada Sample": names[:2],
        "Sample, B.": ["Bo Sample"],
        "O'Neil, A.": ["Al O'Néil"],
        "Sample, C.": [],
    }.items():
        assert ids(collection.search(f'author:"{asked}"')) == expected
