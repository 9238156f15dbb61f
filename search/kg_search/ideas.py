"""Whether two texts have the same idea: their perimeters, compared zone by zone (Iltache et al., 3.3).

A zone's score is the published one over its concepts. As far as the ontology leaves the texts uncovered,
the best-match average of their key words in that zone takes its place.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from kg_indexing.documents import Annotation
from kg_indexing.records import Record
from kg_indexing.snapshot import Snapshot
from kg_indexing.zones import concept_zones
from kg_ontologies.arrays import Rows
from kg_ontologies.errors import InputError
from kg_ontologies.ontology import ZONES, Ontology
from kg_ontologies.perimeter import enriched, perimeter_scores
from kg_search.domains import fitting_ontology, rank_domains
from kg_search.idea_evidence import Perimeters, ZoneTerms, perimeters, zone_terms
from kg_search.outlines import Outline, outline, pair
from kg_search.terminology import terminology

ZONE_WEIGHTS = (0.35, 0.63, 0.02)
"""The paper's."""
WHOLE = len(ZONES)


@dataclass(frozen=True)
class Zones:
    """None for a zone that neither text has."""

    context: float | None
    contribution: float | None
    application_domain: float | None


@dataclass(frozen=True)
class Idea:
    ontology: str | None
    similarity: float
    """The weighted mean of the zones that either text has."""
    perimeter: float
    """The published score over all concepts. It is 0 with no ontology."""
    zones: Zones
    unzoned: float
    """What a zone's score would be if it held everything."""
    coverage: float
    """The share of the less covered text that the ontology's concepts account for."""
    key_phrases: bool
    """Whether the texts' own words filled in."""
    terms: dict[str, ZoneTerms]
    perimeters: Perimeters


@dataclass
class Outliner:
    """Works out a text's concepts and its outline in an ontology, when they are first asked for."""

    snapshot: Snapshot
    record: Record
    number: int | None = None
    """If it is stored, so that its concepts are known."""
    known: Mapping[str, Annotation] | None = None
    _outlines: dict[str | None, Outline] = field(default_factory=dict)

    @property
    def annotations(self) -> Mapping[str, Annotation]:
        if self.known is None:
            self.known = self.snapshot.analyser.annotate([self.record])[0]
        return self.known

    def outline(self, ontology: Ontology | None) -> Outline:
        name, snapshot = ontology.name if ontology else None, self.snapshot
        if name not in self._outlines:
            if name is None:
                concepts = np.zeros(0, np.int32)
            elif self.number is None:
                concepts = np.array(self.annotations[name].concepts, np.int32)
            else:
                concepts = snapshot.theme(name).mentioned(np.array([self.number], np.int32)).row(0)
            words = terminology(snapshot)
            self._outlines[name] = outline(self.record, ontology, concepts, words, snapshot.language)
        return self._outlines[name]


def compare_ideas(
    snapshot: Snapshot,
    text: Record | Outliner,
    others: Sequence[Record | Outliner],
    ontology: str | None = None,
    *,
    weights: Sequence[float] = ZONE_WEIGHTS,
    key_phrases: bool = True,
    evidence: bool = True,
) -> list[Idea]:
    """Without `key_phrases` it is the method as published. `evidence` fills `terms` and `perimeters`."""
    if len(weights) != len(ZONES) or not (min(weights) >= 0 and 0 < sum(weights) < np.inf):
        raise InputError(f"Give a weight of 0 or more, not all 0, for each of: {', '.join(ZONES)}.")
    ours, *theirs = (Outliner(snapshot, t) if isinstance(t, Record) else t for t in [text, *others])
    if snapshot.themes and not ontology:
        ontology = fitting_ontology(rank_domains(snapshot, [ours.record])[0], ours.annotations)
    graph = snapshot.theme(ontology).ontology if ontology else None
    return [
        _idea(graph, ours.outline(graph), t.outline(graph), weights, key_phrases, evidence) for t in theirs
    ]


def _idea(
    ontology: Ontology | None, a: Outline, b: Outline, weights: Sequence[float], fill: bool, evidence: bool
) -> Idea:
    """The arrays here have a place for each zone, and a last one for the whole text."""
    trust = min(_trust(a), _trust(b)) if fill else 1
    zones, graphs = {}, (np.zeros(0, np.int32), np.zeros((2, 0), np.float32))
    by_graph, has_concepts = np.zeros(WHOLE + 1), np.zeros(WHOLE + 1, np.bool_)
    if ontology:
        zones, graphs = (
            concept_zones(ontology, a.uses, b.uses),
            enriched(ontology, a.uses.concepts, b.uses.concepts),
        )
        has_concepts[[*zones.values()]], has_concepts[WHOLE] = True, bool(zones)
        for zone in np.flatnonzero(has_concepts).tolist() if trust else [WHOLE]:
            ours, theirs = (
                [c for c in text.uses.concepts.tolist() if zone in (zones[c], WHOLE)] for text in (a, b)
            )
            by_graph[zone] = perimeter_scores(ontology, np.array(ours, np.int32), Rows.of([theirs]))[0]

    sides = pair(a, b, graphs)
    by_words, has_words = np.zeros(WHOLE + 1), np.zeros(WHOLE + 1, np.bool_)
    for side in sides if trust < 1 else ():
        by_words += side.matched(np.column_stack([side.zones, np.ones(len(side.zones), np.float32)])) / 2
        has_words[side.zones.argmax(axis=1)] = True

    share = trust * has_concepts
    *scores, unzoned = (share * by_graph + (1 - share) * by_words).clip(0, 1).round(6).tolist()
    present = (has_concepts | has_words)[:WHOLE]
    counted = np.multiply(weights, present)
    return Idea(
        ontology=ontology.name if ontology else None,
        similarity=round(float(counted @ scores / (counted.sum() or 1)), 6),
        perimeter=round(float(by_graph[WHOLE]), 6),
        zones=Zones(*(score if there else None for score, there in zip(scores, present, strict=True))),
        unzoned=unzoned,
        coverage=round(min(a.coverage, b.coverage), 3),
        key_phrases=trust < 1,
        terms=zone_terms(ontology, zones, *sides, trust < 1) if evidence else {},
        perimeters=perimeters(ontology, zones, *graphs) if ontology and evidence else Perimeters([], []),
    )


def _trust(text: Outline) -> float:
    """The published score's share. Tags show that an ontology was made for it, so less coverage will do."""
    return min(1.0, max(2.5 * text.tagged, 4 * (text.coverage - 0.7), 0))
