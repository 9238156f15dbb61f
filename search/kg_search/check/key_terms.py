"""How far another text has the terms that a text is about: those that it repeats, or opens with."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from heapq import nlargest

from kg_search.check.evidence import Evidence
from kg_search.check.wording import Wording

OPENING, MENTION = 0.8, 0.15  # added to the log of a term's count
STOCK_SHARE = 0.3
LEADING = 6
NEARBY = 3  # content words apart at most, for a phrase to count in another order


def key_term_evidence(ours: Wording, theirs: Wording, rivals: Sequence[Wording]) -> Evidence:
    """A term is "own" as far as the rivals lack it, and "rare" if the table of common words does."""
    stock, common = ours.vocabulary.stock_words, ours.vocabulary.rarities
    opening, rarity = ours.sentences[0], ours.rarities
    words = {
        stem: _importance(count, stem in opening.stems) * (STOCK_SHARE if stem in stock else 1)
        for stem, count in ours.counts.items()
    }
    seen = Counter(stem for rival in rivals for stem in rival.counts.keys() & words.keys())
    own = {
        stem: min(weight, 1.6) * rarity[stem] / math.sqrt(1 + seen[stem]) for stem, weight in words.items()
    }
    leading = nlargest(LEADING, own, key=own.__getitem__)
    rare = [stem for stem in words if stem not in common]
    lacking = [stem for stem in words if stem not in theirs.counts and not seen[stem] and words[stem] > 0.5]

    uses = Counter(pair for sentence in ours.sentences for pair in sentence.pairs)
    phrases = {pair: _importance(count, pair in opening.pairs) for pair, count in uses.items()}
    weights = {
        (a, b): weight * (rarity[a] + rarity[b]) / 10 * (STOCK_SHARE if a in stock and b in stock else 1)
        for (a, b), weight in phrases.items()
    }
    exact = (ours.pairs & theirs.pairs) - ours.vocabulary.stock_pairs
    loose = _nearby(theirs, ours) & ours.pairs
    phrases_seen = Counter(pair for rival in rivals for pair in rival.pairs & loose)
    return {
        "cosine": ours.cosine(theirs),
        "leading_words": sum(own[s] for s in leading if s in theirs.counts) / sum(own[s] for s in leading),
        "rare_words": (0.5 + sum(words[s] for s in rare if s in theirs.counts))
        / (2 + sum(map(words.__getitem__, rare))),
        "missing_rare_words": math.log1p(sum(stem not in theirs.counts for stem in rare)),
        "missing_keywords": _log(words[stem] * rarity[stem] / 5 for stem in lacking),
        "phrases": _log(phrases[pair] for pair in exact),
        "loose_phrases": _log(phrases[pair] for pair in loose),
        "phrase_share": math.fsum(weights[pair] for pair in loose) / (1 + math.fsum(weights.values())),
        "own_phrases": _log(phrases[pair] for pair in exact if not phrases_seen[pair]),
        "own_loose_phrases": _log(weights[pair] / (1 + phrases_seen[pair]) for pair in loose),
        "source_length": math.log(len(theirs.counts)),
    }


def _importance(count: int, opens: bool) -> float:
    return math.log(count) + OPENING * opens + MENTION


def _nearby(theirs: Wording, ours: Wording) -> set[tuple[str, str]]:
    return {
        (stem, other)
        for sentence in theirs.sentences
        for place, stem in enumerate(sentence.stems)
        if stem in ours.counts
        for other in sentence.stems[max(0, place - NEARBY) : place + NEARBY + 1]
    }


def _log(weights: Iterable[float]) -> float:
    return math.log1p(math.fsum(weights))
