"""A table of terms, as SKOS."""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode, Quad

from kg_ontologies.axioms import ZONE_TAGS
from kg_ontologies.errors import InputError
from kg_ontologies.namespaces import KG, OWL, RDF, SKOS
from kg_ontologies.repairs import Repairs
from kg_ontologies.table_rows import (
    ID,
    LABEL,
    LINKS,
    NOTATION,
    REPLACED,
    SYNONYM,
    USE,
    ZONE,
    Cell,
    letters,
    read_rows,
)
from kg_ontologies.workbooks import sheets

FULL_IRI = re.compile(r"<?((?:\w+://|urn:).*?)>?")


def read_workbook(data: bytes, repairs: Repairs) -> list[Quad]:
    """The first sheet that is a table of terms. A workbook's only sheet may also be a plain list."""
    tables = {}
    for name, rows in sheets(data):
        csv.writer(text := io.StringIO()).writerows(rows)
        tables[name] = text.getvalue()
    errors = []
    for name, table in tables.items():
        try:
            quads = read_table(table, repairs, plain_list=len(tables) == 1)
        except InputError as error:
            errors.append(f"sheet {name!r}: {error}")
        else:
            for other in filter(name.__ne__, tables):
                repairs.note("Sheets that were not used", other)
            return quads
    raise InputError(" ".join(errors[:3]) or "its sheets are empty. Check that it is the right file.")


def read_table(text: str, repairs: Repairs, plain_list: bool) -> list[Quad]:
    """With `plain_list`, a file with no header may also be one term a line."""
    try:
        rows = list(read_rows(text, repairs, plain_list))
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
            elif role == USE:  # the row is an entry term, so its labels go to the one that it names
                quads += _links(node, REPLACED, value, known, by_label, repairs)
                quads.append(Quad(node, NamedNode(OWL + "deprecated"), Literal(True)))
            elif role == ZONE:
                tags = [tag for tag in ZONE_TAGS if letters(tag.removeprefix(KG)) == letters(value)]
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
    return unicodedata.normalize("NFKC", name).strip("<>").casefold()
