"""The documents' vectors, a byte a dimension, in one file with a slot for each document number.

A slot's seal mixes a checksum of its vector, the model's fingerprint and the digest of the text. So a slot
that is half written, outdated or from another model holds no document's vector, and nothing else has to be
kept in step with the file.
"""

import zlib
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from kg_indexing.index.queries import Hits
from kg_indexing.ragged import grown
from kg_indexing.vectors.scan import masks, packed, products, shortlist
from kg_ontologies.arrays import Flags, Floats, Ints

SHORTLIST = 2000
"""At least so many vectors are compared in full, and at least `SHORTLIST_SHARE` of them."""
SHORTLIST_SHARE = 0.03

Digests: TypeAlias = NDArray[np.uint64]


class _Columns(NamedTuple):
    digests: Digests
    codes: NDArray[np.int8]
    scales: Floats
    signs: NDArray[np.uint64]
    """Of each vector less `centre`; a column for each document."""
    centre: Floats

    def holds(self, digests: Digests, numbers: Ints) -> Flags:
        found: Flags = numbers < len(self.digests)
        found[found] = self.digests[numbers[found]] == digests[numbers[found]]
        return found


class Table:
    """One thread writes, and any may read. Readers name the documents that they know by their digests."""

    def __init__(self, path: Path, dimensions: int, fingerprint: int) -> None:
        self._path, self._fingerprint = path, np.uint64(fingerprint)
        self._slot = np.dtype([("seal", "<u8"), ("scale", "<f4"), ("code", "i1", (dimensions,))])
        content = path.read_bytes() if path.exists() else b""
        slots = np.frombuffer(content, self._slot, len(content) // self._slot.itemsize)
        digests = np.where(slots["seal"], slots["seal"] ^ self._checksums(slots), 0)
        self._arrange(digests, slots["code"].copy(), slots["scale"].copy())

    def missing(self, digests: Digests) -> Ints:
        held = grown(self._columns.digests, len(digests))[: len(digests)]
        return np.flatnonzero((digests != 0) & (held != digests)).astype(np.int32)

    def holds(self, digests: Digests, numbers: Ints) -> Flags:
        return self._columns.holds(digests, numbers)

    def vectors(self, numbers: Ints) -> Floats:
        columns = self._columns
        return columns.codes[numbers] * columns.scales[numbers, None]

    def nearest(self, digests: Digests, numbers: Ints, vector: Floats, limit: int) -> Hits:
        """Among these, by cosine. A scan over the vectors' signs draws up a shortlist."""
        columns = self._columns
        size = max(SHORTLIST, limit, int(SHORTLIST_SHARE * len(numbers)))
        if len(numbers) > size:
            direction = vector - columns.centre * (vector @ columns.centre)
            numbers = shortlist(columns.signs, masks(direction), columns.digests, digests, numbers, size)
        else:
            numbers = numbers[columns.holds(digests, numbers)]
        step = max(np.abs(vector).max(), np.float32(1e-9)) / 2047
        scores = step * products(
            columns.codes, columns.scales, numbers, np.rint(vector / step).astype(np.int16)
        )
        best = np.argpartition(-scores, limit)[:limit] if len(scores) > limit else np.arange(len(scores))
        best = best[np.lexsort((numbers[best], -scores[best]))]
        return Hits(numbers[best], scores[best])

    def put(self, numbers: Ints, digests: Digests, vectors: Floats) -> None:
        slots = np.zeros(len(numbers), self._slot)
        slots["scale"] = np.maximum(np.abs(vectors).max(axis=1), 1e-9) / 127
        slots["code"] = np.rint(vectors / slots["scale"][:, None])
        slots["seal"] = digests ^ self._checksums(slots)
        self._write(numbers, slots)
        if (length := int(numbers.max()) + 1) > len(self._columns.digests):
            held, codes, scales = (grown(each, length * 5 // 4) for each in self._columns[:3])
            codes[numbers], scales[numbers], held[numbers] = slots["code"], slots["scale"], digests
            self._arrange(held, codes, scales)
        else:
            held, codes, scales, signs, centre = self._columns
            held[numbers] = 0
            codes[numbers], scales[numbers] = slots["code"], slots["scale"]
            signs[:, numbers] = packed(self.vectors(numbers) > centre).T
            held[numbers] = digests

    def prune(self, digests: Digests) -> None:
        """Erase what is not the vector of one of these documents."""
        held = self._columns.digests
        outdated = np.flatnonzero((held != 0) & (held != grown(digests, len(held))[: len(held)]))
        if len(outdated) and len(outdated) == np.count_nonzero(held):
            self._path.write_bytes(b"")
            self._arrange(held[:0], self._columns.codes[:0], self._columns.scales[:0])
        elif len(outdated):
            self._write(outdated.astype(np.int32), np.zeros(len(outdated), self._slot))
            held[outdated] = 0

    def _arrange(self, digests: Digests, codes: NDArray[np.int8], scales: Floats) -> None:
        scales[(digests == 0) | ~(np.abs(scales) < 1)] = 0
        sample = np.flatnonzero(scales)[:: max(len(scales) // 4000, 1)]
        centre = (scales[sample] @ codes[sample] / max(len(sample), 1)).astype(np.float32)
        blocks = (slice(start, start + 4096) for start in range(0, len(codes) + 1, 4096))
        signs = np.concatenate([packed(codes[rows] * scales[rows, None] > centre) for rows in blocks])
        self._columns = _Columns(digests, codes, scales, np.ascontiguousarray(signs.T), centre)

    def _checksums(self, slots: NDArray[Any]) -> Digests:
        payloads = slots.view(np.uint8).reshape(-1, self._slot.itemsize)[:, 8:]
        return np.fromiter(map(zlib.crc32, payloads), np.uint64, len(slots)) ^ self._fingerprint

    def _write(self, numbers: Ints, slots: NDArray[Any]) -> None:
        self._path.parent.mkdir(exist_ok=True)
        self._path.touch(0o600)
        with self._path.open("r+b") as file:
            for number, slot in zip(numbers.tolist(), slots, strict=True):
                file.seek(number * self._slot.itemsize)
                file.write(slot.tobytes())
