"""A few concepts that stand for many sets of concepts (Fiorini 2015, section 3.5.2)."""

from typing import NamedTuple

import numpy as np

from kg_ontologies.arrays import Flags, Floats, Ints, Rows, kernel
from kg_ontologies.measures import Measure

MU = 0.02
"""What a unit of IC costs in the published objective."""
LONGEST_PUBLISHED = 20
LONGEST = 5
LEAST_GAIN = 0.02
SHARPNESS = 3


class Consistency(NamedTuple):
    """The mean best-match average of any label with some sets, in a form that no longer needs the sets.

    For a label `L` of candidates, it is `(mean(reach[L]) + similarity[L].max(axis=0) @ weights) / 2`.
    """

    similarity: Floats
    """Of each candidate to each concept of the sets."""
    reach: Floats
    """Each candidate's mean best match in a set."""
    weights: Floats

    @classmethod
    def of(cls, measure: Measure, candidates: Ints, sets: Rows) -> "Consistency":
        """No set may be empty."""
        concepts, columns = np.unique(sets.values, return_inverse=True)
        similarity = measure.matrix(candidates, concepts)
        reach = np.maximum.reduceat(similarity[:, columns], sets.starts[:-1], axis=1).mean(axis=1)
        weights = np.bincount(columns, 1 / np.diff(sets.starts)[sets.owners()]) / sets.size
        return cls(similarity, reach, weights.astype(np.float32))

    def with_each(self, label: list[int]) -> Floats:
        """Of the label with each candidate added."""
        best = np.maximum(self.similarity, self.similarity[label].max(axis=0, initial=0))
        reach = (self.reach[label].sum() + self.reach) / (len(label) + 1)
        return np.asarray((reach + best @ self.weights) / 2)


def published_label(measure: Measure, sets: Rows, mu: float = MU) -> list[int]:
    """From the sets' concepts and their ancestors, the label of greatest `consistency - mu * sum of IC`."""
    candidates = np.unique(
        np.concatenate([measure.ontology.ancestors.row(each) for each in set(sets.values)])
    )
    costs = (mu * measure.ic[candidates]).astype(np.float32)
    return list(
        candidates[_prune(*Consistency.of(measure, candidates, sets), costs, LONGEST_PUBLISHED)].tolist()
    )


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
    consistency = Consistency(similarity, similarity @ weights, weights)
    label: list[int] = []
    reached = -np.inf
    while len(label) < LONGEST:
        scores = consistency.with_each(label)
        scores[label] = -np.inf
        if scores.max() <= reached + LEAST_GAIN * (1 - given):
            break
        label.append(int(scores.argmax()))
        reached = scores.max()
    return list(concepts[label].tolist())


@kernel
def _prune(similarity: Floats, reach: Floats, weights: Floats, costs: Floats, longest: int) -> Flags:
    """Remove the candidate whose loss leaves the greatest `consistency - sum of costs`, down to one, and give
    the best label met. Each column keeps its two greatest values (Fiorini 2015, algorithm 1)."""
    count, width = similarity.shape
    kept, best, best_score = np.ones(count, np.bool_), np.ones(count, np.bool_), -np.inf
    first, second = np.zeros(width), np.zeros(width)
    holder, removed = np.zeros(width, np.int64), -1
    for size in range(count, 0, -1):
        losses, covered = np.zeros(count), 0.0
        for j in range(width):
            if removed < 0 or holder[j] == removed or 0 < second[j] <= similarity[removed, j]:
                first[j] = second[j] = 0
                for i in range(count):
                    if kept[i] and similarity[i, j] > first[j]:
                        first[j], second[j], holder[j] = similarity[i, j], first[j], i
                    elif kept[i] and similarity[i, j] > second[j]:
                        second[j] = similarity[i, j]
            covered += weights[j] * first[j]
            losses[holder[j]] += weights[j] * (first[j] - second[j])
        reached, spent = 0.0, 0.0
        for i in range(count):
            reached, spent = reached + kept[i] * reach[i], spent + kept[i] * costs[i]
        score = (reached / size + covered) / 2 - spent
        if size <= longest and score >= best_score:
            best, best_score = kept.copy(), score
        least = np.inf
        for i in range(count):
            loss = (reach[i] / max(size - 1, 1) + losses[i]) / 2 - costs[i]
            if kept[i] and loss < least:
                removed, least = i, loss
        kept[removed] = False
    return best
