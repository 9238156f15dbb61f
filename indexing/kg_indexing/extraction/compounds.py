"""Labels inside closed compounds, such as "Arbeitsmarkt" and "Reform" in "Arbeitsmarktreform"."""

from collections.abc import Iterator

from kg_indexing.extraction.lexicon import Lexicon
from kg_indexing.extraction.matching import Match
from kg_indexing.extraction.senses import Sense, Strength
from kg_indexing.extraction.terms import Case, Fit
from kg_indexing.extraction.tokens import Tokens
from kg_indexing.extraction.words import LONGEST_WORD

SHORTEST_PART = 4
LONGEST_LIST = 10
"""In tokens."""


def with_compounds(found: list[Match], tokens: Tokens, lexicon: Lexicon) -> list[Match]:
    completed = dict(_completed(tokens, lexicon))
    found = [match for match in found if match[0] not in completed] + list(completed.values())
    taken = {at for first, last, _ in found for at in range(first, last + 1)}
    parts = [
        (at, at, sense)
        for at, word in enumerate(tokens.words)
        if 2 * SHORTEST_PART < len(word) <= LONGEST_WORD and at not in taken
        if word[0].isupper() or tokens.case is Case.LOWER
        for sense in _parts(word.lower(), lexicon)
    ]
    return sorted(found + parts)


def _completed(tokens: Tokens, lexicon: Lexicon) -> Iterator[tuple[int, Match]]:
    """In "Geld- und Finanzpolitik", the first word with the end of the last."""
    words, conjunctions = tokens.words, lexicon.morphology.conjunctions
    for hyphen in tokens.positions("-"):
        after = words[hyphen + 1 : hyphen + LONGEST_LIST]
        last = next((hyphen + 2 + i for i, word in enumerate(after[:-1]) if word in conjunctions), 0)
        if hyphen and last and (after[0] == "," or last == hyphen + 2):
            for cut in range(2, min(len(words[last]), LONGEST_WORD) - SHORTEST_PART + 1):
                if sense := lexicon.senses[Case.MIXED][words[hyphen - 1] + words[last][cut:]]:
                    yield hyphen - 1, (hyphen - 1, last, sense)
                    break


def _parts(word: str, lexicon: Lexicon) -> list[Sense]:
    """The cut at which labels cover most of the word, while the rest is at least a word of some label."""
    best, covered = [], 0
    for cut in range(SHORTEST_PART, len(word) - SHORTEST_PART + 1):
        modifier, head = word[:cut], word[cut:]
        if lexicon.codes[head] and not lexicon.codes[modifier]:
            modifier = modifier.removesuffix("s")
        if lexicon.codes[head] and lexicon.codes[modifier]:
            senses = [(len(part), lexicon.senses[Case.MIXED][part]) for part in (modifier, head)]
            named = [(size, s) for size, s in senses if s and s.strength is Strength.TECHNICAL]
            if (size := sum(size for size, _ in named)) > covered:
                best, covered = [sense._replace(fit=Fit.VARIANT) for _, sense in named], size
    return best
