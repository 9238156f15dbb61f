"""How far another text has the terms that a text is about: those that it repeats, or opens with."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from heapq import nlargest

from kg_search.check.evidence import Evidence
from kg_search.check.wording import Wording

OPENING, MENTION = 0.8, 0.15  # added to the log of a term's count
KEY, MOST_IMPORTANCE = 0.5, 1.6
STOCK_SHARE = 0.3
LEADING = 6
NEARBY = 3  # content words apart at most, for a phrase to count in another order


class KeyTerms:
    """A term is "own" as far as the rivals lack it, and "rare" if the table of common words does."""

    def __init__(self, text: Wording) -> None:
        stock, rarity = text.vocabulary.stock_words, text.rarities
        opening = text.sentences[0]
        self._text = text
        self._words = {
            stem: _importance(count, stem in opening.stems) * (STOCK_SHARE if stem in stock else 1)
            for stem, count in text.counts.items()
        }
        self._rare = {stem: w for stem, w in self._words.items() if stem not in text.vocabulary.rarities}
        uses = Counter(pair for sentence in text.sentences for pair in sentence.pairs)
        self._phrases = {pair: _importance(count, pair in opening.pairs) for pair, count in uses.items()}
        self._weights = {
            (a, b): weight * (rarity[a] + rarity[b]) / 10 * (STOCK_SHARE if a in stock and b in stock else 1)
            for (a, b), weight in self._phrases.items()
        }

    def evidence(self, theirs: Wording, rivals: Sequence[Wording]) -> Evidence:
        return self._of_words(theirs, rivals) | self._of_phrases(theirs, rivals)

    def _of_words(self, theirs: Wording, rivals: Sequence[Wording]) -> Evidence:
        rarity, rare, present = self._text.rarities, self._rare, theirs.counts
        key = {stem: weight for stem, weight in self._words.items() if weight > KEY}
        seen = {stem: sum([stem in rival.counts for rival in rivals]) for stem in key}
        own = {
            stem: min(w, MOST_IMPORTANCE) * rarity[stem] / math.sqrt(1 + seen[stem])
            for stem, w in key.items()
        }
        leading = nlargest(LEADING, own, key=own.__getitem__)
        return {
            "cosine": self._text.cosine(theirs),
            "leading_words": sum(own[s] for s in leading if s in present)
            / (1 + sum(own[s] for s in leading)),
            "rare_words": (0.5 + sum(w for s, w in rare.items() if s in present)) / (2 + sum(rare.values())),
            "missing_rare_words": math.log1p(len(rare.keys() - present.keys())),
            "missing_keywords": _log(key[s] * rarity[s] / 5 for s in key if s not in present and not seen[s]),
            "source_length": math.log(len(present)),
        }

    def _of_phrases(self, theirs: Wording, rivals: Sequence[Wording]) -> Evidence:
        ours, phrases, weights = self._text, self._phrases, self._weights
        exact = (ours.pairs & theirs.pairs) - ours.vocabulary.stock_pairs
        loose = _nearby(theirs, ours)
        seen = Counter(pair for rival in rivals for pair in rival.pairs & loose)
        return {
            "phrases": _log(phrases[pair] for pair in exact),
            "loose_phrases": _log(phrases[pair] for pair in loose),
            "phrase_share": math.fsum(weights[pair] for pair in loose) / (1 + math.fsum(weights.values())),
            "own_phrases": _log(phrases[pair] for pair in exact if not seen[pair]),
            "own_loose_phrases": _log(weights[pair] / (1 + seen[pair]) for pair in loose),
        }


def _importance(count: int, opens: bool) -> float:
    return math.log(count) + OPENING * opens + MENTION


def _nearby(theirs: Wording, ours: Wording) -> set[tuple[str, str]]:
    pairs: set[tuple[str, str]] = set()
    for sentence in theirs.sentences:
        for step in range(1, NEARBY + 1):
            pairs.update(zip(sentence.stems, sentence.stems[step:], strict=False))
    return {(a, b) for a, b in ours.pairs if (a, b) in pairs or (b, a) in pairs}


def _log(weights: Iterable[float]) -> float:
    return math.log1p(math.fsum(weights))
