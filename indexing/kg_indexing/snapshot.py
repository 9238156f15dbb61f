"""The collection as it stood after one write. It never changes, so any thread may read it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from threading import RLock

import numpy as np
from numpy.typing import NDArray

from kg_indexing.analysis import Analyser
from kg_indexing.files import Arrays, load_arrays, save_arrays
from kg_indexing.index.engine import Searcher
from kg_indexing.index.queries import OneOf
from kg_indexing.records import Record
from kg_indexing.themes import Theme
from kg_indexing.workers import batched
from kg_ontologies.arrays import Ints
from kg_ontologies.errors import InputError, NotFoundError


class Models:
    """What was fitted on the whole collection. It is dropped after a bulk load or 5% of change."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._loaded: dict[str, Arrays] = {}
        self._locks: dict[str, RLock] = {}

    def get(self, name: str, fit: Callable[[], Arrays]) -> Arrays:
        """From memory, else from disk, else fitted now, once."""
        with self._locks.setdefault(name, RLock()):
            if name not in self._loaded:
                path = self.folder / f"{name}.npz"
                if path.exists():
                    self._loaded[name] = load_arrays(path)
                else:
                    self._loaded[name] = fit()
                    with suppress(OSError):  # a full disk is no reason to refuse a question
                        self.folder.mkdir(parents=True, exist_ok=True)
                        save_arrays(path, self._loaded[name])
            return self._loaded[name]


@dataclass(frozen=True, eq=False)
class Snapshot:
    revision: int
    digests: NDArray[np.uint64]
    """A hash of each document's text, by number; 0 where there is no document."""
    stamps: NDArray[np.uint64]
    """The same of the whole record, so that a change of metadata shows too."""
    index: Searcher
    themes: Mapping[str, Theme]
    """By ontology name."""
    analyser: Analyser
    models: Models

    @property
    def language(self) -> str:
        return self.analyser.language

    @cached_property
    def numbers(self) -> Ints:
        """The documents, in the order of adding."""
        return np.flatnonzero(self.digests).astype(np.int32)

    @property
    def size(self) -> int:
        return len(self.numbers)

    def records(self, numbers: Iterable[int] | Ints) -> list[Record]:
        wanted = [int(number) for number in numbers]
        found = self.index.stored(wanted)
        return [Record.model_validate_json(found[number]) for number in wanted]

    def stream(self, numbers: Ints | None = None) -> Iterator[Record]:
        """As `records`, in flat memory. All of them by default."""
        for batch in batched(self.numbers if numbers is None else numbers, 1000):
            yield from self.records(batch)

    def find(self, id: str) -> int | None:
        return next(iter(self.index.search(OneOf("id", [id]), 1).numbers.tolist()), None)

    def number(self, id: str) -> int:
        if (number := self.find(id)) is None:
            raise NotFoundError(f"No document has the id {id!r}. Search for it, or list the documents.")
        return number

    def theme(self, name: str | None = None) -> Theme:
        """The ontology of this name, or the only one."""
        loaded = ", ".join(self.themes)
        if not loaded:
            raise NotFoundError("No ontology is loaded. Add one with `kgserver ontology add FILE`.")
        if name is None and len(self.themes) > 1:
            raise InputError(f"Several ontologies are loaded. Name one of them: {loaded}.")
        if name is not None and name not in self.themes:
            raise NotFoundError(f"No ontology is named {name!r}. These are loaded: {loaded}.")
        return self.themes[name or loaded]
