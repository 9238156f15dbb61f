"""Semantic similarity of concepts and of sets of concepts, one against many (Fiorini 2015, section 1.3.2)."""

import numpy as np

from kg_ontologies.arrays import Floats, Ints, Rows, kernel
from kg_ontologies.errors import InputError
from kg_ontologies.information import information_content
from kg_ontologies.ontology import Ontology

PAIR_MEASURES = ("lin", "resnik", "tversky")
SET_MEASURES = ("bma", "jaccard")


class Measure:
    """A pair measure over an information content. `alpha` and `beta` are those of Tversky's ratio model."""

    def __init__(
        self,
        ontology: Ontology,
        pair: str = "lin",
        ic: str = "seco",
        documents: Rows | None = None,
        alpha: float = 1.0,
        beta: float = 1.0,
    ) -> None:
        require("pair", pair, PAIR_MEASURES)
        self.ontology = ontology
        self.pair = pair
        self.ic = information_content(ontology, ic, documents)
        self.alpha, self.beta = (0.5, 0.5) if pair == "lin" else (float(alpha), float(beta))

    def pairs(self, concept: int, others: Ints) -> Floats:
        return self.matrix(np.array([concept], np.int32), others).ravel()

    def matrix(self, a: Ints, b: Ints) -> Floats:
        """A row for each of `a`, and a column for each of `b`."""
        return np.ascontiguousarray(self._columns(a, b).T)

    def sets(self, concepts: Ints, others: Rows, how: str = "bma") -> Floats:
        """An empty set scores 0."""
        require("set", how, SET_MEASURES)
        if how == "jaccard":
            return _ancestor_jaccard(self.ontology.ancestors, np.asarray(concepts, np.int32), others)
        distinct, renumbered = renumber(others.values, np.zeros(len(self.ontology), np.int32))
        return _best_match_average(self._columns(concepts, distinct), Rows(others.starts, renumbered))

    def _columns(self, a: Ints, b: Ints) -> Floats:
        a, b = np.asarray(a, np.int32), np.asarray(b, np.int32)
        shared = _shared_information(self.ontology.ancestors, self.ic, a, b, np.zeros(len(self.ic), np.int32))
        if self.pair != "resnik":
            _ratio_model(shared, self.ic, a, b, self.alpha, self.beta)
        return shared


def require(kind: str, name: str, names: tuple[str, ...]) -> None:
    if name not in names:
        raise InputError(f"There is no {kind} measure called {name!r}. Choose one of: {', '.join(names)}.")


@kernel
def renumber(values: Ints, slots: Ints) -> tuple[Ints, Ints]:
    """`np.unique(values, return_inverse=True)` without the sort. `slots` is a zero for each concept."""
    distinct, inverse, count = np.empty_like(values), np.empty_like(values), 0
    for i, value in enumerate(values):
        if not slots[value]:
            distinct[count] = value
            count += 1
            slots[value] = count
        inverse[i] = slots[value] - 1
    for value in distinct[:count]:
        slots[value] = 0
    return distinct[:count], inverse


@kernel
def _shared_information(ancestors: Rows, ic: Floats, a: Ints, b: Ints, slots: Ints) -> Floats:
    """`shared[j, i]` = the greatest IC among the common ancestors of `b[j]` and `a[i]` (Resnik 1995)."""
    starts, above = ancestors
    count = 1
    for concept in a:
        for ancestor in above[starts[concept] : starts[concept + 1]]:
            if not slots[ancestor]:
                slots[ancestor] = count
                count += 1
    offered = np.zeros((count, len(a)), np.float32)
    for i, concept in enumerate(a):
        for ancestor in above[starts[concept] : starts[concept + 1]]:
            offered[slots[ancestor], i] = ic[ancestor]
    shared = np.zeros((len(b), len(a)), np.float32)
    for j, concept in enumerate(b):
        for entry in range(starts[concept], starts[concept + 1]):
            slot = slots[above[entry]]
            if slot:
                for i in range(len(a)):
                    shared[j, i] = max(shared[j, i], offered[slot, i])
    return shared


@kernel
def _ratio_model(shared: Floats, ic: Floats, a: Ints, b: Ints, alpha: float, beta: float) -> None:
    """In place, `s / (s + alpha (IC(a) - s) + beta (IC(b) - s))` (Tversky 1977). Lin's has 1/2 for both."""
    for j in range(len(b)):
        for i in range(len(a)):
            s = shared[j, i]
            if a[i] == b[j]:
                shared[j, i] = 1
            elif s > 0:
                shared[j, i] = s / (s + alpha * (ic[a[i]] - s) + beta * (ic[b[j]] - s))


@kernel
def _best_match_average(similarity: Floats, others: Rows) -> Floats:
    """Half the mean of the row maxima plus half the mean of the column maxima (Schlicker et al. 2006)."""
    starts, rows = others
    width = similarity.shape[1]
    scores = np.zeros(len(starts) - 1, np.float32)
    best = np.empty(width, np.float32)
    for other in range(len(scores)):
        size = starts[other + 1] - starts[other]
        if size and width:
            best[:] = 0
            total = np.float32(0)
            for entry in range(starts[other], starts[other + 1]):
                top = np.float32(0)
                for i in range(width):
                    value = similarity[rows[entry], i]
                    top, best[i] = max(top, value), max(best[i], value)
                total += top
            scores[other] = (total / size + best.sum() / width) / 2
    return scores


@kernel
def _ancestor_jaccard(ancestors: Rows, concepts: Ints, others: Rows) -> Floats:
    """`|A and B| / |A or B|`, where each set is taken with all its ancestors."""
    starts, above = ancestors
    ours, size = np.zeros(len(starts), np.bool_), 0
    for concept in concepts:
        for ancestor in above[starts[concept] : starts[concept + 1]]:
            size += not ours[ancestor]
            ours[ancestor] = True
    seen = np.full(len(starts), -1, np.int32)
    scores = np.zeros(len(others.starts) - 1, np.float32)
    for other in range(len(scores)):
        both, either = 0, size
        for concept in others.values[others.starts[other] : others.starts[other + 1]]:
            for ancestor in above[starts[concept] : starts[concept + 1]]:
                if seen[ancestor] != other:
                    seen[ancestor] = other
                    both += ours[ancestor]
                    either += not ours[ancestor]
        scores[other] = both / max(either, 1)
    return scores
