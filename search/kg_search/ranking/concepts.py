"""What the concepts of a query are worth in each candidate."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from kg_indexing.snapshot import Snapshot
from kg_ontologies.arrays import Floats, Ints, Rows, kernel
from kg_ontologies.measures import Measure, renumber
from kg_ontologies.ontology import Ontology
from kg_search.ranking.conditions import Named

NARROWER = 0.8
"""What a concept keeps of its weight with each step up to the query's."""
IMPLIED = 0.02
"""The representativity of a concept that is only implied."""
GIVEN = 0.3
"""And of a subject that people gave."""


class ConceptScores(NamedTuple):
    """A row for each document and a column for each of the query's concepts."""

    representativity: Floats
    """Of the concept and those under it."""
    similarity: Floats
    """Lin's, to the document's nearest concept."""


@lru_cache(maxsize=8)
def measure(ontology: Ontology) -> Measure:
    return Measure(ontology)


def rarities(snapshot: Snapshot, wanted: Sequence[Named]) -> Floats:
    """Each concept's idf, narrower ones included; less for an everyday word."""
    frequencies = np.array([snapshot.index.frequency("under", each.term) for each in wanted])
    salience = [snapshot.themes[each.ontology].lexicon.salience[each.concept] for each in wanted]
    return np.asarray(np.log1p(snapshot.size / (frequencies + 1)) * salience, np.float32)


def concept_scores(snapshot: Snapshot, wanted: Sequence[Named], numbers: Ints) -> ConceptScores:
    scores = ConceptScores(*np.zeros((2, len(numbers), len(wanted)), np.float32))
    for name, theme in snapshot.themes.items():
        if not (columns := [at for at, each in enumerate(wanted) if each.ontology == name]):
            continue
        ontology, concepts = theme.ontology, np.array([wanted[at].concept for at in columns], np.int32)
        slots = np.zeros(len(ontology), np.int32)
        stated, subjects, implied = theme.weighted(numbers), theme.subjects(numbers), theme.implied(numbers)
        distinct, places = renumber(stated.concepts.values, slots)
        similarities = measure(ontology).matrix(distinct, concepts)
        scores.similarity[:, columns] = _greatest(Rows(stated.concepts.starts, places), similarities)
        slots[concepts] = np.array(columns) + 1
        for rows, weights, decay in (
            (stated.concepts, stated.weights, NARROWER),
            (subjects, np.full(len(subjects.values), GIVEN, np.float32), NARROWER),
            (implied, np.full(len(implied.values), IMPLIED, np.float32), 0.0),
        ):
            _roll_up(rows, weights, ontology.ancestors, ontology.ancestor_arcs, slots, decay, scores[0])
    return scores


@kernel
def _roll_up(
    documents: Rows, weights: Floats, ancestors: Rows, arcs: Ints, slots: Ints, decay: float, sums: Floats
) -> None:
    """Add `weight * decay ** arcs` of each concept to the column, `slots - 1`, of each one above it."""
    for row in range(len(sums)):
        for entry in range(documents.starts[row], documents.starts[row + 1]):
            concept = documents.values[entry]
            for up in range(ancestors.starts[concept], ancestors.starts[concept + 1]):
                slot = slots[ancestors.values[up]]
                if slot:
                    sums[row, slot - 1] += weights[entry] * decay ** arcs[up]


@kernel
def _greatest(documents: Rows, similarities: Floats) -> Floats:
    """The query's half of the best-match average (Schlicker et al. 2006), before the mean."""
    best = np.zeros((len(documents.starts) - 1, similarities.shape[1]), np.float32)
    for row in range(len(best)):
        for entry in range(documents.starts[row], documents.starts[row + 1]):
            for column in range(best.shape[1]):
                best[row, column] = max(best[row, column], similarities[documents.values[entry], column])
    return best
