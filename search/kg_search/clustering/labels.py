"""A few concepts that stand for many sets of concepts (Fiorini 2015, section 3.5.2)."""

import numpy as np

from kg_ontologies.arrays import Floats, Ints, Rows
from kg_ontologies.measures import Measure
from kg_search.suggestion.usi import select

MU = 0.02
"""What a unit of IC costs in the published objective."""
LONGEST_PUBLISHED = 20
LONGEST = 5
LEAST_GAIN = 0.02
SHARPNESS = 3


def published_label(measure: Measure, sets: Rows, mu: float = MU) -> list[int]:
    """From the sets' concepts and their ancestors, USI's label with a cost of `mu * IC` for each concept."""
    candidates = np.unique(
        np.concatenate([measure.ontology.ancestors.row(each) for each in set(sets.values)])
    )
    chosen = select(
        measure.matrix(candidates, candidates),
        Rows(sets.starts, candidates.searchsorted(sets.values).astype(np.int32)),
        np.ones(len(candidates), np.bool_),
        (mu * measure.ic[candidates]).astype(np.float32),
        LONGEST_PUBLISHED,
    )
    return list(candidates[chosen].tolist())


def distinctive_label(
    measure: Measure, concepts: Ints, inside: Floats, outside: Floats, given: float
) -> list[int]:
    """A few of the concepts, from their mean weights in a cluster and in the rest of its parent.

    As the heavy form's, the label is consistent with all the members. It grows from nothing, so its cost
    does not depend on their number. Where subjects were `given` (a share), half of the weight goes to all
    that the members have. The rest goes to what sets them apart, since a text names much in passing.
    """
    shared, apart = (
        np.sqrt(inside),
        (np.maximum(inside - outside, 0) / inside.max()) ** SHARPNESS + 1e-9 * inside,
    )
    weights = given / 2 * shared / shared.sum() + (1 - given / 2) * apart / apart.sum()
    similarity = measure.matrix(concepts, concepts)
    reach = similarity @ weights
    label: list[int] = []
    reached = -np.inf
    while len(label) < LONGEST:
        # The best-match average of the members with the label, if each candidate were added to it.
        best = np.maximum(similarity, similarity[label].max(axis=0, initial=0))
        scores = ((reach[label].sum() + reach) / (len(label) + 1) + best @ weights) / 2
        scores[label] = -np.inf
        if scores.max() <= reached + LEAST_GAIN * (1 - given):
            break
        label.append(int(scores.argmax()))
        reached = scores.max()
    return list(concepts[label].tolist())
