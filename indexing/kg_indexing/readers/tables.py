"""CSV, TSV and workbooks, with the header wherever it is in the first rows."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from kg_indexing.readers.columns import Columns
from kg_indexing.readers.source import MAX_PIECE, Items, Source

HEADER_ROWS = 50
MAX_ROW_LINES = 2_000
_DELIMITERS = ",;\t|"
SUFFIXES = ("csv", "tsv", "tab")

Row = tuple[int, Sequence[str] | str]  # a line number, and the cells or why there are none

csv.field_size_limit(MAX_PIECE)


def delimiter_of(source: Source) -> str | None:
    """The delimiter that best shows a header. None unless the name or the content says "table"."""
    lines = [line for line in source.head.split("\n")[:HEADER_ROWS] if line.strip()]
    trials = {mark: [next(csv.reader([line], delimiter=mark)) for line in lines] for mark in _DELIMITERS}
    known = {mark: _header(rows, source)[1] for mark, rows in trials.items()}
    best = max(
        known, key=lambda mark: (known[mark].has_text, len(known[mark].fields), len(known[mark].header))
    )
    tabs = {len(row) for row in trials["\t"][:-1]}
    if source.suffix in SUFFIXES or (known[best].has_text and len(known[best].fields) > 1):
        return best
    return "\t" if len(lines) > 2 and len(tabs) == 1 and tabs != {1} and lines[0][0] != "\t" else None


def read_delimited(source: Source, delimiter: str) -> Items:
    source.format = "TSV" if delimiter == "\t" else "CSV"
    return read_rows(source, delimited_rows(source.lines(), delimiter))


def read_rows(source: Source, rows: Iterator[Row]) -> Items:
    first = list(islice(rows, HEADER_ROWS))
    index, columns = _header([() if isinstance(cells, str) else cells for _, cells in first], source)
    columns.check()
    source.matched |= columns.matched
    width = len(columns.header)
    for number, cells in chain(first[index + 1 :], rows):
        if isinstance(cells, str):
            yield source.skip(number, cells)
        elif not any(map(str.strip, cells)) or cells == first[index][1]:
            continue
        elif isinstance(cells, _Unquoted) and any(cells[width:]):
            cause = f"it has {len(cells)} cells and the header has {width}"
            yield source.skip(number, f"{cause}; put quotes around text that holds the delimiter")
        elif len(cells) == 1 and width > 2:
            yield source.skip(number, f"it has one cell and the header has {width}; complete or remove it")
        else:
            yield source.record(number, columns.found(cells))


def _header(rows: Iterable[Sequence[str]], source: Source) -> tuple[int, Columns]:
    """The first of the rows with the most known names, or the widest row if there are none."""

    def merit(candidate: tuple[int, Columns]) -> tuple[int, int]:
        columns = candidate[1]
        return (len(columns.fields), 0) if columns.has_text else (0, sum(map(bool, columns.header)))

    candidates = enumerate(Columns(row, source.columns) for row in rows)
    return max(candidates, key=merit, default=(0, Columns([], source.columns)))


class _Unquoted(list[str]):
    """The cells of a line with no quotes, in which any delimiter may be part of the text."""


def delimited_rows(lines: Iterator[tuple[int, str]], delimiter: str) -> Iterator[Row]:
    """A quote that is never closed costs its own line: the lines that it swallowed are read again."""
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        while len(taken) < MAX_ROW_LINES and (line := again.popleft() if again else next(lines, None)):
            taken.append(line)
            yield line[1]

    def parser() -> Iterator[list[str]]:
        return csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=True)

    reader = parser()
    while True:
        taken.clear()
        try:
            if (cells := next(reader, None)) is None:
                return
            yield taken[0][0], cells if '"' in taken[0][1] else _Unquoted(cells)
        except csv.Error:
            again.extendleft(reversed(taken[1:]))
            reader = parser()
            yield taken[0][0], _misquoted(taken[0][1].rstrip("\n"), delimiter)


def _misquoted(line: str, delimiter: str) -> Sequence[str] | str:
    if delimiter == "\t":  # tab-separated exports leave quotes as they are
        return _Unquoted(line.split("\t"))
    if (snug := re.sub(rf'" +(?={re.escape(delimiter)}|$)', '"', line)) != line and line.count('"') % 2 == 0:
        return next(csv.reader([snug], delimiter=delimiter, skipinitialspace=True))
    return "a quote is not closed, or not doubled inside a quoted cell; mend the line"
