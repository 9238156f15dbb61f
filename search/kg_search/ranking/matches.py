"""Why a document's concepts answer the query's."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import pairwise

import numpy as np

from kg_indexing.snapshot import Snapshot
from kg_indexing.themes import Theme
from kg_ontologies.arrays import Ints
from kg_ontologies.hierarchy import path_up
from kg_search.ranking.concepts import GIVEN, IMPLIED, measure
from kg_search.ranking.conditions import Named
from kg_search.ranking.results import ConceptMatch

SIMILAR = 0.6
"""Lin's similarity from which a neighbouring concept is worth naming."""
MOST_NARROWER = 3
RELATIONS = ("same", "narrower", "implied", "similar")


def concept_matches(snapshot: Snapshot, wanted: Sequence[Named], numbers: Ints) -> list[list[ConceptMatch]]:
    """For each document, the closest first."""
    found: list[list[ConceptMatch]] = [[] for _ in numbers]
    for name, theme in snapshot.themes.items():
        if concepts := sorted({each.concept for each in wanted if each.ontology == name}):
            for own, matches in zip(found, _Matcher(theme, concepts).matches(numbers), strict=True):
                own += matches
    return list(map(_closest, found))


def _closest(matches: list[ConceptMatch]) -> list[ConceptMatch]:
    found: dict[str, ConceptMatch] = {}
    for match in sorted(matches, key=lambda match: (RELATIONS.index(match.relation), -match.weight)):
        found.setdefault(match.iri, match)
    return list(found.values())


class _Matcher:
    def __init__(self, theme: Theme, wanted: list[int]) -> None:
        ontology = self._ontology = theme.ontology
        self._theme, self._wanted, self._measure = theme, wanted, measure(ontology)
        self._above = cache(lambda concept: set(ontology.ancestors.row(concept).tolist()))
        self._path = cache(partial(path_up, ontology))

    def matches(self, numbers: Ints) -> Iterator[Iterator[ConceptMatch]]:
        theme = self._theme
        stated, subjects, implied = theme.weighted(numbers), theme.subjects(numbers), theme.implied(numbers)
        concepts = np.unique(np.concatenate([stated.concepts.values, subjects.values]))
        alike = dict(
            zip(
                concepts.tolist(),
                self._measure.matrix(concepts, np.array(self._wanted)).tolist(),
                strict=True,
            )
        )
        pairs = list(zip(stated.concepts.values.tolist(), stated.weights.tolist(), strict=True))
        for row, (start, end) in enumerate(pairwise(stated.concepts.starts.tolist())):
            weights = dict.fromkeys(subjects.row(row).tolist(), GIVEN) | dict(pairs[start:end])
            yield self._document(weights, implied.row(row).tolist(), alike)

    def _document(
        self, weights: dict[int, float], implied: list[int], alike: dict[int, list[float]]
    ) -> Iterator[ConceptMatch]:
        held = sorted(weights, key=weights.__getitem__, reverse=True)
        above, rows = list(map(self._above, held)), list(map(alike.__getitem__, held))
        for column, query in enumerate(self._wanted):
            narrower = [c for c, over in zip(held, above, strict=True) if query in over and c != query]
            if query in weights:
                yield self._match([query], "same", "", weights[query])
            for concept in narrower[:MOST_NARROWER]:
                yield self._match(
                    self._path(concept, query), "narrower", "narrower than {}", weights[concept]
                )
            if narrower or query in weights:
                continue
            similarities = [row[column] for row in rows]
            if query in implied:
                yield self._match([query], "implied", "implied by the concepts that it links", IMPLIED)
            elif (best := max(similarities, default=0)) >= SIMILAR:
                concept = held[similarities.index(best)]
                top = max(sorted(self._above(concept) & self._above(query)), key=self._measure.ic.__getitem__)
                path = self._path(concept, top) + self._path(query, top)[-2::-1]
                reason = "broader than {}" if top == concept else "similar to {}"
                yield self._match(path, "similar", reason, weights[concept] * best)

    def _match(self, path: list[int], relation: str, reason: str, weight: float) -> ConceptMatch:
        steps = list(map(self._ontology.concept, path))
        own, asked = steps[0], steps[-1]
        explanation = own.label + (f", {reason.format(asked.label)}" if reason else "")
        return ConceptMatch(
            own.iri, own.label, self._ontology.name, relation, asked, steps, explanation, weight
        )
