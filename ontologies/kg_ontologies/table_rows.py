"""The rows of a table of terms, each cell with its role: under a header, in Annif's layouts, or as a list."""

import csv
import io
import re
from collections.abc import Iterator
from typing import NamedTuple

from kg_ontologies.errors import InputError
from kg_ontologies.namespaces import DCTERMS, KG, OWL, SKOS
from kg_ontologies.repairs import Repairs

ID, LABEL, SYNONYM, NOTATION = "id", SKOS + "prefLabel", SKOS + "altLabel", SKOS + "notation"
BROADER, NARROWER, RELATED = SKOS + "broader", SKOS + "narrower", SKOS + "related"
REPLACED, USE = DCTERMS + "isReplacedBy", "use"
LINKS = BROADER, NARROWER, RELATED, REPLACED
ZONE, LEVEL = KG + "zone", "level"
HEADINGS = {
    ID: "id uri iri url identifier classid conceptid concepturi termid",
    LABEL: "label preflabel preferredlabel term preferredterm name concept descriptor keyword",
    SYNONYM: "altlabel alternativelabel synonym alias usedfor uf",
    BROADER: "broader broaderterm broaderconcept parent parentid parentterm bt isa",
    NARROWER: "narrower narrowerterm children nt",
    RELATED: "related relatedterm rt",
    REPLACED: "replacedby isreplacedby",
    USE: "use",
    NOTATION: "notation code",
    SKOS + "definition": "definition description scopenote sn",
    OWL + "deprecated": "deprecated obsolete",
    KG + "structural": "structural",
    ZONE: "zone",
}
ROLES = {
    word + ending: role for role, words in HEADINGS.items() for word in words.split() for ending in ("", "s")
}
ANNIF_ROW = re.compile(r'\s*"?(<|\w+://|urn:)')
FENCED = re.compile(r"^```[^\n]*\n(.*?)^```", re.MULTILINE | re.DOTALL)
RULE = re.compile(r"(?=.*---|.*\|)(?=.*-)[-:| ]+")  # Markdown's, under a table's header
EMPHASIS = re.compile(r"\*\*|`")
DASHES = ("-", "–", "—")
TAGGED_TERM = re.compile(r"^[ \t]*(BT|NT|RT|UF|USE|SN)\d?[ \t:]+\S", re.MULTILINE)


class Cell(NamedTuple):
    role: str
    language: str
    """Or the number of a level."""
    text: str


def read_rows(text: str, repairs: Repairs, plain_list: bool) -> Iterator[list[Cell]]:
    columns, lines = _layout(text, repairs, plain_list)
    path: list[Cell] = []
    for number, values in lines:
        if any(value.strip() for value in values[len(columns) :]):
            raise InputError(
                f"row {number} has more cells than the header. Quote cells that hold a separator."
            )
        cells = (_cell(*column, value) for column, value in zip(columns, values, strict=False))
        row = [cell for cell in cells if cell.role and cell.text]
        if any(cell.role == LEVEL for cell in row):
            yield from _level_rows(row, path)
        elif any(cell.role in (ID, LABEL) for cell in row):
            yield row
        elif row:
            repairs.note("Rows with no id and no label, left out", f"row {number}")


def _level_rows(row: list[Cell], path: list[Cell]) -> Iterator[list[Cell]]:
    """A row names a term under those to its left, where an empty cell repeats the `path` of the row above."""
    levels, others = sorted(c for c in row if c.role == LEVEL), [c for c in row if c.role != LEVEL]
    for level in levels:
        path[:] = [*(above for above in path if above.language < level.language), level]
        term = [Cell(LABEL, "", level.text), *(Cell(BROADER, "", above.text) for above in path[-2:-1])]
        if level is levels[-1]:
            yield term + others
        elif not any(cell.role == ID for cell in others):  # with ids, each term has a row of its own
            yield term


def _cell(role: str, language: str, value: str) -> Cell:
    if role not in (ID, LABEL) and value.strip() in DASHES:  # typed for "none"
        value = ""
    if role in (SYNONYM, *LINKS):  # in a spreadsheet, a cell lists its items line by line
        value = value.strip().replace("\n", "|" if "|" in value else "; ")
    return Cell(role, language, " ".join(value.split()))


def _layout(
    text: str, repairs: Repairs, plain_list: bool
) -> tuple[list[tuple[str, str]], list[tuple[int, list[str]]]]:
    """Each column's role and language, and the numbered rows beneath the header."""
    if (fenced := FENCED.search(text)) and text.count('"', 0, fenced.start()) % 2 == 0:  # not inside a cell
        text = "".join(FENCED.findall(text))
    markdown = any("|" in line and RULE.fullmatch(line) for line in text.splitlines()[:21])
    text = EMPHASIS.sub("", text) if markdown else text
    lines = ["" if RULE.fullmatch(line) else line for line in text.splitlines()]
    if "\t" in text and ANNIF_ROW.match(text):
        return [(ID, ""), (LABEL, ""), (NOTATION, "")], list(_annif_rows(lines, repairs))
    headers = [
        (sum(bool(role) for role, _ in columns), -skipped, separator, columns)
        for separator in ("|\t,;" if markdown else "\t,;|")
        for skipped, line in enumerate(lines[:20])
        if (columns := _columns(next(csv.reader([line], delimiter=separator))))
        and (sum(bool(role) for role, _ in columns) > 1 or not any(lines[:skipped]))
    ]
    if headers:
        _, skipped, separator, columns = max(headers, key=lambda header: header[:2])
        body = io.StringIO("\n".join(lines[-skipped:]))
        reader = csv.reader(body, delimiter=separator, skipinitialspace=True, strict=separator != "\t")
        header = next(reader)
        for heading, (role, _) in zip(header, columns, strict=False):
            if heading.strip() and not role:
                repairs.note("Columns that were not used", heading.strip())
        if len(columns) > 1:
            return columns, [(n, row) for n, row in enumerate(reader, 2 - skipped) if row != header]
        lines[-skipped] = ""
    else:
        columns = [(LABEL, "")]
        if not plain_list or any("\t" in line.strip() for line in lines) or all(map(_has_cells, lines[:20])):
            raise InputError("no column of terms was found. Add a header such as id,label,synonyms,broader.")
    tags = TAGGED_TERM.findall(text)  # one alone may be a term, such as "NT scan"
    if len(tags) > max(1, len(lines) // 20):
        raise InputError(
            f"its lines carry thesaurus tags such as {tags[0]}, which would be read as terms. "
            "Export it as SKOS, or as a table with the header term,BT,UF."
        )
    terms = (re.sub(r'^"(.*)"$', lambda match: match[1].replace('""', '"'), line) for line in lines)
    return columns, [(number, [term]) for number, term in enumerate(terms, 1)]


def _annif_rows(lines: list[str], repairs: Repairs) -> Iterator[tuple[int, list[str]]]:
    """Annif quotes nothing, but a spreadsheet that saved the file may have quoted everything."""
    for number, line in enumerate(lines, 1):
        if ANNIF_ROW.match(line):
            yield number, next(csv.reader([line], delimiter="\t")) if line[0] == '"' else line.split("\t")
        elif line.strip():
            repairs.note("Rows that do not start with an IRI, left out", f"row {number}")


def _has_cells(line: str) -> bool:
    return not line.strip() or bool(re.search("[,;|]", re.sub('"[^"]*"', "", line)))


def _columns(header: list[str]) -> list[tuple[str, str]]:
    """None unless they give terms: in one column, or in Level 1, Level 2 and so on."""
    columns = [_column(heading) for heading in header]
    if LABEL in dict(columns):
        return columns
    levels = [re.fullmatch(r"(?i)level[ _]*(\d+)", heading.strip()) for heading in header]
    columns = [(LEVEL, n[1].zfill(3)) if n else column for n, column in zip(levels, columns, strict=True)]
    return columns if sum(map(bool, levels)) > 1 else []


def _column(heading: str) -> tuple[str, str]:
    """
    >>> [(role[-9:], tag) for role, tag in map(_column, ["label_de", "skos:prefLabel@en-GB", "Parent ID"])]
    [('prefLabel', 'de'), ('prefLabel', 'en-gb'), ('e#broader', '')]
    """
    heading = heading.strip()[:100].lower().removeprefix("skos:")
    if role := ROLES.get(letters(heading)):
        return role, ""
    tagged = re.fullmatch(r"(.+?)[_@ (]+([a-z]{2}(?:[-_][a-z]{2})?)\)?", heading)
    role = ROLES.get(letters(tagged[1]), "") if tagged else ""
    return role, tagged[2] if tagged and role else ""


def letters(text: str) -> str:
    return re.sub("[^a-z]", "", text.lower())
