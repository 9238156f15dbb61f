"""A table of terms, as SKOS: CSV or TSV with a header, Annif's two layouts, or a plain list."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode, Quad

from kg_ontologies.axioms import ZONE_TAGS
from kg_ontologies.errors import InputError
from kg_ontologies.namespaces import DCTERMS, KG, OWL, RDF, SKOS
from kg_ontologies.repairs import Repairs

ID, LABEL, SYNONYM, NOTATION = "id", SKOS + "prefLabel", SKOS + "altLabel", SKOS + "notation"
LINKS = BROADER, NARROWER, RELATED, REPLACED = (
    SKOS + "broader",
    SKOS + "narrower",
    SKOS + "related",
    DCTERMS + "isReplacedBy",
)
ZONE = KG + "zone"
HEADINGS = {
    ID: "id uri iri url identifier classid conceptid concepturi termid",
    LABEL: "label preflabel preferredlabel term preferredterm name concept descriptor keyword",
    SYNONYM: "altlabel alternativelabel synonym alias usedfor uf",
    BROADER: "broader broaderterm broaderconcept parent parentid parentterm bt isa",
    NARROWER: "narrower narrowerterm children nt",
    RELATED: "related relatedterm rt",
    REPLACED: "replacedby isreplacedby",
    NOTATION: "notation code",
    SKOS + "definition": "definition description scopenote",
    OWL + "deprecated": "deprecated obsolete",
    KG + "structural": "structural",
    ZONE: "zone",
}
ROLES = {
    word + ending: role for role, words in HEADINGS.items() for word in words.split() for ending in ("", "s")
}
FULL_IRI = re.compile(r"<?((?:\w+://|urn:).*?)>?")
ANNIF_ROW = re.compile(r'\s*"?(<|\w+://|urn:)')
RECORDS = re.compile(r"^(?:TY  - |PMID- |%0 \w|@\w+ ?\{[^\s,]*,|FN .*\nVR )", re.MULTILINE)
NOT_TERMS = "it holds records of documents, not terms. Add those with `kgserver add`."
TAGGED_TERM = re.compile(r"^[ \t]*(BT|NT|RT|UF|USE|SN)\d?[ \t:]+\S", re.MULTILINE)


class Cell(NamedTuple):
    role: str
    language: str
    text: str


def read_table(text: str, repairs: Repairs, plain_list: bool) -> list[Quad]:
    """With `plain_list`, a file with no header may also be one term a line."""
    if RECORDS.search(text[:2000]):
        raise InputError(NOT_TERMS)
    try:
        rows = list(_rows(text, repairs, plain_list))
    except csv.Error as error:
        raise InputError(f"it is not a valid table ({error}). Check its quotes.") from error
    named = [(_node(row, repairs), row) for row in rows]
    known: dict[str, set[NamedNode]] = defaultdict(set)
    for role in (ID, NOTATION, LABEL):  # a link names its target by the first of these that fits
        taken = set(known)
        for node, row in named:
            for key in {_key(cell.text) for cell in row if cell.role == role} - taken:
                known[key].add(node)
    by_label = not any(cell.role == ID for row in rows for cell in row)
    quads = []
    for node, row in named:
        quads.append(Quad(node, NamedNode(RDF + "type"), NamedNode(SKOS + "Concept")))
        for role, language, value in row:
            if role in LINKS:
                quads += _links(node, role, value, known, by_label, repairs)
            elif role == ZONE:
                tags = [tag for tag in ZONE_TAGS if _letters(tag.removeprefix(KG)) == _letters(value)]
                quads += [Quad(node, NamedNode(ZONE), NamedNode(tag)) for tag in tags]
                if not tags:
                    repairs.note(
                        "Zones other than context, contribution and application domain, ignored", value
                    )
            elif role in (OWL + "deprecated", KG + "structural"):
                quads.append(Quad(node, NamedNode(role), Literal(value.lower() in ("true", "yes", "1", "x"))))
            elif role != ID:
                parts = _parts(value) if role == SYNONYM else [value]
                quads += [Quad(node, NamedNode(role), repairs.literal(part, language)) for part in parts]
    labelled = {node for node, row in named if any(cell.role in (LABEL, SYNONYM) for cell in row)}
    for node, _ in named:
        if node not in labelled:  # how Annif writes a withdrawn subject
            quads.append(Quad(node, NamedNode(OWL + "deprecated"), Literal(True)))
            repairs.note("Rows with no label, taken as deprecated", node.value)
    return quads


def _rows(text: str, repairs: Repairs, plain_list: bool) -> Iterator[list[Cell]]:
    columns, lines = _layout(text, repairs, plain_list)
    for number, values in lines:
        if any(value.strip() for value in values[len(columns) :]):
            raise InputError(
                f"row {number} has more cells than the header. Quote cells that hold a separator."
            )
        cells = (
            Cell(*column, " ".join(value.split())) for column, value in zip(columns, values, strict=False)
        )
        row = [cell for cell in cells if cell.role and cell.text]
        if any(cell.role in (ID, LABEL) for cell in row):
            yield row
        elif row:
            repairs.note("Rows with no id and no label, left out", f"row {number}")


def _layout(
    text: str, repairs: Repairs, plain_list: bool
) -> tuple[list[tuple[str, str]], list[tuple[int, list[str]]]]:
    """Each column's role and language, and the numbered rows beneath the header."""
    lines = text.splitlines()
    if "\t" in text and ANNIF_ROW.match(text):
        return [(ID, ""), (LABEL, ""), (NOTATION, "")], list(_annif_rows(lines, repairs))
    headers = [
        (sum(bool(role) for role, _ in columns), -skipped, separator, columns)
        for separator in "\t,;|"
        for skipped, line in enumerate(lines[:20])
        if LABEL in dict(columns := [_column(cell) for cell in next(csv.reader([line], delimiter=separator))])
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


def _column(heading: str) -> tuple[str, str]:
    """
    >>> [(role[-9:], tag) for role, tag in map(_column, ["label_de", "skos:prefLabel@en-GB", "Parent ID"])]
    [('prefLabel', 'de'), ('prefLabel', 'en-gb'), ('e#broader', '')]
    """
    heading = heading.strip()[:100].lower().removeprefix("skos:")
    if role := ROLES.get(_letters(heading)):
        return role, ""
    tagged = re.fullmatch(r"(.+?)[_@ (]+([a-z]{2}(?:[-_][a-z]{2})?)\)?", heading)
    role = ROLES.get(_letters(tagged[1]), "") if tagged else ""
    return role, tagged[2] if tagged and role else ""


def _node(row: list[Cell], repairs: Repairs) -> NamedNode:
    """From the row's id, else from its first label, so that a new release keeps the IRIs."""
    identifier = next((cell.text for cell in row if cell.role == ID), None)
    name = identifier or next(cell.text for cell in row if cell.role == LABEL)
    if full := FULL_IRI.fullmatch(name):
        return repairs.iri(full[1])
    return repairs.iri(repairs.base + quote(name.strip("<>").replace(" ", "_"), safe=":"))


def _links(
    node: NamedNode, role: str, value: str, known: dict[str, set[NamedNode]], by_label: bool, repairs: Repairs
) -> Iterator[Quad]:
    for name in [value] if _key(value) in known else _parts(value):
        if by_label and _key(name) not in known:  # a term that only this column names
            target = _node([Cell(LABEL, "", name)], repairs)
            known[_key(name)].add(target)
            yield Quad(target, NamedNode(RDF + "type"), NamedNode(SKOS + "Concept"))
            yield Quad(target, NamedNode(LABEL), Literal(name))
        targets = known.get(_key(name), set())
        if len(targets) == 1:
            yield Quad(node, NamedNode(role), *targets)
        else:
            repairs.note("Links that name no row, or several, left out", name)


def _parts(value: str) -> list[str]:
    return [part.strip() for part in value.split("|" if "|" in value else ";") if part.strip()]


def _key(name: str) -> str:
    return name.strip("<>").casefold()


def _letters(text: str) -> str:
    return re.sub("[^a-z]", "", text.lower())
