"""Which documents match a query, and the signals of those that are worth scoring in full."""

from typing import Literal, TypeAlias, get_args

import numpy as np

from kg_indexing.index.queries import Boolean, OneOf, Query, Terms
from kg_indexing.snapshot import Snapshot
from kg_indexing.vectors.space import Space
from kg_ontologies.arrays import Ints
from kg_ontologies.errors import InputError
from kg_search.ranking.fusion import Pool
from kg_search.ranking.neighbours import neighbours
from kg_search.ranking.reading import Reading, with_concepts
from kg_search.ranking.signals import ConceptSignals, HybridSignals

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
    """It sets the encoder to work. Whatever is done before asking for `pool` is done meanwhile."""

    def __init__(self, snapshot: Snapshot, reading: Reading, mode: Mode, space: Space | None) -> None:
        if mode not in get_args(Mode):
            raise InputError(f"There is no mode {mode!r}. Choose one of: {', '.join(get_args(Mode))}.")
        self.snapshot, self._mode, self._space = snapshot, mode, space
        self.hybrid = mode == "hybrid" and bool(reading.terms)
        self._near = neighbours(snapshot, space, reading) if space and self.hybrid else None
        self.reading = reading = reading if mode == "keywords" else with_concepts(snapshot, reading)
        named = reading.concepts if reading.terms else reading.required
        self._concepts = [] if mode == "keywords" else list({each.term: each for each in named}.values())
        self.scored = bool(reading.terms or self._concepts)
        self.rescored = self.scored and mode != "keywords"
        self._names = Terms("author", self._author_names() if self.hybrid and reading.like is None else {})
        self._clauses = self._scoring_clauses()
        self.strangers = np.zeros(0, np.int32)
        """Those that match by their vector alone. `pool` finds them."""

    @property
    def matching(self) -> Query:
        """All that match, scored as well as the index can."""
        reading = self.reading
        if not self.scored:
            return Boolean(filter=reading.filters) if reading.conditions and reading.like is None else NOTHING
        if reading.wordless:
            return Boolean(must=[Boolean(filter=reading.filters)], should=self._clauses)
        strangers = [OneOf("number", self.strangers.tolist())] if len(self.strangers) else []
        return Boolean(should=[*self._clauses, *strangers], filter=reading.filters)

    def pool(self) -> Pool:
        snapshot, found, forward = self.snapshot, self._from_index(), self.snapshot.index.forward
        signals = (
            HybridSignals(snapshot, self.reading, self._concepts, self._names)
            if self.hybrid
            else ConceptSignals(snapshot, self._concepts)
        )
        if not (self._near and self._space):
            numbers, none = np.array(sorted(found), np.int32), np.zeros(0, np.float32)
            return Pool(numbers, signals.of(numbers), forward, np.zeros(len(found), bool), none, none)
        vector, near = self._near.result()
        cosines = dict(zip(near.numbers.tolist(), near.scores.tolist(), strict=True))
        numbers = np.array(sorted(found.union(cosines)), np.int32)
        values = signals.of(numbers)
        if wordless := {*numbers[values["words"] == 0].tolist()} - found:
            close = {number for number in wordless if cosines[number] >= NEAR}
            self.strangers = self._unmatched(close)
            kept = ~np.isin(numbers, [*wordless - close])
            numbers, values = numbers[kept], {name: each[kept] for name, each in values.items()}
        embedded = self._space.table.holds(snapshot.digests, numbers)
        vectors = self._space.table.vectors(numbers[embedded])
        return Pool(numbers, values, forward, embedded, vectors, vectors @ vector)

    def _scoring_clauses(self) -> list[Terms]:
        counts, forward = self.reading.counts, self.snapshot.index.forward
        if self._mode == "keywords":
            return [Terms("text", counts)]
        themes, emphasis = self.snapshot.themes, NAMED if self.reading.conceptual else 1
        salience = {n.term: float(themes[n.ontology].lexicon.salience[n.concept]) for n in self._concepts}
        clauses = [
            Terms(field, {term: emphasis * weight * each for term, each in salience.items()})
            for field, weight in (("under", UNDER), ("implied", IMPLIED))
        ]
        if self.hybrid:
            keyness = forward.keyness[forward.ids(counts)].tolist()
            words = {term: counts[term] * each for term, each in zip(counts, keyness, strict=True)}
            clauses += [Terms("text", words), self._names]
        return clauses

    def _author_names(self) -> dict[str, float]:
        """The words that are more often an author's name than a word of a text."""
        index, words = self.snapshot.index, self.reading.words
        frequencies = index.forward.frequencies[index.forward.word_ids(words)].tolist()
        return {
            name: AUTHOR
            for word, uses in zip(words, frequencies, strict=True)
            if len(word) > 2 and uses <= 2 + self.snapshot.size / 500
            for name in index.words(word, "author")
            if index.frequency("author", name) > uses
        }

    def _from_index(self) -> set[int]:
        search = self.snapshot.index.search
        found = {*search(self.matching, BY_TERMS if self._mode == "hybrid" else BY_CONCEPTS).numbers.tolist()}
        if self._mode == "hybrid" and self.reading.conceptual:
            unnamed = Boolean([self.matching], must_not=[Terms("text", self.reading.counts)])
            found.update(search(unnamed, BY_TERMS // 2).numbers.tolist())
        return found

    def _unmatched(self, numbers: set[int]) -> Ints:
        """A document with none of the words may still have a concept or an author."""
        if self.reading.wordless:
            return np.zeros(0, np.int32)
        others = [each for each in self._clauses if each.field != "text" and each.weights]
        if others:
            query = Boolean(should=others, filter=[OneOf("number", [*numbers])])
            numbers = numbers.difference(self.snapshot.index.first(query, len(numbers)).tolist())
        return np.array([*numbers], np.int32)
