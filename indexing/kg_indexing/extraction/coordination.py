"""Terms that share words across a conjunction: "lung and breast cancer", "cancer of the lung or breast"."""

from collections.abc import Iterator

from kg_indexing.extraction.lexicon import Lexicon
from kg_indexing.extraction.matching import Codes, Match
from kg_indexing.extraction.tokens import Tokens

Stretch = tuple[int, int]
LONGEST_PART = 4
LONGEST_LIST = 5


def with_coordinated(found: list[Match], tokens: Tokens, codes: Codes, lexicon: Lexicon) -> list[Match]:
    """A term put together from two parts takes the place of the matches inside either."""
    conjunctions = [at for word in lexicon.morphology.conjunctions for at in tokens.positions(word)]
    if not conjunctions:
        return found
    long = [(first, last) for first, last, _ in found if last > first]
    ends, starts = dict(long), {last: first for first, last in long}
    senses = lexicon.senses[tokens.case]
    joined: dict[Match, tuple[Stretch, Stretch]] = {}
    for at in conjunctions:
        parts = [
            *_shared_end(at, tokens, codes, ends, starts, lexicon),
            *_shared_start(at, tokens, codes, ends, starts),
        ]
        for left, right in parts:
            key = sum(filter(None, codes[left[0] : left[1] + 1] + codes[right[0] : right[1] + 1]))
            if key in lexicon.rows and not any(first < at < last for first, last in long):
                sense = senses[f"{tokens.phrase(*left)} {tokens.phrase(*right)}"]
                if sense:
                    joined[left[0], right[1], sense] = left, right
    if not joined:
        return found
    used = [part for parts in joined.values() for part in parts]
    kept = [match for match in found if not any(_inside(match[:2], part) for part in used)]
    for match, parts in joined.items():
        if not any(other != parts and all(map(_inside, parts, other)) for other in joined.values()):
            kept.append(match)
    return sorted(kept)


def _shared_end(
    at: int, tokens: Tokens, codes: Codes, ends: dict[int, int], starts: dict[int, int], lexicon: Lexicon
) -> Iterator[tuple[Stretch, Stretch]]:
    """In "lung, skin and breast cancer", each of the first items with what follows the last."""
    words, item = tokens.words, at + 1
    if item >= len(words) - 1 or words[item].lower() in lexicon.morphology.stop_words:
        return
    seams = range(item + 1, ends.get(item, item + 1) + 1) if words[item].isalnum() else ()
    tails = [(seam, end) for seam in seams for end in _run(codes, seam, 1)]
    last = at - 1 - (words[at - 1] == ",")
    for _ in range(LONGEST_LIST if tails else 0):
        last -= words[last] == "-"
        if last < 0 or (last in starts and words[starts[last] + 1] != "-"):
            return
        # A plural is a noun of its own, as in "galaxies and star formation".
        if lexicon.morphology.head_first or not lexicon.morphology.is_plural(words[last]):
            yield from (((first, last), tail) for first in _run(codes, last, -1) for tail in tails)
        if last < 2 or words[last - 1] != ",":
            return
        last -= 2


def _shared_start(
    at: int, tokens: Tokens, codes: Codes, ends: dict[int, int], starts: dict[int, int]
) -> Iterator[tuple[Stretch, Stretch]]:
    """In "short arms, hands and feet", what precedes the first item with each of the later ones."""
    words = tokens.words
    items, last = [at + 1 + (codes[at + 1] == 0 and words[at + 1].isalpha())], at - 1 - (words[at - 1] == ",")
    while last not in starts and last > 1 and words[last - 1] == "," and len(items) < LONGEST_LIST:
        items.append(last)
        last -= 2
    if last not in starts:
        return
    for item in items:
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
