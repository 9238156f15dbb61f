"""A task ontology, and one instance with its interests (Hernandez et al. 2007, 4.2.2)."""

from collections.abc import Iterator

import numpy as np
import pyoxigraph as ox

from kg_indexing.index.queries import Boolean, OneOf
from kg_indexing.snapshot import Snapshot
from kg_indexing.store import value
from kg_indexing.tasks.mapping import TaskClass
from kg_indexing.tasks.shelf import INSTANCES
from kg_ontologies.arrays import Ints
from kg_ontologies.ontology import Concept
from kg_search.profiles.directory import Directory
from kg_search.profiles.results import ClassInfo, Interest, Link, Profile, RelationInfo, TaskInfo, Year
from kg_search.profiles.topics import course


def describe_task(directory: Directory) -> TaskInfo:
    task = directory.task
    classes = [ClassInfo(c.iri, c.label, ".".join(c.path), directory.count(c)) for c in task.classes]
    relations = [
        RelationInfo(p.iri, p.label, p.domain.iri, p.range.iri if p.range else None) for p in task.properties
    ]
    return TaskInfo(task.name, INSTANCES + task.name, classes, relations)


def interests(snapshot: Snapshot, numbers: Ints, ontology: str | None, limit: int) -> list[Interest]:
    """The concepts with the greatest mean representativity in these documents."""
    found = []
    for theme in [snapshot.theme(ontology)] if ontology else snapshot.themes.values():
        weighted, own = theme.weighted(numbers), theme.ontology
        counts = np.bincount(weighted.concepts.values)
        means = np.bincount(weighted.concepts.values, weighted.weights) / max(len(numbers), 1)
        found += [
            Interest(own.iris[c], own.labels[c], own.name, round(float(means[c]), 6), int(counts[c]))
            for c in np.argsort(-means, kind="stable")[:limit]
            if counts[c]
        ]
    return sorted(found, key=lambda each: (-each.weight, each.iri))[:limit]


def profile(
    directory: Directory, instance: int, kind: TaskClass, ontology: str | None, limit: int
) -> Profile:
    numbers = directory.documents([instance])
    beside = directory.appearing(kind, numbers)
    beside.pop(instance, None)
    years = [year for year in course(directory.snapshot, OneOf("number", numbers)) if year.documents]
    return Profile(
        **vars(directory.describe(instance, kind)),
        task=directory.task.name,
        attributes=_attributes(directory, instance, kind),
        interests=interests(directory.snapshot, np.array(numbers, np.int32), ontology, limit),
        links=list(_links(directory, instance, kind, limit)),
        coauthors=directory.ties(kind, beside, dict.fromkeys(numbers, 1.0), limit),
        articles=directory.articles(_latest(directory.snapshot, numbers, years, limit)),
        years=years,
    )


def _latest(snapshot: Snapshot, numbers: list[int], years: list[Year], limit: int) -> list[int]:
    latest: list[int] = []
    for year in reversed(years):
        if len(latest) < limit:
            query = Boolean(filter=[OneOf("number", numbers), OneOf("year", [year.year])])
            latest += snapshot.index.search(query, year.documents).numbers[::-1].tolist()
    return list(dict.fromkeys([*latest, *reversed(numbers)]))[:limit]


def _attributes(directory: Directory, instance: int, kind: TaskClass) -> dict[str, list[str]]:
    found = {}
    for each in directory.task.properties:
        if each.domain == kind and each.range is None and each.reading != "author":
            ids = directory.ledger.column(
                "SELECT DISTINCT o FROM facts WHERE s = ? AND p = ?", instance, directory.id(each.iri)
            )
            said = "".join(f"[] a {text} ." for text in directory.ledger.texts(ids).values())
            found[each.label] = sorted(value(quad.object) for quad in ox.parse(said, ox.RdfFormat.TURTLE))
    return {label: values for label, values in found.items() if values}


def _links(directory: Directory, instance: int, kind: TaskClass, limit: int) -> Iterator[Link]:
    for each in directory.task.properties:
        for near, far, ours, theirs in (
            (each.domain, each.range, "s", "o"),
            (each.range, each.domain, "o", "s"),
        ):
            if near != kind or far is None or not far.typed:
                continue
            query = f"""SELECT {theirs} FROM facts JOIN terms ON id = {theirs} WHERE {ours} = ? AND p = ?
                        GROUP BY {theirs} ORDER BY count(*) DESC, text"""
            if ids := directory.ledger.column(query, instance, directory.id(each.iri)):
                listed = [directory.describe(other, far) for other in ids[:limit]]
                yield Link(Concept(each.iri, each.label), ours == "o", len(ids), listed)
