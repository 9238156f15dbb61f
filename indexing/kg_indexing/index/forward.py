"""Each document's terms in order, as flat arrays: what rescoring needs of the text, whatever the engine."""

import io
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import filterfalse
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kg_indexing.files import replace_file
from kg_indexing.index.entries import Entry
from kg_indexing.ragged import Ragged, grown
from kg_ontologies.arrays import Floats, Ints, Offsets, Rows

TOKEN = np.dtype([("term", np.int32), ("count", np.uint8), ("title", np.bool_)])
"""`count` is the term's frequency in the document at its first token there, and 0 at the others."""
MOST_BATCHES = 2000
PIECE_BYTES = 2**25

Split = Callable[[str], list[str]]


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Numbers for terms. It only grows, and all versions of a forward index share it."""

    terms: dict[str, int] = field(default_factory=dict)
    words: dict[str, int] = field(default_factory=dict)
    """The term of each word as it is written, in lower case."""

    def learn(self, words: Iterable[str], terms: Iterable[str]) -> None:
        for word, term in zip(words, terms, strict=True):
            self.words[word] = self.terms.setdefault(term, len(self.terms))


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


class ForwardLog:
    """A forward index in a file that only grows. What lies behind the last `seal` is dropped."""

    def __init__(self, path: Path, seal: Sequence[int], split: Split, stem: Split) -> None:
        self._path, self._split, self._stem = path, split, stem
        self._size, self._checksum = seal
        self._vocabulary, self._batches = Vocabulary(), 0
        none = np.zeros(1, np.int32)
        self._forward, self._loaded = Forward.of(self._vocabulary, Ragged.empty(TOKEN), none, none), 0
        if self._size:
            if _checksum(path, self._size) != self._checksum:
                raise ValueError(f"{path} is damaged")
            self._load()

    @property
    def forward(self) -> Forward:
        if self._loaded < self._size:
            self._load()
        return self._forward

    def _load(self) -> None:
        """Piece by piece, into a buffer with room for all: the tokens are never in memory twice."""
        room = self._forward.tokens.reserved((self._size - self._loaded) // TOKEN.itemsize)
        self._forward = replace(self._forward, tokens=room)
        with self._path.open("rb") as file:
            file.seek(self._loaded)
            while self._loaded < self._size:
                batches = []
                while file.tell() < min(self._loaded + PIECE_BYTES, self._size):
                    words, terms, *batch = (np.load(file) for _ in range(5))
                    self._vocabulary.learn(*(a.tobytes().decode().split("\n")[:-1] for a in (words, terms)))
                    batches.append(batch)
                numbers, lengths, tokens = map(np.concatenate, zip(*batches, strict=True))
                self._forward = self._forward.put(numbers, np.concatenate([[0], np.cumsum(lengths)]), tokens)
                self._loaded, self._batches = file.tell(), self._batches + len(batches)

    @property
    def seal(self) -> tuple[int, int]:
        return self._size, self._checksum

    def write(self, stale: Sequence[int], entries: Sequence[Entry]) -> None:
        known, words, terms = self._vocabulary.words, list[str](), list[str]()

        def ids(text: list[str]) -> list[int]:
            for word in filterfalse(known.__contains__, text):
                words.append(word)
                terms.append("".join(self._stem(word)))
                self._vocabulary.learn(words[-1:], terms[-1:])
            return list(map(known.__getitem__, text))

        rows = Rows.of([*([] for _ in stale), *(ids(self._split(entry["text"])) for entry in entries)])
        titles = np.array([0] * len(stale) + [len(self._split(entry["title"])) for entry in entries], int)
        numbers = np.array([*stale, *(entry["number"] for entry in entries)], np.int32)
        batch = numbers, np.diff(rows.starts), _tokens(rows, titles)
        content = _encoded(words, terms, *batch)
        with self._path.open("ab") as file:
            file.truncate(self._size)
            file.write(content)
        self._size, self._checksum = self._size + len(content), zlib.crc32(content, self._checksum)

    def compact(self) -> bool:
        """Write the file anew if much of it is outdated. It then needs its new seal."""
        rows = self.forward.tokens
        if self._batches < MOST_BATCHES and 2 * np.diff(rows.bounds).sum() >= rows.used:
            return False
        numbers, names = np.arange(len(rows.bounds), dtype=np.int32), list(self._vocabulary.terms)
        starts, tokens = rows.take(numbers)
        words = self._vocabulary.words
        content = _encoded(words, [names[id] for id in words.values()], numbers, np.diff(starts), tokens)
        replace_file(self._path, content)
        self._size, self._checksum, self._batches = len(content), zlib.crc32(content), 1
        self._loaded = self._size
        return True


def _checksum(path: Path, size: int) -> int:
    checksum = 0
    with path.open("rb") as file:
        for start in range(0, size, PIECE_BYTES):
            checksum = zlib.crc32(file.read(min(PIECE_BYTES, size - start)), checksum)
    return checksum


def _tokens(rows: Rows, titles: Offsets) -> NDArray[Any]:
    tokens, owners = np.zeros(len(rows.values), TOKEN), rows.owners()
    _, first, counts = np.unique(owners.astype(np.int64) << 32 | rows.values, True, False, True)
    tokens["term"], tokens["count"][first] = rows.values, np.minimum(counts, 255)
    tokens["title"] = np.arange(len(tokens)) < (rows.starts[:-1] + titles)[owners]
    return tokens


def _encoded(words: Iterable[str], terms: Iterable[str], *arrays: NDArray[Any]) -> bytes:
    lines = (np.frombuffer("\n".join([*each, ""]).encode(), np.uint8) for each in (words, terms))
    stream = io.BytesIO()
    for array in (*lines, *arrays):
        np.save(stream, array)
    return stream.getvalue()
