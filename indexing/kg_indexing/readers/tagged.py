"""RIS, MEDLINE and Web of Science text: records as runs of tagged lines.

rispy splits the lines. Its record loop is not used, since that holds the whole file, gives no line numbers,
and drops a last record that has no end tag.
"""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from rispy import RisParser, WokParser

from kg_indexing.notation import split_authors, year_of
from kg_indexing.readers.bylines import byline
from kg_indexing.readers.columns import Columns
from kg_indexing.readers.fields import author, descriptor, doi_in
from kg_indexing.readers.source import Items, Source, too_long

RIS = re.compile(r"^TY {1,2}- ", re.M)
MEDLINE = re.compile(r"^PMID- *\d", re.M)
WEB_OF_SCIENCE = re.compile(r"\A\s*FN .*\nVR |^PT [A-Z] *\n(?:AU|TI|BA|BE|CA|GP) ", re.M)
MAX_LINES = 200_000
_PASTED = str.maketrans("\xa0–", " -")  # what a web page or a word processor makes of a tag's marks

Tagged = list[tuple[str, list[str]]]  # each tag with its lines, in the file's order
Splitter = Callable[[str], tuple[str | None, str]]


def _records(source: Source, split: Splitter, start: str) -> Iterator[tuple[int, Tagged]]:
    """A record also opens at a title or an author outside any record, so none is lost with its first line."""
    record: Tagged = []
    first = 0
    for number, line in source.lines():
        tag, content = split(line if line[:6].isascii() else line[:6].translate(_PASTED) + line[6:])
        if tag in (start, "ER") and record:
            yield first, record
            record = []
        if record:
            if tag:
                record.append((tag, [content]))
            elif content:
                record[-1][1].append(content)
            if number - first > MAX_LINES:
                raise too_long(first)
        elif tag and tag in (start, "TI", "T1", "AU", "A1", "AB", "N2"):
            record, first = [(tag, [content])], number
    if record:
        if start != "PMID":
            source.warn("cut", f"the record on line {first} has no ER line; check that the file is whole")
        yield first, record


def _splitter(pattern: str) -> Splitter:
    match = re.compile(pattern).match
    return lambda line: (m[1], line[m.end() :].strip()) if (m := match(line)) else (None, line.strip())


class _Tags(dict[str, list[str]]):
    def __init__(self, record: Tagged) -> None:
        for tag, lines in record:
            self.setdefault(tag, []).extend(lines)

    def lines(self, *tags: str) -> list[str]:
        """The lines of the first of these tags that has any text."""
        for tag in tags:
            if tag in self and any(self[tag]):
                return self[tag]
        return []

    def text(self, *tags: str) -> str:
        return " ".join(self.lines(*tags))


_RIS_FIELDS = {
    "title": ("TI", "T1", "CT", "BT"),
    "abstract": ("AB", "N2"),
    "venue": ("JF", "T2", "JO", "JA", "J2"),
    "source_id": ("ID", "AN"),
    "volume": ("VL",),
    "issue": ("IS",),
    "first_page": ("SP",),
    "last_page": ("EP",),
    "language": ("LA",),
    "publisher": ("PB",),
}


def read_ris(source: Source) -> Items:
    source.format = "RIS"
    split = RisParser().parse_line if "TY  -" in source.head else _splitter(r"([A-Z][A-Z0-9]) {1,2}-(?:\s|$)")
    for number, record in _records(source, split, "TY"):
        yield source.record(number, _ris(_Tags(record)))


def _ris(tags: _Tags) -> dict[str, Any]:
    found: dict[str, Any] = {field: tags.text(*names) for field, names in _RIS_FIELDS.items()}
    database, links = tags.text("DB", "DP").lower(), tags.lines("UR")
    terms = [term for line in tags.lines("KW") for term in line.split(";")]
    if tags.text("DP") == "NLM" or any(term.startswith("*") or "/*" in term for term in terms):
        found["headings"] = [descriptor(term) for term in terms]
    else:
        found["keywords"] = terms
    if tags.text("DP") == "NLM" or "pubmed" in database:
        found["pmid"] = tags.text("AN")
    elif "scopus" in database or "embase" in database:
        found["pmid"] = tags.text("C2" if "scopus" in database else "C5")
    found["date"] = " ".join(tags.lines("PY", "Y1") + tags.lines("DA"))
    found["doi"] = tags.text("DO", "DI") or next((doi_in(link) for link in links if "doi.org/" in link), None)
    found["url"] = links[0] if links else None
    names = [n for line in tags.lines("AU", "A1") for n in (split_authors(line) if ";" in line else [line])]
    addresses = [line for line in tags.lines("M1") if line.startswith("(")] or tags.lines("AD")
    return found | byline(names, "\n".join(addresses))


def read_medline(source: Source) -> Items:
    source.format = "MEDLINE"
    for number, record in _records(source, _splitter(r"([A-Z]{2,4}) {0,2}-(?:\s|$)"), "PMID"):
        yield source.record(number, _medline(record))


def _medline(record: Tagged) -> dict[str, Any]:
    tags = _Tags([(tag, [" ".join(lines)]) for tag, lines in record])
    return {
        "title": tags.text("TI", "BTI", "TT"),
        "abstract": tags.text("AB") or "".join(tags.lines("OAB")[:1]),
        "authors": list(_medline_authors(record, "FAU" if "FAU" in tags else "AU")),
        "year": year_of(tags.text("DP")),
        "venue": tags.text("JT", "TA"),
        "doi": next((i for i in tags.lines("AID") + tags.lines("LID") if i.endswith("[doi]")), None),
        "keywords": [term.lstrip("*") for term in tags.lines("OT")],
        "headings": [descriptor(heading) for heading in tags.lines("MH")],
        "pmid": tags.text("PMID"),
        "pmcid": tags.text("PMC"),
        "volume": tags.text("VI"),
        "issue": tags.text("IP"),
        "pages": tags.text("PG"),
        "language": tags.text("LA"),
    }


def _medline_authors(record: Tagged, name_tag: str) -> Iterator[dict[str, str]]:
    """Addresses and identifiers follow the name that they belong to."""
    starts = [number for number, (tag, _) in enumerate(record) if tag in (name_tag, "CN", "FIR", "FED")]
    for start, end in zip(starts, [*starts[1:], len(record)], strict=False):
        tags = _Tags([(tag, [" ".join(lines)]) for tag, lines in record[start:end]])
        orcid = next((value for value in tags.lines("AUID") if "ORCID" in value), None)
        yield author(tags.text(name_tag, "CN"), tags.lines("AD"), orcid)


def read_web_of_science(source: Source) -> Items:
    """Its tags are the column names of its tab-separated export."""
    source.format = "Web of Science"
    split = WokParser().parse_line
    for number, record in _records(source, lambda line: split(line if line.strip() else "  "), "PT"):
        row = {tag: ("; " if tag in ("AU", "AF", "C1") else " ").join(lines) for tag, lines in record}
        yield source.record(number, _columns(tuple(row)).found(list(row.values())))


@lru_cache(maxsize=1024)
def _columns(tags: tuple[str, ...]) -> Columns:
    return Columns(tags, {})
