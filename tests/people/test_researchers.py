"""Names, affiliations, and who is who. Everyone here is made up."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg_indexing.tasks.affiliations import read_affiliations
from kg_indexing.tasks.names import read_name, read_orcid
from kg_indexing.tasks.researchers import Byline, Signature, identify

A, B = "0000-0001-0000-0001", "0000-0001-0000-0002"
PHYSICS = "Department of Physics, Notional University, Lyon, France"


def people(*papers):
    """For each paper's first author, the place of the first paper by the same researcher."""
    bylines = [
        Byline(f"p{n}", None, [(*a, "", "")[:3] if isinstance(a, tuple) else (a, "", "") for a in authors])
        for n, authors in enumerate(papers)
    ]
    found = identify(Signature(byline, 0) for byline in bylines)
    iris = [found[byline.id, 0] for byline in bylines]
    return [iris.index(iri) for iri in iris]


@pytest.mark.parametrize(
    ("a", "b", "fits"),
    [
        ("Smith, J.", "John Smith", True),
        ("Smith JA", "John A. Smith, Jr.", True),
        ("de Jong FH", "Frans de Jong", True),
        ("J.-P. Lefèvre", "LEFEVRE, Jean-Pierre", True),
        ("Li, Xiao-Ming", "Xiaoming Li", True),
        ("John Smith", "James Smith", False),
        ("John A. Smith", "Smith JB", False),
        ("Yi Zhang", "Ying Zhang", False),
    ],
)
def test_spellings_of_a_name(a, b, fits):
    assert read_name(a).fits(read_name(b)) == read_name(b).fits(read_name(a)) == fits


def test_orcids_have_one_spelling():
    assert read_orcid("https://orcid.org/0000-0001-0000-000x") == "0000-0001-0000-000X"
    assert read_orcid("0000-0000-0000-0000") == read_orcid("none") == ""


@pytest.mark.parametrize(
    ("papers", "expected"),
    [
        ([["John Smith"], ["John Smith"], ["Smith, J."]], [0, 1, 2]),
        ([["John Smith", "Ada Sample"], ["Smith, J.", "Sample, A."]], [0, 0]),
        ([["John Smith", "Ada Sample"], ["Smith, J.", "Anna Sample"]], [0, 1]),
        ([["John Smith", "Ada Sample"], ["James Smith", "Ada Sample"]], [0, 1]),
        (
            [["John Smith", "Ada Sample"], ["James Smith", "Ada Sample"], ["J. Smith", "Ada Sample"]],
            [0, 1, 2],
        ),
        (
            [["John Smith", "A. Sample"], ["John Smith", "B. Mock"], ["J. Smith", "A. Sample", "B. Mock"]],
            [0, 0, 0],
        ),
        ([[("John Smith", A)], [("Smith, J.", A)]], [0, 0]),
        ([[("John Smith", A), "Ada Sample"], [("John Smith", B), "Ada Sample"]], [0, 1]),
        ([[("John Smith", A), "Ada Sample"], ["Smith J", "Ada Sample"]], [0, 0]),
        ([[("John Smith", "", PHYSICS)], [("Smith, J.", "", "Notional Univ., France")]], [0, 0]),
        ([[("J. Smith", "", PHYSICS)], [("J. Smith", "", "Department of Law, Notional University")]], [0, 1]),
        ([[("J. Smith", "", "Independent researcher")]] * 2, [0, 1]),
        ([[("J. Smith", "", "USA")]] * 2, [0, 1]),
        ([["Y. Wang", "Y. Zhang"]] * 2, [0, 0]),
        ([["Y. Wang", "Y. Zhang"]] * 12, list(range(12))),
        ([["Y. Wang", "Yuxin Zhang"]] * 12, [0] * 12),
    ],
)
def test_signatures_join_only_on_evidence(papers, expected):
    assert people(*papers) == expected


AUTHORS = st.tuples(
    st.sampled_from(
        ["John Smith", "J. Smith", "James Smith", "J. A. Smith", "Ada Sample", "A. Sample", "B. Mock"]
    ),
    st.sampled_from(["", "", "", A, B]),
    st.sampled_from(["", PHYSICS]),
)


@given(st.lists(st.lists(AUTHORS, min_size=1, max_size=4), max_size=8), st.randoms())
def test_no_order_changes_an_iri_and_no_rule_is_broken(papers, random):
    bylines = [Byline(f"p{n}", 2000 + n % 3, authors) for n, authors in enumerate(papers)]
    block = [Signature(b, at) for b in bylines for at, a in enumerate(b.authors) if "Smith" in a[0]]
    found = identify(block)
    assert identify(random.sample(block, len(block))) == found
    for a in block:
        for b in block:
            if a.orcid and b.orcid:
                assert (found[a.key] == found[b.key]) == (a.orcid == b.orcid)
            elif found[a.key] == found[b.key] and a.key != b.key:
                assert read_name(a.name).fits(read_name(b.name))
                assert a.byline.id != b.byline.id


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("Mock Unit, Albuquerque, New Mexico 87131", ["US"]),
        ("Mock Unit, Newark, New Jersey.", ["US"]),
        ("Mock Unit, Atlanta, Georgia", ["US"]),
        ("Mock Unit, Tbilisi, Georgia", ["GE"]),
        ("Mock Unit, Perth, WA 6009, Australia", ["AU"]),
        ("Mock Unit, Boston, MA 02115. Electronic address: someone@example.org", ["US"]),
        ("Mock Unit, Belfast, Northern Ireland", ["GB"]),
        ("China Studies, Notional University, Kingston, ON", ["CA"]),
        ("Mock Unit, Wuhan 430000, P.R. China; Mock Unit, Taipei, Taiwan, Republic of China", ["CN", "TW"]),
        ("Mock Unit, Port Moresby, Papua New Guinea | Mock Unit, Seoul, Korea", ["PG", "KR"]),
        ("Mock Unit, Utrecht. someone@example.nl", ["NL"]),
        ("Jordan Hall, Notional University", [None]),
    ],
)
def test_countries(text, codes):
    assert [each.country and each.country.code for each in read_affiliations(text)] == codes


def test_a_laboratory_is_a_unit_of_an_institution():
    (a,), (b,) = map(
        read_affiliations, (PHYSICS, "NOTIONAL UNIV., Dept. of Physics, 3 rue Imaginaire, France.")
    )
    assert a.laboratory == "Department of Physics, Notional University"
    assert a.key == b.key


def test_the_and_before_a_last_address_is_no_laboratory():
    found = read_affiliations(f"{PHYSICS}; and the.; and Department of Physics, Notional University, and")
    assert [each.laboratory for each in found if each.laboratory] == [found[0].laboratory] * 2


@given(st.text())
def test_any_text_can_be_read(text):
    assert read_name(text).fits(read_name(text))
    read_affiliations(text)
