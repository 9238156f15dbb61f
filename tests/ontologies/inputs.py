"""Small ontologies from text, and their content by label."""

from kg_ontologies import namespaces
from kg_ontologies.compiler import compile_ontology
from kg_ontologies.sources import read_source

EX = "http://example.org/"
PREFIXES = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in {"": EX, **namespaces.PREFIXES}.items())


def compiled(content, name="test.ttl", language="en", base=None):
    data = content.encode() if isinstance(content, str) else content
    return compile_ontology("test", read_source(data, name, base).triples, language)


def turtle(body, language="en"):
    return compiled(PREFIXES + body, language=language)


def is_a(ontology):
    labels, parents = ontology.labels, ontology.parents
    return {(labels[low], labels[high]) for low, high in zip(parents.owners(), parents.values, strict=True)}


def links(ontology):
    labels, related = ontology.labels, ontology.related
    edges = zip(
        related.owners(), ontology.related_kinds, related.values, ontology.related_forward, strict=True
    )
    return {(labels[a], ontology.relations[kind].label, labels[b]) for a, kind, b, holds in edges if holds}


def terms(ontology):
    found = {}
    for term, concept in sorted(zip(ontology.terms, ontology.term_concepts, strict=True)):
        found.setdefault(ontology.labels[concept], []).append(term)
    return found
