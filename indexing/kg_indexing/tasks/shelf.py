"""A collection's tasks. Each is filled when it is first asked for, and then keeps up with what changed."""

import hashlib
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from threading import RLock

import pyoxigraph as ox

from kg_indexing.corpus import Corpus
from kg_indexing.iris import CATALOG, GRAPH
from kg_indexing.snapshot import Snapshot
from kg_indexing.store import block, literal, statements
from kg_indexing.tasks.facts import TYPE
from kg_indexing.tasks.filling import follow
from kg_indexing.tasks.ledger import LAYOUT, Ledger
from kg_indexing.tasks.mapping import MONITORING, Task, read_task, shipped
from kg_ontologies.errors import ForbiddenError, NotFoundError, StorageError
from kg_ontologies.namespaces import KG

INSTANCES = GRAPH + "task:"
DEFINITION = GRAPH + "task-ontology:"
FILLED_FROM = KG + "filledFrom"
TRIPLES_A_COMMIT = 50_000


class Shelf:
    """Whoever takes both locks takes the corpus's first."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._store = corpus, corpus.store
        self._lock = RLock()
        self._ledgers: dict[str, Ledger] = {}
        self._written: dict[str, object] = {}
        """The stamps that each task's graph is known to reflect."""
        graphs = self._store.graphs()
        self.stored = {graph.removeprefix(INSTANCES) for graph in graphs if graph.startswith(INSTANCES)}
        """The tasks that have a graph of instances, be it current or not."""
        names = [graph.removeprefix(DEFINITION) for graph in graphs if graph.startswith(DEFINITION)]
        self.tasks = {name: read_task(name, self.definition(name)) for name in [MONITORING, *names]}

    def close(self) -> None:
        with self._lock:
            while self._ledgers:
                self._ledgers.popitem()[1].close()

    def task(self, name: str) -> Task:
        if name not in self.tasks:
            raise NotFoundError(f"No task is named {name!r}. These are loaded: {', '.join(self.tasks)}.")
        return self.tasks[name]

    def definition(self, name: str) -> list[ox.Quad]:
        return shipped() if name == MONITORING else list(self._store.quads(DEFINITION + name))

    def put(self, name: str, triples: Sequence[ox.Quad] | None) -> None:
        """Load or replace a task. None removes it."""
        if name == MONITORING:
            raise ForbiddenError(f"The task {MONITORING} is built in. Load your own under another name.")
        task = None if triples is None else read_task(name, triples)
        with self._corpus.writing() as derived, self._lock:
            self._start_over(name, triples or [], b"")
            derived.publish()
            if ledger := self._ledgers.pop(name, None):
                ledger.close()
            self._written.pop(name, None)
            self.stored.discard(name)
            self.tasks = {n: t for n, t in (self.tasks | {name: task}).items() if t}
            self._sweep()

    @contextmanager
    def reading(self, name: str) -> Iterator[tuple[Ledger, Snapshot]]:
        """The task's facts, and the latest snapshot, with which they agree."""
        with self._lock:
            try:
                ledger, snapshot = self._ledger(self.task(name)), self._corpus.snapshot
                follow(ledger, snapshot)
                yield ledger, snapshot
            except sqlite3.Error as error:
                if error.sqlite_errorcode == sqlite3.SQLITE_CORRUPT and name in self._ledgers:
                    self._ledgers[name].close()
                    self._ledgers.pop(name).path.unlink()
                raise StorageError(
                    f"Filling the task {name} failed: {error}. Check the free space, and try again."
                ) from error

    def behind(self) -> list[Task]:
        """The tasks whose graph may lack a write. It takes no lock."""
        stamps = self._corpus.snapshot.stamps
        return [task for name, task in self.tasks.items() if self._written.get(name) is not stamps]

    def write(self, name: str) -> None:
        """Bring the task's graph up to date. After a crash, the same triples are simply written again."""
        with self.reading(name):
            pass  # most of the work, while writers go on
        graph = ox.NamedNode(INSTANCES + name)
        with self._corpus.writing() as derived, self.reading(name) as (ledger, snapshot):
            if self._store.values(graph.value, FILLED_FROM, CATALOG) != [ledger.token]:
                mark = f"{graph} <{FILLED_FROM}> {literal(ledger.restart_writing())} .\n"
                self._start_over(name, self.definition(name), block(CATALOG, mark))
                self._store.add_graph(graph.value)
            self.stored.add(name)
            implied = tuple(f"{TYPE} <{kind.iri}> ." for kind in ledger.task.classes if not kind.typed)
            while triples := ledger.unwritten(TRIPLES_A_COMMIT):
                new = "\n".join(triple for triple, holds in triples if holds and not triple.endswith(implied))
                old = "\n".join(triple for triple, holds in triples if not holds)
                gone = list(ox.parse(block(graph.value, old), ox.RdfFormat.TRIG))
                self._store.commit(block(graph.value, new), gone)
                ledger.written(len(triples))
            if self._store.revision != snapshot.revision:
                derived.publish()
            self._written[name] = snapshot.stamps

    def _start_over(self, name: str, definition: Sequence[ox.Quad], mark: bytes) -> None:
        insert = block(DEFINITION + name, statements(definition)) if definition else b""
        marks = self._store.about(INSTANCES + name, CATALOG)
        self._store.commit(insert + mark, marks, drop=[DEFINITION + name, INSTANCES + name])

    def _ledger(self, task: Task) -> Ledger:
        if task.name not in self._ledgers:
            path = self._corpus.folder.derived / _file(task)
            self._sweep()
            try:
                self._ledgers[task.name] = Ledger(task, path)
            except sqlite3.DatabaseError:
                path.unlink(missing_ok=True)
                self._ledgers[task.name] = Ledger(task, path)
        return self._ledgers[task.name]

    def _sweep(self) -> None:
        wanted = tuple(map(_file, self.tasks.values()))
        for path in self._corpus.folder.derived.glob("task-*"):
            if not path.name.startswith(wanted):
                path.unlink()


def _file(task: Task) -> str:
    return f"task-{hashlib.blake2b(repr((LAYOUT, task)).encode(), digest_size=8).hexdigest()}.sqlite"
