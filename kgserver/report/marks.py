"""A text cut into the stretches that a report marks and those that it does not."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from kg_search.check.results import AlignedPassage


class Stretch(NamedTuple):
    text: str
    kind: str | None = None
    numbers: Sequence[int] = ()
    """Those of the submission's passages that it is, or is aligned with."""


def stretches(
    text: str, passages: Sequence[AlignedPassage], side: Literal["submission", "source"]
) -> Iterator[Stretch]:
    """Together they are the whole text."""
    starts = sorted({passage.submission.start for passage in passages})
    numbers = {start: number for number, start in enumerate(starts, 1)}
    marked: dict[tuple[int, int], list[AlignedPassage]] = {}
    for passage in passages:
        span = getattr(passage, side)
        marked.setdefault((span.start, span.end), []).append(passage)
    done = 0
    for (start, end), here in sorted(marked.items()):
        kind = "copied" if any(passage.kind == "copied" for passage in here) else "reworded"
        yield Stretch(text[done:start])
        yield Stretch(text[max(start, done) : end], kind, sorted({numbers[p.submission.start] for p in here}))
        done = max(done, end)
    yield Stretch(text[done:])
