"""Each document's terms in order, as flat arrays: what rescoring needs of the text, whatever the engine."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kg_indexing.ragged import Ragged, grown
from kg_ontologies.arrays import Floats, Ints, Offsets

TOKEN = np.dtype([("term", np.int32), ("count", np.uint8), ("title", np.bool_)])
"""`count` is the term's frequency in the document at its first token there, and 0 at the others."""


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Numbers for terms. It only grows, and all versions of a forward index share it."""

    terms: dict[str, int] = field(default_factory=dict)
    words: dict[str, int] = field(default_factory=dict)
    """The term of each word as it is written, in lower case."""


@dataclass(frozen=True, eq=False)
class Forward:
    vocabulary: Vocabulary
    tokens: Ragged
    frequencies: Ints
    """How many documents have each term. The last entry, 0, answers for an unknown term, -1."""
    titled: Ints
    """How many have it in their title."""
    mean_length: float
    idf: Floats
    keyness: Floats
    """Authors put a term in the title if it names a subject: the root of how often they do, smoothed."""
    weights: Floats
    """`idf` times `keyness`."""

    @classmethod
    def of(cls, vocabulary: Vocabulary, tokens: Ragged, frequencies: Ints, titled: Ints) -> "Forward":
        lengths = np.diff(tokens.bounds)
        size = int(np.count_nonzero(lengths))
        idf = np.log((size + 1) / (frequencies + 0.5), dtype=np.float32)
        keyness = np.sqrt((titled + 0.5) / (frequencies + 3), dtype=np.float32)
        mean_length = max(int(lengths.sum()), 1) / max(size, 1)
        return cls(vocabulary, tokens, frequencies, titled, mean_length, idf, keyness, idf * keyness)

    def ids(self, terms: Iterable[str]) -> Ints:
        return self._look_up(self.vocabulary.terms, terms)

    def word_ids(self, words: Iterable[str]) -> Ints:
        """The terms of words that some document has used, and -1 for the others."""
        return self._look_up(self.vocabulary.words, map(str.lower, words))

    def _look_up(self, known: dict[str, int], keys: Iterable[str]) -> Ints:
        size = len(self.frequencies) - 1
        return np.array([id if (id := known.get(key, -1)) < size else -1 for key in keys], np.int32)

    def put(self, numbers: Ints, starts: Offsets, tokens: NDArray[Any]) -> "Forward":
        """The last row of a number counts. An empty one removes the document."""
        size, distinct = len(self.vocabulary.terms) + 1, np.unique(numbers)
        frequencies, titled = grown(self.frequencies, size), grown(self.titled, size)
        rows = self.tokens.put(numbers, starts, tokens)
        old = self.tokens.take(distinct[distinct < len(self.tokens.bounds)])[1]
        new = tokens if len(distinct) == len(numbers) else rows.take(distinct)[1]
        for sign, part in ((-1, old), (1, new)):
            first = part["count"] > 0
            frequencies += sign * np.bincount(part["term"][first], minlength=size)
            titled += sign * np.bincount(part["term"][first & part["title"]], minlength=size)
        return Forward.of(self.vocabulary, rows, frequencies, titled)
