"""The sheets of an Excel workbook, as rows of text."""

import io
import re
from collections.abc import Iterator
from zipfile import BadZipFile, ZipFile

from kg_ontologies.errors import InputError, TooLargeError

ZIP = b"PK\x03\x04"
WORKBOOK = "xl/workbook.xml"
MAX_UNPACKED = 512 << 20
MAX_CELLS = 50_000_000
_CELL = re.compile(rb"""\br\s*=\s*["']([A-Za-z]*)(\d+)""")


def sheets(data: bytes) -> Iterator[tuple[str, Iterator[list[str]]]]:
    """The name and the rows of each that is not empty."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with ZipFile(io.BytesIO(data)) as archive:
            _check_size(archive)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            if sheet.start is not None:
                yield name, ([*map(_text, row)] for row in sheet.iter_rows())
    except (BadZipFile, CalamineError, RuntimeError, ValueError) as error:
        raise InputError(f"it is damaged or locked ({error}); save it again with no password") from None


def _check_size(archive: ZipFile) -> None:
    """A sheet is held as a full rectangle, so one far cell can cost more than all the others."""
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
        raise TooLargeError(f"it unpacks to more than {MAX_UNPACKED >> 20} MB; save it as CSV")
    for part in archive.infolist():
        rows = columns = 1
        with archive.open(part) as content:
            while block := content.read(1 << 20) + content.readline(1 << 10):
                if cells := _CELL.findall(block):
                    rows = max(rows, *(int(row) for _, row in cells))
                    columns = max(columns, *map(_column_number, {letters for letters, _ in cells}))
        if rows * columns > MAX_CELLS:
            raise TooLargeError(f"a sheet spans {rows:,} rows and {columns:,} columns; save it as CSV")


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters.upper()[:-9:-1]))


def _text(cell: object) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
