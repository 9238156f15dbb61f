"""The columns of a table, matched to a record's fields by the names that the common exports use."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from kg_indexing.notation import read_author, split_authors, split_terms
from kg_indexing.readers.bylines import byline, scopus_byline
from kg_indexing.readers.source import AS_ONTOLOGY
from kg_indexing.records import Record
from kg_ontologies.errors import InputError

# Each field's column names, best first. Case, spaces and punctuation do not count.
_NAMES = {
    "title": "title, article title, document title, paper title, item title, primary title, submission title,"
    " abstract title, ti, titre, titel, título, titolo",
    "abstract": "abstract, abstract note, abstract text, ab, summary, notes abstract, résumé, resumen,"
    " resumo, zusammenfassung, text, description",
    "authors": "author full names, af, authors, author, author names, author name, au, creators, creator,"
    " auteurs, auteur, autoren, autor, autores",
    "year": "year, publication year, pub year, year published, py, année, jahr, año",
    "date": "date, publication date, date of publication, published, date published, issued, submitted,"
    " submission date, date submitted, datum, fecha",
    "venue": "venue, source title, publication title, journal, journal title, journal name, journal book, so,"
    " secondary title, booktitle, conference, conference name",
    "doi": "doi, di, item doi",
    "keywords": "keywords, author keywords, keyword, de, manual tags, tags, mots-clés, schlagwörter",
    "headings": "headings, mesh terms, mesh headings, mesh, index keywords, keywords plus, automatic tags,"
    " emtree medical index terms major focus, emtree medical index terms,"
    " emtree drug index terms major focus, emtree drug index terms, ieee terms",
    "subjects": "subjects, subject uris, subject",
    "affiliations": "affiliations, affiliation, addresses, author addresses, author affiliations, c1,"
    " institution",
    "authors_with_affiliations": "authors with affiliations",
    "orcids": "orcids, orcid, oi",
    "source_id": "id, key, document id, paper id, submission id, record id, #, no, nr, row, index",
    "pmid": "pmid, pubmed id, medline pmid, pm",
    "pmcid": "pmcid",
    "arxiv": "arxiv, arxiv id",
    "eid": "eid",
    "wos": "ut, ut unique wos id, ut unique id",
    "url": "url, link",
    "volume": "volume, vl",
    "issue": "issue, is",
    "pages": "pages",
    "first_page": "page start, first page, start page, bp",
    "last_page": "page end, last page, end page, ep",
    "language": "language, language of original document, article language, la",
    "type": "document type, item type, publication type, dt",
    "publisher": "publisher, pu",
}
_BULK = {"references", "citedreferences", "cr"}  # reference lists, many times the size of the record
_BEFORE_SHIFT = {
    "title",
    "abstract",
    "authors",
    "year",
    "venue",
    "doi",
    "keywords",
    "headings",
    "affiliations",
}


def _plain(name: str) -> str:
    return re.sub(r"[^\w#]|_", "", name.casefold())


_FIELD_OF = {
    _plain(name): (field, rank)
    for field, names in _NAMES.items()
    for rank, name in enumerate(names.split(","))
}


class Columns:
    def __init__(self, header: Sequence[str], chosen: Mapping[str, str]) -> None:
        self.header = [name.strip() for name in header]
        plain = [_plain(name) for name in header]
        if {"ti", "pt"} <= {*plain}:  # in Web of Science, ID is not an id
            plain = ["keywordsplus" if name == "id" else name for name in plain]
        self.missing = [column for column in chosen.values() if _plain(column) not in plain]
        self.fields: dict[str, list[int]] = {
            _FIELD_OF.get(_plain(field), (field,))[0]: [plain.index(_plain(column))]
            for field, column in chosen.items()
            if column not in self.missing
        }
        fixed, taken = set(self.fields), {numbers[0] for numbers in self.fields.values()}
        known = sorted((*_FIELD_OF[name], n) for n, name in enumerate(plain) if name in _FIELD_OF)
        for field, _, number in known:
            if field not in fixed and number not in taken:
                self.fields.setdefault(field, []).append(number)
                taken.add(number)
        self.others = {
            number: f"source_{name}" if name.lower() in Record.model_fields else name
            for number, name in enumerate(self.header)
            if name and number not in taken and plain[number] not in _BULK
        }

    @property
    def has_text(self) -> bool:
        return "title" in self.fields or "abstract" in self.fields

    @property
    def matched(self) -> dict[str, str]:
        return {self.header[number]: field for field, numbers in self.fields.items() for number in numbers}

    def check(self) -> None:
        names = ", ".join(filter(None, self.header))[:400]
        if self.missing:
            raise InputError(f"it has no column {self.missing[0]!r}; give --map FIELD=COLUMN one of: {names}")
        if not self.has_text:
            terms = re.search(r"(?i)broader|narrower|synonym|label|\bBT\b", names)
            remedy = "use --map title=COLUMN" + f", or {AS_ONTOLOGY}" * bool(terms)
            raise InputError(f"no title or abstract among its columns ({names}); {remedy}")

    def found(self, row: Sequence[str]) -> dict[str, Any]:
        """A row with too many cells has shifted somewhere, so only its leading fields are trusted."""
        width = len(self.header)
        shifted = any(row[width:])
        cells = [*row, *[""] * (width - len(row))]
        found: dict[str, Any] = {} if shifted else {name: cells[n] for n, name in self.others.items()}
        for field, numbers in self.fields.items():
            values = [cell for number in numbers if (cell := cells[number].strip())]
            if not values or (shifted and not field.endswith(tuple(_BEFORE_SHIFT))):
                continue
            if field in ("keywords", "headings"):
                found[field] = [term for value in values for term in split_terms(value)]
            else:
                found[field] = values[0]
        if "subjects" in found:
            terms = split_terms(
                re.sub(r"<(\w+:[^<>\s]+)>|(https?://[^\s;|]+[^\s;|,]),?", r"\1\2;", found["subjects"])
            )
            found["subjects"] = [term for term in terms if re.fullmatch(r"(https?|urn):\S+", term)]
            found["headings"] = found.get("headings", []) + [t for t in terms if t not in found["subjects"]]
        people = [read_author(written) for written in split_authors(found.get("authors", ""))]
        names, addresses = [name for name, _ in people], found.pop("affiliations", "")
        if listed := found.pop("authors_with_affiliations", ""):
            return found | scopus_byline(names, listed, addresses)
        found |= byline(names, addresses, found.pop("orcids", ""))
        places = dict(people)
        for author in found["authors"]:
            if place := places.get(author["name"]):
                author["affiliation"] = author.get("affiliation") or place
        return found
