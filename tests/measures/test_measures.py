from math import log
from statistics import mean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg_ontologies.arrays import Rows
from kg_ontologies.errors import InputError
from kg_ontologies.information import INFORMATION_CONTENTS, information_content
from kg_ontologies.measures import PAIR_MEASURES, Measure
from measures.graphs import ancestors, cases, chains, compiled


@given(cases())
def test_information_contents_follow_their_formulas(case):
    ontology, documents = case
    up, size = ancestors(ontology), len(ontology)
    down = [{low for low in range(size) if concept in up[low]} for concept in range(size)]
    leaves = {concept for concept in range(size) if len(down[concept]) == 1}
    uses = [*range(size), *(concept for document in documents for concept in document)]
    formulas = {
        "seco": (seco := lambda c: 1 - log(len(down[c])) / log(size)),
        "zhou": lambda c: (seco(c) + log(ontology.depths[c]) / log(max(2, *ontology.depths))) / 2,
        "sanchez": lambda c: -log((len(down[c] & leaves - {c}) / len(up[c]) + 1) / (len(leaves) + 1)),
        "ancestors": lambda c: len(up[c]) / max(map(len, up)),
        "resnik": lambda c: -log(sum(use in down[c] for use in uses) / len(uses)),
    }
    for name in INFORMATION_CONTENTS:
        ic = information_content(ontology, name, Rows.of(documents))
        assert ic == pytest.approx([formulas[name](c) for c in range(size)], abs=1e-5)
        assert (ic[ontology.parents.owners()] >= ic[ontology.parents.values]).all()


@given(cases(), st.sampled_from(PAIR_MEASURES), st.sampled_from(INFORMATION_CONTENTS))
def test_pair_and_set_measures_agree_with_plain_twins(case, pair, ic_name):
    ontology, documents = case
    measure = Measure(ontology, pair, ic_name, Rows.of(documents), alpha=2, beta=1)
    up, ic = ancestors(ontology), measure.ic

    def similarity(a, b):
        shared = max((ic[c] for c in up[a].keys() & up[b].keys()), default=0)
        if pair == "resnik":
            return shared
        if a == b or not shared:
            return float(a == b)
        return 2 * shared / (ic[a] + ic[b]) if pair == "lin" else shared / (2 * ic[a] + ic[b] - 2 * shared)

    def bma(xs, ys):
        rows = mean(max(float(similarity(x, y)) for y in ys) for x in xs)
        return (rows + mean(max(float(similarity(x, y)) for x in xs) for y in ys)) / 2

    def jaccard(xs, ys):
        a, b = ({above for concept in concepts for above in up[concept]} for concepts in (xs, ys))
        return len(a & b) / len(a | b)

    ours, everything = np.array(documents[0], np.int32), np.arange(len(ontology), dtype=np.int32)
    assert measure.pairs(0, everything) == pytest.approx([similarity(0, c) for c in everything], abs=1e-5)
    expected = np.array([[similarity(a, b) for b in everything] for a in ours]).reshape(-1, len(everything))
    assert measure.matrix(ours, everything) == pytest.approx(expected, abs=1e-5)
    for how, plain in (("bma", bma), ("jaccard", jaccard)):
        scores = [plain(documents[0], other) if documents[0] and other else 0 for other in documents]
        assert measure.sets(ours, Rows.of(documents), how) == pytest.approx(scores, abs=1e-5)


def test_an_unknown_name_is_answered_with_the_known_ones():
    ontology = compiled(chains("a b"))
    with pytest.raises(InputError, match="lin, resnik, tversky"):
        Measure(ontology, pair="cosine")
    with pytest.raises(InputError, match="seco, zhou"):
        Measure(ontology, ic="depth")
    with pytest.raises(InputError, match="bma, jaccard"):
        Measure(ontology).sets(np.zeros(1, np.int32), Rows.of([]), "max")
