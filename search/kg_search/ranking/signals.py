"""The candidates' signals that need no vectors, each scaled so that a good hit has about 1."""

from collections.abc import Sequence

import numpy as np

from kg_indexing.index.queries import Terms
from kg_indexing.snapshot import Snapshot
from kg_ontologies.arrays import Ints
from kg_search.ranking.concepts import concept_scores, measure, rarities
from kg_search.ranking.conditions import Named
from kg_search.ranking.fusion import Signals
from kg_search.ranking.reading import Reading
from kg_search.ranking.words import K1, Words

HALF_REPRESENTATIVE = 0.03
"""The representativity at which a concept earns half of its worth. Beyond it, more adds ever less."""
CONCEPTUAL = 4.0
"""In a query that only names concepts, they count this much more, however broad they are."""
UNSEEN = 2.5
"""Vectors and feedback do not see a name, so it has to earn here what a word earns in all of them."""
OVERLAP = 0.5
"""A concept gives up this share of what its label's words have already earned."""


class ConceptSignals:
    """The published ranking, with no words."""

    def __init__(self, snapshot: Snapshot, concepts: Sequence[Named]) -> None:
        self._snapshot, self._concepts, self._worth = snapshot, concepts, rarities(snapshot, concepts)

    def of(self, numbers: Ints) -> Signals:
        representativity, similarity = concept_scores(self._snapshot, self._concepts, numbers)
        stated = np.sqrt(representativity) @ self._worth
        return {
            "concepts": stated / stated.max(initial=1e-9),
            "graph": similarity**3 @ self._worth / max(self._worth.sum(), 1e-9),
        }


class HybridSignals:
    """What depends on the query alone is worked out first, so that it need not wait for the vectors."""

    def __init__(self, snapshot: Snapshot, reading: Reading, concepts: Sequence[Named], names: Terms) -> None:
        forward = snapshot.index.forward
        self._snapshot, self._concepts = snapshot, concepts
        self._authors = np.zeros(len(snapshot.digests), np.float32)
        if names.weights:
            named = snapshot.index.search(
                names, sum(snapshot.index.frequency(names.field, n) for n in names.weights)
            )
            self._authors[named.numbers] = named.scores / (K1 + 1)
        self._words = Words(forward, reading.terms)
        labels = [forward.ids(snapshot.index.words(each.text)) for each in concepts]
        self._labels = np.array(
            [(self._words.ids[:, None] == ids).any(axis=1) for ids in labels], np.float32
        ).T
        if reading.conceptual:
            self._worth = np.array([forward.weights[ids].sum() for ids in labels], np.float32)
            self._emphasis = np.full(len(concepts), CONCEPTUAL)
        else:
            keyness = np.array([forward.keyness[ids].sum() / max(len(ids), 1) for ids in labels], np.float32)
            self._worth = rarities(snapshot, concepts) * keyness
            # Among other words, a broad concept is seldom a wish for all that lies under it.
            ic = [measure(snapshot.themes[each.ontology].ontology).ic[each.concept] for each in concepts]
            self._emphasis = 2 * np.square(ic)

    def of(self, numbers: Ints) -> Signals:
        scores, authors = self._words.scores(numbers), self._authors[numbers]
        signals = {
            "words": scores.by_term.sum(axis=1),
            "phrases": scores.phrases,
            "authors": UNSEEN * authors,
        }
        best = max(signals["words"].max(initial=1e-9), authors.max(initial=0))
        if self._concepts:
            representativity, similarity = concept_scores(self._snapshot, self._concepts, numbers)
            stated = self._worth * representativity / (representativity + HALF_REPRESENTATIVE)
            earned = scores.by_term @ self._labels
            signals["concepts"] = np.maximum(stated - OVERLAP * earned, 0) @ self._emphasis
            signals["graph"] = similarity**3 @ self._worth
            best = max(best, stated.sum(axis=1).max(initial=0) / 2)
        scaled = {name: np.asarray(values / best, np.float32) for name, values in signals.items()}
        return scaled | {"title": scores.title, "length": scores.length}
