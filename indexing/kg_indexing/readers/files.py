"""Records from files, folders and uploads."""

import gzip
import io
import json
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from kg_indexing.records import Record, Skipped, parse_record
from kg_ontologies.errors import InputError


def read_path(
    path: Path,
    columns: Mapping[str, str] | None = None,
    on_progress: Callable[[int, int], None] | None = None,
) -> Iterator[Record | Skipped]:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; check the path.") from None
    yield from read_bytes(data, str(path), columns)
    if on_progress:
        on_progress(len(data), len(data))


def read_bytes(
    data: bytes, name: str, columns: Mapping[str, str] | None = None
) -> Iterator[Record | Skipped]:
    if data.startswith(b"\x1f\x8b"):
        data = gzip.decompress(data)
    if data.lstrip().startswith(b"["):
        yield from (parse_record(fields, n, name) for n, fields in enumerate(json.loads(data), 1))
        return
    for n, line in enumerate(io.BytesIO(data), 1):
        if line.strip():
            try:
                yield parse_record(json.loads(line), n, name)
            except ValueError as error:
                yield Skipped(n, f"it is not valid JSON ({error}); mend the line", name)
