import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg_indexing.ragged import Ragged
from kg_indexing.themes import STATISTICAL_SHARE
from kg_ontologies.arrays import Rows


def test_representativity_is_the_published_formula(sample):
    snapshot = sample.snapshot
    theme = snapshot.theme()
    counts = [
        {concept: len(spans) for concept, spans in each["text-mining"].mentions}
        for each in snapshot.analyser.annotate(list(snapshot.stream()))
    ]
    statistical, semantic, salience = [], [], []
    for document in counts:
        for concept, count in document.items():
            statistical.append(
                count * (math.log(len(counts) / sum(concept in other for other in counts)) + 1)
            )
            others = np.array([other for other in document if other != concept], np.int32)
            semantic.append(theme.proximity.to(concept, others).sum())
            salience.append(theme.lexicon.salience[concept])
    shares = STATISTICAL_SHARE / max(statistical), (1 - STATISTICAL_SHARE) / max(semantic)
    expected = (shares[0] * np.array(statistical) + shares[1] * np.array(semantic)) * salience
    assert theme.weighted(snapshot.numbers).weights == pytest.approx(expected, rel=1e-4)


@given(st.lists(st.dictionaries(st.integers(0, 9), st.lists(st.integers(0, 99), max_size=4)), max_size=6))
def test_every_version_of_a_ragged_array_stays_as_it_was(changes):
    versions = [(Ragged.empty(np.int32), {})]
    for change in changes:
        ragged, model = versions[-1]
        versions.append(
            (ragged.put(np.array(list(change), np.int32), *Rows.of(change.values())), model | change)
        )
    for ragged, model in versions:
        for each in (ragged, ragged.packed()):
            rows = Rows(*each.take(np.array(list(model), np.int32)))
            assert [rows.row(i).tolist() for i in range(rows.size)] == list(model.values())
