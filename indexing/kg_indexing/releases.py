"""The ontologies in the store, and the upkeep of the annotations that depend on them.

The catalog names the release in each ontology's graph, and the release that its annotations were made
with. Where the two differ the work was interrupted, and it is taken up again.
"""

import shutil
from collections.abc import Iterable
from pathlib import Path
from zipfile import BadZipFile

import pyoxigraph as ox

from kg_indexing.analysis import Analyser
from kg_indexing.extraction.lexicon import Lexicon
from kg_indexing.iris import ANNOTATIONS, CATALOG, DOCUMENTS, ONTOLOGY, document_iri
from kg_indexing.progress import Progress
from kg_indexing.scheduler import Scheduler
from kg_indexing.store import Store, block, literal, net
from kg_indexing.triples import read_record, stored_quads
from kg_indexing.workers import BATCH, batched, prepared
from kg_ontologies import compiled
from kg_ontologies.compiler import compile_ontology
from kg_ontologies.errors import StorageError
from kg_ontologies.namespaces import KG
from kg_ontologies.ontology import Ontology

RELEASE = KG + "release"


def releases(store: Store, prefix: str = ONTOLOGY) -> dict[str, str]:
    marks = store.pairs(CATALOG, RELEASE)
    return dict(sorted((g.removeprefix(prefix), release) for g, release in marks if g.startswith(prefix)))


def put_ontology(store: Store, name: str, release: str, triples: bytes) -> None:
    graph = ONTOLOGY + name
    insert = block(graph, triples) + _mark(graph, release)
    store.commit(insert, store.about(graph, CATALOG), drop=[graph] if store.has_graph(graph) else [])


def drop_ontology(store: Store, name: str) -> None:
    marks = store.about(ONTOLOGY + name, CATALOG) + store.about(ANNOTATIONS + name, CATALOG)
    store.commit(delete=marks, drop=[ONTOLOGY + name])


def _mark(graph: str, release: str) -> bytes:
    return block(CATALOG, f"<{graph}> <{RELEASE}> {literal(release)} .\n")


def save_compiled(ontology: Ontology, folder: Path) -> Lexicon:
    lexicon = Lexicon.build(ontology)
    draft = folder.with_name(folder.name + ".new")
    compiled.save(ontology, draft)
    lexicon.save(draft)
    shutil.rmtree(folder, ignore_errors=True)
    draft.rename(folder)
    return lexicon


def load_compiled(store: Store, name: str, language: str, folder: Path) -> Lexicon:
    try:
        return Lexicon.load(folder, compiled.load(folder))
    except (StorageError, OSError, ValueError, EOFError, BadZipFile):
        return save_compiled(compile_ontology(name, store.quads(ONTOLOGY + name), language), folder)


def refresh_annotations(
    store: Store,
    analyser: Analyser,
    progress: Progress,
    scheduler: Scheduler | None = None,
    force: bool = False,
) -> None:
    """Bring each annotation graph in line with its ontology, a batch of documents at a time."""
    for graph in store.graphs():
        if graph.startswith(ANNOTATIONS) and graph.removeprefix(ANNOTATIONS) not in analyser.ontologies:
            _delete(store, store.quads(graph))
            store.commit(drop=[graph])
    done = {} if force else releases(store, ANNOTATIONS)
    stale = {name: release for name, release in releases(store).items() if done.get(name) != release}
    if not stale:
        return
    graphs = [ANNOTATIONS + name for name in stale]
    marks = [mark for graph in graphs for mark in store.about(graph, CATALOG)]
    if marks:
        store.commit(delete=marks)
    lexicons = [lexicon for lexicon in analyser.lexicons if lexicon.ontology.name in stale]
    iris = [iri for iri, _ in store.pairs(DOCUMENTS, KG + "number")]
    batches = batched(filter(None, (read_record(store, iri) for iri in iris)), BATCH)
    work = prepared(Analyser(lexicons, analyser.language, analyser.pipeline), batches, scheduler)
    for count, (batch, documents) in enumerate(work):
        progress("Finding concepts", count * BATCH, len(iris))
        old = stored_quads(store, {document_iri(record.id or "") for _, record in batch}, graphs)
        insert, outdated = net(b"".join(document.annotation_triples for document in documents), old)
        _delete(store, reversed(outdated))  # parts go before the links to them, so a crash orphans none
        store.commit(insert, numbers=[number for number, _ in batch])
    store.commit(b"".join(_mark(ANNOTATIONS + name, release) for name, release in stale.items()))


def _delete(store: Store, quads: Iterable[ox.Quad]) -> None:
    for part in batched(quads, 100_000):
        store.commit(delete=part)
