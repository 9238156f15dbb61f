"""The stretch of an abstract that best shows why it was found. It is plain text, with offsets to mark."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from kg_indexing.records import Record
from kg_indexing.snapshot import Snapshot
from kg_indexing.text import clean, sentences
from kg_search.ranking.reading import WORD
from kg_search.ranking.results import ConceptMatch

LENGTH = 260
LEAD = 80
"""The most characters before the first match."""
SEARCHED = 10_000

Snippet = tuple[str, list[tuple[int, int]]]


class _Mark(NamedTuple):
    start: int
    end: int
    reason: str


def snippet(snapshot: Snapshot, terms: Sequence[str], text: str, concepts: Sequence[ConceptMatch]) -> Snippet:
    forward, analyser = snapshot.index.forward, snapshot.analyser
    wanted = {id: term for id, term in zip(forward.ids(terms).tolist(), terms, strict=True) if id >= 0}
    text = " ".join(clean(text[:SEARCHED]).text.split())
    words = list(WORD.finditer(text))
    ids = forward.word_ids(word[0] for word in words).tolist()
    marks = [_Mark(*word.span(), wanted[id]) for word, id in zip(words, ids, strict=True) if id in wanted]
    if words and (asked := {match.iri: match.query.iri for match in concepts}):
        (found,) = analyser.extractor.extract([Record(abstract=text)])
        for lexicon, mentions in zip(analyser.lexicons, found, strict=True):
            for concept, spans in mentions:
                if reason := asked.get(lexicon.ontology.iris[concept]):
                    marks += [_Mark(span.start, span.end, reason) for span in spans]
    return _cut(text, sorted(marks))


def _cut(text: str, marks: list[_Mark]) -> Snippet:
    """The window with the most different reasons, from the start of a sentence if one is near."""
    openings = [0, *(start for start, _ in sentences(text))]

    def opening(mark: _Mark) -> int:
        sentence = openings[bisect_left(openings, mark.start + 1) - 1]
        if mark.start - sentence <= LEAD:
            return sentence
        return text.find(" ", mark.start - LEAD // 2, mark.start) + 1 or mark.start

    def inside(start: int, end: int) -> list[_Mark]:
        return [m for m in marks[bisect_left(marks, (start,)) : bisect_left(marks, (end,))] if m.end <= end]

    starts = sorted({0, *map(opening, marks)}) if len(text) > LENGTH else [0]
    start = max(starts, key=lambda at: len({mark.reason for mark in inside(at, at + LENGTH)}))
    end = start + LENGTH
    end = len(text) if end >= len(text) else max(text.rfind(" ", end - LEAD, end + 1), 0) or end
    before, highlights = "… " * (start > 0), list[tuple[int, int]]()
    for mark in inside(start, end):
        first, last = mark.start - start + len(before), mark.end - start + len(before)
        if highlights and first <= highlights[-1][1] + 1:
            first, earlier = highlights.pop()
            last = max(last, earlier)
        highlights.append((first, last))
    return before + text[start:end] + " …" * (end < len(text)), highlights
