"""Texts cut into the stretches that are marked and those that are not."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple, TypeVar

from kg_search.check.results import AlignedPassage

Mark = TypeVar("Mark")


class Aligned(NamedTuple):
    kind: str
    numbers: list[int]
    """Those of the submission's passages that it is, or is aligned with."""


def cut(text: str, marks: Iterable[tuple[int, int, Mark]]) -> Iterator[tuple[str, Mark | None]]:
    """Together they are the whole text. Where marks overlap, the earlier wins, then the longer."""
    done = 0
    for start, end, mark in sorted(marks, key=lambda each: (each[0], -each[1])):
        if end > done:
            yield text[done:start], None
            yield text[max(start, done) : end], mark
            done = end
    yield text[done:], None


def aligned(
    text: str, passages: Sequence[AlignedPassage], side: Literal["submission", "source"]
) -> Iterator[tuple[str, Aligned | None]]:
    starts = sorted({passage.submission.start for passage in passages})
    numbers = {start: number for number, start in enumerate(starts, 1)}
    marked: dict[tuple[int, int], list[AlignedPassage]] = {}
    for passage in passages:
        span = getattr(passage, side)
        marked.setdefault((span.start, span.end), []).append(passage)

    def mark(here: list[AlignedPassage]) -> Aligned:
        kind = "copied" if any(passage.kind == "copied" for passage in here) else "reworded"
        return Aligned(kind, sorted({numbers[passage.submission.start] for passage in here}))

    return cut(text, [(*span, mark(here)) for span, here in marked.items()])
