"""What the words of a query are worth in each candidate, read from the forward index."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kg_indexing.index.forward import Forward
from kg_ontologies.arrays import Floats, Ints, Offsets, kernel

K1, B = 1.2, 0.75


class WordScores(NamedTuple):
    terms: Ints
    by_term: Floats
    """BM25 for each document and each of `terms`, weighted by the term's keyness."""
    phrases: Floats
    """The same for the query's neighbouring terms, where they are neighbours in the document too."""
    title: Floats
    """The share of the query that the title has, and much more if the two are nearly the same."""
    length: Floats
    """From 0 to 1, and a half at the mean. Vectors and BM25 both overrate a very short text."""


def word_scores(forward: Forward, terms: Sequence[str], numbers: Ints) -> WordScores:
    sequence = forward.ids(terms)
    sequence = sequence[sequence >= 0]
    ids, places, repeats = np.unique(sequence, return_inverse=True, return_counts=True)
    weights = forward.weights[ids] * repeats.astype(np.float32)
    slots = np.zeros(len(forward.weights), np.int16)
    slots[ids] = np.arange(1, len(ids) + 1)
    pairs = np.zeros((len(ids) + 1, len(ids) + 1), np.int16)
    pairs[places[:-1] + 1, places[1:] + 1] = np.arange(1, len(places))
    bounds = forward.tokens.bounds[numbers]
    counts, in_title, together, title_shares = _occurrences(
        bounds, forward.tokens.entries, forward.weights, slots, pairs
    )
    lengths = ((bounds[:, 1] - bounds[:, 0]) / forward.mean_length).astype(np.float32)
    damping = np.asarray(K1 * (1 - B + B * lengths[:, None]), np.float32)
    lesser = np.minimum(forward.weights[sequence[:-1]], forward.weights[sequence[1:]])
    shares = in_title @ weights / max(weights.sum(), 1e-9)
    return WordScores(
        ids,
        counts / (counts + damping) * weights,
        together / (together + damping) @ lesser,
        shares + 4 * (shares * title_shares) ** 4,
        lengths / (lengths + 1),
    )


def word_likeness(forward: Forward, numbers: Ints, examples: Ints, shares: Floats) -> Floats:
    """Each document's cosine with the examples, averaged by their shares."""
    bounds, tokens = forward.tokens.bounds, forward.tokens.entries
    centroid = np.zeros(len(forward.weights), np.float32)
    return _cosines(bounds[numbers], bounds[examples], shares, tokens, forward.weights, centroid)


@kernel
def _occurrences(
    bounds: Offsets, tokens: NDArray[Any], weights: Floats, slots: NDArray[np.int16], pairs: NDArray[np.int16]
) -> tuple[Floats, Floats, Floats, Floats]:
    """For each document: how often it has each query term, whether its title has it, how often it has each
    pair with at most one token between (Metzler and Croft 2005), and the query's share of its title."""
    counts = np.zeros((len(bounds), len(pairs) - 1), np.float32)
    in_title = np.zeros_like(counts)
    together = np.zeros((len(bounds), pairs.max()), np.float32)
    title_shares = np.zeros(len(bounds), np.float32)
    for row in range(len(bounds)):
        last, last_at, asked, whole = 0, 0, 0.0, 1e-9
        for at in range(bounds[row, 0], bounds[row, 1]):
            token = tokens[at]
            slot = slots[token["term"]]
            if token["title"] and token["count"]:
                whole += weights[token["term"]]
                if slot:
                    asked += weights[token["term"]]
                    in_title[row, slot - 1] = 1
            if slot:
                counts[row, slot - 1] += 1
                if at - last_at <= 2 and pairs[last, slot]:
                    together[row, pairs[last, slot] - 1] += 1
                last, last_at = slot, at
        title_shares[row] = asked / whole
    return counts, in_title, together, title_shares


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
