"""Each document's year, authors and venue as numbers, which are quicker to count than an index's terms."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic_core import from_json

from kg_indexing.files import Arrays
from kg_indexing.index.entries import exact
from kg_indexing.ragged import Ragged
from kg_indexing.snapshot import Snapshot
from kg_indexing.workers import batched
from kg_ontologies.arrays import Ints, Rows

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
    rows: Mapping[str, Ragged]

    @classmethod
    def saved(cls, snapshot: Snapshot) -> "Bylines":
        """As they were when the models were last renewed."""
        arrays, names, rows = snapshot.models.get("bylines", lambda: _fit(snapshot)), {}, {}
        for field in FIELDS:
            names[field] = Names(arrays[f"{field}.names"].tobytes().decode().split("\n")[:-1])
            ids = Rows(arrays[f"{field}.starts"], arrays[field])
            rows[field] = Ragged.empty(np.int32).put(np.arange(ids.size, dtype=np.int32), *ids)
        return cls(arrays["stamps"], names, rows)

    def at(self, snapshot: Snapshot) -> "Bylines":
        """With the records that differ read again. It has to be the latest version, as they share buffers."""
        if snapshot.stamps is self.stamps:
            return self
        numbers, rows = changed(self.stamps, snapshot.stamps), dict(self.rows)
        for field, lists in _read(snapshot, numbers).items() if len(numbers) else ():
            learn = self.names[field].learn
            rows[field] = rows[field].put(numbers, *Rows.of([*map(learn, each)] for each in lists))
        return Bylines(snapshot.stamps, self.names, rows)


def changed(then: Stamps, now: Stamps) -> Ints:
    """The numbers whose records differ, and those that only one of the two has given out."""
    common = min(len(then), len(now))
    differing = np.flatnonzero(then[:common] != now[:common])
    return np.concatenate([differing, np.arange(common, max(len(then), len(now)))]).astype(np.int32)


def values(stored: bytes) -> tuple[list[str], ...]:
    """Those of `FIELDS` in a record's JSON, as the index has them."""
    record: dict[str, Any] = from_json(stored)
    authors = dict.fromkeys(exact(author["name"]) for author in record.get("authors", ()))
    year, venue = record.get("year"), exact(record.get("venue") or "")
    return [] if year is None else [str(year)], [*filter(None, authors)], [venue] if venue else []


def _read(snapshot: Snapshot, numbers: Iterable[int] | Ints) -> dict[str, list[list[str]]]:
    held, rows = snapshot.stamps, []
    for batch in batched(map(int, numbers), 5000):
        stored = snapshot.index.stored([n for n in batch if n < len(held) and held[n]])
        rows += [values(stored.get(number, b"{}")) for number in batch]
    return {field: [row[at] for row in rows] for at, field in enumerate(FIELDS)}


def _fit(snapshot: Snapshot) -> Arrays:
    arrays: dict[str, NDArray[Any]] = {"stamps": snapshot.stamps}
    for field, lists in _read(snapshot, range(len(snapshot.stamps))).items():
        ids = {name: id for id, name in enumerate(sorted(set(chain.from_iterable(lists))))}
        arrays[f"{field}.starts"], arrays[field] = Rows.of([*map(ids.__getitem__, each)] for each in lists)
        arrays[f"{field}.names"] = np.frombuffer("\n".join([*ids, ""]).encode(), np.uint8)
    return arrays
