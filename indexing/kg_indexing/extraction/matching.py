"""The phrases of a text that name concepts."""

from collections.abc import Iterable, Iterator
from itertools import compress

from kg_indexing.extraction.keys import LONGEST_TERM
from kg_indexing.extraction.lexicon import Lexicon
from kg_indexing.extraction.senses import Sense
from kg_indexing.extraction.terms import Case, Fit
from kg_indexing.extraction.tokens import Tokens
from kg_indexing.extraction.words import JOINERS, PAUSE

LONGEST_PREFIX = 7

Match = tuple[int, int, Sense]
"""The first token, the last token, and what they may mean."""
Codes = list[int | None]
"""What each token adds to a key. One more None ends the list, and is also what index -1 gives."""


def encode(tokens: Tokens, lexicon: Lexicon) -> Codes:
    return [*map(lexicon.codes.__getitem__, tokens.words), None]


def longest_matches(tokens: Tokens, codes: Codes, lexicon: Lexicon) -> list[Match]:
    """The matches that lie in no other, in the order of the text."""
    senses, (text, words, starts, *_) = lexicon.senses[tokens.case], tokens
    found = [
        (first, last, sense)
        for first, last in _proposals(codes, compress(range(len(codes)), codes), lexicon)
        if words[first] not in JOINERS and words[last] not in JOINERS
        if (sense := senses[text[starts[first] : starts[last] + len(words[last])]])
    ]
    found += _closed(tokens, codes, lexicon)
    found.sort(key=lambda match: (match[0], -match[1]))
    kept: list[Match] = []
    exact = {first: last for first, last, sense in reversed(found) if last > first and sense.fit >= Fit.EXACT}
    reach = -1
    for match in found:
        first, last, sense = match
        if last <= reach or (sense.fit < Fit.EXACT and _cuts(first, last, exact, reach)):
            continue
        if len(words[first]) > 2 or not _opens_sentence(tokens, first, last, lexicon):
            kept.append(match)
            reach = last
    return kept


def _proposals(codes: Codes, firsts: Iterable[int], lexicon: Lexicon) -> list[tuple[int, int]]:
    """The stretches of tokens whose codes add up to a label's key."""
    keys, pauses, edged = lexicon.rows, lexicon.pauses, lexicon.edged
    found = []
    for first in firsts:
        code, key, last, limit = codes[first], 0, first, first + LONGEST_TERM
        while code is not None and last < limit:
            if code > 0:
                key += code
                if key in keys:
                    found.append((first, last))
                    if key in edged:
                        found += _widened(codes, first, last)
            elif code == PAUSE and key not in pauses:
                break
            last += 1
            code = codes[last]
    return found


def _widened(codes: Codes, first: int, last: int) -> Iterator[tuple[int, int]]:
    for start in range(first - 1, first - 3, -1):
        if codes[start] not in (0, PAUSE):
            break
        yield start, last
    for end in range(last + 1, last + 3):
        if codes[end] not in (0, PAUSE):
            break
        yield first, end


def _closed(tokens: Tokens, codes: Codes, lexicon: Lexicon) -> Iterator[Match]:
    """Matches in which a hyphenated word is read as one: "pre-auricular" for "preauricular"."""
    words, senses = tokens.words, lexicon.senses[tokens.case]
    for hyphen in tokens.positions("-"):
        if not 0 < hyphen < len(words) - 1 or len(words[hyphen - 1]) > LONGEST_PREFIX:
            continue
        if code := lexicon.codes[words[hyphen - 1] + words[hyphen + 1]]:
            start = max(hyphen - 5, 0)
            nearby = [*codes[start : hyphen - 1], code, 0, 0, *codes[hyphen + 2 : hyphen + 7], None]
            for first, last in _proposals(nearby, compress(range(hyphen - start), nearby), lexicon):
                first, last = first + start, last + start
                if first < hyphen <= last + 1:
                    last = max(last, hyphen + 1)
                    if sense := senses[tokens.phrase(first, hyphen - 1) + tokens.phrase(hyphen + 1, last)]:
                        yield first, last, sense


def _cuts(first: int, last: int, exact: dict[int, int], reach: int) -> bool:
    """Whether a variant takes part of another term, as "formation of star" does of "star clusters"."""
    return first <= reach or any(exact.get(inner, 0) > last for inner in range(first + 1, last + 1))


def _opens_sentence(tokens: Tokens, first: int, last: int, lexicon: Lexicon) -> bool:
    """Whether a small word owes its capital to its place: "As a rule" and "A star is" hold no symbol."""
    word = tokens.words[first]
    if not (word.istitle() and word.lower() in lexicon.morphology.stop_words) or len(tokens.words) == 1:
        return False
    if last > first and (len(word) > 1 or tokens.words[last].endswith("s")):
        return False
    titled = tokens.case is Case.HEADLINE or all(map(str.istitle, filter(str.isalpha, tokens.words)))
    return titled or not first or tokens.words[first - 1].strip() in ("", ".", ":", "?", "!", '"', "“")
