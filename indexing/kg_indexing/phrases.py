"""Candidate terms, found with no ontology and no tagger.

As in RAKE (Rose et al. 2010), a candidate lies between stop words and punctuation. Over a collection,
a phrase is discounted for the longer phrases that hold it, as in the C-value (Frantzi et al. 2000).
"""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import count
from typing import NamedTuple

import numpy as np

from kg_indexing.extraction.memo import Memo
from kg_indexing.extraction.words import Role, morphology
from kg_indexing.languages import grammar, prose_words
from kg_indexing.records import Record
from kg_indexing.text import clean
from kg_ontologies.arrays import Flags, Ints, Offsets, Rows

TOKEN = re.compile(r"[\s'’]*?(?:\w+(?:[-–]\w+)*(?:['’]s\b|\+\+)?|\n\s*\n|[^\s'’]|\Z)")
"""With the gap before it, so that a text is its tokens joined. The last one is empty."""
GAP = re.compile(r"^[\s'’]+")
PAUSES = frozenset(["", *".,;:()?!"])
PARAGRAPH = "\n\n"
LONGEST = 4
"""In words. A hyphenated word is one."""


@dataclass(frozen=True, eq=False)
class Phrases:
    """Each use of a candidate in some texts, nested ones too, in the order of reading."""

    text: str
    """The texts, joined."""
    size: int
    """Their number."""
    keys: list[str]
    """A key is the same for variants in case, number, spelling and hyphens."""
    ids: Ints
    """The position of its key. This and the rest have an entry for each use."""
    forms: Ints
    """Uses of one form are written alike."""
    owners: Ints
    starts: Offsets
    ends: Offsets
    whole: Flags
    """It is a full run of words, and not only a part of one."""
    paused: Flags
    """Punctuation follows it."""

    def rows(self, uses: Flags, values: Ints | None = None) -> Rows:
        """For each text, the ids of these uses, or other `values`."""
        starts = self.owners[uses].searchsorted(np.arange(self.size + 1))
        return Rows(starts, (self.ids if values is None else values)[uses])

    def frequencies(self, uses: Flags | slice = slice(None)) -> Offsets:
        """For each key, how many texts have one of these uses."""
        pairs = np.sort(self.ids[uses].astype(np.int64) << 32 | self.owners[uses])
        return np.bincount(pairs[np.diff(pairs, prepend=-1) > 0] >> 32, minlength=len(self.keys))

    def recurring(self) -> Flags:
        """The keys of two texts or more, but those that seldom stand alone, like "galactic nuclei"."""
        used = self.frequencies()
        return (used > 1) & (5 * self.frequencies(self.whole) >= used)

    def wordings(self, uses: Flags) -> defaultdict[str, Counter[str]]:
        """By key, how these uses are written."""
        places, counts = np.unique(self.forms[uses], return_index=True, return_counts=True)[1:]
        order, found = places.argsort(), defaultdict[str, Counter[str]](Counter)
        firsts = np.flatnonzero(uses)[places[order]]
        columns = self.ids[firsts], self.starts[firsts], self.ends[firsts], counts[order]
        for id, start, end, times in zip(*(column.tolist() for column in columns), strict=True):
            found[self.keys[id]][" ".join(self.text[start:end].split())] += times
        return found


class _Piece(NamedTuple):
    """What a token can be in a phrase. With no key and no flag, it ends a run."""

    key: str = ""
    opens: bool = False
    closes: bool = False
    lone: bool = False
    """It can be a phrase by itself."""
    link: bool = False
    article: bool = False


def plain_text(record: Record) -> str:
    return PARAGRAPH.join(clean(text).text for text in record.texts)


def term_key(text: str, language: str) -> str:
    return " ".join(word.form for word in morphology(language).read(text))


def key_phrases(texts: Sequence[str], language: str) -> Phrases:
    """Of texts that are cleaned already.

    >>> key_phrases(["We find neutron stars."], "en").keys
    ['neutron', 'star', 'neutron star']
    """
    written, (bounds, tokens) = _tokens(texts)
    words = [GAP.sub("", token) for token in written]
    keys, *flags = zip(*map(_pieces(language).__getitem__, words), strict=True)
    opens, closes, lone, link, article = (np.array(each)[tokens] for each in flags)
    # A link or an article goes on with a run, and an article only after one of those.
    joins, at = link | (article & ~np.roll(opens, 1)), np.arange(len(tokens), dtype=np.int32)
    inside = opens[np.maximum.accumulate(np.where(joins, 0, at))] & (opens | joins)
    distinct, ids, forms, first, last = _grams(tokens, keys, opens, closes, lone, inside)
    runs = np.cumsum(~inside, dtype=np.int32)
    heads = np.zeros(len(tokens) + 1, np.int32)
    np.maximum.at(heads, runs[closes], at[closes])
    ends = np.array([*map(len, written)], np.int32)[tokens].cumsum(dtype=np.int64)
    return Phrases(
        "".join(texts),
        len(texts),
        distinct,
        ids,
        forms,
        owners=(bounds.searchsorted(first, "right") - 1).astype(np.int32),
        starts=ends[first] - np.array([*map(len, words)], np.int32)[tokens[first]],
        ends=ends[last],
        whole=~inside[first - 1] & (last == heads[runs[last]]),
        paused=np.array([word in PAUSES for word in words])[tokens[last + 1]],
    )


def _tokens(texts: Iterable[str]) -> tuple[list[str], Rows]:
    """The distinct tokens, and each text's as positions among them."""
    known, tokens, starts = defaultdict(count(1).__next__, {"": 0}), array("i"), [0]
    for text in texts:
        tokens.extend(map(known.__getitem__, TOKEN.findall(text)))
        starts.append(len(tokens))
    return list(known), Rows(np.array(starts), np.frombuffer(tokens, np.int32))


def _grams(
    tokens: Ints, keys: Sequence[str], opens: Flags, closes: Flags, lone: Flags, inside: Flags
) -> tuple[list[str], Ints, Ints, Ints, Ints]:
    """The distinct keys; and each use's id, form, first token and last. Each form is spelt once."""
    known = defaultdict[str, int](count().__next__)
    first, found, seen = np.flatnonzero(opens), [], 0
    forms, spelt = np.zeros(len(first), np.int64), [""]
    for more in range(LONGEST):
        first, forms = first[going := inside[first + more]], forms[going]
        pairs, forms = np.unique(forms << 32 | tokens[first + more], return_inverse=True)
        spelt = [f"{spelt[pair >> 32]} {keys[pair & 0xFFFFFFFF]}".strip() for pair in pairs.tolist()]
        ids = np.array([known[key] if len(key) > 2 else -1 for key in spelt], np.int32)[forms]
        kept = (closes if more else lone)[first + more] & (ids >= 0)
        found.append(np.array([ids, forms + seen, first, first + more], np.int32)[:, kept])
        seen += len(pairs)
    uses = np.hstack(found)
    ids, forms, first, last = uses[:, uses[2].argsort(kind="stable")]
    return list(known), ids, forms, first, last


@cache
def _pieces(language: str) -> Memo[str, _Piece]:
    return Memo(partial(_piece, language))


def _piece(language: str, token: str) -> _Piece:
    words, rules, lower = morphology(language), grammar(language), token.lower()
    parts = words.read(token)
    if words.head_first and len(parts) == 1 and parts[0].role in (Role.LINK, Role.ARTICLE):
        # An article has no key, and only follows a preposition: "pollution de l'air".
        link = parts[0].role is Role.LINK
        return _Piece(rules.links.split()[0] * link, link=link, article=not link)
    if lower in words.stop_words or lower in prose_words(language) or len(token) < 2:
        return _Piece()
    if not any(map(str.isalpha, token)) or re.search(rules.adverbs, lower):
        return _Piece()
    key = " ".join(part.form for part in parts)
    closes = not re.search(rules.modifiers, lower)
    return _Piece(key, True, closes, closes and key not in words.everyday)
