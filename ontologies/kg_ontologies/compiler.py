"""From triples to an `Ontology`. The result does not depend on their order."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from pyoxigraph import Quad

from kg_ontologies.arrays import Flags, Ints, Rows
from kg_ontologies.axioms import BUILT_IN, RELATED, ZONE_TAGS, Axioms
from kg_ontologies.errors import InputError
from kg_ontologies.hierarchy import Hierarchy, build_hierarchy
from kg_ontologies.labels import Labels
from kg_ontologies.namespaces import KG, OWL
from kg_ontologies.ontology import Concept, Ontology
from kg_ontologies.repairs import summarise
from kg_ontologies.sources import read_source
from kg_ontologies.statements import Statements, grouped, is_blank, reach

MUCH_USED = 100


def load_ontology(path: Path, language: str = "en") -> Ontology:
    source = read_source(path.read_bytes(), path.name)
    return compile_ontology(path.name.partition(".")[0], source.triples, language)


def compile_ontology(name: str, triples: Iterable[Quad], language: str) -> Ontology:
    statements = Statements(triples)
    axioms = Axioms(statements)
    nodes = axioms.concepts()
    iris = sorted(node for node in nodes if not is_blank(node))
    retired = axioms.deprecated()
    live = {iri: position for position, iri in enumerate(iris) if iri not in retired}
    if not live:
        raise InputError(
            f"{name} has no concept{' that is not deprecated' if iris else ''}. "
            "Give SKOS concepts, OWL or RDFS classes, OBO terms, or a table of terms."
        )
    labels, notes = _labels(statements, list(live), language)
    shown = [labels.shown(iri) for iri in iris]
    hierarchy = build_hierarchy(len(iris), _is_a_edges(axioms, nodes, live))
    successors = _successors(axioms, iris, live)
    terms = _terms(labels, iris, successors)

    links = _links(axioms, live, hierarchy)
    relations = sorted({kind for _, kind, _ in links})
    related, kinds, forward = _transversal_edges(len(iris), links, relations, axioms.symmetric)

    groups = {
        group: members
        for group, found in sorted(axioms.groups().items())
        if (members := sorted(live[node] for node in found if node in live))
    }
    definitions, notations = labels.definitions(), labels.notations()
    absent = {high for low, high in axioms.is_a if low in live and high not in nodes and not is_blank(high)}
    notes += summarise(
        "Cycles in the hierarchy, each cut after its first concept",
        [" < ".join(shown[concept] for concept in [*cycle, cycle[0]]) for cycle in hierarchy.cycles],
    )
    notes += summarise(
        "Parents that the file does not define, left out",
        sorted(iri for iri in absent if not iri.startswith(BUILT_IN)),
    )
    notes += summarise("Imports, not fetched", sorted({iri for _, iri in statements.links(OWL + "imports")}))
    notes += summarise("Concepts with no IRI, left out", sorted(map(labels.shown, nodes.difference(iris))))
    return Ontology(
        name=name,
        language=language,
        iris=iris,
        labels=shown,
        definitions=[definitions.get(iri, "") for iri in iris],
        notations=[notations.get(iri, []) for iri in iris],
        terms=[term for row in terms for term in row],
        term_concepts=np.repeat(np.arange(len(iris), dtype=np.int32), [len(row) for row in terms]),
        term_preferred=np.array([preferred for row in terms for preferred in row.values()], np.bool_),
        parents=hierarchy.parents,
        children=hierarchy.children,
        ancestors=hierarchy.ancestors,
        ancestor_arcs=hierarchy.ancestor_arcs,
        depths=hierarchy.depths,
        related=related,
        related_kinds=kinds,
        related_forward=forward,
        relations=[Concept(iri, labels.shown(iri)) for iri in relations],
        transitive=_among(relations, axioms.transitive),
        deprecated=_among(iris, retired),
        successors=np.array(successors, np.int32),
        zones=_zones(statements, live, hierarchy),
        structural=_among(iris, statements.flagged(KG + "structural")),
        groups=[Concept(iri, labels.shown(iri)) for iri in groups],
        group_members=Rows.of(groups.values()),
        notes=notes,
    )


def _among(iris: Sequence[str], chosen: set[str]) -> Flags:
    return np.array([iri in chosen for iri in iris], np.bool_)


def _is_a_edges(axioms: Axioms, nodes: set[str], live: dict[str, int]) -> set[tuple[int, int]]:
    """A concept under a deprecated or nameless one hangs from what is above that."""
    bridges = grouped((low, high) for low, high in axioms.is_a if low not in live and low in nodes)
    return {
        (live[low], live[parent])
        for low, high in axioms.is_a
        if low in live
        for parent in (reach([high], bridges) if high in bridges else [high])
        if parent in live and parent != low
    }


def _successors(axioms: Axioms, iris: list[str], live: dict[str, int]) -> list[int]:
    replacements = {old: new for old, new in axioms.replacements().items() if old not in live}
    return [
        live[iri]
        if iri in live
        else min((live[new] for new in reach([iri], replacements) if new in live), default=-1)
        for iri in iris
    ]


def _labels(statements: Statements, iris: list[str], language: str) -> tuple[Labels, list[str]]:
    """In the language, or in the commonest other if it has none; and what the user should know of that."""
    labels = Labels(statements, language)
    foreign = labels.foreign(iris)
    if not foreign:
        return labels, []
    if len(foreign) < sum(map(labels.has, iris)):
        return labels, [f"Concepts with no label in {language}, which no text will match: {len(foreign):,}."]
    used = Counter(foreign).most_common(1)[0][0]
    note = f"No label is in the collection's language ({language}), so those in {used} are used."
    return Labels(statements, used), [note]


def _terms(labels: Labels, iris: list[str], successors: list[int]) -> list[dict[str, bool]]:
    """A successor inherits the terms that no concept in use has."""
    terms = [labels.terms(iri) if successors[i] == i else {} for i, iri in enumerate(iris)]
    heirs = [(iris[old], new) for old, new in enumerate(successors) if new not in (old, -1)]
    taken = {term.casefold() for row in terms for term in row} if heirs else set()
    for iri, successor in heirs:
        for term in labels.terms(iri) if labels.has(iri) else ():
            term = term.removeprefix("obsolete ")
            if term.casefold() not in taken:
                terms[successor][term] = False
    return terms


def _links(axioms: Axioms, live: dict[str, int], hierarchy: Hierarchy) -> set[tuple[int, str, int]]:
    """The edge that a cycle lost is kept as a plain relation.

    A much used property that only ever joins a concept to an ancestor ("in facet") restates the hierarchy.
    As a relation it would put a whole branch two steps apart.
    """
    links = {(live[a], kind, live[b]) for a, kind, b in axioms.links if a in live and b in live and a != b}
    above = hierarchy.ancestors.row
    for kind, count in Counter(kind for _, kind, _ in links).items():
        if count > MUCH_USED and all(a in above(b) or b in above(a) for a, k, b in links if k == kind):
            links = {link for link in links if link[1] != kind}
    return links | {(cycle[0], RELATED, cycle[1]) for cycle in hierarchy.cycles}


def _transversal_edges(
    size: int, links: set[tuple[int, str, int]], relations: list[str], symmetric: set[str]
) -> tuple[Rows, Ints, Flags]:
    kinds = {iri: position for position, iri in enumerate(relations)}
    forward = {(b, a, kinds[kind]): kind in symmetric for a, kind, b in links}
    forward |= {(a, b, kinds[kind]): True for a, kind, b in links}
    edges = sorted(forward)
    sources, targets, edge_kinds = np.array(edges, np.int32).reshape(-1, 3).T.copy()
    starts = np.searchsorted(sources, np.arange(size + 1)).astype(np.int64)
    return Rows(starts, targets), edge_kinds, np.array([forward[edge] for edge in edges], np.bool_)


def _zones(statements: Statements, live: dict[str, int], hierarchy: Hierarchy) -> Ints:
    tags = np.full(len(hierarchy.depths), -1, np.int32)
    for node, zone in sorted(statements.links(KG + "zone")):
        if node in live and zone in ZONE_TAGS:
            tags[live[node]] = ZONE_TAGS.index(zone)
    tagged = np.flatnonzero(tags[hierarchy.ancestors.values] >= 0)
    tagged = tagged[np.argsort(hierarchy.ancestor_arcs[tagged], kind="stable")]
    concepts, nearest = np.unique(hierarchy.ancestors.owners()[tagged], return_index=True)
    zones = tags.copy()
    zones[concepts] = tags[hierarchy.ancestors.values[tagged[nearest]]]
    return zones
