"""Looking concepts up, and reading one with its relations and documents."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kg_indexing.index.entries import concept_term
from kg_indexing.index.queries import Terms
from kg_indexing.snapshot import Snapshot
from kg_ontologies.errors import InputError, NotFoundError
from kg_ontologies.hierarchy import descendants, path_up
from kg_ontologies.lookup import MAX_CHARACTERS, lookup
from kg_ontologies.ontology import ZONES, Concept, Ontology
from kg_search.paging import check_page


@dataclass(frozen=True)
class Listed(Concept):
    ontology: str
    documents: int
    """How many have it or a narrower concept, in their text or as a subject."""
    children: int


@dataclass(frozen=True)
class Completion(Listed):
    matched: str
    """The label, notation or IRI that fits what was typed."""
    score: float
    broader: list[Concept]
    """To tell apart concepts of one name."""


@dataclass(frozen=True)
class Completions:
    total: int | None
    """Of top concepts. The matches of a text are not counted."""
    results: list[Completion]


@dataclass(frozen=True)
class Related(Listed):
    relation: Concept
    forward: bool
    """False where the relation only holds from this concept to the one described."""


@dataclass(frozen=True)
class Occurrence:
    id: str
    title: str
    year: int | None
    concepts: list[Concept]
    """The concept, or the narrower ones, that the document has."""


@dataclass(frozen=True)
class Description(Listed):
    definition: str
    synonyms: list[str]
    notations: list[str]
    zone: str | None
    deprecated: bool
    successor: Concept | None
    path: list[Concept]
    """A shortest way from a top concept down to it."""
    broader: list[Listed]
    narrower: list[Listed]
    related: list[Related]
    groups: list[Concept]
    results: list[Occurrence]
    """A page of its `documents`, those that dwell on it most first."""


def find_concepts(
    snapshot: Snapshot, text: str, name: str | None, limit: int, offset: int = 0
) -> Completions:
    """In the named ontology or in all. With no text, the top concepts by label."""
    check_page(limit, offset)
    ontologies = _ontologies(snapshot, name)
    if text.strip():
        found = [
            (o, f.concept, f.term, f.score) for o in ontologies for f in lookup(o).find(text, offset + limit)
        ]
        found.sort(key=lambda match: -match[3])
    else:
        tops = [(o, _by_label(o, np.flatnonzero((o.depths == 1) & ~o.deprecated))) for o in ontologies]
        found = [(o, concept, "", 0.0) for o, concepts in tops for concept in concepts]
    results = [
        Completion(
            **vars(_listed(snapshot, ontology, concept)),
            matched=term,
            score=score,
            broader=[ontology.concept(parent) for parent in ontology.parents.row(concept)],
        )
        for ontology, concept, term, score in found[offset : offset + limit]
    ]
    return Completions(None if text.strip() else len(found), results)


def resolve(snapshot: Snapshot, reference: str, name: str | None = None) -> tuple[Ontology, int]:
    """The one concept that has this IRI, notation or label. A preferred label goes before a synonym."""
    ontologies = _ontologies(snapshot, name)
    for ontology in ontologies:
        if (position := ontology.positions.get(reference.strip().strip("<>"))) is not None:
            return ontology, position
    named = [(o, each) for o in ontologies for each in lookup(o).named(reference)]
    top = max((each.score for _, each in named), default=0)
    best: dict[str, tuple[Ontology, int]] = {}
    for ontology, each in named:
        if each.score == top:  # two releases of a thesaurus share their IRIs
            best.setdefault(ontology.iris[each.concept], (ontology, each.concept))
    if len(best) == 1:
        return best.popitem()[1]
    if best:
        raise InputError(f"{reference!r} names several concepts. Give one of their IRIs: {', '.join(best)}.")
    close = find_concepts(snapshot, reference[:MAX_CHARACTERS], name, 3).results if reference.strip() else []
    near = "; ".join(each.label for each in close)
    remedy = f"The nearest are: {near}." if near else "Look it up by a part of its label."
    raise NotFoundError(f"No concept{f' of {name}' if name else ''} is called {reference[:200]!r}. {remedy}")


def describe_concept(
    snapshot: Snapshot, ontology: Ontology, concept: int, limit: int, offset: int = 0
) -> Description:
    check_page(limit, offset)
    successor, zone = int(ontology.successors[concept]), ontology.zones[concept]
    tops = [int(above) for above in ontology.ancestors.row(concept) if ontology.depths[above] == 1]
    path = min((path_up(ontology, concept, top) for top in tops), key=len)
    terms = (ontology.terms[term] for term in np.flatnonzero(ontology.term_concepts == concept))
    related = [
        Related(
            **vars(_listed(snapshot, ontology, ontology.related.values[edge])),
            relation=ontology.relations[ontology.related_kinds[edge]],
            forward=bool(ontology.related_forward[edge]),
        )
        for edge in range(*ontology.related.starts[concept : concept + 2])
    ]
    members = ontology.group_members
    return Description(
        **vars(_listed(snapshot, ontology, concept)),
        definition=ontology.definitions[concept],
        synonyms=[term for term in terms if term != ontology.labels[concept]],
        notations=list(ontology.notations[concept]),
        zone=ZONES[zone] if zone >= 0 else None,
        deprecated=bool(ontology.deprecated[concept]),
        successor=None if successor in (concept, -1) else ontology.concept(successor),
        path=[ontology.concept(step) for step in reversed(path)],
        broader=[_listed(snapshot, ontology, c) for c in _by_label(ontology, ontology.parents.row(concept))],
        narrower=[
            _listed(snapshot, ontology, c) for c in _by_label(ontology, ontology.children.row(concept))
        ],
        related=sorted(related, key=lambda each: (not each.forward, each.relation.label, each.label)),
        groups=[ontology.groups[group] for group in members.owners()[members.values == concept]],
        results=_occurrences(snapshot, ontology, concept, limit, offset),
    )


def _occurrences(
    snapshot: Snapshot, ontology: Ontology, concept: int, limit: int, offset: int
) -> list[Occurrence]:
    numbers = snapshot.index.search(under(ontology, concept), offset + limit).numbers[offset:]
    theme, beneath = snapshot.themes[ontology.name], descendants(ontology, concept)
    mentioned, subjects = theme.mentioned(numbers), theme.subjects(numbers)
    occurrences = []
    for i, record in enumerate(snapshot.records(numbers)):
        concepts = np.intersect1d(np.append(mentioned.row(i), subjects.row(i)), beneath)
        occurrences.append(
            Occurrence(record.id or "", record.title, record.year, [*map(ontology.concept, concepts)])
        )
    return occurrences


def _listed(snapshot: Snapshot, ontology: Ontology, concept: int) -> Listed:
    documents, children = snapshot.index.count(under(ontology, concept)), ontology.children.row(concept)
    return Listed(ontology.iris[concept], ontology.labels[concept], ontology.name, documents, len(children))


def under(ontology: Ontology, concept: int) -> Terms:
    return Terms("under", {concept_term(ontology.name, concept): 1.0})


def _ontologies(snapshot: Snapshot, name: str | None) -> list[Ontology]:
    themes = [snapshot.theme(name)] if name else snapshot.themes.values()
    return [theme.ontology for theme in themes]


def _by_label(ontology: Ontology, concepts: NDArray[np.integer]) -> list[int]:
    return sorted(concepts.tolist(), key=lambda concept: ontology.labels[concept].casefold())
