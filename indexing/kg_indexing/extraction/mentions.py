"""What the extractor finds in a record."""

from typing import NamedTuple


class Span(NamedTuple):
    """Offsets into the text of one of the record's `TEXT_FIELDS`, as it was given."""

    field: str
    start: int
    end: int


class Mention(NamedTuple):
    """A concept, and every place where the record names it."""

    concept: int
    spans: tuple[Span, ...]
