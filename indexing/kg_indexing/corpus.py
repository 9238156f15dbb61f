"""The collection's one writer. It changes the store first, then what is derived from it."""

import hashlib
import json
import shutil
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event, RLock, Thread

import pyoxigraph as ox

from kg_indexing import releases
from kg_indexing.analysis import Analyser
from kg_indexing.commits import Commits
from kg_indexing.derived import Derived
from kg_indexing.extraction.lexicon import Lexicon
from kg_indexing.folder import FORMAT, Folder
from kg_indexing.index.engine import Remote
from kg_indexing.intake import Intake, Summary
from kg_indexing.iris import ANNOTATIONS, CATALOG, COLLECTION, DOCUMENTS, GRAPH, document_iri
from kg_indexing.languages import grammar
from kg_indexing.progress import Progress, silent
from kg_indexing.records import Record, Skipped
from kg_indexing.scheduler import Scheduler
from kg_indexing.snapshot import Snapshot
from kg_indexing.store import Store, block, statements
from kg_indexing.triples import stored_quads
from kg_indexing.workers import prepared
from kg_ontologies.errors import ForbiddenError, InputError, StorageError
from kg_ontologies.namespaces import DCTERMS, KG
from kg_ontologies.ontology import Ontology

LAYOUT = 2
"""The version of the derived files. Raise it when their layout changes, and they are rebuilt."""
RETRY_SECONDS = 1.0


class Corpus:
    def __init__(
        self,
        folder: Folder,
        language: str | None,
        pipeline: str | None,
        progress: Progress = silent,
        scheduler: Scheduler | None = None,
        remote: Remote | None = None,
    ) -> None:
        """`folder` must be claimed."""
        self.folder, self.scratch, self._pipeline = folder, folder.scratch, pipeline
        self.scheduler, self._remote, self._closed = scheduler, remote, Event()
        self.language = folder.language() or language or "en"
        grammar(language or self.language)
        if not folder.manifest.exists():
            folder.describe(self.language)
        self.scratch.mkdir(exist_ok=True)
        self.store = Store(folder.store)
        self._lock = RLock()
        self._lexicons: dict[Path, Lexicon] = {}
        self._derived: Derived | None = None
        self._behind = False
        try:
            self._declare(language or self.language)
            self._catch_up(progress)
        except BaseException:
            self.store.close()
            raise
        if remote:
            Thread(target=self._watch, daemon=True).start()

    def _watch(self) -> None:
        """Lets a cluster that was down catch up, without waiting for the next write."""
        while not self._closed.wait(RETRY_SECONDS):
            with self._lock, suppress(OSError):
                if self._derived and self._derived.lagging and not (self._behind or self._closed.is_set()):
                    self._derived.retry()

    def _declare(self, language: str) -> None:
        if language != self.language:
            if self.store.next_number or releases.releases(self.store):
                raise InputError(
                    f"The collection's language is {self.language!r}, not {language!r}. Leave the setting"
                    " out, or export the records and add them to a new folder."
                )
            self.language = language
            self.folder.describe(language)
        if self.store.values(COLLECTION, DCTERMS + "language", CATALOG) != [language]:
            facts = f'<{COLLECTION}> <{KG}formatVersion> {FORMAT} ; <{DCTERMS}language> "{language}" .\n'
            self.store.commit(block(CATALOG, facts), self.store.about(COLLECTION, CATALOG))

    @property
    def snapshot(self) -> Snapshot:
        assert self._derived
        return self._derived.snapshot

    def close(self) -> None:
        self._closed.set()
        with self._lock:
            assert self._derived
            if not self._behind:
                with suppress(OSError):  # the next start catches up from the journal
                    self._derived.save()
            self._derived.close()
            self.store.close()

    @contextmanager
    def writing(self) -> Iterator[Derived]:
        """One write at a time. After one that failed midway, the derived files follow the store again."""
        with self._lock:
            try:
                if self.store.failed:
                    self._behind = True
                    self.store.reopen()
                if self._behind:
                    self._catch_up(silent)
                assert self._derived
                yield self._derived
            except BaseException as error:
                assert self._derived
                self._behind |= self._derived.unpublished or self.store.revision != self.snapshot.revision
                if self._behind and isinstance(error, Exception) and not self.store.failed:
                    with suppress(OSError, ValueError):
                        self._catch_up(silent)
                if isinstance(error, OSError) or "os error" in str(error):
                    raise StorageError(
                        f"Writing to {self.folder.path} failed: {error}. What was stored before is safe."
                        " Free some disk space or mend the cause, and try again."
                    ) from error
                raise

    def add(self, records: Iterable[Record | Skipped]) -> Summary:
        with self.writing() as derived:
            analyser = self.snapshot.analyser
            intake = Intake(self.store, list(analyser.ontologies.values()))
            with Commits(self.store, self._quads, intake.committed) as commits:
                for batch, documents in prepared(analyser, intake.batches(records), self.scheduler):
                    replaced = commits.put(batch, documents)
                    derived.apply({d.entry["number"]: (d.annotations, d.entry) for d in documents}, replaced)
                commits.start()
                derived.settle()
                commits.finish()
            derived.publish()
            return intake.summary

    def remove(self, ids: Sequence[str]) -> int:
        """All of them, or none if one is unknown."""
        with self.writing() as derived:
            numbers = sorted({self.snapshot.number(id) for id in ids})
            if numbers:
                self.store.commit(delete=self._quads(ids), numbers=numbers)
                derived.apply(dict.fromkeys(numbers), numbers)
                derived.publish()
            return len(numbers)

    def _quads(self, ids: Iterable[str]) -> list[ox.Quad]:
        graphs = [DOCUMENTS, *(ANNOTATIONS + name for name in self.snapshot.themes)]
        return stored_quads(self.store, set(map(document_iri, ids)), graphs)

    def put_ontology(self, ontology: Ontology, release: str, triples: bytes, progress: Progress) -> None:
        with self.writing():
            if releases.releases(self.store).get(ontology.name) != release:
                folder = self._compiled(ontology.name, release)
                with ThreadPoolExecutor() as beside:
                    stored = beside.submit(releases.put_ontology, self.store, ontology.name, release, triples)
                    self._lexicons[folder] = releases.save_compiled(ontology, folder)
                    stored.result()
                self._catch_up(progress)

    def drop_ontology(self, name: str, progress: Progress) -> None:
        with self.writing():
            self.snapshot.theme(name)
            releases.drop_ontology(self.store, name)
            self._catch_up(progress)

    def reindex(self, progress: Progress) -> None:
        """Compile each ontology, find each document's concepts, and build the index, all anew."""
        with self.writing():
            self._lexicons = {}
            shutil.rmtree(self.folder.derived / "ontologies", ignore_errors=True)
            self._catch_up(progress, anew=True)

    def write_graph(self, iri: str | None, triples: Iterable[ox.Quad], replace: bool) -> None:
        """Write one of the user's own graphs. None is the default graph."""
        with self.writing() as derived:
            self.store.commit(block(_own(iri), statements(triples)), drop=[iri] if replace else [])
            self.store.add_graph(iri)
            derived.publish()

    def drop_graph(self, iri: str | None) -> None:
        with self.writing() as derived:
            self.store.commit(drop=[_own(iri)])
            derived.publish()

    def _compiled(self, name: str, release: str) -> Path:
        return self.folder.derived / "ontologies" / f"{name}-{release}-{self.language}-{LAYOUT}"

    def _catch_up(self, progress: Progress, anew: bool = False) -> None:
        """Make all that is derived agree with the store. Readers keep the last snapshot meanwhile."""
        self._behind = True
        loaded = releases.releases(self.store)
        folders = {self._compiled(name, release): name for name, release in loaded.items()}
        self._lexicons = {
            folder: self._lexicons.get(folder)
            or releases.load_compiled(self.store, name, self.language, folder)
            for folder, name in folders.items()
        }
        analyser = Analyser(list(self._lexicons.values()), self.language, self._pipeline)
        releases.refresh_annotations(self.store, analyser, progress, self.scheduler, force=anew)
        signature = hashlib.sha256(json.dumps([LAYOUT, self.language, loaded]).encode()).hexdigest()[:16]
        current = self.folder.derived / "documents" / (f"{signature}-cluster" if self._remote else signature)
        if self._derived:
            self._derived.close()
        if anew:
            shutil.rmtree(current, ignore_errors=True)
        self._derived = Derived(current, self.store, analyser, progress, self._remote)
        self._behind = False
        for outdated in set(self.folder.derived.glob("*/*")) - {current, *folders}:
            shutil.rmtree(outdated, ignore_errors=True)


def _own(graph: str | None) -> str | None:
    if graph and graph.startswith(GRAPH):
        raise ForbiddenError(
            f"The server derives the graph <{graph}>. Change documents through /api/documents, and keep your"
            f" own triples in a graph whose IRI does not start with {GRAPH}"
        )
    return graph
