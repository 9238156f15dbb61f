"""Excel workbooks and Word documents, which are both zip files of XML."""

import io
import re
from collections.abc import Iterator
from zipfile import BadZipFile, ZipFile

from lxml import etree
from python_calamine import CalamineError, CalamineWorkbook

from kg_indexing.readers.papers import Line, read_paper
from kg_indexing.readers.source import MAX_EXPANDED, MAX_PIECE, Items, Source
from kg_indexing.readers.tables import read_rows
from kg_ontologies.errors import InputError, TooLargeError

MAX_CELLS = 50_000_000
_CELL = re.compile(rb"""\br\s*=\s*["']([A-Za-z]*)(\d+)""")
_DOCUMENT = "word/document.xml"


def read_office(source: Source) -> Items:
    source.format = "xlsx or DOCX"
    data = source.whole()
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            if _DOCUMENT in archive.namelist():
                source.format = "DOCX"
                yield read_paper(source, list(_paragraphs(archive)), _created(archive))
            elif "xl/workbook.xml" in archive.namelist():
                source.format = "xlsx"
                _check_size(archive)
                yield from _read_workbook(source, data)
            else:
                raise InputError(
                    "it is a zip file, but not xlsx or DOCX; unpack it, or save it as one of them"
                )
    except (BadZipFile, CalamineError, etree.XMLSyntaxError, RuntimeError, ValueError) as error:
        raise InputError(f"it is damaged or locked ({error}); save it again with no password") from None


def _check_size(archive: ZipFile) -> None:
    """A sheet is held as a full rectangle, so one far cell can cost more than all the others."""
    if sum(part.file_size for part in archive.infolist()) > 2 * MAX_EXPANDED:
        raise TooLargeError(f"it unpacks to more than {2 * MAX_EXPANDED >> 20} MB; save it as CSV")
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


def _read_workbook(source: Source, data: bytes) -> Items:
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    problems = []
    for name in workbook.sheet_names:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.start is None:
            continue
        try:
            yield from read_rows(source, enumerate(([*map(_text, row)] for row in sheet.iter_rows()), 1))
        except InputError as error:
            problems.append(f"sheet {name!r}: {error}")
    if not source.matched:
        raise InputError(problems[0] if problems else "its sheets are empty; check that it is the right file")
    if problems:
        source.warn("sheet", f"left out {problems[0]}")


def _text(cell: object) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _part(archive: ZipFile, name: str) -> etree._Element:
    if archive.getinfo(name).file_size > MAX_PIECE:
        raise TooLargeError(f"its text unpacks to more than {MAX_PIECE >> 20} MB; keep only its first pages")
    return etree.fromstring(archive.read(name), etree.XMLParser(resolve_entities=False, no_network=True))


def _paragraphs(archive: ZipFile) -> Iterator[Line]:
    for paragraph in _part(archive, _DOCUMENT).iterfind(".//{*}p"):
        pieces = paragraph.iter("{*}t", "{*}br", "{*}tab", "{*}noBreakHyphen")
        text = "".join(
            p.text or {"br": "\n", "tab": " ", "t": ""}.get(etree.QName(p).localname, "-") for p in pieces
        )
        style = "".join(value for s in paragraph.iterfind("{*}pPr/{*}pStyle") for value in s.values()).lower()
        for line in filter(str.strip, text.split("\n")):
            yield Line(
                line.strip(), style if style in ("title", "abstract") else "heading" * ("heading" in style)
            )


def _created(archive: ZipFile) -> dict[str, str]:
    if "docProps/core.xml" not in archive.namelist():
        return {}
    return {"date": _part(archive, "docProps/core.xml").findtext("{*}created") or ""}
