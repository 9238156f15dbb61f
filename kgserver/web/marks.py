"""Texts cut into the stretches that a page marks and those that it does not."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from kg_search.annotations import Stated
from kg_search.suggestion.results import Suggestion

Mark = TypeVar("Mark")
Found = TypeVar("Found", Stated, Suggestion)


def highlighted(text: str, spans: Iterable[tuple[int, int]]) -> Iterator[tuple[str, bool | None]]:
    return _cut(text, [(start, end, True) for start, end in spans])


def zoned(text: str, field: str, concepts: Sequence[Found]) -> Iterator[tuple[str, Found | None]]:
    return _cut(text, [(s.start, s.end, each) for each in concepts for s in each.spans if s.field == field])


def _cut(text: str, marks: list[tuple[int, int, Mark]]) -> Iterator[tuple[str, Mark | None]]:
    """Together they are the whole text. Where marks overlap, the earlier wins, then the longer."""
    done = 0
    for start, end, mark in sorted(marks, key=lambda each: (each[0], -each[1])):
        if end > done:
            yield text[done:start], None
            yield text[max(start, done) : end], mark
            done = end
    yield text[done:], None
