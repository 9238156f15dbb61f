"""Which documents match a query, and the signals of those that are worth scoring in full."""

import re
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np

from kg_indexing.index.queries import Boolean, Hits, OneOf, Query, Terms
from kg_indexing.snapshot import Snapshot
from kg_indexing.vectors.space import Space
from kg_ontologies.arrays import Floats, Ints
from kg_search.ranking.fusion import Pool, Signals
from kg_search.ranking.reading import Reading
from kg_search.ranking.signals import CONCEPTUAL, concept_signals, hybrid_signals
from kg_search.ranking.words import K1

Mode: TypeAlias = Literal["hybrid", "concepts", "keywords"]

BY_TERMS, BY_CONCEPTS, BY_VECTOR = 80, 300, 50
"""How many candidates come from the index in modes `hybrid` and `concepts`, and from the vectors."""
NEAR = 0.35
"""The cosine from which a document matches with none of the query's words."""
UNDER, IMPLIED, AUTHOR = 0.15, 0.03, 0.5
"""The weights of these fields in the index, beside a word's keyness."""
NOTHING = OneOf("number", [])
_TOKEN = re.compile(r"[^\W_]+|\S")


class Candidates:
    def __init__(self, snapshot: Snapshot, reading: Reading, mode: Mode, space: Space | None) -> None:
        self._snapshot, self._reading, self._mode = snapshot, reading, mode
        self._forward = snapshot.index.forward
        self._space = space if mode == "hybrid" and reading.terms else None
        self.concepts = [] if mode == "keywords" else reading.concepts if reading.terms else reading.required
        """Those that rank."""
        self.concepts = list({each.term: each for each in self.concepts}.values())
        self._strangers: list[int] = []

    @cached_property
    def _clauses(self) -> list[Query]:
        counts = self._reading.counts
        if self._mode == "keywords":
            return [Terms("text", counts)]
        salience = {
            n.term: float(self._snapshot.themes[n.ontology].lexicon.salience[n.concept])
            for n in self.concepts
        }
        emphasis = CONCEPTUAL / 2 if self._reading.conceptual else 1
        clauses: list[Query] = [
            Terms(field, {term: emphasis * weight * each for term, each in salience.items()})
            for field, weight in (("under", UNDER), ("implied", IMPLIED))
        ]
        if self._mode == "hybrid":
            keyness = self._forward.keyness[self._forward.ids(counts)].tolist()
            words = {term: counts[term] * each for term, each in zip(counts, keyness, strict=True)}
            clauses += [Terms("text", words), self._names]
        return clauses

    @cached_property
    def _names(self) -> Terms:
        """The words that are more often an author's name than a word of a text."""
        index, forward, names = self._snapshot.index, self._forward, dict[str, float]()
        for word in self._reading.words if self._reading.like is None else ():
            uses = forward.frequencies[forward.word_ids([word])[0]]
            if len(word) > 2 and uses <= 2 + self._snapshot.size / 500:
                names |= {
                    n: AUTHOR for n in index.words(word, "author") if index.frequency("author", n) > uses
                }
        return Terms("author", names)

    @property
    def matching(self) -> Query:
        """All that match, scored as well as the index can. Ask for `pool` first, as vectors add some."""
        reading = self._reading
        if not reading.terms and not self.concepts:
            return Boolean(filter=reading.filters) if reading.conditions and reading.like is None else NOTHING
        strangers = [OneOf("number", self._strangers)] if self._strangers else []
        return Boolean(should=[*self._clauses, *strangers], filter=reading.filters)

    def pool(self) -> Pool:
        snapshot = self._snapshot
        numbers = snapshot.index.search(self.matching, BY_TERMS if self._mode == "hybrid" else BY_CONCEPTS)[0]
        if self._mode == "hybrid" and self._reading.conceptual:
            unnamed = Boolean([self.matching], must_not=[Terms("text", self._reading.counts)])
            numbers = np.union1d(numbers, snapshot.index.search(unnamed, BY_TERMS // 2).numbers)
        vector = self._vector()
        if vector is None or not self._space:
            numbers, none = np.sort(numbers), np.zeros(0, np.float32)
            return Pool(
                numbers, self._signals(numbers), self._forward, np.zeros(len(numbers), bool), none, none
            )
        table, near = self._space.table, self._nearest(self._space, vector)
        found, numbers = numbers, np.union1d(numbers, near.numbers)
        signals = self._signals(numbers)
        wordless = {*numbers[signals["words"] == 0].tolist()} - {*found.tolist()}
        if wordless:
            self._strangers = [*wordless.intersection(near.numbers[near.scores >= NEAR].tolist())]
            kept = ~np.isin(numbers, [*wordless.difference(self._strangers)])
            numbers, signals = numbers[kept], {name: values[kept] for name, values in signals.items()}
        embedded = table.holds(snapshot.digests, numbers)
        vectors = table.vectors(numbers[embedded])
        return Pool(numbers, signals, self._forward, embedded, vectors, vectors @ vector)

    def _vector(self) -> Floats | None:
        """In the mean of the query's tokens, a word counts by its idf here, and a stop word hardly."""
        if not self._space:
            return None
        if self._reading.like is not None:
            like = np.array([self._reading.like], np.int32)
            held = self._space.table.holds(self._snapshot.digests, like)[0]
            return self._space.table.vectors(like)[0] if held else None
        words, tokens = self._reading.words, _TOKEN.findall(self._reading.text)
        idf = dict(zip(words, self._forward.idf[self._forward.word_ids(words)].tolist(), strict=True))
        return self._space.encoder.encode_weighted(tokens, [idf.get(token, 0) + 0.5 for token in tokens])

    def _nearest(self, space: Space, vector: Floats) -> Hits:
        snapshot, filters = self._snapshot, self._reading.filters
        among = snapshot.numbers
        if filters:
            # A broad filter lets enough of the nearest through, and is slow to list in full.
            wide = space.table.nearest(snapshot.digests, among, vector, 8 * BY_VECTOR).numbers.tolist()
            among = snapshot.index.search(
                Boolean(filter=[OneOf("number", wide), *filters]), len(wide)
            ).numbers
            if len(among) < BY_VECTOR:
                among = snapshot.index.search(Boolean(filter=filters), snapshot.size).numbers
        return space.table.nearest(snapshot.digests, among, vector, BY_VECTOR)

    def _signals(self, numbers: Ints) -> Signals:
        if self._mode == "concepts" or not self._reading.terms:
            return concept_signals(self._snapshot, self.concepts, numbers)
        return hybrid_signals(self._snapshot, self._reading, self.concepts, numbers, self._authors(numbers))

    def _authors(self, numbers: Ints) -> Floats:
        scores = np.zeros(len(numbers), np.float32)
        if self._names.weights:
            among = Boolean(must=[self._names], filter=[OneOf("number", numbers.tolist())])
            hits = self._snapshot.index.search(among, len(numbers))
            scores[np.searchsorted(numbers, hits.numbers)] = hits.scores / (K1 + 1)
        return scores
