"""Align the sentences of two texts."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from kg_search.check.wording import Sentence, Wording

FEWEST_SHARED = 3  # content words that two sentences have in common
LEAST_SHARE = 0.3  # of the lighter sentence's weight
NEIGHBOUR_SHARE = 0.15  # enough, with a word less, next to two sentences that are aligned
CLOSE = 0.5
VERBATIM = 0.8  # share of the shorter sentence's three-word runs that makes it a copy
MOST_PLACES = 50  # of one word that are tried, which keeps long, repetitive texts from taking quadratic time


@dataclass(frozen=True)
class Alignment:
    ours: Sentence
    theirs: Sentence
    share: float
    """The part of the lighter sentence's weight that the other has too."""
    firm: bool
    """Close, or one of several in a row: evidence by itself, whatever the rest of the text."""

    @property
    def verbatim(self) -> bool:
        ours, theirs = self.ours.runs, self.theirs.runs
        return len(ours & theirs) >= VERBATIM * min(len(ours), len(theirs)) > 0


def align(ours: Wording, theirs: Wording) -> list[Alignment]:
    """In any order: one to one, then the neighbours of those, then sentences that were split or joined."""
    shared, a, b = _shared(ours, theirs), ours.weights, theirs.weights
    weights = {pair: sum(rarities) for pair, rarities in shared.items() if len(rarities) >= FEWEST_SHARED - 1}
    shares = {(i, j): min(1.0, weight / min(a[i], b[j])) for (i, j), weight in weights.items()}
    ranked = sorted(weights, key=lambda pair: (-round(weights[pair], 3), pair))
    chosen: set[tuple[int, int]] = set()
    ours_done, theirs_done = set[int](), set[int]()

    def in_a_row(i: int, j: int) -> bool:
        return (i - 1, j - 1) in chosen or (i + 1, j + 1) in chosen

    def one_to_one(i: int, j: int) -> bool:
        free = i not in ours_done and j not in theirs_done
        return free and len(shared[i, j]) >= FEWEST_SHARED and shares[i, j] >= LEAST_SHARE

    def neighbour(i: int, j: int) -> bool:
        return (
            i not in ours_done and j not in theirs_done and in_a_row(i, j) and shares[i, j] >= NEIGHBOUR_SHARE
        )

    def split_or_joined(i: int, j: int) -> bool:
        left_over = a[i] if i not in ours_done else b[j] if j not in theirs_done else math.inf
        return len(shared[i, j]) >= FEWEST_SHARED and weights[i, j] / left_over >= (LEAST_SHARE + CLOSE) / 2

    for fits in (one_to_one, neighbour, split_or_joined):
        for i, j in ranked:
            if fits(i, j):
                chosen.add((i, j))
                ours_done.add(i)
                theirs_done.add(j)
    return [
        Alignment(
            ours.sentences[i], theirs.sentences[j], shares[i, j], shares[i, j] >= CLOSE or in_a_row(i, j)
        )
        for i, j in sorted(chosen)
    ]


def _shared(ours: Wording, theirs: Wording) -> dict[tuple[int, int], list[float]]:
    """The rarities of the words that two sentences share."""
    shared = defaultdict(list)
    for stem, places in ours.places.items():
        if stem in theirs.counts:
            for pair in product(places, theirs.places[stem][:MOST_PLACES]):
                shared[pair].append(ours.rarities[stem])
    return shared


def information(ours: Wording, alignments: Sequence[Alignment]) -> float:
    """The summed rarity of the words that aligned sentences share, without stock words and set phrases."""
    vocabulary = ours.vocabulary
    shared = {stem for one in alignments for stem in set(one.ours.stems).intersection(one.theirs.stems)}
    expected = {second for one in alignments for _, second in one.ours.pairs & vocabulary.stock_pairs}
    return math.fsum(ours.rarities[stem] for stem in shared - expected - vocabulary.stock_words)
