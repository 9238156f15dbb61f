"""What a task's mapping makes of one record."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple
from urllib.parse import quote

import pyoxigraph as ox

from kg_indexing.iris import author_iri, document_iri
from kg_indexing.records import MAX_TEXT, Record
from kg_indexing.tasks.affiliations import read_affiliations
from kg_indexing.tasks.mapping import Task, TaskClass
from kg_indexing.tasks.names import read_orcid
from kg_ontologies.namespaces import KG, RDF, XSD
from kg_ontologies.statements import local_name

INSTANCE = "urn:kgserver:task:"
TYPE, NAME = f"<{RDF}type>", f"<{KG}name>"

Fact = tuple[str, str, str]
"""A triple, with its terms written as in N-Triples."""


class Found(NamedTuple):
    position: tuple[int, ...]
    """Which item of its list, at each step of the path."""
    term: str
    name: str = ""


def facts(task: Task, record: Record, researchers: Sequence[str], exists: Callable[[str], bool]) -> set[Fact]:
    """`researchers` has the IRI of each author, where the task has people. `exists` takes a document's id."""
    said: set[Fact] = set()

    def instances(kind: TaskClass, path: tuple[str, ...]) -> list[Found]:
        values = _values(record, path)
        if kind.reading == "document":
            values = [(at, id) for at, id in values if id == record.id or exists(id)]
        found = list(_instances(task.name, kind, values, researchers))
        if kind.reading != "document" or path == kind.path:
            said.update((each.term, TYPE, f"<{kind.iri}>") for each in found)
        said.update((each.term, NAME, str(ox.Literal(each.name))) for each in found if each.name)
        return found

    own = {kind.iri: instances(kind, kind.path) if _applies(kind, record) else [] for kind in task.classes}
    for each in task.properties:
        if not (subjects := own[each.domain.iri]):
            continue
        if each.range is None:
            values = _values(record, each.path)
            objects = [Found(at, t) for at, text in values if (t := _term(text, each.reading, each.datatype))]
        else:
            objects = instances(each.range, each.path) if each.path else own[each.range.iri]
        # Two values are related if they lie in the same item of every list that their paths share.
        path = each.path or (each.range.path if each.range else ())
        shared = next((n for n in range(len(path), 0, -1) if path[:n] == each.domain.path[:n]), 0)
        beside = defaultdict(list)
        for found in objects:
            beside[found.position[:shared]].append(found.term)
        predicate = f"<{each.iri}>"
        said.update(
            (s.term, predicate, o) for s in subjects for o in beside[s.position[:shared]] if o != s.term
        )
    return said


def _applies(kind: TaskClass, record: Record) -> bool:
    return not kind.when or any(
        text.casefold() == wanted for path, wanted in kind.when for _, text in _values(record, path)
    )


def _values(record: Record, path: tuple[str, ...]) -> list[tuple[tuple[int, ...], str]]:
    """The texts at the end of a path. An object there stands for its name."""
    reached: list[tuple[tuple[int, ...], Any]] = [((), record)]
    for step in path:
        held = [(at, _field(item, step)) for at, item in reached]
        reached = [
            ((*at, index), item)
            for at, items in held
            for index, item in enumerate(items if isinstance(items, list) else [items])
            if item is not None
        ]
    leaves = (
        (at, item if isinstance(item, str | int | float) else _field(item, "name")) for at, item in reached
    )
    texts = (
        (at, x if isinstance(x, str) else json.dumps(x))
        for at, x in leaves
        if isinstance(x, str | int | float)
    )
    return [(at, text) for at, text in texts if text.strip()]


def _field(item: Any, name: str) -> Any:
    if isinstance(item, dict):
        return item.get(name)
    if not hasattr(item, "model_extra"):
        return None
    return vars(item).get(name) if name in vars(item) else (item.model_extra or {}).get(name)


def _instances(
    task: str, kind: TaskClass, values: list[tuple[tuple[int, ...], str]], researchers: Sequence[str]
) -> Iterator[Found]:
    def term(key: str) -> str:
        return f"<{INSTANCE}{task}:{quote(local_name(kind.iri).lower(), safe='')}:{quote(key, safe='')}>"

    for at, text in values:
        if kind.reading == "person":
            yield Found(at, f"<{researchers[at[0]]}>", text)
        elif kind.reading == "document":
            yield Found(at, f"<{document_iri(text)}>")
        elif kind.reading == "text":
            yield Found(at, term("-".join(text.casefold().split())), " ".join(text.split()))
        else:
            for index, each in enumerate(read_affiliations(text)):
                position = (*at[:-1], at[-1] * MAX_TEXT + index)  # each address is an item of its own
                if kind.reading == "laboratory" and each.laboratory:
                    yield Found(position, term(each.key.replace(" ", "-")), each.laboratory)
                elif kind.reading == "country" and each.country:
                    yield Found(position, term(each.country.code), each.country.name)


def _term(text: str, reading: str, datatype: str | None) -> str:
    if reading == "author":
        return f"<{author_iri(text)}>"
    text = read_orcid(text) if reading == "orcid" else text
    return text and str(ox.Literal(text, datatype=ox.NamedNode(datatype or XSD + "string")))
