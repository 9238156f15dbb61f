"""Did you mean: a word that the collection lacks gives way to a near one that it uses."""

from collections.abc import Sequence

from kg_indexing.snapshot import Snapshot
from kg_search.ranking.reading import WORD

MOST_RESPELLED = 5
COMMONER = 200
"""A word that is itself in use, once or twice, gives way only to one that is so many times as common."""


def respelled(snapshot: Snapshot, q: str, words: Sequence[str]) -> str | None:
    index, forward = snapshot.index, snapshot.index.forward
    doubtful = {}
    for word in dict.fromkeys(word for word in words if len(word) > 3 and word.isalpha()):
        uses = int(forward.frequencies[forward.ids(index.words(word))].sum())
        if uses <= 2 and not _known(snapshot, word):
            doubtful[word] = uses
    better = {
        word: other.capitalize() if word.istitle() else other
        for word, uses in list(doubtful.items())[:MOST_RESPELLED]
        if (other := _nearest(snapshot, word.lower(), max(uses * COMMONER, 1)))
    }
    return WORD.sub(lambda word: better.get(word[0], word[0]), q) if better else None


def _known(snapshot: Snapshot, word: str) -> bool:
    named = any(snapshot.index.frequency("author", name) for name in snapshot.index.words(word, "author"))
    return named or any(theme.lexicon.meanings(word) for theme in snapshot.themes.values())


def _nearest(snapshot: Snapshot, word: str, least: int) -> str | None:
    """By the fewest slips, and then by the most documents."""
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import extract

    forward, allowed = snapshot.index.forward, 1 if len(word) < 8 else 2
    near = extract(
        word, list(forward.vocabulary.words), scorer=OSA.distance, score_cutoff=allowed, limit=None
    )
    uses = forward.frequencies[forward.word_ids(other for other, _, _ in near)].tolist()
    ranked = [(slips, -n, other) for (other, slips, _), n in zip(near, uses, strict=True) if n >= least]
    return min(ranked)[2] if ranked else None
