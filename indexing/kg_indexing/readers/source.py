"""One file being read: its bytes, its text, and the account of what came of it."""

import gzip
import io
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import IO, Any

from kg_indexing.readers.fields import tidy
from kg_indexing.records import Record, Skipped, parse_record
from kg_ontologies.errors import InputError, TooLargeError

MAX_PIECE = 64 << 20  # one line or record, or what a format makes us hold at once
MAX_EXPANDED = 256 << 20  # a compressed file may grow to this, or by MAX_RATIO if that is more
MAX_RATIO = 100
BLOCK = 1 << 16
AS_ONTOLOGY = "load a thesaurus or an ontology with `kgserver ontology add`"

Items = Iterator[Record | Skipped]


@dataclass
class Source:
    name: str
    stream: IO[bytes]
    columns: Mapping[str, str]  # the user's choice of a column for each field
    format: str = "unknown"
    matched: dict[str, str] = field(default_factory=dict)  # the field that each column of a table went to
    warnings: dict[str, str] = field(default_factory=dict)  # the first of each kind
    position: int = 0

    @cached_property
    def start(self) -> bytes:
        return self.rewound().read(BLOCK)

    @cached_property
    def head(self) -> str:
        """The first lines, decoded well enough to tell the format."""
        text = self.start.decode(json.detect_encoding(self.start), "replace")
        return text.replace("\r\n", "\n").replace("\r", "\n")

    @property
    def suffix(self) -> str:
        _, dot, suffix = self.name.lower().removesuffix(".gz").rpartition("/")[2].rpartition(".")
        return suffix if dot else ""

    @property
    def named(self) -> dict[str, str]:
        """For a file that is one document: its name, by which people know the record."""
        return {"source_id": self.name.rpartition("/")[2]} if self.suffix else {}

    def rewound(self) -> IO[bytes]:
        self.stream.seek(0)
        return self.stream

    def whole(self, limit: int = MAX_EXPANDED) -> bytes:
        if len(data := self.rewound().read(limit + 1)) > limit:
            raise TooLargeError(f"it is larger than {limit >> 20} MB, the limit for {self.format}; split it")
        return data

    @contextmanager
    def text(self, encoding: str | None = None, errors: str = "replace") -> Iterator[IO[str]]:
        encoding = encoding or self._encoding()
        text = io.TextIOWrapper(self.rewound(), encoding, errors)
        try:
            yield text
        finally:
            text.detach()

    def lines(self, encoding: str | None = None, errors: str = "replace") -> Iterator[tuple[int, str]]:
        with self.text(encoding, errors) as text:
            for number, line in enumerate(iter(lambda: text.readline(MAX_PIECE), ""), 1):
                if len(line) == MAX_PIECE:
                    raise too_long(number)
                if "\ufffd" in line:
                    self.warn("bytes", f"line {number} has an unreadable character; save the file as UTF-8")
                yield number, line.lstrip("\ufeff").replace("\0", "")  # left by joined or padded files

    def _encoding(self) -> str:
        import chardet

        stream = self.rewound()
        blocks = iter(lambda: stream.read(BLOCK), b"")
        telling = next((block for block in blocks if not block.isascii() or b"\0" in block), b"")
        return chardet.detect(telling + stream.read(BLOCK), prefer_superset=True)["encoding"] or "utf-8"

    def record(self, position: int, found: dict[str, Any]) -> Record | Skipped:
        """The record for what a reader found in an export."""
        self.position = position
        fields = tidy(found)
        if "date" in fields:
            self.warn("date", f"no year in {fields['date']!r:.40} on line {position}; write 2021-05-31")
        return parse_record(fields, position, self.name)

    def skip(self, position: int, reason: str) -> Skipped:
        self.position = position
        return Skipped(position, reason, self.name)

    def warn(self, kind: str, message: str) -> None:
        self.warnings.setdefault(kind, message)


class _Gunzipped(gzip.GzipFile):
    limit = MAX_EXPANDED

    def read(self, size: int | None = -1) -> bytes:
        return self._bounded(super().read(size))

    def read1(self, size: int = -1) -> bytes:
        return self._bounded(super().read1(size))

    def _bounded(self, data: bytes) -> bytes:
        if self.tell() > self.limit:
            raise TooLargeError(f"it unpacks to more than {self.limit >> 20} MB; unpack it and try again")
        return data


def unpacked(stream: IO[bytes]) -> Any:
    """The stream itself, or its content if it is gzipped."""
    size = stream.seek(0, io.SEEK_END)
    stream.seek(0)
    magic = stream.read(2)
    stream.seek(0)
    if magic != b"\x1f\x8b":
        return stream
    content = _Gunzipped(fileobj=stream, mode="rb")
    content.limit = max(MAX_EXPANDED, MAX_RATIO * size)
    return content


def too_long(line: int) -> InputError:
    return InputError(f"the record on line {line} runs past {MAX_PIECE >> 20} MB; split or mend it")
