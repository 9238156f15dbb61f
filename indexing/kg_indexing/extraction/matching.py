"""The phrases of a text that name concepts."""

from itertools import compress
from typing import NamedTuple

from kg_indexing.extraction.lexicon import LONGEST_TERM, PAUSE, Lexicon, Sense
from kg_indexing.extraction.tokens import Tokens


class Match(NamedTuple):
    first: int
    last: int
    """Token positions, both included."""
    sense: Sense


def matches(tokens: Tokens, lexicon: Lexicon) -> list[Match]:
    """The longest matches, in the order of the text."""
    codes = [*map(lexicon.codes.__getitem__, tokens.words), None]
    return _longest(_contiguous(tokens, codes, lexicon))


def _contiguous(tokens: Tokens, codes: list[int | None], lexicon: Lexicon) -> list[Match]:
    keys, pauses, edged = lexicon.key_sets
    senses = lexicon.senses[tokens.case]
    proposed = []
    for first in compress(range(len(codes)), codes):
        code, key, last = codes[first], 0, first
        while code is not None and last - first < LONGEST_TERM:
            if code > 0:
                key += code
                if key in keys:
                    proposed.append((first, last))
                    if key in edged:
                        proposed += [
                            (first - 1, last),
                            (first - 2, last),
                            (first, last + 1),
                            (first, last + 2),
                        ]
            elif code == PAUSE and not (key and key in pauses):
                break
            last += 1
            code = codes[last]
    return [
        Match(first, last, sense)
        for first, last in proposed
        if first >= 0 and last < len(tokens.words) and (sense := senses[tokens.phrase(first, last)])
    ]


def _longest(found: list[Match]) -> list[Match]:
    found.sort(key=lambda match: (match.first, -match.last))
    kept: list[Match] = []
    for match in found:
        if not kept or match.last > kept[-1].last:
            kept.append(match)
    return kept
