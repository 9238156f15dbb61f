"""The indexed documents nearest to a text, with their subjects as they stand now."""

from collections import Counter
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from kg_indexing.index.queries import Boolean, OneOf, Terms
from kg_indexing.snapshot import Snapshot
from kg_indexing.themes import Theme
from kg_ontologies.arrays import Floats, Ints, Rows
from kg_search.suggestion.bags import Bag, Text, hashed, stored_bags, words
from kg_search.suggestion.memory import Memory
from kg_search.suggestion.tables import Table, best, summed

FETCHED = 50
"""Of the documents that the memory lacks, so many are compared with a text."""
QUERY_WORDS = 25
MOST_FILTERED = 2000
"""More documents than this are not listed in a query. Hits are sifted afterwards."""
MOST_KEPT = 5000

_INDEXED: WeakKeyDictionary[Theme, Ints] = WeakKeyDictionary()


def indexed(snapshot: Snapshot, theme: Theme) -> Ints:
    """The documents that people gave a subject of this ontology."""
    if theme not in _INDEXED:  # every request for the status asks
        _INDEXED[theme] = snapshot.numbers[np.diff(theme.subjects(snapshot.numbers).starts) > 0]
    return _INDEXED[theme]


class Pool:
    """The documents that may be neighbours. Each has a place: first those of the memory, then the others.

    The others are new, changed, or beyond the memory's sample. The text index finds the likely ones.
    """

    def __init__(self, theme: Theme, memory: Memory, members: Ints, unchanged: Ints) -> None:
        """`unchanged` are the documents whose text is still what the memory knows."""
        self.theme, self.memory = theme, memory
        self._current = np.isin(memory.numbers, np.intersect1d(members, unchanged))
        self._others: Ints = np.setdiff1d(members, memory.numbers[self._current])
        # A place that is out of date is never near a text, so any document may stand there.
        self.numbers: Ints = np.concatenate([memory.numbers * self._current, self._others])
        self.subjects = Table.of(theme.subjects(self.numbers))
        self._bags: dict[int, Bag] = {}

    def similarities(self, snapshot: Snapshot, text: Text, itself: int | None = None) -> Floats:
        """The cosine with the document at each place. It is 0 for those that were not compared."""
        memory, known = self.memory, len(self._current)
        vector = text.bag.vector(memory.weights)
        cosines = summed(memory.postings, text.bag.terms, vector, len(self.numbers))
        cosines[:known] *= self._current
        if len(self._others):
            dense = np.zeros_like(memory.weights)
            dense[text.bag.terms] = vector
            numbers = self._likely(snapshot, text)
            cosines[known + self._others.searchsorted(numbers)] = [
                dense[bag.terms] @ bag.vector(memory.weights) for bag in self._read(snapshot, numbers)
            ]
        if itself is not None:
            cosines[self.numbers == itself] = 0
        return np.minimum(cosines, np.float32(1))

    def carriers(self, concept: int, similarities: Floats, limit: int) -> Ints:
        """The places of the nearest documents that have this subject."""
        places = self._documents.row(concept)
        return places[best(similarities[places], limit)]

    @cached_property
    def _documents(self) -> Rows:
        subjects = Rows(*self.subjects[:2])
        counts = np.bincount(subjects.values, minlength=len(self.theme.ontology))
        starts = np.concatenate([[0], np.cumsum(counts)])
        return Rows(starts, subjects.owners()[np.argsort(subjects.values, kind="stable")])

    def _likely(self, snapshot: Snapshot, text: Text) -> Ints:
        if len(self._others) <= FETCHED:
            return self._others
        counts = Counter(words(snapshot, text.record))
        stems, factors = list(counts), 1 + np.log(list(counts.values()), dtype=np.float32)
        telling = best(factors * self.memory.idf[hashed(stems)], QUERY_WORDS)
        query = Terms("text", {stems[i]: float(factors[i]) for i in telling})
        if len(self._others) <= MOST_FILTERED:
            among = OneOf("number", self._others.tolist())
            return snapshot.index.search(Boolean(must=[query], filter=[among]), FETCHED).numbers
        hits = snapshot.index.search(query, FETCHED * snapshot.size // len(self._others)).numbers
        places = np.minimum(self._others.searchsorted(hits), len(self._others) - 1)
        likely: Ints = hits[self._others[places] == hits][:FETCHED]
        return likely

    def _read(self, snapshot: Snapshot, numbers: Ints) -> list[Bag]:
        if len(self._bags) > MOST_KEPT:
            self._bags = {}
        bags = self._bags  # another thread may start a new one
        new = np.array([number for number in numbers.tolist() if number not in bags], np.int32)
        read = (bag for _, bag in stored_bags(snapshot, self.theme, new))
        bags.update(zip(new.tolist(), read, strict=True))
        return [bags[number] for number in numbers.tolist()]
