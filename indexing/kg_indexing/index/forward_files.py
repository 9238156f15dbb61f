"""A forward index on disk: its tokens in a file that only grows, and the rest in one that is replaced."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count, filterfalse
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kg_indexing.files import Arrays, load_arrays, pack_lines, replace_file, save_arrays, unpack_lines
from kg_indexing.index.entries import Entry
from kg_indexing.index.forward import TOKEN, Forward, Vocabulary
from kg_indexing.ragged import Ragged
from kg_ontologies.arrays import Ints, Offsets, Rows

Split = Callable[[str], list[str]]


class ForwardFiles:
    """Opens as it was last saved. Tokens that were written after that are dropped."""

    def __init__(self, folder: Path, split: Split, stem: Split, fresh: bool) -> None:
        self._tokens, self._state = folder / "forward", folder / "forward.npz"
        self._split, self._stem = split, stem
        self._unread: list[tuple[Ints, Offsets]] = []
        """The rows at the end of the file that `_forward` lacks: a load does not hold them in memory."""
        none = np.zeros(1, np.int32)
        self._forward, self._checksum = Forward.of(Vocabulary(), Ragged.empty(TOKEN), none, none), 0
        if not fresh:
            self._load(load_arrays(self._state))
        self._length = self._forward.tokens.used

    def _load(self, saved: Arrays) -> None:
        length, self._checksum = saved["seal"].tolist()
        entries = Ragged.empty(TOKEN).reserved(length).entries
        content = entries[:length].view(np.uint8).data
        if length:
            with self._tokens.open("rb") as file:
                file.readinto(content)
        if zlib.crc32(content) != self._checksum:
            raise ValueError(f"{self._tokens} is damaged")
        terms = dict(zip(unpack_lines(saved["terms"]), count()))
        words = dict(zip(unpack_lines(saved["words"]), saved["word_terms"].tolist(), strict=True))
        tokens = Ragged(saved["bounds"], entries, length)
        self._forward = Forward.of(Vocabulary(terms, words), tokens, saved["frequencies"], saved["titled"])

    @property
    def forward(self) -> Forward:
        if self._unread:
            tokens = self._forward.tokens
            forward = replace(self._forward, tokens=tokens.reserved(self._length - tokens.used))
            for numbers, starts in self._unread:
                offset = forward.tokens.used * TOKEN.itemsize
                forward = forward.put(
                    numbers, starts, np.fromfile(self._tokens, TOKEN, starts[-1], "", offset)
                )
            self._forward, self._unread = forward, []
        return self._forward

    def write(self, stale: Sequence[int], entries: Sequence[Entry]) -> None:
        rows = Rows.of([*([] for _ in stale), *(self._learn(entry["text"]) for entry in entries)])
        titles = np.array([0] * len(stale) + [len(self._split(entry["title"])) for entry in entries], int)
        content = _tokens(rows, titles).tobytes()
        with self._tokens.open("ab") as file:
            file.truncate(self._length * TOKEN.itemsize)
            file.write(content)
        self._length, self._checksum = self._length + len(rows.values), zlib.crc32(content, self._checksum)
        self._unread.append((np.array([*stale, *(e["number"] for e in entries)], np.int32), rows.starts))

    def _learn(self, text: str) -> list[int]:
        """The text's terms. Its new words join the vocabulary."""
        words, known, terms = (
            self._split(text),
            self._forward.vocabulary.words,
            self._forward.vocabulary.terms,
        )
        for word in filterfalse(known.__contains__, words):
            known[word] = terms.setdefault("".join(self._stem(word)), len(terms))
        return list(map(known.__getitem__, words))

    def save(self) -> None:
        forward = self.forward
        if 2 * np.diff(forward.tokens.bounds).sum() < self._length:  # most of the file is outdated
            forward = self._forward = replace(forward, tokens=forward.tokens.packed())
            content = forward.tokens.entries[: forward.tokens.used].tobytes()
            replace_file(self._tokens, content)
            self._length, self._checksum = forward.tokens.used, zlib.crc32(content)
        words = forward.vocabulary.words
        state = {
            "seal": np.array([self._length, self._checksum]),
            "terms": pack_lines(forward.vocabulary.terms),
            "words": pack_lines(words),
            "word_terms": np.fromiter(words.values(), np.int32),
            "bounds": forward.tokens.bounds,
            "frequencies": forward.frequencies,
            "titled": forward.titled,
        }
        save_arrays(self._state, state)


def _tokens(rows: Rows, titles: Offsets) -> NDArray[Any]:
    tokens, owners = np.zeros(len(rows.values), TOKEN), rows.owners()
    _, first, counts = np.unique(owners.astype(np.int64) << 32 | rows.values, True, False, True)
    tokens["term"], tokens["count"][first] = rows.values, np.minimum(counts, 255)
    tokens["title"] = np.arange(len(tokens)) < (rows.starts[:-1] + titles)[owners]
    return tokens
