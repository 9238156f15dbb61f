"""Terms that share words across a conjunction: "lung and breast cancer", "cancer of the lung or breast"."""

from collections.abc import Iterator

from kg_indexing.extraction.lexicon import Lexicon
from kg_indexing.extraction.matching import Codes, Match
from kg_indexing.extraction.terms import Fit
from kg_indexing.extraction.tokens import Tokens

Stretch = tuple[int, int]
Bounds = dict[int, int]
"""From one end of each match of several tokens to its other end."""
LONGEST_PART = 4
LONGEST_LIST = 5


def with_coordinated(found: list[Match], tokens: Tokens, codes: Codes, lexicon: Lexicon) -> list[Match]:
    """A term put together from two parts takes the place of the matches inside either."""
    conjunctions = [at for word in (*lexicon.morphology.conjunctions, "/") for at in tokens.positions(word)]
    if not conjunctions:
        return found
    long = [(first, last) for first, last, _ in found if last > first]
    ends, starts = dict(long), {last: first for first, last in long}
    senses = lexicon.senses[tokens.case]
    joined: dict[Match, tuple[Stretch, Stretch]] = {}
    for at in conjunctions:
        items = _earlier_items(at, tokens.words, starts)
        if not items or at + 1 == len(tokens.words):
            continue
        for left, right in (
            *_shared_end(at + 1, items, tokens, codes, ends, starts, lexicon),
            *_shared_start(at + 1, items, tokens, codes, ends, starts),
        ):
            key = sum(filter(None, codes[left[0] : left[1] + 1] + codes[right[0] : right[1] + 1]))
            if key in lexicon.rows and not any(first < at < last for first, last in long):
                sense = senses[f"{tokens.phrase(*left)} {tokens.phrase(*right)}"]
                if sense and sense.fit > Fit.TURNED:
                    joined[left[0], right[1], sense] = left, right
    if not joined:
        return found
    used = [part for parts in joined.values() for part in parts]
    kept = [match for match in found if not any(_inside(match[:2], part) for part in used)]
    for match, parts in joined.items():
        if not any(other != parts and all(map(_inside, parts, other)) for other in joined.values()):
            kept.append(match)
    return sorted(kept)


def _earlier_items(at: int, words: list[str], starts: Bounds) -> list[int]:
    """The last token of each item before a conjunction, the nearest first."""
    last = at - 3 if words[at - 1] == "/" else at - 1  # "and/or"
    if last < 0:
        return []
    serial = words[last] == ","
    last -= serial
    items: list[int] = []
    while last >= 0 and len(items) < LONGEST_LIST:
        last -= last > 0 and words[last] == "-"
        items.append(last)
        if words[last - 1] != "," or last in starts:
            break
        last -= 2
    return [] if serial and len(items) < 2 else items  # A comma between only two items parts clauses.


def _shared_end(
    final: int, items: list[int], tokens: Tokens, codes: Codes, ends: Bounds, starts: Bounds, lexicon: Lexicon
) -> Iterator[tuple[Stretch, Stretch]]:
    """In "lung, skin and breast cancer", each earlier item with what follows the final one."""
    words, morphology = tokens.words, lexicon.morphology
    if (
        not words[final].isalnum()
        or words[final] in morphology.stop_words
        or words[final] in morphology.prose
    ):
        return
    seams = range(final + 1, ends.get(final, final + 1) + 1)
    tails = [
        (seam, end)
        for seam in seams
        if seam < len(words) and words[seam] != "-"
        for end in _run(codes, seam, 1)
    ]
    for last in items if tails else ():
        # A whole term or a plural needs no more, as in "galaxies and star formation".
        whole = last in starts and words[starts[last] + 1] != "-"
        if not whole and (morphology.head_first or not morphology.is_plural(words[last])):
            yield from (((first, last), tail) for first in _run(codes, last, -1) for tail in tails)


def _shared_start(
    final: int, items: list[int], tokens: Tokens, codes: Codes, ends: Bounds, starts: Bounds
) -> Iterator[tuple[Stretch, Stretch]]:
    """In "short arms, hands and feet", what precedes the first item with each of the later ones."""
    *middle, last = items
    if last not in starts:
        return
    while codes[final] == 0 and tokens.words[final].isalpha():
        final += 1
    for item in (*middle, final):
        for end in _run(codes, item, 1):
            if end >= ends.get(item, item):
                yield from (((starts[last], seam), (item, end)) for seam in range(starts[last], last))


def _run(codes: Codes, start: int, step: int) -> Iterator[int]:
    """The places at which a part that begins at `start` may stop."""
    for at in range(start, start + step * LONGEST_PART, step):
        code = codes[at]
        if code is None or code < 0:
            return
        if code:
            yield at


def _inside(inner: Stretch, outer: Stretch) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]
