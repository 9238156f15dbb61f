"""Ranking."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

import numpy as np

from kg_indexing.index.queries import Boolean, Hits, Query, Terms
from kg_indexing.snapshot import Snapshot
from kg_indexing.vectors.space import Space
from kg_ontologies.measures import Measure
from kg_search.ranking.reading import Reading, read

Mode: TypeAlias = Literal["hybrid", "concepts", "keywords"]


def matching(reading: Reading, mode: Mode) -> Query:
    terms = [each.term for each in reading.concepts]
    should = [Terms("under", dict.fromkeys(terms, 0.5)), Terms("implied", dict.fromkeys(terms, 0.1))]
    should += [Terms("text", reading.counts)] if mode != "concepts" else []
    return Boolean(should=should if reading.terms else [], filter=reading.filters)


def rank(
    snapshot: Snapshot,
    q: str,
    limit: int = 10,
    mode: Mode = "hybrid",
    space: Space | None = None,
    meanings: Sequence[str] = (),
) -> Hits:
    """The best documents' numbers and scores, and nothing else."""
    reading = read(snapshot, q, meanings, mode != "keywords")
    numbers, scores = snapshot.index.search(matching(reading, mode), max(limit, 100))
    scores = scores / max(scores.max(initial=0), 1e-9)
    for name, theme in snapshot.themes.items():
        if own := [each.concept for each in reading.concepts if each.ontology == name]:
            concepts, weighted = np.array(own, np.int32), theme.weighted(numbers)
            weights = weighted.weights * np.isin(weighted.concepts.values, concepts)
            scores += 0.2 * np.bincount(weighted.concepts.owners(), weights, len(numbers))
            scores += 0.1 * Measure(theme.ontology).sets(concepts, weighted.concepts)
    order = np.lexsort((numbers, -scores))[:limit]
    return Hits(numbers[order], scores[order])
