"""The index and the arrays: all that is derived from the store's documents, and catches up with it."""

import hashlib
import logging
import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kg_indexing.analysis import Analyser
from kg_indexing.documents import Annotation
from kg_indexing.files import load_arrays, save_arrays
from kg_indexing.index import embedded
from kg_indexing.index.engine import EMPTY, Changes, Index, Remote
from kg_indexing.index.entries import Entry
from kg_indexing.progress import Progress
from kg_indexing.ragged import grown
from kg_indexing.snapshot import Models, Snapshot
from kg_indexing.store import Store
from kg_indexing.themes import Theme
from kg_indexing.triples import read_document
from kg_indexing.workers import BATCH, batched

RENEW_SHARE = 0.05
"""Weights and fitted models are renewed once this share of the documents has changed."""
SAVE_EVERY = 500
"""The arrays are saved after so many changes. After a crash, the journal supplies the rest."""

Change = tuple[dict[str, Annotation], Entry] | None
"""A document's new state. None removes it."""

log = logging.getLogger(__name__)


class Derived:
    def __init__(
        self, folder: Path, store: Store, analyser: Analyser, progress: Progress, remote: Remote | None = None
    ) -> None:
        self.folder, self._store, self._analyser, self._remote = folder, store, analyser, remote
        self._unsettled: list[int] = []
        self._unsaved, self.unpublished = 0, False
        behind = self._load() if (folder / "arrays.npz").exists() else None
        if behind is None:
            self._start_afresh()
        numbers = range(store.next_number) if behind is None else behind
        try:
            for done, batch in enumerate(batched(numbers, BATCH)):
                progress("Indexing", done * BATCH, len(numbers))
                self.apply({number: self._read(number) for number in batch}, batch if behind else ())
            self.publish()
        except BaseException:
            self.close()
            raise

    def _load(self) -> list[int] | None:
        """The documents that the saved state lacks, or None if that state is of no use."""
        try:
            arrays = load_arrays(self.folder / "arrays.npz")
            self._index = self._open_index()
        except (KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # tantivy panics on a garbled segment, and that is no Exception
            log.warning("The index cannot be read (%s). It is being rebuilt from the store.", error)
            return None
        self._saved, self._renewed, self._changed = arrays["state"].tolist()
        self._digests: NDArray[np.uint64] = arrays["digests"]
        self._stamps: NDArray[np.uint64] = arrays["stamps"]
        self._models = Models(self.folder / "models" / str(self._renewed))
        self._themes = {}
        for name, lexicon in zip(self._analyser.ontologies, self._analyser.lexicons, strict=True):
            own = {key.split("/")[1]: array for key, array in arrays.items() if key.startswith(f"{name}/")}
            self._themes[name] = Theme.from_arrays(lexicon, int(np.count_nonzero(self._digests)), own)
        if self._index.revision is None or self._index.revision > self._store.revision:
            return None
        return self._store.changed_since(min(self._saved, self._index.revision))

    def _start_afresh(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self._index = self._open_index()
        self._saved, self._renewed, self._changed = -1, -1, 0
        self._digests = self._stamps = np.zeros(0, np.uint64)
        self._themes = {lexicon.ontology.name: Theme.empty(lexicon) for lexicon in self._analyser.lexicons}

    def _open_index(self) -> Index:
        place = self.folder / "index", self._analyser.language
        return self._remote(*place, self._journal) if self._remote else embedded.Index(*place)

    def _journal(self, revision: int) -> Changes | None:
        numbers = range(self._store.next_number) if revision == EMPTY else self._store.changed_since(revision)
        return (
            None
            if numbers is None
            else ((n, change[1] if (change := self._read(n)) else None) for n in numbers)
        )

    @property
    def lagging(self) -> bool:
        return self._index.lagging

    def retry(self) -> None:
        self._index.commit(self._store.revision)
        if not self.lagging:
            self.publish()

    def _read(self, number: int) -> Change:
        document = read_document(self._store, number, self._analyser.ontologies)
        return document and (document.annotations, self._analyser.entries.entry(document))

    def apply(self, changes: Mapping[int, Change], indexed: Sequence[int]) -> None:
        """Follow a write, unseen until `publish`. `indexed` are those that the index may already hold."""
        self.unpublished = True
        self._index.write(indexed, [change[1] for change in changes.values() if change])
        numbers = np.array(list(changes), np.int32)
        self._digests = grown(self._digests, int(numbers.max()) + 1)
        self._digests[numbers] = [digest(change[1]) if change else 0 for change in changes.values()]
        self._stamps = grown(self._stamps, len(self._digests))
        self._stamps[numbers] = [_hash(change[1]["record"]) if change else 0 for change in changes.values()]
        for name, theme in self._themes.items():
            annotations = [c[0][name] if c else Annotation([], [], []) for c in changes.values()]
            self._themes[name] = theme.put(numbers, annotations, int(np.count_nonzero(self._digests)))
        self._unsettled += changes

    def settle(self) -> None:
        """Work out the weights of what was applied. It need not be in the store yet."""
        self._changed += len(self._unsettled)
        self._unsaved += len(self._unsettled)
        if self._renewed < 0 or self._changed > RENEW_SHARE * np.count_nonzero(self._digests):
            live = np.flatnonzero(self._digests).astype(np.int32)
            self._themes = {name: theme.renewed(live) for name, theme in self._themes.items()}
            shutil.rmtree(self.folder / "models", ignore_errors=True)
            self._renewed, self._changed = self._renewed + 1, 0
            self._models = Models(self.folder / "models" / str(self._renewed))
        elif self._unsettled:
            numbers = np.unique(np.array(self._unsettled, np.int32))
            self._themes = {name: theme.settled(numbers) for name, theme in self._themes.items()}
        self._unsettled = []

    def publish(self) -> None:
        """Let readers see what was applied, once the store has it."""
        revision = self._store.revision
        self.settle()
        self._index.commit(revision)
        searcher = self._index.searcher()
        themes = dict(self._themes)
        self.snapshot = Snapshot(
            revision, self._digests, self._stamps, searcher, themes, self._analyser, self._models
        )
        self.unpublished = False
        if self._saved < 0 or max(self._unsaved, revision - self._saved) >= SAVE_EVERY:
            self.save()

    def save(self) -> None:
        revision = self.snapshot.revision
        if revision == self._saved:
            return
        self._index.save()
        arrays: dict[str, NDArray[Any]] = {
            f"{name}/{key}": array
            for name, theme in self._themes.items()
            for key, array in theme.arrays().items()
        }
        arrays |= {"state": np.array([revision, self._renewed, self._changed]), "digests": self._digests}
        save_arrays(self.folder / "arrays.npz", arrays | {"stamps": self._stamps})
        self._saved, self._unsaved = revision, 0
        if not self.lagging:
            self._store.forget_before(revision)

    def close(self) -> None:
        with suppress(OSError, ValueError):  # a writer that has failed fails again as it closes
            self._index.close()


def digest(entry: Entry) -> int:
    return _hash(entry["text"])


def _hash(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest()) | 1
