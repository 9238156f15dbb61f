"""Excel workbooks and Word documents, which are both zip files of XML."""

import io
from collections.abc import Iterator
from zipfile import BadZipFile, ZipFile

from lxml import etree

from kg_indexing.readers.papers import Line, read_paper
from kg_indexing.readers.source import MAX_PIECE, Items, Source
from kg_indexing.readers.tables import read_rows
from kg_ontologies.errors import InputError, TooLargeError
from kg_ontologies.workbooks import WORKBOOK, sheets

_DOCUMENT = "word/document.xml"


def read_office(source: Source) -> Items:
    source.format = "xlsx or DOCX"
    data = source.whole()
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            if _DOCUMENT in archive.namelist():
                source.format = "DOCX"
                yield read_paper(source, list(_paragraphs(archive)), _created(archive))
            elif WORKBOOK in archive.namelist():
                source.format = "xlsx"
                yield from _read_workbook(source, data)
            else:
                raise InputError(
                    "it is a zip file, but not xlsx or DOCX; unpack it, or save it as one of them"
                )
    except (BadZipFile, etree.XMLSyntaxError, RuntimeError, ValueError) as error:
        raise InputError(f"it is damaged or locked ({error}); save it again with no password") from None


def _read_workbook(source: Source, data: bytes) -> Items:
    problems = {}
    for name, rows in sheets(data):
        try:
            yield from read_rows(source, enumerate(rows, 1))
        except InputError as error:
            problems[name] = f"sheet {name!r}: {error}"
    if not source.matched:
        raise InputError(
            next(iter(problems.values()), "its sheets are empty; check that it is the right file")
        )
    if problems:
        source.warn("sheet", f"sheets with no records were left out: {', '.join(problems)}")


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
