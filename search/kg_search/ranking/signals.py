"""The candidates' signals that need no vectors, each scaled so that a good hit has about 1."""

from collections.abc import Sequence

import numpy as np

from kg_indexing.snapshot import Snapshot
from kg_ontologies.arrays import Floats, Ints
from kg_search.ranking.concepts import concept_scores, measure, rarities
from kg_search.ranking.fusion import Signals
from kg_search.ranking.reading import Named, Reading
from kg_search.ranking.words import word_scores

HALF_REPRESENTATIVE = 0.03
"""The representativity at which a concept earns half of its worth. Beyond it, more adds ever less."""
CONCEPTUAL = 4.0
"""In a query that only names concepts, they count this much more, however broad they are."""
UNSEEN = 2.5
"""Vectors and feedback do not see a name, so it has to earn here what a word earns in all of them."""
OVERLAP = 0.5
"""A concept gives up this share of what its label's words have already earned."""


def concept_signals(snapshot: Snapshot, concepts: Sequence[Named], numbers: Ints) -> Signals:
    """The published ranking, with no words."""
    worth = rarities(snapshot, concepts)
    representativity, similarity = concept_scores(snapshot, concepts, numbers)
    stated = np.sqrt(representativity) @ worth
    return {
        "concepts": stated / stated.max(initial=1e-9),
        "graph": similarity**3 @ worth / max(worth.sum(), 1e-9),
    }


def hybrid_signals(
    snapshot: Snapshot, reading: Reading, concepts: Sequence[Named], numbers: Ints, authors: Floats
) -> Signals:
    forward = snapshot.index.forward
    scores = word_scores(forward, reading.terms, numbers)
    signals = {"words": scores.by_term.sum(axis=1), "phrases": scores.phrases, "authors": UNSEEN * authors}
    best = max(signals["words"].max(initial=1e-9), authors.max(initial=0))
    if concepts:
        labels = [forward.ids(snapshot.index.words(each.text)) for each in concepts]
        if reading.conceptual:
            worth = np.array([forward.weights[ids].sum() for ids in labels], np.float32)
            emphasis = np.full(len(concepts), CONCEPTUAL)
        else:
            keyness = np.array([forward.keyness[ids].sum() / max(len(ids), 1) for ids in labels], np.float32)
            worth = rarities(snapshot, concepts) * keyness
            # Among other words, a broad concept is seldom a wish for all that lies under it.
            ic = [measure(snapshot.themes[each.ontology].ontology).ic[each.concept] for each in concepts]
            emphasis = 2 * np.square(ic)
        earned = scores.by_term @ np.array([(scores.terms[:, None] == ids).any(axis=1) for ids in labels]).T
        representativity, similarity = concept_scores(snapshot, concepts, numbers)
        stated = worth * representativity / (representativity + HALF_REPRESENTATIVE)
        signals["concepts"] = np.maximum(stated - OVERLAP * earned, 0) @ emphasis
        signals["graph"] = similarity**3 @ worth
        best = max(best, stated.sum(axis=1).max(initial=0) / 2)
    scaled = {name: np.asarray(values / best, np.float32) for name, values in signals.items()}
    return scaled | {"title": scores.title, "length": scores.length}
