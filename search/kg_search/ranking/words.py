"""What the words of a query are worth in each candidate, read from the forward index."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kg_indexing.index.forward import Forward
from kg_ontologies.arrays import Floats, Ints, Offsets, kernel

K1, B = 1.2, 0.75


class WordScores(NamedTuple):
    by_term: Floats
    """BM25 for each document and each of the query's distinct terms, weighted by the term's keyness."""
    phrases: Floats
    """The same for the query's neighbouring terms, where they are neighbours in the document too."""
    title: Floats
    """The share of the query that the title has, and much more if the two are nearly the same."""
    length: Floats
    """From 0 to 1, and a half at the mean. Vectors and BM25 both overrate a very short text."""


class Words:
    """A query's terms, ready to score documents."""

    def __init__(self, forward: Forward, terms: Sequence[str]) -> None:
        sequence = [id for id in forward.ids(terms).tolist() if id >= 0]
        repeats = Counter(sequence)
        self._forward, self.ids = forward, np.array([*repeats], np.int32)
        self._worth = forward.weights[self.ids] * np.array([*repeats.values()], np.float32)
        self._slots = np.zeros(len(forward.weights), np.int16)
        self._slots[self.ids] = np.arange(1, len(repeats) + 1)
        places, weights = self._slots[sequence], forward.weights[sequence]
        self._pairs = np.zeros((len(repeats) + 1, len(repeats) + 1), np.int16)
        self._pairs[places[:-1], places[1:]] = np.arange(1, len(places))
        self._lesser = np.minimum(weights[:-1], weights[1:])

    def scores(self, numbers: Ints) -> WordScores:
        forward = self._forward
        texts = forward.tokens.bounds[numbers], forward.tokens.entries, forward.weights, forward.mean_length
        return WordScores(*_scores(*texts, self._slots, self._worth, self._pairs, self._lesser))


def word_likeness(forward: Forward, numbers: Ints, examples: Ints, shares: Floats) -> Floats:
    """Each document's cosine with the examples, averaged by their shares."""
    bounds, tokens = forward.tokens.bounds, forward.tokens.entries
    centroid = np.zeros(len(forward.weights), np.float32)
    return _cosines(bounds[numbers], bounds[examples], shares, tokens, forward.weights, centroid)


@kernel
def _scores(
    bounds: Offsets,
    tokens: NDArray[Any],
    weights: Floats,
    mean_length: float,
    slots: NDArray[np.int16],
    worth: Floats,
    pairs: NDArray[np.int16],
    lesser: Floats,
) -> tuple[Floats, Floats, Floats, Floats]:
    """BM25, `count / (count + K1 * (1 - B + B * length))`, of each term and of each pair with at most one
    token between (Metzler and Croft 2005). `slots` and `pairs` give their places, counted from 1."""
    by_term, rest = np.zeros((len(bounds), len(worth)), np.float32), np.zeros((3, len(bounds)), np.float32)
    together, query = np.zeros(len(lesser), np.float32), 1e-9
    for each in worth:
        query += each
    for row in range(len(bounds)):
        last, last_at, share, asked, title = 0, 0, 0.0, 0.0, 1e-9
        for at in range(bounds[row, 0], bounds[row, 1]):
            token = tokens[at]
            slot = slots[token["term"]]
            if token["title"] and token["count"]:
                title += weights[token["term"]]
                if slot:
                    asked += weights[token["term"]]
                    share += worth[slot - 1] / query
            if slot:
                by_term[row, slot - 1] += 1
                if at - last_at <= 2 and pairs[last, slot]:
                    together[pairs[last, slot] - 1] += 1
                last, last_at = slot, at
        length = (bounds[row, 1] - bounds[row, 0]) / mean_length
        damping = K1 * (1 - B + B * length)
        for term in range(len(worth)):
            by_term[row, term] *= worth[term] / (by_term[row, term] + damping)
        for pair in range(len(lesser)):
            rest[0, row] += lesser[pair] * together[pair] / (together[pair] + damping)
            together[pair] = 0
        rest[1, row], rest[2, row] = share + 4 * (share * asked / title) ** 4, length / (length + 1)
    return by_term, rest[0], rest[1], rest[2]


@kernel
def _cosines(
    bounds: Offsets,
    examples: Offsets,
    shares: Floats,
    tokens: NDArray[Any],
    weights: Floats,
    centroid: Floats,
) -> Floats:
    """Rocchio (1971) on unit vectors of `(sqrt(count) + 1 if in the title) * weight`. `centroid` is zeros."""
    for row in range(len(examples)):
        _, norm = _product(tokens[examples[row, 0] : examples[row, 1]], weights, centroid)
        for token in tokens[examples[row, 0] : examples[row, 1]]:
            centroid[token["term"]] += shares[row] * _weight(token, weights) / norm
    cosines = np.empty(len(bounds), np.float32)
    for row in range(len(bounds)):
        product, norm = _product(tokens[bounds[row, 0] : bounds[row, 1]], weights, centroid)
        cosines[row] = product / norm
    return cosines


@kernel
def _product(tokens: NDArray[Any], weights: Floats, vector: Floats) -> tuple[float, float]:
    product, squares = 0.0, 1e-18
    for token in tokens:
        weight = _weight(token, weights)
        product += weight * vector[token["term"]]
        squares += weight * weight
    return product, squares**0.5


@kernel
def _weight(token: Any, weights: Floats) -> Any:
    count = np.float32(token["count"])
    return (np.sqrt(count) + np.float32(token["title"] & (count > 0))) * weights[token["term"]]
