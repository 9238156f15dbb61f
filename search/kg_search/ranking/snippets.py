"""The stretch of an abstract that best shows why it was found. It is plain text, with offsets to mark."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from kg_indexing.extraction.memo import Memo
from kg_indexing.extraction.mentions import Span
from kg_indexing.snapshot import Snapshot
from kg_indexing.store import Store
from kg_indexing.text import clean, sentences
from kg_indexing.triples import read_spans
from kg_search.ranking.reading import Reading
from kg_search.ranking.results import ConceptMatch

LENGTH = 260
LEAD = 80
"""The most characters before the first match."""
SEARCHED = 10_000
_SPACES: Memo[int, str] = Memo(lambda code: chr(code).lower()[0] if chr(code).isalnum() else " ")
"""Leaves a text's words in their places, in lower case: much faster than a pattern finds them."""

Snippet: TypeAlias = tuple[str, list[tuple[int, int]]]
_Mark: TypeAlias = tuple[int, int, str]
"""A start, an end, and the query's term or concept that is matched there."""


class Snippets:
    def __init__(self, snapshot: Snapshot, reading: Reading, store: Store) -> None:
        self._themes, index = snapshot.themes, snapshot.index
        self._forward, self._store = index.forward, store
        ids = index.forward.ids(reading.terms).tolist()
        self._terms = {id: term for id, term in zip(ids, reading.terms, strict=True) if id >= 0}
        self._initials = {each[:2].lower() for each in (*reading.terms, *reading.words)}
        """Only words that begin so are looked up: stemming changes ends."""
        self._labels = {
            snapshot.themes[each.ontology].ontology.iris[each.concept]: set(index.words(each.text))
            for each in reading.concepts
        }

    def of(self, number: int, record: Mapping[str, Any], concepts: Sequence[ConceptMatch]) -> Snippet:
        field = "abstract" if record.get("abstract", "").strip() else "title"
        given = record.get(field, "")[:SEARCHED]
        text = _plain(given)
        spaced = f" {text.translate(_SPACES)} "
        marks = self._words(spaced)
        marked = {term for _, _, term in marks}
        for match in concepts:
            if not self._labels.get(match.iri, {""}) <= marked:  # or the query's own words have marked it
                spans = self._spans(number, record["id"], match)
                for phrase in {_plain(given[start:end]) for name, start, end in spans if name == field}:
                    places = _places(spaced, phrase.translate(_SPACES))
                    marks += [(at, end, match.query.iri) for at, end in places if text[at:end] == phrase]
        return _cut(text, sorted(marks))

    def _spans(self, number: int, id: str, match: ConceptMatch) -> Sequence[Span]:
        theme = self._themes[match.ontology]
        iris = [theme.ontology.iris[c] for c in theme.mentioned(np.array([number], np.int32)).values.tolist()]
        return read_spans(self._store, id, match.ontology, iris.index(match.iri)) if match.iri in iris else []

    def _words(self, spaced: str) -> list[_Mark]:
        words = {word for word in spaced.split() if word[:2] in self._initials or not word.isascii()}
        ids = zip(words, self._forward.word_ids(words).tolist(), strict=True)
        terms = self._terms
        return [(*place, terms[id]) for word, id in ids if id in terms for place in _places(spaced, word)]


def _plain(text: str) -> str:
    return " ".join(clean(text).text.split())


def _places(spaced: str, words: str) -> Iterator[tuple[int, int]]:
    at = -1
    while words and (at := spaced.find(f" {words} ", at + 1)) >= 0:
        yield at, at + len(words)


def _cut(text: str, marks: list[_Mark]) -> Snippet:
    """The window with the most different reasons, from the start of a sentence if one is near."""
    firsts = [first for first, _, _ in marks]

    def inside(start: int, end: int) -> list[_Mark]:
        return [m for m in marks[bisect_left(firsts, start) : bisect_left(firsts, end)] if m[1] <= end]

    starts = _openings(text, firsts) if len(text) > LENGTH else [0]
    start = max(starts, key=lambda at: len({reason for _, _, reason in inside(at, at + LENGTH)}))
    end = start + LENGTH
    end = len(text) if end >= len(text) else max(text.rfind(" ", end - LEAD, end + 1), 0) or end
    before, highlights = "… " * (start > 0), list[tuple[int, int]]()
    for first, last, _ in inside(start, end):
        first, last = first - start + len(before), last - start + len(before)
        if highlights and first <= highlights[-1][1] + 1:
            first, earlier = highlights.pop()
            last = max(last, earlier)
        highlights.append((first, last))
    return before + text[start:end] + " …" * (end < len(text)), highlights


def _openings(text: str, places: list[int]) -> list[int]:
    starts, found = [0, *(start for start, _ in sentences(text))], {0}
    for place in places:
        sentence = starts[bisect_right(starts, place) - 1]
        found.add(
            sentence if place - sentence <= LEAD else text.find(" ", place - LEAD // 2, place) + 1 or place
        )
    return sorted(found)
