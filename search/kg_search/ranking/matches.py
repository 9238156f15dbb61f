"""Why a document's concepts answer the query's."""

from collections.abc import Iterator, Sequence

import numpy as np

from kg_indexing.snapshot import Snapshot
from kg_indexing.themes import Theme
from kg_ontologies.hierarchy import path_up
from kg_search.ranking.concepts import GIVEN, IMPLIED, measure
from kg_search.ranking.reading import Named
from kg_search.ranking.results import ConceptMatch

SIMILAR = 0.6
"""Lin's similarity from which a neighbouring concept is worth naming."""
MOST_NARROWER = 3
RELATIONS = ("same", "narrower", "implied", "similar")


def concept_matches(snapshot: Snapshot, wanted: Sequence[Named], number: int) -> list[ConceptMatch]:
    found: dict[str, ConceptMatch] = {}
    matches = [
        match
        for name, theme in snapshot.themes.items()
        for match in _matches(
            theme, sorted({each.concept for each in wanted if each.ontology == name}), number
        )
    ]
    for match in sorted(matches, key=lambda match: (RELATIONS.index(match.relation), -match.weight)):
        found.setdefault(match.iri, match)
    return list(found.values())


def _matches(theme: Theme, wanted: list[int], number: int) -> Iterator[ConceptMatch]:
    if not wanted:
        return
    ontology, numbers = theme.ontology, np.array([number], np.int32)
    weighted = theme.weighted(numbers)
    weights = dict(zip(weighted.concepts.values.tolist(), weighted.weights.tolist(), strict=True))
    weights = dict.fromkeys(theme.subjects(numbers).values.tolist(), GIVEN) | weights
    held = sorted(weights, key=lambda concept: -weights[concept])
    above = {concept: set(ontology.ancestors.row(concept).tolist()) for concept in held}
    implied = theme.implied(numbers).values.tolist()
    alike = measure(ontology)

    def match(path: list[int], relation: str, reason: str, weight: float) -> ConceptMatch:
        steps = [ontology.concept(concept) for concept in path]
        own, asked = steps[0], steps[-1]
        explanation = own.label + (f", {reason.format(asked.label)}" if reason else "")
        return ConceptMatch(own.iri, own.label, ontology.name, relation, asked, steps, explanation, weight)

    for query, row in zip(wanted, alike.matrix(np.array(wanted), np.array(held)), strict=True):
        narrower = [concept for concept in held if query in above[concept] and concept != query]
        if query in weights:
            yield match([query], "same", "", weights[query])
        for concept in narrower[:MOST_NARROWER]:
            yield match(path_up(ontology, concept, query), "narrower", "narrower than {}", weights[concept])
        if narrower or query in weights:
            continue
        if query in implied:
            yield match([query], "implied", "implied by the concepts that it links", IMPLIED)
        elif row.max(initial=0) >= SIMILAR:
            concept = held[row.argmax()]
            common = above[concept] & set(ontology.ancestors.row(query).tolist())
            top = max(sorted(common), key=lambda each: alike.ic[each])
            path = path_up(ontology, concept, top) + path_up(ontology, query, top)[-2::-1]
            reason = "broader than {}" if top == concept else "similar to {}"
            yield match(path, "similar", reason, weights[concept] * float(row.max()))
