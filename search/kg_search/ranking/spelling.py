"""Did you mean: a word that the collection lacks gives way to a near one that it uses."""

from collections.abc import Sequence
from itertools import compress, islice

import numpy as np

from kg_indexing.files import Arrays
from kg_indexing.snapshot import Snapshot
from kg_search.ranking.reading import WORD

MOST_RESPELLED = 5
RARE, COMMONER = 2, 200
"""A word that is itself in use, though rarely, gives way only to one that is so many times as common."""


def respelled(snapshot: Snapshot, q: str, words: Sequence[str]) -> str | None:
    index, forward = snapshot.index, snapshot.index.forward
    distinct = list(dict.fromkeys(word for word in words if len(word) > 3 and word.isalpha()))
    rare = compress(distinct, forward.frequencies[forward.word_ids(distinct)] <= RARE)
    counted = ((word, int(forward.frequencies[forward.ids(index.words(word))].sum())) for word in rare)
    doubtful = ((word, uses) for word, uses in counted if uses <= RARE and not _known(snapshot, word))
    better = {
        word: other.capitalize() if word.istitle() else other
        for word, uses in islice(doubtful, MOST_RESPELLED)
        if (other := _nearest(snapshot, word.lower(), max(uses * COMMONER, 1)))
    }
    return WORD.sub(lambda word: better.get(word[0], word[0]), q) if better else None


def _known(snapshot: Snapshot, word: str) -> bool:
    named = any(snapshot.index.frequency("author", name) for name in snapshot.index.words(word, "author"))
    return named or any(theme.lexicon.meanings(word) for theme in snapshot.themes.values())


def _nearest(snapshot: Snapshot, word: str, least: int) -> str | None:
    """By the fewest slips, and then by the most documents."""
    from rapidfuzz.distance import OSA

    forward, allowed = snapshot.index.forward, 1 if len(word) < 8 else 2
    table = snapshot.models.get("spelling", lambda: _table(list(forward.vocabulary.words)))
    start, end = np.searchsorted(table["lengths"], [len(word) - allowed, len(word) + allowed + 1])
    # A slip takes away at most one letter and brings at most one, so most words are ruled out unread.
    differing = np.bitwise_count(table["letters"][start:end] ^ _table([word])["letters"])
    ends = table["ends"][start:end][differing <= 2 * allowed].tolist()
    lengths = table["lengths"][start:end][differing <= 2 * allowed].tolist()
    others = [
        table["text"][at - n : at].tobytes().decode("utf-32-le") for at, n in zip(ends, lengths, strict=True)
    ]
    near = {other: slips for other in others if (slips := OSA.distance(word, other)) <= allowed}
    uses = forward.frequencies[forward.word_ids(near)].tolist()
    ranked = [(near[other], -n, other) for other, n in zip(near, uses, strict=True) if n >= least]
    return min(ranked)[2] if ranked else None


def _table(words: list[str]) -> Arrays:
    """The words by length, with a bit for each letter that they have."""
    words = sorted(words, key=len)
    lengths, text = (
        np.fromiter(map(len, words), np.int64),
        np.frombuffer("".join(words).encode("utf-32-le"), "<u4"),
    )
    ends = np.cumsum(lengths)
    letters = np.bitwise_or.reduceat(np.uint32(1) << text % 32, ends - lengths)
    return {"lengths": lengths, "ends": ends, "text": text, "letters": letters}
