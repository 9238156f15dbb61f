"""The content decides the format. A reader's libraries are imported only when a file needs them."""

import re
from collections.abc import Iterable

from kg_indexing.readers import json_records, plain, tables, tagged
from kg_indexing.readers.source import AS_ONTOLOGY, Items, Source
from kg_ontologies.errors import InputError
from kg_ontologies.workbooks import ZIP

_XML = re.compile(r"\s*<(?:\?xml|!DOCTYPE|!--|[\w:.-]+(?:\s+[\w:]+=|>\s*<))", re.I)
_BIBTEX = re.compile(r"^[ \t]*@\s*[\w-]+\s*[{(][^\n]*(?:[,=]|\n\s*[\w-]+\s*=)", re.M)
_ONTOLOGY = re.compile(
    r"(?:\s*+#[^\n]*+)*+\s*+(?:@prefix\s|@base\s|(?i:prefix\s+[\w.-]*:\s*<)|<\w+:[^\s>]*>\s+<\w+:|format-version:)"
)
_QUOTED = re.compile(r'"[^"]*"?')
_KNOWN = "RIS, BibTeX, MEDLINE, Web of Science, CSV, xlsx, JSON, PubMed XML, JATS, PDF, DOCX or .txt"


def read_source(source: Source, subjects: Iterable[str] = ()) -> Items:
    """`subjects` are the lines of the subject file that Annif keeps beside a text."""
    head = source.head
    if not head.strip():
        raise InputError("it is empty; check that it is the right file")
    if re.search(rb"(?m)^(?:\xef\xbb\xbf)?%PDF-\d", source.start[:1024]):
        from kg_indexing.readers.pdf import read_pdf

        return read_pdf(source)
    if source.start.startswith(ZIP):
        from kg_indexing.readers.office import read_office

        return read_office(source)
    if source.start.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("it is an old or locked Office file; save it as xlsx or DOCX, with no password")
    if _ONTOLOGY.match(head):
        raise InputError(f"it holds RDF or OBO, not records; {AS_ONTOLOGY}")
    if _XML.match(head):
        from kg_indexing.readers.xml_records import read_xml

        return read_xml(source)
    if json_records.JSON.match(head) or (
        source.suffix in ("jsonl", "ndjson") and json_records.JSON_LINE.search(head)
    ):
        return json_records.read_json(source)
    return _read_text(source, subjects)


def _read_text(source: Source, subjects: Iterable[str]) -> Items:
    head = source.head
    if head.count("\0", 0, 1024) < 4:
        unquoted = _QUOTED.sub("", head) if source.suffix in tables.SUFFIXES else head  # a cell is no tag
        if tagged.RIS.search(unquoted):
            return tagged.read_ris(source)
        if tagged.MEDLINE.search(unquoted):
            return tagged.read_medline(source)
        if tagged.WEB_OF_SCIENCE.search(unquoted):
            return tagged.read_web_of_science(source)
        if plain.ANNIF_LINE.match(head):
            return plain.read_annif(source)
        delimiter = tables.delimiter_of(source)
        if _BIBTEX.search(head) and not (delimiter and not head.lstrip().startswith(("@", "%"))):
            from kg_indexing.readers.bibtex import read_bibtex

            return read_bibtex(source)
        if delimiter:
            return tables.read_delimited(source, delimiter)
        if json_records.JSON_LINE.search(head) or source.suffix in ("jsonl", "ndjson"):
            return json_records.read_json(source)
        if plain.is_prose(source):
            return plain.read_text(source, subjects)
    if source.suffix == "json":
        raise InputError("it does not start as JSON does; remove what comes before the first { or [")
    raise InputError(f"its format is unknown; give {_KNOWN}")
