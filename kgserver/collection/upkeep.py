"""Looking after a collection: status, verify, reindex, backup, restore and export."""

import gzip
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import IO, Any, Literal, Self, TypeAlias, cast, get_args

from kg_indexing import catalogue, copies
from kg_indexing.progress import Progress, silent
from kg_indexing.verification import faults
from kg_ontologies.errors import InputError, StorageError
from kgserver.collection.base import served
from kgserver.collection.ontologies import Ontologies, OntologyInfo
from kgserver.settings import Settings

MOST_FAULTS = 100

Export: TypeAlias = Literal["jsonl", "csv", "ris", "nq"]


@dataclass(frozen=True)
class Status:
    documents: int
    pending_embeddings: int
    ontologies: list[OntologyInfo]
    language: str
    revision: int


@dataclass(frozen=True)
class Verification:
    ok: bool
    documents: int
    faults: list[str]


class Upkeep(Ontologies):
    @served
    def status(self) -> Status:
        snapshot = self.snapshot
        pending = self._embeddings.pending(snapshot)
        return Status(snapshot.size, pending, self.ontologies(), snapshot.language, snapshot.revision)

    @served
    def verify(self, progress: Progress = silent) -> Verification:
        """Check every document against the store, the index and the arrays. Writes wait meanwhile."""
        with self.corpus.writing():
            found = list(islice(faults(self.corpus.store, self.snapshot, progress), MOST_FAULTS))
            return Verification(not found, self.snapshot.size, found)

    @served
    def reindex(self, progress: Progress = silent) -> None:
        """Find every document's concepts again, and rebuild the index from the store."""
        self.corpus.reindex(progress)
        self._complete(progress)

    def backup(self, target: str | PathLike[str]) -> None:
        """Copy the collection to a new folder, also while it is served and written to."""
        copies.check_vacant(Path(target))
        with self._staged("backup", target) as staged:
            copies.copy_folder(staged, Path(target).absolute())

    @classmethod
    def restore(
        cls,
        source: str | PathLike[str],
        data: str | PathLike[str] | None = None,
        *,
        progress: Progress = silent,
        **settings: Any,
    ) -> Self:
        """Make a collection in a new folder from a backup, or from an export as N-Quads."""
        copies.restore(Path(source), Settings.load(data=data, **settings).data.expanduser().absolute())
        return cls(data, progress=progress, **settings)

    def export(self, target: str | PathLike[str] | IO[bytes], format: Export | None = None) -> None:
        """Write the records as JSON Lines, with their subjects as CSV or RIS, or the store as N-Quads.

        A file's name decides the format, and whether it is gzipped.
        """
        if not isinstance(target, str | PathLike):
            with self._staged(format or "jsonl", "the output") as staged, staged.open("rb") as content:
                return shutil.copyfileobj(content, target)
        path = Path(target)
        suffix = path.name.lower().removesuffix(".gz").rpartition(".")[2]
        if not format and suffix not in get_args(Export):
            raise InputError(f"The name {path.name} tells no format. End it in .jsonl, .csv, .ris or .nq.")
        draft = path.with_name(f".{path.name}.partial")
        with self._staged(format or cast(Export, suffix), path) as staged:
            try:
                with (
                    gzip.open(draft, "wb", 4) if path.suffix == ".gz" else draft.open("wb") as file,
                    staged.open("rb") as content,
                ):
                    shutil.copyfileobj(content, file)
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)
        return None

    @contextmanager
    def _staged(self, kind: Export | Literal["backup"], target: object) -> Iterator[Path]:
        """A copy inside the collection's own folder: a server never writes to a path that it is sent."""
        stage = self.folder.scratch / uuid.uuid4().hex
        try:
            self._stage(kind, uuid.UUID(stage.name))
            yield stage / kind
        except OSError as error:
            raise StorageError(f"Writing {target} failed: {error}. Check the path and free space.") from None
        finally:
            shutil.rmtree(stage, ignore_errors=True)

    @served
    def _stage(self, kind: Export | Literal["backup"], name: uuid.UUID) -> None:
        write = {
            "backup": copies.write_backup,
            "jsonl": copies.write_records,
            "nq": copies.write_quads,
            "csv": catalogue.write_csv,
            "ris": catalogue.write_ris,
        }[kind]
        stage = self.folder.scratch / name.hex
        stage.mkdir()
        write(self.corpus, stage / kind)
