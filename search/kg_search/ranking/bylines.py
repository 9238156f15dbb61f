"""Each document's year, authors and venue as numbers, which are quicker to count than an index's terms."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic_core import from_json

from kg_indexing.files import Arrays, pack_lines, unpack_lines
from kg_indexing.index.entries import exact
from kg_indexing.ragged import Ragged, grown
from kg_indexing.snapshot import Snapshot
from kg_indexing.workers import batched
from kg_ontologies.arrays import Ints, Offsets

FIELDS = ("year", "author", "venue")
Stamps = NDArray[np.uint64]


class Names:
    """Numbers for a field's values. It only grows, and those that it starts with are sorted."""

    def __init__(self, names: list[str]) -> None:
        self.names, self._sorted = names, len(names)
        self._later: dict[str, int] = {}

    def find(self, name: str) -> int | None:
        at = bisect_left(self.names, name, hi=self._sorted)
        return at if at < self._sorted and self.names[at] == name else self._later.get(name)

    def learn(self, name: str) -> int:
        if (id := self.find(name)) is None:
            self.names.append(name)
            id = self._later[name] = len(self.names) - 1
        return id


@dataclass(frozen=True, eq=False)
class Bylines:
    stamps: Stamps
    """Of the records that it reflects."""
    names: Mapping[str, Names]
    columns: Mapping[str, Ints]
    """Each document's year and venue. The empty name stands for none."""
    authors: Ragged

    @classmethod
    def saved(cls, snapshot: Snapshot) -> "Bylines":
        """As they were at the first call after the models were last renewed."""
        arrays = snapshot.models.get("names", lambda: _fit(snapshot))
        names = {f: Names(unpack_lines(arrays[f"{f}.names"])) for f in FIELDS}
        numbers = np.arange(len(arrays["stamps"]), dtype=np.int32)
        authors = Ragged.empty(np.int32).put(numbers, arrays["starts"], arrays["author"])
        return cls(arrays["stamps"], names, {field: arrays[field] for field in ("year", "venue")}, authors)

    def at(self, snapshot: Snapshot) -> "Bylines":
        """With the records that differ read again. Ask only the latest version, as they share buffers."""
        if not len(numbers := changed(self.stamps, snapshot.stamps)):
            return self
        starts, values = _read(snapshot, numbers.tolist())
        ids = {field: np.fromiter(map(self.names[field].learn, values[field]), np.int32) for field in FIELDS}
        columns = {field: grown(column, len(snapshot.stamps)) for field, column in self.columns.items()}
        for field, column in columns.items():
            column[numbers] = ids[field]
        return Bylines(snapshot.stamps, self.names, columns, self.authors.put(numbers, starts, ids["author"]))


def changed(then: Stamps, now: Stamps) -> Ints:
    """The numbers whose records differ, and those that only one of the two has given out."""
    if then is now:
        return np.zeros(0, np.int32)
    common = min(len(then), len(now))
    differing = np.flatnonzero(then[:common] != now[:common])
    return np.concatenate([differing, np.arange(common, max(len(then), len(now)))]).astype(np.int32)


def author_names(record: Mapping[str, Any]) -> set[str]:
    """Of a stored record, as the index has them."""
    return {exact(author["name"]) for author in record.get("authors", ())}


def _read(snapshot: Snapshot, numbers: Iterable[int]) -> tuple[Offsets, dict[str, list[str]]]:
    """Where each record's authors start, and the values of each field."""
    stamps, starts = snapshot.stamps, [0]
    years, authors, venues = columns = [list[str]() for _ in FIELDS]
    for batch in batched(numbers, 1000):
        stored = snapshot.index.stored(
            [number for number in batch if number < len(stamps) and stamps[number]]
        )
        for number in batch:
            record = from_json(stored.get(number, b"{}"))
            years.append("" if (year := record.get("year")) is None else str(year))
            venues.append(exact(record.get("venue") or ""))
            authors += sorted(author_names(record))
            starts.append(len(authors))
    return np.array(starts, np.int64), dict(zip(FIELDS, columns, strict=True))


def _fit(snapshot: Snapshot) -> Arrays:
    starts, values = _read(snapshot, range(len(snapshot.stamps)))
    arrays: dict[str, NDArray[Any]] = {"stamps": snapshot.stamps, "starts": starts}
    for field, names in values.items():
        ids = {name: id for id, name in enumerate(sorted({"", *names}))}
        arrays[field] = np.fromiter(map(ids.__getitem__, names), np.int32)
        arrays[f"{field}.names"] = pack_lines(ids)
    return arrays
