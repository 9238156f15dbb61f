"""Choosing among a label's concepts by the unambiguous concepts around it (Hernandez et al., 4.1.1)."""

from collections.abc import Collection, Iterable

from kg_indexing.extraction.memo import Memo
from kg_indexing.extraction.senses import Sense
from kg_ontologies.ontology import Ontology

RADIUS = 3
"""How far up a path may go from either end."""
FAR = 2 * RADIUS + 1
"""The length given to every longer path, so that a sense does not win just by lying near the root."""
NEIGHBOUR = 2
"""The longest path to a concept that bears out an everyday word."""
HEAD_START = 3
"""In edges, for a concept whose preferred label the phrase is. Its nearness also counts double."""


class Neighbourhoods:
    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self._around = Memo(self._explore, limit=30_000)

    def distance(self, one: int, other: int) -> int:
        """The edges on the shortest path that goes up and down, or takes transversal edges at its ends."""
        here, there = self._around[one], self._around[other]
        return min([here[meeting] + there[meeting] for meeting in here.keys() & there.keys()], default=FAR)

    def bears_out(self, concept: int, context: Iterable[int]) -> bool:
        near = self._near(concept, context)
        return any(self.distance(concept, other) <= NEIGHBOUR for other in near)

    def choose(self, sense: Sense, sentence: Collection[int], document: Collection[int]) -> int:
        """The concept with the least summed path length to those of the sentence, else of the document."""
        gains = [self._gain(concept, sentence) for concept in sense.concepts]
        if gains.count(max(gains)) > 1:
            gains = [
                gain * FAR + self._gain(concept, document)
                for gain, concept in zip(gains, sense.concepts, strict=True)
            ]
        for place in range(sense.preferred):
            gains[place] = 2 * gains[place] + HEAD_START
        best = max(gains)
        return max(
            (c for c, gain in zip(sense.concepts, gains, strict=True) if gain == best), key=self._degree
        )

    def _gain(self, concept: int, context: Iterable[int]) -> int:
        """By how much the summed path length falls short of the greatest possible."""
        return sum([FAR - self.distance(concept, other) for other in self._near(concept, context)])

    def _near(self, concept: int, context: Iterable[int]) -> list[int]:
        apart, around = self._around[concept].keys().isdisjoint, self._around
        return [other for other in context if not apart(around[other].keys())]

    def _degree(self, concept: int) -> int:
        return len(self.ontology.children.row(concept)) + len(self.ontology.related.row(concept))

    def _explore(self, concept: int) -> dict[int, int]:
        ancestors = self.ontology.ancestors
        row = slice(ancestors.starts[concept], ancestors.starts[concept + 1])
        above = zip(ancestors.values[row].tolist(), self.ontology.ancestor_arcs[row].tolist(), strict=True)
        related = dict.fromkeys(self.ontology.related.row(concept).tolist(), 1)
        return {ancestor: arcs for ancestor, arcs in above if arcs <= RADIUS} | related | {concept: 0}
