"""Candidate terms, found with no ontology and no tagger.

As in RAKE (Rose et al. 2010), a candidate lies between stop words and punctuation. Over a collection,
a phrase is discounted for the longer phrases that hold it, as in the C-value (Frantzi et al. 2000).
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple

from kg_indexing.extraction.memo import Memo
from kg_indexing.extraction.words import Role, morphology
from kg_indexing.languages import grammar, prose_words
from kg_indexing.text import clean

PIECE = re.compile(r"\w+(?:[-–]\w+)*(?:['’]s\b|\+\+)?|\n\s*\n|[^\s'’]")
LONGEST = 4
"""In words. A hyphenated word is one."""


class Phrase(NamedTuple):
    key: str
    """The same for variants in case, number, spelling and hyphens."""
    text: str
    start: int
    end: int
    whole: bool
    """It is a full run of words, and not only a part of one."""


@dataclass(frozen=True)
class FrequentPhrase:
    key: str
    text: str
    """Its commonest wording."""
    documents: int


class _Piece(NamedTuple):
    key: str
    opens: bool
    closes: bool
    everyday: bool


def key_phrases(text: str, language: str, longest: int = LONGEST) -> list[Phrase]:
    """Every candidate of up to `longest` words, nested ones too. `text` should be cleaned already.

    >>> [phrase.text for phrase in key_phrases("We find neutron stars.", "en") if " " in phrase.text]
    ['neutron stars']
    """
    found = []
    for run in _runs(text, language):
        heads = [i for i, (piece, _, _) in enumerate(run) if piece.closes]
        for first, (opener, start, _) in enumerate(run):
            key, everyday = "", True
            for last in range(first, min(first + longest, len(run)) if opener.opens else 0):
                piece, _, end = run[last]
                key, everyday = f"{key} {piece.key}".strip(), everyday and piece.everyday
                if piece.closes and len(key) > 2 and not (everyday and first == last):
                    found.append(Phrase(key, text[start:end], start, end, first == 0 and last == heads[-1]))
    return found


def frequent_phrases(texts: Iterable[str], language: str, least: int = 2) -> list[FrequentPhrase]:
    """The terms that at least `least` of the texts use, the commonest first."""
    return count_phrases((key_phrases(clean(text).text, language) for text in texts), least)


def count_phrases(documents: Iterable[list[Phrase]], least: int = 2) -> list[FrequentPhrase]:
    """A phrase is left out if it seldom stands by itself, as "galactic nuclei" seldom does."""
    used: Counter[str] = Counter()
    alone: Counter[str] = Counter()
    wordings: Counter[tuple[str, str]] = Counter()
    for phrases in documents:
        used.update({phrase.key for phrase in phrases})
        alone.update({phrase.key for phrase in phrases if phrase.whole})
        wordings.update((phrase.key, phrase.text) for phrase in phrases if phrase.whole)
    commonest = {key: text for (key, text), _ in reversed(wordings.most_common())}
    kept = [key for key, count in used.items() if count >= least and alone[key] * 5 >= count]
    kept.sort(key=lambda key: (-used[key], key))
    return [FrequentPhrase(key, " ".join(commonest[key].split()), used[key]) for key in kept]


def _runs(text: str, language: str) -> Iterator[list[tuple[_Piece, int, int]]]:
    pieces = _pieces(language)
    run: list[tuple[_Piece, int, int]] = []
    for token in PIECE.finditer(text):
        piece = pieces[token[0]]
        if piece and (piece.opens or (run and (piece.key or not run[-1][0].opens))):
            run.append((piece, *token.span()))
        elif run:
            yield run
            run = []
    yield run


@cache
def _pieces(language: str) -> Memo[str, _Piece | None]:
    return Memo(partial(_piece, language))


def _piece(language: str, token: str) -> _Piece | None:
    words, rules, lower = morphology(language), grammar(language), token.lower()
    parts = words.read(token)
    if words.head_first and len(parts) == 1 and parts[0].role in (Role.LINK, Role.ARTICLE):
        # An article has no key, and only follows a preposition: "pollution de l'air".
        return _Piece(rules.links.split()[0] * (parts[0].role is Role.LINK), False, False, everyday=True)
    if lower in words.stop_words or lower in prose_words(language) or len(token) < 2:
        return None
    if not any(map(str.isalpha, token)) or re.search(rules.adverbs, lower):
        return None
    key = " ".join(part.form for part in parts)
    return _Piece(key, True, not re.search(rules.modifiers, lower), key in words.everyday)
