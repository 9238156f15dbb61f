"""The first pages of a PDF as lines, with the title and headings told by the size of their type."""

import re
import threading
from collections.abc import Iterator
from statistics import median

import pypdfium2

from kg_indexing.readers.papers import Line, read_paper
from kg_indexing.readers.source import Items, Source
from kg_ontologies.errors import InputError

PAGES = 4
_PDFIUM = threading.Lock()  # PDFium is not thread-safe, even across documents


def read_pdf(source: Source) -> Items:
    source.format = "PDF"
    data = source.whole()
    try:
        with _PDFIUM, pypdfium2.PdfDocument(data) as document:
            pages = [list(_sized_lines(document[number])) for number in range(min(PAGES, len(document)))]
            properties = {
                "author": _property(document, "Author"),
                "keywords": _property(document, "Keywords"),
                "date": _property(document, "CreationDate").removeprefix("D:")[:4],
            }
    except pypdfium2.PdfiumError as error:
        raise InputError(f"it is damaged or locked ({error}); save it again with no password") from None
    if not any(pages):
        raise InputError("it has no text layer, as with a scan; run OCR on it first")
    yield read_paper(source, list(_lines([page for page in pages if page])), properties)


def _property(document: pypdfium2.PdfDocument, key: str) -> str:
    try:
        return str(document.get_metadata_value(key))
    except UnicodeDecodeError:
        return ""


def _sized_lines(page: pypdfium2.PdfPage) -> Iterator[tuple[str, float]]:
    """Each upright line and the median height of its characters. U+FFFE is a hyphen at a line's end."""
    page.set_rotation(0)  # or PDFium orders the lines as the turned page shows them
    text = page.get_textpage()
    for line in re.finditer(r"[^\r\n]+", text.get_text_range()):
        places = [line.start() + n for n, character in enumerate(line[0]) if character.isalnum()]
        places = [place for place in places if place < text.count_chars()][:: len(places) // 9 + 1]
        if places and not 0.5 < pypdfium2.raw.FPDFText_GetCharAngle(text, places[0]) < 5.8:
            boxes = [text.get_charbox(place, loose=True) for place in places]
            yield line[0].replace("\ufffe", "").strip(), median(top - low for _, low, _, top in boxes)


def _lines(pages: list[list[tuple[str, float]]]) -> Iterator[Line]:
    usual = median(size for page in pages for text, size in page for _ in text)
    largest = max((size for text, size in pages[0][:15] if " " in text), default=0)
    title_seen = False
    for page in pages:
        before = 0.0
        for text, size in page:
            if (
                size > 1.05 * usual
                and abs(size - largest) < 0.3
                and (not title_seen or abs(size - before) < 0.3)
            ):
                title_seen = True
                yield Line(text, "title")
            else:
                yield Line(text, "heading" * (size > 1.15 * usual and len(text) < 60))
            before = size
