"""What a page marks in a text: a search's words, or concepts."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from kg_search.annotations import Stated
from kg_search.suggestion.results import Suggestion
from kgserver.report.marks import cut

Found = TypeVar("Found", Stated, Suggestion)


def highlighted(text: str, spans: Iterable[tuple[int, int]]) -> Iterator[tuple[str, bool | None]]:
    return cut(text, [(start, end, True) for start, end in spans])


def zoned(text: str, field: str, concepts: Sequence[Found]) -> Iterator[tuple[str, Found | None]]:
    return cut(text, [(s.start, s.end, each) for each in concepts for s in each.spans if s.field == field])
