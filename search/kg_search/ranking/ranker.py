"""One order over all the documents that match, which no page size changes."""

from typing import NamedTuple

import numpy as np

from kg_indexing.index.queries import Between, Boolean, Hits, OneOf, Query
from kg_indexing.snapshot import Snapshot
from kg_indexing.vectors.space import Space
from kg_search.ranking.candidates import Candidates, Mode
from kg_search.ranking.fusion import WEIGHTS
from kg_search.ranking.reading import read

CONCEPT_WEIGHTS = {"concepts": 0.4, "graph": 0.6}


class Ranked(NamedTuple):
    number: int
    score: float
    signals: dict[str, float]


def rank(
    snapshot: Snapshot, q: str, limit: int = 10, mode: Mode = "hybrid", space: Space | None = None
) -> Hits:
    """The best documents' numbers and scores, and nothing else."""
    page = Ranking(Candidates(snapshot, read(snapshot, q), mode, space)).page(0, limit)
    numbers, scores = [each.number for each in page], [each.score for each in page]
    return Hits(np.array(numbers, np.int32), np.array(scores, np.float32))


class Ranking:
    """The pool of candidates comes first, by its fused scores. The rest follow in the index's order."""

    def __init__(self, candidates: Candidates) -> None:
        self._index, self._scored = candidates.snapshot.index, candidates.scored
        self._numbers, self._parts = np.zeros(0, np.int32), np.zeros((0, 0), np.float32)
        self._names: list[str] = []
        if candidates.rescored:
            pool, weights = candidates.pool(), WEIGHTS if candidates.hybrid else CONCEPT_WEIGHTS
            signals = pool.fed_back(weights)
            parts = np.array([*signals.values()]).T * np.array(
                [weights[name] for name in signals], np.float32
            )
            order = np.argsort(-parts.sum(axis=1), kind="stable")
            self._numbers, self._parts, self._names = pool.numbers[order], parts[order], list(signals)
        self.matching = candidates.matching

    def page(self, offset: int, limit: int) -> list[Ranked]:
        end = offset + limit
        page = [self._pooled(place) for place in range(len(self._numbers))[offset:end]]
        if len(page) < limit:
            page += self._following(
                self.matching, end - len(self._numbers), max(offset - len(self._numbers), 0)
            )
        return page

    def page_by_year(self, offset: int, limit: int, newest: bool) -> list[Ranked]:
        """The best first within a year, and documents with no year last."""
        counted = sorted(self._index.years(self.matching).items(), reverse=newest)
        years: list[tuple[Query, int]] = [(Between("year", year, year), count) for year, count in counted]
        years.append((Boolean(must_not=[Between("year", None, None)]), offset + limit))
        page: list[Ranked] = []
        for year, count in years:
            if offset < count and len(page) < limit:
                end, own = offset + limit - len(page), self._numbers.tolist()
                inside = self._index.search(Boolean(filter=[OneOf("number", own), year]), len(own)).numbers
                ranked = list(map(self._pooled, np.flatnonzero(np.isin(own, inside)).tolist()))
                ranked += self._following(Boolean(must=[self.matching], filter=[year]), end - len(ranked), 0)
                page += ranked[offset:end]
            offset = max(offset - count, 0)
        return page

    def _pooled(self, place: int) -> Ranked:
        parts = self._parts[place]
        signals = {name: part for name, part in zip(self._names, parts.tolist(), strict=True) if part}
        return Ranked(int(self._numbers[place]), float(parts.sum()), signals)

    def _following(self, query: Query, end: int, start: int) -> list[Ranked]:
        """Those behind the pool. Their scores are scaled to stay under its last."""
        if end <= start:
            return []
        if not self._scored:
            return [Ranked(number, 0.0, {}) for number in self._index.first(query, end)[start:].tolist()]
        if not len(self._numbers):
            numbers, scores = self._best(query, end)
            name = "words"
        else:
            numbers, scores = self._best(
                Boolean(must=[query], must_not=[OneOf("number", self._numbers.tolist())]), end
            )
            scores, name = self._parts[-1].sum() * scores / (scores + 1), "index"
        pairs = zip(numbers[start:].tolist(), scores[start:].tolist(), strict=True)
        return [Ranked(number, score, {name: score} if score else {}) for number, score in pairs]

    def _best(self, query: Query, limit: int) -> Hits:
        """With all that tie with the last one seen, as an engine may cut a tie anywhere."""
        depth = limit + 1
        numbers, scores = self._index.search(query, depth)
        while len(scores) == depth and scores[-1] == scores[limit - 1]:
            depth *= 8
            numbers, scores = self._index.search(query, depth)
        return Hits(numbers[:limit], scores[:limit])
