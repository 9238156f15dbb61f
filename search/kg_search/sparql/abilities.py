"""What a query's `kg:` patterns and functions ask of the collection. None leaves a variable unbound."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from kg_indexing.index.entries import concept_term
from kg_indexing.index.queries import Hits, Terms
from kg_indexing.iris import DOCUMENT, document_id
from kg_indexing.snapshot import Snapshot
from kg_indexing.themes import Theme
from kg_ontologies.arrays import Ints
from kg_ontologies.measures import Measure
from kg_search.concepts import resolve
from kg_search.profiles.results import Reviewers


class Abilities:
    """Serves one query. Where several ontologies have a concept, the greatest value counts."""

    def __init__(
        self,
        snapshot: Snapshot,
        rank: Callable[[str, int], Hits],
        propose: Callable[[dict[str, Any], int], Reviewers],
    ) -> None:
        self._snapshot = snapshot
        self._rank = rank
        self._propose = propose
        self._measures: dict[tuple[Theme, str], Measure] = {}
        self._numbers: dict[str, int | None] = {}

    def search(self, text: str, limit: int) -> list[tuple[int, float]]:
        numbers, scores = self._rank(text, limit)
        return list(zip(numbers.tolist(), scores.tolist(), strict=True))

    def concept(self, label: str) -> str:
        ontology, at = resolve(self._snapshot, label)
        return ontology.iris[at]

    def under(self, concept: str) -> list[int]:
        terms = {concept_term(theme.ontology.name, at): 1.0 for theme, (at,) in self._holding(concept)}
        if not terms:
            return []
        return sorted(
            self._snapshot.index.search(Terms("under", terms), self._snapshot.size).numbers.tolist()
        )

    def reviewers(self, limit: int, abstract: str, *authors: str) -> list[tuple[str, float]]:
        found = self._propose({"abstract": abstract, "authors": list(authors)}, limit)
        return [(each.iri, each.score) for each in found.reviewers]

    def is_under(self, document: str, concept: str) -> bool | None:
        if (number := self._number(document)) is None:
            return None
        return any(
            at in theme.ontology.ancestors.row(own)
            for theme, (at,) in self._holding(concept)
            for own in _stated(theme, number)
        )

    def concept_similarity(self, a: str, b: str, measure: str = "lin") -> float | None:
        return _greatest(
            self._measure(theme, measure).pairs(first, np.array([second], np.int32))[0]
            for theme, (first, second) in self._holding(a, b)
        )

    def document_similarity(self, a: str, b: str, measure: str = "bma") -> float | None:
        first, second = self._number(a), self._number(b)
        if first is None or second is None:
            return None
        return _greatest(
            self._measure(theme, "lin").sets(theme.mentioned(first).values, theme.mentioned(second), measure)[
                0
            ]
            for theme in self._snapshot.themes.values()
        )

    def representativity(self, document: str, concept: str) -> float | None:
        if (number := self._number(document)) is None:
            return None
        weighed = ((theme.weighted(number), at) for theme, (at,) in self._holding(concept))
        return _greatest(own.weights[own.concepts.values == at].sum() for own, at in weighed)

    def _holding(self, *concepts: str) -> Iterator[tuple[Theme, list[int]]]:
        """The ontologies that have all of these concepts. A deprecated one stands for its successor."""
        for theme in self._snapshot.themes.values():
            positions, successors = theme.ontology.positions, theme.ontology.successors
            found = [int(successors[positions[iri]]) if iri in positions else -1 for iri in concepts]
            if min(found) >= 0:
                yield theme, found

    def _number(self, document: str) -> Ints | None:
        if document not in self._numbers:
            ours = document.startswith(DOCUMENT)
            self._numbers[document] = self._snapshot.find(document_id(document)) if ours else None
        number = self._numbers[document]
        return None if number is None else np.array([number], np.int32)

    def _measure(self, theme: Theme, pair: str) -> Measure:
        if (theme, pair) not in self._measures:
            self._measures[theme, pair] = Measure(theme.ontology, pair)
        return self._measures[theme, pair]


def _stated(theme: Theme, number: Ints) -> list[int]:
    return [*theme.mentioned(number).values.tolist(), *theme.subjects(number).values.tolist()]


def _greatest(values: Iterable[float]) -> float | None:
    return max((round(float(value), 6) for value in values), default=None)
