"""A thesaurus, or the terms proposed for another, as SKOS in Turtle."""

from collections.abc import Iterable, Iterator
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, serialize

from kg_indexing.learning.thesaurus import Entry, Thesaurus
from kg_ontologies.namespaces import RDF, SKOS

SCHEME = "urn:kgserver:scheme:"


def scheme_iri(name: str) -> str:
    return SCHEME + quote(name, safe="")


def concept_iri(scheme: str, key: str) -> str:
    return f"{scheme_iri(scheme)}:{quote(key.replace(' ', '-'), safe='')}"


def skos(subject: str, property: str, value: str | Literal) -> Triple:
    """A value that is no literal is an IRI."""
    return Triple(
        NamedNode(subject), NamedNode(SKOS + property), NamedNode(value) if isinstance(value, str) else value
    )


def typed(subject: str, kind: str) -> Triple:
    return Triple(NamedNode(subject), NamedNode(RDF + "type"), NamedNode(SKOS + kind))


def turtle(triples: Iterable[Triple], scheme: str) -> str:
    prefixes = {"skos": SKOS, "": concept_iri(scheme, "")}
    return (serialize(triples, format=RdfFormat.TURTLE, prefixes=prefixes) or b"").decode()


def scheme_turtle(name: str, language: str, entries: Iterable[Entry], more: Iterable[Triple] = ()) -> str:
    scheme = scheme_iri(name)
    heading = [typed(scheme, "ConceptScheme"), skos(scheme, "prefLabel", Literal(name, language=language))]
    return turtle(
        [*heading, *(each for entry in entries for each in _triples(entry, scheme, language)), *more], name
    )


def thesaurus_turtle(thesaurus: Thesaurus) -> str:
    return scheme_turtle(thesaurus.name, thesaurus.language, thesaurus.concepts)


def proposals_turtle(thesaurus: Thesaurus) -> str:
    """Each proposed term, linked to its place in the ontology that lacks it."""
    entries: dict[str, Entry] = {}
    for each in thesaurus.proposals:
        entry = entries.setdefault(each.iri, Entry(each.iri, each.label, each.alternatives, [], [], 0, []))
        if each.place:
            (entry.broader if each.relation == "broader" else entry.related).append(each.place.iri)
    return scheme_turtle(thesaurus.name, thesaurus.language, entries.values())


def _triples(entry: Entry, scheme: str, language: str) -> Iterator[Triple]:
    yield typed(entry.iri, "Concept")
    yield skos(entry.iri, "prefLabel", Literal(entry.label, language=language))
    yield from (
        skos(entry.iri, "altLabel", Literal(label, language=language)) for label in entry.alternatives
    )
    yield from (skos(entry.iri, "broader", iri) for iri in entry.broader)
    yield from (skos(entry.iri, "related", iri) for iri in entry.related)
    if entry.representatives:
        yield skos(entry.iri, "scopeNote", Literal("; ".join(entry.representatives), language=language))
    yield skos(entry.iri, "inScheme" if entry.broader else "topConceptOf", scheme)
