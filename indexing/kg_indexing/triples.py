"""A document as triples, and back. `vocabulary.ttl` in kg_ontologies describes the shape.

A document's parts (its author list, annotations and reviews) have IRIs below its own.
"""

import json
from collections.abc import Collection, Iterable, Mapping
from typing import Any

import pyoxigraph as ox

from kg_indexing import identity
from kg_indexing.documents import Annotation, Document
from kg_indexing.extraction.mentions import Mention, Span
from kg_indexing.iris import ANNOTATIONS, DOCUMENTS, author_iri, document_iri
from kg_indexing.records import Record, Review
from kg_indexing.store import Store, block, literal, value
from kg_ontologies.namespaces import BIBO, DCTERMS, FOAF, KG, PROV, RDF, XSD
from kg_ontologies.ontology import Ontology

VERBATIM = {"id": DCTERMS + "identifier", "title": DCTERMS + "title", "abstract": DCTERMS + "abstract"}
"""The fields that are read back from triples of their own. The rest come from `kg:metadata`."""


def record_triples(number: int, record: Record) -> bytes:
    iri = document_iri(record.id or "")
    fields = record.model_dump(mode="json", exclude_unset=True)
    facts = [f"<{term}> {literal(fields.pop(name))}" for name, term in VERBATIM.items() if fields.get(name)]
    facts += [f"a <{KG}Document>", f"<{KG}number> {number}"]
    facts.append(f"<{KG}metadata> {literal(json.dumps(fields, ensure_ascii=False))}")
    facts += [f"<{KG}key> {literal(key)}" for key in identity.keys(record)]
    facts += [f"<{KG}keyword> {literal(keyword)}" for keyword in record.keywords]
    facts += [f"<{DCTERMS}subject> <{subject}>" for subject in record.given_subjects]
    if record.year is not None:
        facts.append(f"<{KG}year> {record.year}")
    if record.venue:
        facts.append(f"<{KG}venue> {literal(record.venue)}")
    if record.doi:
        facts.append(f"<{BIBO}doi> {literal(record.doi)}")
    parts = []
    if record.authors:
        facts.append(f"<{BIBO}authorList> <{iri}/authors>")
    for place, author in enumerate(record.authors, 1):
        person = author_iri(author.name)
        facts.append(f"<{DCTERMS}creator> <{person}>")
        parts.append(f"<{iri}/authors> <{RDF}_{place}> <{person}> .\n")
        parts.append(f"<{person}> <{FOAF}name> {literal(author.name)} .\n")
    for place, review in enumerate(record.reviews, 1):
        facts.append(f"<{KG}review> <{iri}/review/{place}>")
        parts.append(_describe(f"{iri}/review/{place}", _review_facts(review)))
    return block(DOCUMENTS, _describe(iri, facts) + "".join(parts))


def _review_facts(review: Review) -> list[str]:
    facts = [
        f"<{KG}concept> <{review.concept}>",
        f"<{KG}accepted> {json.dumps(review.accepted)}",
        f'<{PROV}generatedAtTime> "{review.at.isoformat()}"^^<{XSD}dateTime>',
    ]
    if review.by:
        facts.append(f"<{KG}reviewer> {literal(review.by)}")
    if review.replaces:
        facts.append(f"<{KG}replaces> <{review.replaces}>")
    return facts


def annotation_triples(record: Record, annotation: Annotation, ontology: Ontology) -> bytes:
    iri, iris = document_iri(record.id or ""), ontology.iris
    subjects = {iris[concept] for concept in annotation.subjects}.difference(record.given_subjects)
    facts = [f"<{DCTERMS}subject> <{subject}>" for subject in subjects]
    facts += [f"<{KG}implies> <{iris[concept]}>" for concept in annotation.implied]
    parts = []
    for place, (concept, spans) in enumerate(sorted(annotation.mentions)):
        node = _annotation_iri(iri, ontology.name, place)
        where = " ".join(f"{field}:{start}-{end}" for field, start, end in spans)
        facts.append(f"<{KG}mentions> <{iris[concept]}> ; <{KG}annotation> <{node}>")
        parts.append(
            f'<{node}> <{KG}concept> <{iris[concept]}> ; <{KG}count> {len(spans)} ; <{KG}spans> "{where}" .\n'
        )
    return block(ANNOTATIONS + ontology.name, _describe(iri, facts) + "".join(parts)) if facts else b""


def _annotation_iri(document: str, ontology: str, place: int) -> str:
    return f"{document}/annotation/{ontology}/{place + 1}"


def _describe(subject: str, facts: list[str]) -> str:
    return f"<{subject}> {' ; '.join(facts)} .\n"


def read_record(store: Store, iri: str) -> tuple[int, Record] | None:
    numbers = store.values(iri, KG + "number", DOCUMENTS)
    if not numbers:
        return None
    fields: dict[str, Any] = json.loads(store.values(iri, KG + "metadata", DOCUMENTS)[0])
    fields |= {name: text for name, term in VERBATIM.items() for text in store.values(iri, term, DOCUMENTS)}
    return int(numbers[0]), Record.model_validate(fields)


def read_document(store: Store, number: int, ontologies: Mapping[str, Ontology]) -> Document | None:
    for iri in store.subjects(KG + "number", number, DOCUMENTS):
        if found := read_record(store, iri):
            record = found[1]
            annotations = {name: _read_annotation(store, iri, record, o) for name, o in ontologies.items()}
            return Document(number, record, annotations)
    return None


def _read_annotation(store: Store, iri: str, record: Record, ontology: Ontology) -> Annotation:
    graph, positions = ANNOTATIONS + ontology.name, ontology.positions
    mentions = []
    for node in store.values(iri, KG + "annotation", graph):
        facts = {quad.predicate.value: value(quad.object) for quad in store.about(node, graph)}
        mentions.append(Mention(positions[facts[KG + "concept"]], _spans(facts[KG + "spans"])))
    implied = [positions[concept] for concept in store.values(iri, KG + "implies", graph)]
    given = {*record.given_subjects, *store.values(iri, DCTERMS + "subject", graph)}
    subjects = [positions[s] for s in given if s in positions and not ontology.deprecated[positions[s]]]
    return Annotation(sorted(mentions), sorted(implied), sorted(subjects))


def read_spans(store: Store, id: str, ontology: str, place: int) -> tuple[Span, ...]:
    """Of one of a document's mentions, in the order of their concepts."""
    node = _annotation_iri(document_iri(id), ontology, place)
    return _spans(" ".join(store.values(node, KG + "spans", ANNOTATIONS + ontology)))


def _spans(written: str) -> tuple[Span, ...]:
    places = (span.replace("-", ":").split(":") for span in written.split())
    return tuple(Span(field, int(start), int(end)) for field, start, end in places)


def stored_quads(store: Store, iris: Collection[str], graphs: Iterable[str]) -> list[ox.Quad]:
    """All that some graphs say of these documents, of their parts, and of authors who have no other."""
    quads: list[ox.Quad] = []
    for graph in graphs:
        for iri in iris:
            own = store.about(iri, graph)
            links = (quad.object for quad in own if isinstance(quad.object, ox.NamedNode))
            parts = [link.value for link in links if link.value.startswith(iri + "/")]
            quads += own + [quad for part in parts for quad in store.about(part, graph)]
    for author in {value(quad.object) for quad in quads if quad.predicate.value == DCTERMS + "creator"}:
        if all(iri in iris for iri in store.subjects(DCTERMS + "creator", ox.NamedNode(author), DOCUMENTS)):
            quads += store.about(author, DOCUMENTS)
    return quads
