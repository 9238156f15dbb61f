"""Checks that each stored document is whole, and that the index and the arrays agree with the store."""

from collections.abc import Iterator

import numpy as np
import pyoxigraph as ox

from kg_indexing.derived import digest
from kg_indexing.documents import Document
from kg_indexing.index.queries import EVERYTHING
from kg_indexing.iris import ANNOTATIONS, AUTHOR, DOCUMENTS, document_id, document_iri
from kg_indexing.progress import Progress
from kg_indexing.snapshot import Snapshot
from kg_indexing.store import Store, value
from kg_indexing.triples import annotation_triples, read_document, record_triples, stored_quads
from kg_ontologies.namespaces import DCTERMS, KG


def faults(store: Store, snapshot: Snapshot, progress: Progress) -> Iterator[str]:
    stored = {iri: int(number) for iri, number in store.pairs(DOCUMENTS, KG + "number")}
    indexed = snapshot.index.search(EVERYTHING, len(stored) + 1).numbers
    for name, numbers in (("index", indexed), ("arrays", snapshot.numbers)):
        if sorted(numbers.tolist()) != sorted(stored.values()):
            yield f"The store and the {name} hold different documents."
            return
    graphs = [DOCUMENTS, *(graph for graph in store.graphs() if graph.startswith(ANNOTATIONS))]
    for done, (iri, number) in enumerate(stored.items()):
        progress("Verifying", done, len(stored))
        try:
            document = read_document(store, number, snapshot.analyser.ontologies)
        except (LookupError, ValueError):
            document = None
        if document is None or not _whole(store, snapshot, document, graphs):
            yield f"The triples of {document_id(iri)!r} are incomplete. Remove it and add it again."
        elif not _indexed(snapshot, document):
            yield f"The index of {document_id(iri)!r} differs from the store."
    authors = {author for _, author in store.pairs(DOCUMENTS, DCTERMS + "creator")}
    for graph in graphs:
        owners = {value(quad.subject).partition("/")[0] for quad in store.quads(graph)}
        if strays := owners - stored.keys() - authors:
            yield f"<{graph}> describes {len(strays)} things of no document, such as <{min(strays)}>."


def _whole(store: Store, snapshot: Snapshot, document: Document, graphs: list[str]) -> bool:
    number, record, annotations = document
    triples = record_triples(number, record) + b"".join(
        annotation_triples(record, annotations[name], theme.ontology)
        for name, theme in snapshot.themes.items()
    )
    expected = ox.Store()  # a store, since it keeps typed literals by value
    expected.load(triples, ox.RdfFormat.TRIG)
    names = {quad for quad in expected if value(quad.subject).startswith(AUTHOR)}
    found = set(stored_quads(store, {document_iri(record.id or "")}, graphs))
    found.update(quad for name in names for quad in store.about(value(name.subject), DOCUMENTS))
    return found == set(expected)


def _indexed(snapshot: Snapshot, document: Document) -> bool:
    number, record, annotations = document
    one = np.array([number], np.int32)
    return (
        snapshot.records(one) == [record]
        and snapshot.digests[number] == digest(snapshot.analyser.entries.entry(document))
        and all(
            theme.mentioned(one).values.tolist() == annotations[name].concepts
            and theme.implied(one).values.tolist() == annotations[name].implied
            and theme.subjects(one).values.tolist() == annotations[name].subjects
            for name, theme in snapshot.themes.items()
        )
    )
