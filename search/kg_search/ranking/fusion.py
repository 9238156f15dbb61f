"""From the candidates' signals to their scores: a weighted sum, and then feedback from the best."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from kg_indexing.index.forward import Forward
from kg_ontologies.arrays import Flags, Floats, Ints
from kg_search.ranking.words import word_likeness

WEIGHTS = {
    "words": 0.14,
    "phrases": 0.05,
    "title": 0.05,
    "authors": 0.16,
    "length": 0.04,
    "concepts": 0.02,
    "graph": 0.02,
    "vectors": 0.35,
    "word_feedback": 0.31,
    "vector_feedback": 0.35,
}
"""Fitted by `benchmarks/search.py DATA quality`."""
EXAMPLES = 5
"""How many of the best hits give feedback."""
SOFTNESS = 0.07
"""An example that scores this much less than another has 1/e of its say."""
BACKGROUND = 100
"""Vectors are compared from the centre of so many of the best, which leaves what sets them apart."""

Signals = dict[str, Floats]


@dataclass(frozen=True)
class Pool:
    """The candidates. Each signal runs beside `numbers`."""

    numbers: Ints
    signals: Signals
    forward: Forward
    embedded: Flags
    """Which of them have a vector."""
    vectors: Floats
    """Of those."""
    cosines: Floats
    """Between those and the query."""

    def fed_back(self, weights: Mapping[str, float]) -> Signals:
        """All the signals, with those that depend on a first ranking by these weights."""
        signals, lexical = dict(self.signals), _total(self.signals, weights)
        scores = lexical
        if self.embedded.any():
            signals["vectors"] = self._completed(self.cosines, lexical)
            scores = lexical + weights.get("vectors", 0) * signals["vectors"]
        if weights.get("word_feedback") and len(scores):
            best, shares = _examples(scores)
            signals["word_feedback"] = word_likeness(self.forward, self.numbers, self.numbers[best], shares)
        if weights.get("vector_feedback") and len(self.vectors) > EXAMPLES:
            own = scores[self.embedded]
            apart = self.vectors - self.vectors[np.argsort(-own, kind="stable")[:BACKGROUND]].mean(axis=0)
            norms = np.sqrt(np.einsum("ij,ij->i", apart, apart)) + np.float32(1e-6)
            best, shares = _examples(own)
            cosines = apart @ (shares / norms[best] @ apart[best]) / norms
            signals["vector_feedback"] = self._completed(cosines, lexical)
        return signals

    def _completed(self, values: Floats, lexical: Floats) -> Floats:
        """A document with no vector yet is given the value that stands as high as its other signals do."""
        values = np.maximum(values, 0)
        if self.embedded.all():
            return values
        completed = np.interp(lexical, np.sort(lexical[self.embedded]), np.sort(values)).astype(np.float32)
        completed[self.embedded] = values
        return completed


def _total(signals: Signals, weights: Mapping[str, float]) -> Floats:
    return np.asarray(np.dot([weights.get(name, 0) for name in signals], [*signals.values()]), np.float32)


def _examples(scores: Floats) -> tuple[Ints, Floats]:
    best = np.argsort(-scores, kind="stable")[:EXAMPLES].astype(np.int32)
    shares = np.exp((scores[best] - scores[best[0]]) / SOFTNESS)
    return best, np.asarray(shares / shares.sum(), np.float32)
