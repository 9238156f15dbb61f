import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.ensemble import HistGradientBoostingClassifier

from kg_ontologies.arrays import Rows
from kg_search.suggestion import usi
from kg_search.suggestion.tables import Table, best, greatest, summed
from kg_search.suggestion.trees import Trees, probabilities
from suggest import naive

seeds = st.integers(0, 2**32)


@given(
    seeds,
    st.integers(1, 10),
    st.sampled_from([0.0, 0.01, 0.1]),
    st.integers(1, 10),
    st.sampled_from([2, 1000]),
)
def test_the_kernel_chooses_what_the_naive_algorithm_does(seed, size, mu, most, grades):
    rng = np.random.default_rng(seed)
    upper = np.triu(rng.integers(0, grades, (size, size)) / grades, 1)
    similarity = (upper + upper.T + np.eye(size)).astype(np.float32)
    neighbours = Rows.of(rng.permutation(size)[: rng.integers(1, 5)] for _ in range(rng.integers(1, 6)))
    costs = (mu * rng.integers(1, 3, size)).astype(np.float32)
    arguments = similarity, neighbours, rng.random(size) < 0.9, costs, most
    assert usi.select(*arguments).tolist() == naive.select(*arguments).tolist()


def test_a_price_on_size_drops_the_concept_that_adds_least():
    mammal, dog, carcinoma = range(3)
    similarity = np.array([[1, 0.8, 0], [0.8, 1, 0], [0, 0, 1]], np.float32)
    neighbours = Rows.of([[mammal, carcinoma], [dog, carcinoma], [dog, carcinoma]])
    chosen = [
        np.flatnonzero(
            usi.select(similarity, neighbours, np.ones(3, bool), np.full(3, mu, np.float32), 3)
        ).tolist()
        for mu in (0.0, 0.05)
    ]
    # All three score 0.9667, and so do dog and carcinoma alone.
    assert chosen == [[mammal, dog, carcinoma], [dog, carcinoma]]


@given(seeds)
def test_products_agree_with_dense_arrays(seed):
    from scipy.sparse import csr_array

    rng = np.random.default_rng(seed)
    dense = rng.random((6, 9)) * (rng.random((6, 9)) < 0.4)
    rows, factors = rng.integers(0, 6, 4, np.int32), rng.random(4, np.float32)
    table, scaled = Table.from_scipy(csr_array(dense)), dense[rows] * factors[:, None]
    assert summed(table, rows, factors, 9) == pytest.approx(scaled.sum(axis=0), abs=1e-5)
    assert greatest(table, rows, factors, 9) == pytest.approx(scaled.max(axis=0), abs=1e-5)


@given(st.lists(st.integers(0, 3)), st.integers(0, 8))
def test_the_best_come_first_and_ties_go_by_position(scores, limit):
    expected = sorted((i for i, score in enumerate(scores) if score), key=lambda i: -scores[i])[:limit]
    assert best(np.array(scores, np.float32), limit).tolist() == expected


def test_trees_as_arrays_score_as_scikit_learn_does():
    from threadpoolctl import threadpool_limits

    rng = np.random.default_rng(0)
    signals = np.column_stack([rng.random((600, 3)), rng.integers(0, 4, 600)]).astype(np.float32)
    right = signals[:, 0] * signals[:, 3] + rng.random(600) > 1.5
    with threadpool_limits(1):
        classifier = HistGradientBoostingClassifier(max_iter=15).fit(signals[:400], right[:400])
        expected = classifier.predict_proba(signals)[:, 1]
    assert probabilities(Trees.of(classifier), signals) == pytest.approx(expected, abs=1e-5)
