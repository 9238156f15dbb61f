"""Adding, reading and removing documents."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, cast

from kg_indexing.intake import Summary
from kg_indexing.progress import Progress, silent
from kg_indexing.records import Record, Skipped, parse_record
from kg_indexing.workers import BATCH, batched
from kg_ontologies.errors import InputError
from kg_search.annotations import Document, describe, filled
from kg_search.paging import check_page
from kgserver.collection.base import Base, served

if TYPE_CHECKING:
    from kg_indexing.readers.files import Reading


@dataclass(frozen=True)
class Upload:
    """A file that is in memory."""

    name: str
    content: bytes


Sources: TypeAlias = str | PathLike[str] | Upload | Mapping[str, Any] | Record | Iterable[Any]
"""A file, a folder, a record or its fields, or any number of these."""


@dataclass(frozen=True)
class Listing:
    total: int
    documents: list[Record]


def column_map(pairs: Iterable[str]) -> dict[str, str]:
    """From `FIELD=COLUMN` texts."""
    parts = [pair.partition("=") for pair in pairs]
    if not all(field and column for field, _, column in parts):
        raise InputError("Write each mapping as FIELD=COLUMN, such as abstract=Summary.")
    return {field.strip().lower(): column for field, _, column in parts}


def read(
    sources: Sources,
    columns: Mapping[str, str] | None = None,
    progress: Progress = silent,
    on_file: "Callable[[Reading], None] | None" = None,
) -> Iterator[Record | Skipped]:
    """A missing file stops all at the start. One that cannot be read, among several, is only reported."""
    one = isinstance(sources, str | PathLike | Upload | Mapping | Record)
    items = cast(Iterable[Any], [sources] if one else sources)
    for item in items if isinstance(items, Sequence) else ():
        if isinstance(item, str | PathLike) and not Path(item).exists():
            raise InputError(f"{item} does not exist. Check the path.")
    alone = isinstance(items, Sequence) and len(items) == 1
    for position, item in enumerate(items):
        if not isinstance(item, str | PathLike | Upload):
            yield item if isinstance(item, Record | Skipped) else parse_record(item, position)
            continue
        from kg_indexing.readers.files import read_bytes, read_path

        name = item.name if isinstance(item, Upload) else str(item)
        try:
            if isinstance(item, Upload):
                yield from read_bytes(item.content, name, columns, on_file, partial(progress, name))
            else:
                yield from read_path(Path(item), columns, partial(progress, Path(item).name), on_file)
        except InputError as error:
            if alone:
                raise
            yield Skipped(0, str(error).removeprefix(f"{name}: "), name)


class Documents(Base):
    def add(
        self,
        sources: Sources,
        *,
        strict: bool = False,
        columns: Mapping[str, str] | None = None,
        wait: bool = True,
        progress: Progress = silent,
    ) -> Summary:
        """Add records, or replace those of the same id. A bad record is reported and the rest are taken.

        `strict` takes all or none. `columns` maps a record's field to a table's column.
        Without `wait`, vectors and fitted models are left for `complete`.
        """
        if strict:
            sources = list(sources) if isinstance(sources, Iterator) else sources
            if bad := [each for each in read(sources, columns) if isinstance(each, Skipped)]:
                first = f"{bad[0].source or 'record'}:{bad[0].position}: {bad[0].reason}"
                raise InputError(f"Nothing was added, as {len(bad)} records cannot be read. First {first}")
        readings: list[Reading] = []
        records = read(sources, columns, progress, readings.append)
        if self._server:
            summary = Summary()
            for batch in batched(records, BATCH):
                bad = [each for each in batch if isinstance(each, Skipped)]
                summary.include(self._add_batch([each for each in batch if isinstance(each, Record)]))
                summary.include(Summary(seen=len(bad), skipped=bad))
        else:
            summary = self.corpus.add(records)
        summary.warnings += [f"{each.source}: {warning}" for each in readings for warning in each.warnings]
        if wait:
            self.complete(progress)
        return summary

    @served
    def _add_batch(self, records: list[Record]) -> Summary:
        return self.corpus.add(records)

    @served
    def complete(self, progress: Progress = silent) -> None:
        """Bring vectors and fitted models up to date."""
        self._complete(progress)

    @served
    def get(self, id: str) -> Document:
        snapshot = self.snapshot
        return describe(snapshot, snapshot.number(id))

    @served
    def documents(self, limit: int = 100, offset: int = 0) -> Listing:
        """In the order of adding."""
        check_page(limit, offset)
        snapshot = self.snapshot
        records = snapshot.records(snapshot.numbers[min(offset, snapshot.size) :][:limit])
        return Listing(snapshot.size, list(map(filled, records)))

    @served
    def remove(self, ids: str | list[str]) -> int:
        """Remove all of these, or none if one is unknown. Returns how many."""
        return self.corpus.remove([ids] if isinstance(ids, str) else ids)
