"""The RDF store on disk: atomic, durable writes, each one numbered in a journal."""

import json
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import IO

import pyoxigraph as ox

from kg_indexing.files import sync
from kg_indexing.iris import CATALOG, REVISION
from kg_ontologies.errors import StorageError
from kg_ontologies.namespaces import KG

BULK_BYTES = 500_000
"""From this size on, the bulk loader's own files cost less than a transaction."""
UNFLUSHED_BYTES = BULK_BYTES
"""So much is written between two flushes. Until then it is in memory, and in the write-ahead log."""
QUAD_BYTES = 100
SPARE_BYTES = 4 * 2**20
"""Kept free, so that a store on a full disk can still be opened and read."""
GROWTH = 4
"""About how many bytes the store takes for a byte of TriG."""


def literal(text: str) -> str:
    """JSON's escapes are all Turtle's too."""
    return json.encoder.encode_basestring(text)


def block(graph: str | None, triples: str | bytes) -> bytes:
    """Turtle statements placed in a graph, in the syntax that TriG and SPARQL share."""
    content = triples.encode() if isinstance(triples, str) else triples
    return content if graph is None else b"GRAPH <%b> {\n%b}\n" % (graph.encode(), content)


def statements(quads: Iterable[ox.Quad]) -> bytes:
    return ox.serialize((quad.triple for quad in quads), format=ox.RdfFormat.N_TRIPLES) or b""


def net(insert: bytes, delete: list[ox.Quad]) -> tuple[bytes, list[ox.Quad]]:
    """The same change without the quads that it would delete and insert again."""
    if not delete:
        return insert, delete
    old, new = set(delete), set(ox.parse(insert, ox.RdfFormat.TRIG, lenient=True))
    graphs = defaultdict(list)
    for quad in new - old:
        graphs[value(quad.graph_name)].append(quad)
    blocks = (block(graph, statements(quads)) for graph, quads in graphs.items())
    return b"".join(blocks), [quad for quad in delete if quad not in new]


def _graph(iri: str | None) -> ox.NamedNode | ox.DefaultGraph:
    return ox.DefaultGraph() if iri is None else ox.NamedNode(iri)


class Store:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._changing = Lock()
        """A checkpoint that is made during a write fails on the write-ahead log."""
        self.reopen()

    def reopen(self) -> None:
        """After a failed write, Oxigraph takes no other until it is opened again."""
        self.close()
        self._opened: ox.Store | None = ox.Store(self._folder)
        self.failed, self._unflushed = False, 0
        self._journal = {
            int(entry.removeprefix(REVISION)): json.loads(change)
            for entry, change in self.pairs(CATALOG, KG + "change")
        }
        self.revision = max(self._journal, default=0)
        self.next_number: int = self._journal[self.revision]["next"] if self._journal else 0

    def close(self) -> None:
        """Oxigraph unlocks its folder when the last reference goes."""
        self._opened = None

    @property
    def _store(self) -> ox.Store:
        if self._opened is None:
            raise StorageError(
                "The store was closed after a write failed. Free some disk space, and write again."
            )
        return self._opened

    def commit(
        self,
        insert: bytes = b"",
        delete: Sequence[ox.Quad] = (),
        drop: Sequence[str | None] = (),
        numbers: Sequence[int] = (),
    ) -> None:
        """Drop graphs, delete quads and insert `block`s, all or nothing, and sync to disk.

        `numbers` are the documents that this changes.
        """
        revision = self.revision + 1
        change = {"documents": list(numbers), "next": max(self.next_number, max(numbers, default=-1) + 1)}
        insert += block(CATALOG, f"<{REVISION}{revision}> <{KG}change> {literal(json.dumps(change))} .\n")
        if shutil.disk_usage(self._folder).free < SPARE_BYTES + GROWTH * len(insert):
            raise OSError("the disk is full, or nearly so")
        with self._changing:
            self.failed = True
            if len(insert) > BULK_BYTES and not delete and not drop:
                self._store.bulk_load(insert, ox.RdfFormat.TRIG, lenient=True)
            else:
                drops = "".join(f"DROP SILENT {'DEFAULT' if g is None else f'GRAPH <{g}>'};\n" for g in drop)
                gone = "".join(f"GRAPH {quad.graph_name} {{ {quad.triple} }}\n" for quad in delete)
                self._store.update(f"{drops}DELETE DATA {{ {gone} }};\nINSERT DATA {{ {insert.decode()} }}")
            self._journal[revision] = change
            self.revision, self.next_number = revision, self._journal[revision]["next"]
            self._sync(len(insert) + QUAD_BYTES * len(delete) + UNFLUSHED_BYTES * len(drop))
            self.failed = False

    def _sync(self, written: int) -> None:
        """A small write is safe once RocksDB's write-ahead log is synced, which Oxigraph has no call for.

        Its `flush` writes a file for each index instead, and sets off compactions that slow the readers.
        """
        self._unflushed += written
        if self._unflushed >= UNFLUSHED_BYTES:
            self._store.flush()
            self._unflushed = 0
        else:
            for path in (*self._folder.glob("*.log"), self._folder):
                with suppress(FileNotFoundError):  # RocksDB has flushed that log meanwhile
                    sync(path)

    def changed_since(self, revision: int) -> list[int] | None:
        """The documents written after a revision, or None if the journal does not reach it."""
        later = range(revision + 1, self.revision + 1)
        if revision > self.revision or any(entry not in self._journal for entry in later):
            return None
        return sorted({number for entry in later for number in self._journal[entry]["documents"]})

    def forget_before(self, revision: int) -> None:
        for entry in [entry for entry in self._journal if entry < revision]:
            with self._changing:
                for quad in self.about(f"{REVISION}{entry}", CATALOG):
                    self._store.remove(quad)
            del self._journal[entry]

    def about(self, subject: str, graph: str) -> list[ox.Quad]:
        return list(self._store.quads_for_pattern(ox.NamedNode(subject), None, None, ox.NamedNode(graph)))

    def values(self, subject: str, predicate: str, graph: str) -> list[str]:
        pattern = ox.NamedNode(subject), ox.NamedNode(predicate), None, ox.NamedNode(graph)
        return [value(quad.object) for quad in self._store.quads_for_pattern(*pattern)]

    def subjects(self, predicate: str, target: ox.NamedNode | str | int, graph: str) -> Iterator[str]:
        term = target if isinstance(target, ox.NamedNode) else ox.Literal(target)
        quads = self._store.quads_for_pattern(None, ox.NamedNode(predicate), term, ox.NamedNode(graph))
        # Asked for an integer whose last byte is 255, Oxigraph 0.5 gives the next 255 integers too.
        return (value(quad.subject) for quad in quads if quad.object == term)

    def pairs(self, graph: str, predicate: str) -> Iterator[tuple[str, str]]:
        quads = self._store.quads_for_pattern(None, ox.NamedNode(predicate), None, ox.NamedNode(graph))
        return ((value(quad.subject), value(quad.object)) for quad in quads)

    def quads(self, graph: str | None) -> Iterator[ox.Quad]:
        """Like every iterator here, it must end in the thread that made it."""
        return self._store.quads_for_pattern(None, None, None, _graph(graph))

    def graphs(self) -> list[str]:
        return sorted(graph.value for graph in self._store.named_graphs())

    def has_graph(self, iri: str | None) -> bool:
        return self._store.contains_named_graph(_graph(iri))

    def add_graph(self, iri: str | None) -> None:
        with self._changing:
            self._store.add_graph(_graph(iri))

    def export(self, output: IO[bytes]) -> None:
        self._store.dump(output, ox.RdfFormat.N_QUADS)

    def load_export(self, source: IO[bytes]) -> None:
        self._store.bulk_load(source, ox.RdfFormat.N_QUADS)
        self._store.flush()

    def checkpoint(self, folder: Path) -> None:
        """A consistent copy of the store, made of hard links where the file system allows."""
        with self._changing:
            self._store.backup(folder)


def value(term: object) -> str:
    """The IRI or the text of a term."""
    return term.value if isinstance(term, ox.NamedNode | ox.Literal) else str(term)
