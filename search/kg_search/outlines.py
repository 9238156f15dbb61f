"""A text as its idea is compared: its concepts, and its words with their weights and zones."""

from dataclasses import dataclass

import numpy as np

from kg_indexing.records import Record
from kg_indexing.roles import Indices
from kg_indexing.zones import Usage, Uses, usage, uses
from kg_ontologies.arrays import Flags, Floats, Ints
from kg_ontologies.ontology import ZONES, Ontology
from kg_search.terminology import Terminology, unit

MOST_WORDS = 1000
"""Of a longer text, the weightiest are compared."""


@dataclass(frozen=True)
class Outline:
    usage: Usage
    uses: Uses
    weights: Floats
    """Count times idf. This and the next two arrays have a row for each stem of `usage`."""
    zones: Floats
    """How far the word belongs to each zone."""
    named: Flags
    """Whether it is part of a concept's name."""
    kept: Indices
    """The rows that are compared."""
    vectors: Floats
    """For each of `kept`."""
    coverage: float
    """The share of the weight that lies in the names of concepts."""
    tagged: float
    """The share that lies in the names of concepts with a zone tag."""


def outline(
    record: Record, ontology: Ontology | None, concepts: Ints, words: Terminology, language: str
) -> Outline:
    text = usage(record, language)
    rows = words.find(text.rows)
    weights, zones = text.counts * words.idf[rows], text.zones / text.counts[:, None]
    named, tags = np.zeros(len(rows), np.bool_), np.full(len(rows), -1)
    if ontology:
        found = uses(ontology, concepts[~ontology.structural[concepts]], text)
        named[found.words] = True
        np.maximum.at(tags, found.words, ontology.zones[found.concepts[found.owners]])
        zones[tags >= 0] = np.eye(len(ZONES))[tags[tags >= 0]]
    else:
        found = Uses(concepts, zones[:0], rows[:0], rows[:0])
    kept = np.argsort(-weights, kind="stable")[:MOST_WORDS]
    coverage, tagged = (float(weights[part].sum() / (weights.sum() or 1)) for part in (named, tags >= 0))
    return Outline(text, found, weights, zones, named, kept, unit(words.topics[rows[kept]]), coverage, tagged)


@dataclass(frozen=True)
class Pairing:
    """One outline's words beside another's."""

    outline: Outline
    shared: Flags
    zones: Floats
    """A word that both texts have is in the same zones in both."""
    best: Floats
    """For each of `outline.kept`, its similarity to the likest word of the other text."""

    def matched(self, zones: Floats) -> Floats:
        """For each column of `zones`, the weighted mean of `best`."""
        kept = self.outline.kept
        weights = zones[kept] * self.outline.weights[kept, None]
        return np.asarray(self.best @ weights / np.maximum(weights.sum(axis=0), 1e-9), np.float32)


def pair(a: Outline, b: Outline, perimeters: tuple[Ints, Floats]) -> tuple[Pairing, Pairing]:
    """A word matches itself, a word of like use, or its concept in the other text's enriched perimeter."""
    theirs = b.usage.rows
    both = [(row, theirs[stem]) for stem, row in a.usage.rows.items() if stem in theirs]
    i, j = np.array(both, np.intp).reshape(-1, 2).T
    counts = a.usage.counts[i, None], b.usage.counts[j, None]
    pooled = (a.zones[i] * counts[0] + b.zones[j] * counts[1]) / (counts[0] + counts[1])
    cosines = a.vectors @ b.vectors.T

    def side(text: Outline, rows: Indices, axis: int) -> Pairing:
        shared, zones = np.zeros(len(text.weights), np.bool_), text.zones.copy()
        shared[rows], zones[rows] = True, pooled
        likest = np.minimum(cosines.max(axis, initial=0), 1) ** 2
        held = dict(zip(perimeters[0].tolist(), perimeters[1][axis].tolist(), strict=True))
        exact, named = shared.astype(np.float32), text.uses.concepts[text.uses.owners].tolist()
        np.maximum.at(exact, text.uses.words, np.array([held[concept] for concept in named], np.float32))
        return Pairing(text, shared, zones, np.maximum(likest, exact[text.kept]))

    return side(a, i, 1), side(b, j, 0)
