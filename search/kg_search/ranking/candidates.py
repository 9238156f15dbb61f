"""Which documents match a query, and the signals of those that are worth scoring in full."""

from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np

from kg_indexing.index.queries import Boolean, OneOf, Query, Terms
from kg_indexing.snapshot import Snapshot
from kg_indexing.vectors.space import Space
from kg_ontologies.arrays import Floats, Ints
from kg_search.ranking.fusion import Pool, Signals
from kg_search.ranking.neighbours import neighbours
from kg_search.ranking.reading import Reading
from kg_search.ranking.signals import concept_signals, hybrid_signals
from kg_search.ranking.words import K1

Mode: TypeAlias = Literal["hybrid", "concepts", "keywords"]

BY_TERMS, BY_CONCEPTS = 80, 300
"""How many candidates come from the index in modes `hybrid` and `concepts`."""
NEAR = 0.35
"""The cosine from which a document matches with none of the query's words."""
UNDER, IMPLIED, AUTHOR = 0.15, 0.03, 0.5
"""The weights of these fields in the index, beside a word's keyness."""
NAMED = 3
"""And so many times that, in a query that only names concepts."""
NOTHING = OneOf("number", [])


class Candidates:
    def __init__(self, snapshot: Snapshot, reading: Reading, mode: Mode, space: Space | None) -> None:
        self._snapshot, self._reading, self._mode = snapshot, reading, mode
        self._forward = snapshot.index.forward
        self._space = space if mode == "hybrid" and reading.terms else None
        named = reading.concepts if reading.terms else reading.required
        self.concepts = [] if mode == "keywords" else list({each.term: each for each in named}.values())
        """Those that rank."""
        self._strangers: list[int] = []
        """Those that match by their vector alone."""
        self._total: int | None = None

    @cached_property
    def _clauses(self) -> list[Query]:
        counts = self._reading.counts
        if self._mode == "keywords":
            return [Terms("text", counts)]
        salience = {
            n.term: float(self._snapshot.themes[n.ontology].lexicon.salience[n.concept])
            for n in self.concepts
        }
        emphasis = NAMED if self._reading.conceptual else 1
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

    @property
    def total(self) -> int:
        if self._total is None:
            self._total = self._snapshot.index.count(self.matching)
        return self._total

    def pool(self) -> Pool:
        if not self._space:
            return self._unembedded(self._from_index())
        with ThreadPoolExecutor(1) as beside:  # the encoder and the index both let go of the interpreter
            by_vector = beside.submit(neighbours, self._snapshot, self._space, self._reading)
            found = self._from_index()
            self._total = self.total  # there is time for it now
        if not (result := by_vector.result()):
            return self._unembedded(found)
        vector, near = result
        numbers = np.union1d(found, near.numbers)
        signals = self._signals(numbers)
        if wordless := {*numbers[signals["words"] == 0].tolist()} - {*found.tolist()}:
            if strangers := wordless.intersection(near.numbers[near.scores >= NEAR].tolist()):
                self._strangers, self._total = [*strangers], None
            kept = ~np.isin(numbers, [*wordless - strangers])
            numbers, signals = numbers[kept], {name: values[kept] for name, values in signals.items()}
        embedded = self._space.table.holds(self._snapshot.digests, numbers)
        vectors = self._space.table.vectors(numbers[embedded])
        return Pool(numbers, signals, self._forward, embedded, vectors, vectors @ vector)

    def _unembedded(self, numbers: Ints) -> Pool:
        none = np.zeros(0, np.float32)
        return Pool(numbers, self._signals(numbers), self._forward, np.zeros(len(numbers), bool), none, none)

    def _from_index(self) -> Ints:
        search = self._snapshot.index.search
        numbers = search(self.matching, BY_TERMS if self._mode == "hybrid" else BY_CONCEPTS).numbers
        if self._mode == "hybrid" and self._reading.conceptual:
            unnamed = Boolean([self.matching], must_not=[Terms("text", self._reading.counts)])
            return np.union1d(numbers, search(unnamed, BY_TERMS // 2).numbers)
        return np.sort(numbers)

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
