"""A task ontology with its mapping, read from triples."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files

import pyoxigraph as ox

from kg_indexing.store import value
from kg_ontologies.errors import InputError
from kg_ontologies.namespaces import KG, OWL, RDFS, XSD
from kg_ontologies.statements import local_name

MONITORING = "monitoring"
CLASS_READINGS = ("text", "document", "person", "laboratory", "country")
VALUE_READINGS = ("text", "author", "orcid")


@dataclass(frozen=True)
class TaskClass:
    iri: str
    label: str
    path: tuple[str, ...]
    reading: str
    when: tuple[tuple[tuple[str, ...], str], ...]
    """Paths and values. With any, only a record that has one of them counts."""
    typed: bool
    """False for a class that is kg:Document under another name, and so needs no rdf:type."""


@dataclass(frozen=True)
class TaskProperty:
    iri: str
    label: str
    domain: TaskClass
    range: TaskClass | None
    """None for an attribute."""
    path: tuple[str, ...]
    reading: str
    datatype: str | None


@dataclass(frozen=True)
class Task:
    name: str
    classes: tuple[TaskClass, ...]
    properties: tuple[TaskProperty, ...]

    @cached_property
    def terms(self) -> set[str]:
        """The classes and predicates that its instances can have."""
        return {KG + "name", *(c.iri for c in self.classes), *(p.iri for p in self.properties)}

    @cached_property
    def describes_documents(self) -> bool:
        subjects = [*(c for c in self.classes if c.typed), *(p.domain for p in self.properties)]
        return any(each.reading == "document" for each in subjects)


def shipped() -> list[ox.Quad]:
    return list(ox.parse((files("kg_ontologies") / "monitoring.ttl").read_bytes(), ox.RdfFormat.TURTLE))


def read_task(name: str, triples: Iterable[ox.Quad]) -> Task:
    """A mapped term with a domain is a property, and any other a class."""
    said: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for quad in sorted(set(triples), key=str):
        if isinstance(quad.subject, ox.NamedNode):
            said[quad.subject.value][quad.predicate.value].append(value(quad.object))
    classes = {
        iri: _class(iri, facts)
        for iri, facts in said.items()
        if facts[KG + "field"] and not facts[RDFS + "domain"]
    }
    if not classes:
        raise InputError(
            f'The task {name} maps no class. Give one a field, as in `ex:Lesson kg:field "lesson"`.'
        )
    if len({local_name(iri).lower() for iri in classes}) < len(classes):
        raise InputError(f"Two classes of the task {name} have the same local name. Rename one.")
    properties = [each for iri, facts in said.items() for each in _properties(iri, facts, classes)]
    return Task(name, tuple(classes.values()), tuple(properties))


def _class(iri: str, facts: dict[str, list[str]]) -> TaskClass:
    path, reading = _path(iri, facts), _reading(iri, facts, CLASS_READINGS)
    if reading == "person" and path != ("authors",):
        raise InputError(f'<{iri}>: only the field "authors" can be read as a person. Read it as text.')
    if not all("=" in condition for condition in facts[KG + "when"]):
        raise InputError(f'<{iri}>: kg:when takes a field and a value, as in "type=lesson".')
    pairs = (condition.partition("=") for condition in facts[KG + "when"])
    when = tuple((tuple(field.strip().split(".")), wanted.strip().casefold()) for field, _, wanted in pairs)
    typed = reading != "document" or KG + "Document" not in facts[OWL + "equivalentClass"]
    return TaskClass(iri, _label(iri, facts), path, reading, when, typed)


def _properties(iri: str, facts: dict[str, list[str]], classes: dict[str, TaskClass]) -> list[TaskProperty]:
    domains = [classes[each] for each in facts[RDFS + "domain"] if each in classes]
    ranges = [classes[each] for each in facts[RDFS + "range"] if each in classes]
    label, path = _label(iri, facts), _path(iri, facts)
    if path and facts[RDFS + "domain"] and not domains:
        raise InputError(f"<{iri}> has a field, but its rdfs:domain has none. Map that class too.")
    if path and any(each.reading == "person" for each in ranges) and path != ("authors",):
        raise InputError(f'<{iri}>: only the field "authors" can be read as a person. Leave kg:field out.')
    if ranges or not path:
        return [TaskProperty(iri, label, d, r, path, r.reading, None) for d in domains for r in ranges]
    datatype = next((each for each in facts[RDFS + "range"] if each.startswith(XSD)), None)
    return [
        TaskProperty(iri, label, d, None, path, _reading(iri, facts, VALUE_READINGS), datatype)
        for d in domains
    ]


def _label(iri: str, facts: dict[str, list[str]]) -> str:
    return next(iter(facts[RDFS + "label"]), local_name(iri))


def _path(iri: str, facts: dict[str, list[str]]) -> tuple[str, ...]:
    if len(fields := facts[KG + "field"]) > 1:
        raise InputError(f"<{iri}> has {len(fields)} values of kg:field. Keep one.")
    return tuple(fields[0].split(".")) if fields else ()


def _reading(iri: str, facts: dict[str, list[str]], known: tuple[str, ...]) -> str:
    reading, *others = facts[KG + "readAs"] or known[:1]
    if others or reading not in known:
        raise InputError(f"<{iri}>: kg:readAs takes one of {', '.join(known)}.")
    return reading
