import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from kg_ontologies.slips import SLIP, Spellings

texts = st.text("abcAé ", max_size=10)


@given(st.lists(texts, max_size=20), texts, st.none() | st.integers(1, 9))
def test_no_text_within_the_allowed_slips_is_passed_over(known, typed, cut):
    known = [*known, typed[1:], typed[::-1], typed[:2] + "zy" + typed[4:]] if known else []
    allowed = (len(typed) >= 4) + (len(typed) >= 8)
    slips = [OSA.distance(typed, text[:cut]) for text in known]
    expected = [SLIP**count if count <= allowed else 0 for count in slips]
    assert Spellings(known).likeness(typed, cut).tolist() == pytest.approx(expected)
