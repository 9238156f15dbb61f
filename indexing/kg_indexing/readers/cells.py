"""A table that holds something else than records, by the names of its columns."""

import io
from collections.abc import Collection, Iterator
from pathlib import Path

from kg_indexing.readers.source import Source
from kg_indexing.readers.tables import Row, delimited_rows, delimiter_of
from kg_ontologies.errors import InputError, KgError
from kg_ontologies.workbooks import ZIP, sheets


def read_cells(path: Path, required: Collection[str]) -> list[tuple[int, dict[str, str]]]:
    """The numbered rows beneath a header that has these columns, of CSV or of any sheet of a workbook."""
    try:
        found = [row for table in _tables(path) for row in _named(table, required)]
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from None
    except KgError as error:
        raise type(error)(f"{path}: {error}") from None
    if not found:
        raise InputError(f"{path} has no rows under the columns {', '.join(required)}. Check the file.")
    return found


def _tables(path: Path) -> Iterator[Iterator[Row]]:
    data = path.read_bytes()
    if data.startswith(ZIP):
        yield from (enumerate(rows, 1) for _, rows in sheets(data))
    else:
        source = Source("table.csv", io.BytesIO(data), {})
        yield delimited_rows(source.lines(), delimiter_of(source) or ",")


def _named(rows: Iterator[Row], required: Collection[str]) -> Iterator[tuple[int, dict[str, str]]]:
    header: list[str] = []
    for number, cells in rows:
        if isinstance(cells, str):
            raise InputError(f"row {number}: {cells}")
        if {*(names := [cell.strip().lower() for cell in cells])} >= {*required}:
            header = names
        elif header:
            if any(names[len(header) :]):
                raise InputError(f"row {number} has more cells than the header; mend its quotes")
            yield number, dict.fromkeys(header, "") | dict(zip(header, map(str.strip, cells), strict=False))
