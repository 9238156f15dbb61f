import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg_indexing.records import Author, Record
from kg_search.check.authors import shared_authors
from kg_search.check.blends import shipped
from kg_search.check.disguise import undisguise
from kg_search.check.reuse import Neighbourhood
from kg_search.check.vocabulary import vocabulary
from kg_search.check.wording import Wording


def wording(text, language="en"):
    return Wording.of(Record(abstract=text), vocabulary(language))


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("Тhе сорy оf а bοοk", "The copy of a book"),
        ("Іt is ᴄoѵert worк", "It is covert work"),
        ("α-synuclein, naïve Müller", "α-synuclein, naïve Müller"),
        ("журнал физики", "журнал физики"),
    ],
)
def test_look_alikes_are_undone_and_real_foreign_words_kept(text, plain):
    assert undisguise(text) == plain


@given(st.text())
def test_undisguising_keeps_offsets(text):
    assert len(undisguise(text)) == len(text)


PIECES = "kelp otter 4,300 0.5 Urchin. the <i> </i> $x$ \u200b сорy ﬁord é © METHODS: \n\n 海藻 &amp;"
texts = st.lists(st.sampled_from(PIECES.split(" ")) | st.text(max_size=8), max_size=60).map(" ".join)


@given(texts, texts)
def test_any_two_texts_give_a_finite_margin_and_offsets_inside_them(a, b):
    a, b = f"A {a}", f"B {b} {a}"
    overlap = Neighbourhood(wording(a)).overlap(wording(b))
    assert abs(overlap.margin(shipped())) < 1000
    for each in overlap.alignments:
        assert 0 <= each.ours.start < each.ours.end <= len(a)
        assert 0 <= each.theirs.start < each.theirs.end <= len(b)


def test_numbers_and_spellings_meet():
    assert (
        wording("Twelve randomised ferrets, 4,300 voles").counts
        == wording("12 randomized ferret, 4300 voles").counts
    )


@pytest.mark.parametrize(
    ("a", "b", "same"),
    [
        ("Imani Notreal", "Notreal, I.", True),
        ("Notreal IK", "Imani K. Notreal", True),
        ("Émile de Faux", "de Faux E", True),
        ("IMANI NOTREAL", "Notreal", True),
        ("Imani Notreal", "Ivan Notreal", False),
        ("Imani Notreal", "Notreal, G.", False),
        ("Imani Notreal", "Imani Invented", False),
        ("Imani Notreal (MIT, USA)*", "Notreal, I.", True),
        ("Imani Notreal, PhD", "Imani Notreal1", True),
        ("Imani Notreal <imani@example.org>", "Imani Notreal", True),
        ("Imani Notreal (MIT)", "Imani Invented (MIT)", False),
        ("?", "!", False),
    ],
)
def test_one_person_in_two_spellings(a, b, same):
    assert shared_authors([Author(name=a)], [Author(name=b)]) == [b] * same
    assert shared_authors([Author(name=b)], [Author(name=a)]) == [a] * same


def test_an_orcid_decides():
    ours = [Author(name="Li Mock", orcid="https://orcid.org/0000-0000-0000-0001")]
    namesake = Author(name="Li Mock", orcid="0000-0000-0000-0002")
    renamed = Author(name="Li Sample", orcid="0000-0000-0000-0001")
    assert shared_authors(ours, [namesake, renamed]) == ["Li Sample"]
