"""A text's own definitions, as in "active galactic nuclei (AGN)", found after Schwartz and Hearst (2003)."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import compress, count
from typing import NamedTuple

from kg_indexing.extraction.lexicon import Lexicon
from kg_indexing.extraction.matching import Match
from kg_indexing.extraction.senses import Sense, Strength
from kg_indexing.extraction.terms import Case
from kg_indexing.extraction.tokens import Tokens

LONGEST_ACRONYM = 10


class Definition(NamedTuple):
    acronym: str
    field: int
    first: int
    last: int
    """The tokens of the long form."""


def definitions(fields: Sequence[Tokens]) -> list[Definition]:
    return [
        Definition(*found[:1], i, *found[1:]) for i, tokens in enumerate(fields) for found in _defined(tokens)
    ]


def with_acronyms(
    found: list[list[Match]], fields: Sequence[Tokens], defined: list[Definition], lexicon: Lexicon
) -> list[list[Match]]:
    """Each defined acronym means what its long form means, whatever the ontology has under its letters."""
    meanings: dict[str, Sense | None] = {}
    senses = [{(first, last): sense for first, last, sense in matches} for matches in found]
    for acronym, field, first, last in defined:
        if sense := senses[field].get((first, last)):
            meanings[acronym] = sense._replace(strength=Strength.TECHNICAL)
        else:
            meanings.setdefault(acronym, _borne_out(acronym, fields[field].phrase(first, last), lexicon))
    meanings = {acronym + "s": sense for acronym, sense in meanings.items()} | meanings
    result = []
    for matches, tokens in zip(found, fields, strict=True):
        places = set(compress(count(), map(meanings.__contains__, tokens.words)))
        if places:
            matches = [match for match in matches if match[0] < match[1] or match[0] not in places]
            places -= {at for first, last, _ in matches if last > first for at in range(first, last + 1)}
            matches += [(at, at, sense) for at in places if (sense := meanings[tokens.words[at]])]
            matches.sort()
        result.append(matches)
    return result


def _borne_out(acronym: str, long_form: str, lexicon: Lexicon) -> Sense | None:
    """The ontology's own senses of an acronym, less those that it spells out quite differently."""
    sense = lexicon.senses[Case.MIXED][acronym]
    if not sense:
        return None
    said = {word.root for word in lexicon.morphology.read(long_form) if word.root > 0}
    kept = []
    for concept in sense.concepts:
        meant = {
            word.root for word in lexicon.morphology.read(lexicon.ontology.labels[concept]) if word.root > 0
        }
        if len(meant) < 2 or 2 * len(said & meant) >= min(len(said), len(meant)):
            kept.append(concept)
    return sense._replace(concepts=tuple(kept), preferred=0) if kept else None


def _defined(tokens: Tokens) -> Iterator[tuple[str, int, int]]:
    words = tokens.words
    for bracket in tokens.positions("("):
        if not 0 < bracket < len(words) - 2:
            continue
        if words[bracket + 2] in (")", ";", ",") and _is_short(words[bracket + 1]):
            acronym, last = _singular(words[bracket + 1]), bracket - 1
            floor = max(last - 2 * len(acronym) - 4, 0)
        elif _is_short(words[bracket - 1]) and ")" in words[bracket : bracket + 2 * LONGEST_ACRONYM]:
            acronym, floor, last = _singular(words[bracket - 1]), bracket + 1, words.index(")", bracket) - 1
        else:
            continue
        start = _spelled_from(acronym, tokens.text, tokens.starts[floor], tokens.end(last))
        if start >= 0 and tokens.end(last) - start > len(acronym) + 1:
            yield acronym, bisect_right(tokens.starts, start) - 1, last


def _is_short(token: str) -> bool:
    return 1 < len(token) <= LONGEST_ACRONYM and token[0].isalpha() and token[1:] != token[1:].lower()


def _singular(acronym: str) -> str:
    return acronym.removesuffix("s") if acronym[-2].isupper() else acronym


def _spelled_from(acronym: str, text: str, floor: int, end: int) -> int:
    """Where the shortest stretch begins that has the acronym's letters in order, the first opening a word."""
    window = text[floor:end].replace("İ", "I").lower()  # The one letter that grows in lower case.
    at = len(window)
    for letter in reversed(acronym.lower()):
        at = window.rfind(letter, 0, max(at, 0))
    while at > 0 and window[at - 1].isalnum():
        at = window.rfind(acronym[0].lower(), 0, at)
    return floor + at if at >= 0 else -1
