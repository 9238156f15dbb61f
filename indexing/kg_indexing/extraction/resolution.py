"""From what phrases may mean to what they do mean in one record."""

from bisect import bisect_right
from functools import cached_property

from kg_indexing.extraction.disambiguation import Neighbourhoods
from kg_indexing.extraction.matching import Match
from kg_indexing.extraction.senses import Sense, Strength
from kg_indexing.extraction.tokens import Tokens
from kg_indexing.text import sentences

QUERY_TOKENS = 8
"""A record of at most so many tokens has no context that could bear out an everyday word."""
INSISTENCE = 3
"""An everyday word that is used so often is taken to be meant."""


def resolve(found: list[list[Match]], fields: list[Tokens], graph: Neighbourhoods) -> dict[Sense, int]:
    """The concept for each sense that is kept. A phrase has one meaning in one record."""
    chosen: dict[Sense, int] = {}
    doubtful: dict[Sense, list[tuple[int, int]]] = {}
    for field, matches in enumerate(found):
        for first, _, sense in matches:
            if len(sense.concepts) == 1 and sense.strength is Strength.TECHNICAL:
                chosen[sense] = sense.concepts[0]
            else:
                doubtful.setdefault(sense, []).append((field, first))
    anchors, context = set(chosen.values()), _Sentences(found, fields, dict(chosen))
    query = sum(len(tokens.words) for tokens in fields) <= QUERY_TOKENS
    for sense, places in doubtful.items():
        alone = sense.strength < Strength.TECHNICAL and any(fields[f].stands_alone(at) for f, at in places)
        if sense.strength is Strength.NOISE and not alone:
            continue
        concept = sense.concepts[0]
        if len(sense.concepts) > 1:
            concept = graph.choose(sense, context.around(places), anchors)
        meant = alone or (sense.preferred and (query or len(places) >= INSISTENCE))
        if sense.strength is Strength.TECHNICAL or meant or graph.bears_out(concept, anchors):
            chosen[sense] = concept
    return chosen


class _Sentences:
    """The unambiguous concepts of each sentence. Few records need them, so they are found on demand."""

    def __init__(self, found: list[list[Match]], fields: list[Tokens], certain: dict[Sense, int]) -> None:
        self.found, self.fields, self.certain = found, fields, certain

    def around(self, places: list[tuple[int, int]]) -> set[int]:
        return {concept for place in places for concept in self._concepts.get(self._sentence(*place), ())}

    @cached_property
    def _starts(self) -> list[list[int]]:
        return [[start for start, _ in sentences(tokens.text)] for tokens in self.fields]

    @cached_property
    def _concepts(self) -> dict[tuple[int, int], list[int]]:
        concepts: dict[tuple[int, int], list[int]] = {}
        for field, matches in enumerate(self.found):
            for first, _, sense in matches:
                if sense in self.certain:
                    concepts.setdefault(self._sentence(field, first), []).append(self.certain[sense])
        return concepts

    def _sentence(self, field: int, token: int) -> tuple[int, int]:
        return field, bisect_right(self._starts[field], self.fields[field].starts[token])
