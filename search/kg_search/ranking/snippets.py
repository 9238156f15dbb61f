"""The stretch of an abstract that best shows why it was found. It is plain text, with offsets to mark."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import TypeAlias

from kg_indexing.extraction.memo import Memo
from kg_indexing.records import Record
from kg_indexing.snapshot import Snapshot
from kg_indexing.text import clean, sentences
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
    def __init__(self, snapshot: Snapshot, reading: Reading) -> None:
        self._analyser, index = snapshot.analyser, snapshot.index
        self._forward = index.forward
        ids = index.forward.ids(reading.terms).tolist()
        self._terms = {id: term for id, term in zip(ids, reading.terms, strict=True) if id >= 0}
        self._initials = {each[:2].lower() for each in (*reading.terms, *reading.words)}
        """Only words that begin so are looked up: stemming changes ends."""
        self._labels = {
            snapshot.themes[each.ontology].ontology.iris[each.concept]: set(index.words(each.text))
            for each in reading.concepts
        }

    def of(self, text: str, concepts: Sequence[ConceptMatch]) -> Snippet:
        text = " ".join(clean(text[:SEARCHED]).text.split())
        marks = self._words(text)
        # Finding concepts again is slow, and needless for one that the query's own words have marked.
        marked = {term for _, _, term in marks}
        asked = {
            match.iri: match.query.iri
            for match in concepts
            if match.relation != "implied" and not self._labels.get(match.iri, {""}) <= marked
        }
        return _cut(text, sorted(marks + self._concepts(text, asked) if asked and text else marks))

    def _words(self, text: str) -> list[_Mark]:
        spaced, marks = f" {text.translate(_SPACES)} ", []
        words = {word for word in spaced.split() if word[:2] in self._initials or not word.isascii()}
        for word, id in zip(words, self._forward.word_ids(words).tolist(), strict=True):
            if id in self._terms:
                at = -1
                while (at := spaced.find(f" {word} ", at + 1)) >= 0:
                    marks.append((at, at + len(word), self._terms[id]))
        return marks

    def _concepts(self, text: str, asked: dict[str, str]) -> list[_Mark]:
        (found,) = self._analyser.extractor.extract([Record(abstract=text)])
        return [
            (span.start, span.end, reason)
            for lexicon, mentions in zip(self._analyser.lexicons, found, strict=True)
            for concept, spans in mentions
            if (reason := asked.get(lexicon.ontology.iris[concept]))
            for span in spans
        ]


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
