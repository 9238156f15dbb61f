"""Why two texts have the same idea, or not: the terms of each zone, and the two perimeters as one graph."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from kg_ontologies.arrays import Floats, Ints
from kg_ontologies.ontology import ZONES, Ontology
from kg_search.outlines import Pairing

PHRASES = 12
"""The key phrases shown of each text."""

Presence = Literal["stated", "implied"] | None


@dataclass(frozen=True, slots=True)
class Term:
    """A concept, or with no `iri` a key phrase."""

    label: str
    iri: str | None = None


@dataclass(frozen=True, slots=True)
class ZoneTerms:
    shared: list[Term]
    only_ours: list[Term]
    only_theirs: list[Term]


@dataclass(frozen=True, slots=True)
class Node:
    iri: str
    label: str
    zone: str | None
    """None for an implied concept with no tag."""
    ours: Presence
    theirs: Presence


@dataclass(frozen=True, slots=True)
class Edge:
    source: str
    target: str
    relation: str | None
    """The label of a transversal relation, or None: the target is the source's nearest ancestor here."""


@dataclass(frozen=True, slots=True)
class Perimeters:
    """After mutual enrichment."""

    nodes: list[Node]
    edges: list[Edge]


def zone_terms(
    ontology: Ontology | None, zones: Mapping[int, int], ours: Pairing, theirs: Pairing, phrases: bool
) -> dict[str, ZoneTerms]:
    terms = [ZoneTerms([], [], []) for _ in ZONES]
    a, b = (set(side.outline.uses.concepts.tolist()) for side in (ours, theirs))
    for concept, zone in zones.items() if ontology else ():
        assert ontology
        found = terms[zone]
        listed = found.only_theirs if concept not in a else found.shared if concept in b else found.only_ours
        listed.append(Term(ontology.labels[concept], ontology.iris[concept]))
    if phrases:
        for phrase, zone, shared in _key_phrases(ours):
            (terms[zone].shared if shared else terms[zone].only_ours).append(Term(phrase))
        for phrase, zone, shared in _key_phrases(theirs):
            if not shared:
                terms[zone].only_theirs.append(Term(phrase))
    return dict(zip(ZONES, terms, strict=True))


def _key_phrases(side: Pairing) -> Iterator[tuple[str, int, bool]]:
    """The weightiest words outside concepts, each with the words around it that are shared as it is."""
    text = side.outline
    reading, rows, shared = text.usage.reading, text.usage.rows, side.shared.tolist()
    stems, in_term, zones = reading.stems, reading.in_term.tolist(), side.zones.argmax(axis=1)
    names, shown, count = list(rows), set(np.flatnonzero(text.named).tolist()), 0

    def joins(token: int, row: int) -> bool:
        return bool(in_term[token] and shared[rows[stems[token]]] == shared[row])

    for row in text.kept.tolist():
        first = last = stems.index(names[row])
        if row not in shown and in_term[first]:
            while joins(first - 1, row):
                first -= 1
            while joins(last + 1, row):
                last += 1
            shown.update(rows[stem] for stem in stems[first : last + 1])
            yield " ".join(reading.words[first : last + 1]), zones[row], shared[row]
            if (count := count + 1) == PHRASES:
                return


def perimeters(ontology: Ontology, zones: Mapping[int, int], found: Ints, weights: Floats) -> Perimeters:
    """From what `enriched` gives."""
    concepts, iris, related = found.tolist(), ontology.iris, ontology.related
    present = set(concepts)
    nodes = []
    for concept, tag, pair in zip(concepts, ontology.zones[found].tolist(), weights.T.tolist(), strict=True):
        zone = zones.get(concept, tag)
        ours, theirs = map(_presence, pair)
        nodes.append(
            Node(iris[concept], ontology.labels[concept], ZONES[zone] if zone >= 0 else None, ours, theirs)
        )
    above = {c: present.intersection(ontology.ancestors.row(c).tolist()) - {c} for c in concepts}
    edges = [
        Edge(iris[low], iris[high], None)
        for low, highs in above.items()
        for high in sorted(highs.difference(*(above[high] for high in highs)))
    ]
    drawn = set()
    for source in concepts if len(related.values) else ():
        for edge in range(related.starts[source], related.starts[source + 1]):
            target, kind = int(related.values[edge]), int(ontology.related_kinds[edge])
            if target in present and ontology.related_forward[edge] and (target, source, kind) not in drawn:
                drawn.add((source, target, kind))
                edges.append(Edge(iris[source], iris[target], ontology.relations[kind].label))
    return Perimeters(nodes, edges)


def _presence(weight: float) -> Presence:
    return "stated" if weight == 1 else "implied" if weight else None
