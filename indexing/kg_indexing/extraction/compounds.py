"""Labels inside closed compounds, such as "Arbeitsmarkt" and "Reform" in "Arbeitsmarktreformen"."""

from kg_indexing.extraction.lexicon import Lexicon, Sense, Strength
from kg_indexing.extraction.matching import Match
from kg_indexing.extraction.terms import Case, Fit
from kg_indexing.extraction.tokens import Tokens
from kg_indexing.extraction.words import LONGEST_WORD

SHORTEST_PART = 4


def with_compounds(found: list[Match], tokens: Tokens, lexicon: Lexicon) -> list[Match]:
    taken = {at for first, last, _ in found for at in range(first, last + 1)}
    parts = [
        (at, at, sense)
        for at, word in enumerate(tokens.words)
        if 2 * SHORTEST_PART < len(word) <= LONGEST_WORD and at not in taken
        if word[0].isupper() or tokens.case is Case.LOWER
        for sense in _parts(word.lower(), lexicon)
    ]
    return sorted(found + parts)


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
