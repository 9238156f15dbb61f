"""Align the sentences of two texts."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from kg_search.check.wording import Sentence, Wording

FEWEST_SHARED = 3  # content words that two aligned sentences have in common
LEAST_SHARE = 0.3  # of the lighter sentence's weight
MOST_PLACES = 50  # of one word that are tried, which keeps long, repetitive texts from taking quadratic time
CLOSE = 0.5  # the share from which two sentences are alike enough to be evidence by themselves
VERBATIM = 0.8  # share of the shorter sentence's three-word runs that makes it a copy


@dataclass(frozen=True)
class Alignment:
    """`share` is the part of the lighter sentence's weight that the other has too."""

    ours: Sentence
    theirs: Sentence
    share: float
    verbatim: bool


def align(ours: Wording, theirs: Wording) -> list[Alignment]:
    """Each sentence of either text with its nearest in the other, whatever their order, splits and joins."""
    places: defaultdict[str, list[int]] = defaultdict(list)
    for j, sentence in enumerate(theirs.sentences):
        for stem in dict.fromkeys(sentence.stems):
            places[stem].append(j)
    shared: defaultdict[tuple[int, int], list[float]] = defaultdict(list)
    for i, sentence in enumerate(ours.sentences):
        for stem in dict.fromkeys(sentence.stems):
            for j in places[stem][:MOST_PLACES]:
                shared[i, j].append(ours.rarities[stem])
    weights = {pair: sum(rarities) for pair, rarities in shared.items() if len(rarities) >= FEWEST_SHARED}

    alignments = []
    ours_done, theirs_done = set(), set()
    for i, j in sorted(weights, key=lambda pair: (-round(weights[pair], 3), pair)):
        if i in ours_done and j in theirs_done:
            continue
        a, b = ours.sentences[i], theirs.sentences[j]
        share = weights[i, j] / min(_weight(a, ours), _weight(b, theirs))
        second = i in ours_done or j in theirs_done
        if share >= (CLOSE if second else LEAST_SHARE):
            verbatim = len(a.runs & b.runs) >= VERBATIM * min(len(a.runs), len(b.runs))
            alignments.append(Alignment(a, b, min(share, 1.0), verbatim))
            ours_done.add(i)
            theirs_done.add(j)
    return sorted(alignments, key=lambda one: (one.ours.start, one.theirs.start))


def information(ours: Wording, alignments: Sequence[Alignment]) -> float:
    """The summed rarity of the words that aligned sentences share, without stock words and set phrases."""
    vocabulary = ours.vocabulary
    shared = {stem for one in alignments for stem in set(one.ours.stems).intersection(one.theirs.stems)}
    expected = {second for one in alignments for _, second in one.ours.pairs & vocabulary.stock_pairs}
    return math.fsum(ours.rarities[stem] for stem in shared - expected - vocabulary.stock_words)


def _weight(sentence: Sentence, wording: Wording) -> float:
    return sum(map(wording.rarities.__getitem__, dict.fromkeys(sentence.stems)))
