"""JSON Lines, arrays and the pages of web APIs, streamed. Each object is known by its own keys."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import IO, Any

from kg_indexing.readers import json_schemas
from kg_indexing.readers.source import MAX_PIECE, Items, Source, too_long
from kg_indexing.records import Record, Skipped, parse_record
from kg_ontologies.errors import InputError

JSON = re.compile(r"\s*(?:\[\s*(?:[\[\]{\"]|null|\d+\s*,\s*\{|$)|\{\s*[\"'}])")
JSON_LINE = re.compile(r'^[ \t]*\{\s*".*\}[ \t]*,?$', re.M)
_LISTS = ("results", "items", "documents", "records", "data", "papers")
_GAP = re.compile(r"[\s,\ufeff]*")
_DECODER = json.JSONDecoder(strict=False)


def read_json(source: Source) -> Items:
    source.format = "JSON"
    encoding = json.detect_encoding(source.start)
    first, _, rest = source.head.strip().partition("\n")
    spread = first.rstrip().endswith(("{", "[", ",")) and not JSON_LINE.match(first)
    bad_first_line = source.suffix in ("jsonl", "ndjson") and first != "[" and JSON_LINE.match(rest)
    if (first.startswith("[") or spread) and not bad_first_line:
        with source.text(encoding, "strict") as text:
            for index, (line, value) in enumerate(_values(text), 1):
                yield from _records(source, line, value, f"item {index}: " * first.startswith("["))
        return
    source.format = "JSON Lines"
    for number, row in source.lines(encoding, "surrogateescape"):
        if row := row.strip():
            try:
                row.encode()  # fails where bytes were not UTF-8
                value = _DECODER.decode(row.removesuffix(","))
            except (ValueError, RecursionError) as error:
                yield source.skip(number, f"it is not valid JSON ({_cause(error)}); mend the line")
            else:
                yield from _records(source, number, value)


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"{error.msg.removesuffix(' at')} at column {error.colno}"
    if isinstance(error, UnicodeError):
        return "it is not in UTF-8"
    return "it is nested too deeply" if isinstance(error, RecursionError) else "a number is too long"


def _values(text: IO[str]) -> Iterator[tuple[int, Any]]:
    """Top-level values and the items of top-level arrays, with their lines, through a sliding buffer."""
    buffer, at, line, in_array = "", 0, 1, False
    while True:
        start = gap.end() if (gap := _GAP.match(buffer, at)) else at
        line, at = line + buffer.count("\n", at, start), start
        if buffer[at : at + 1] == "[]"[in_array]:
            at, in_array = at + 1, not in_array
            continue
        try:
            value, end = _DECODER.raw_decode(buffer, at)
        except (ValueError, RecursionError) as error:
            if len(buffer) - at > MAX_PIECE:
                raise too_long(line) from None
            if more := text.read(max(1 << 20, len(buffer) - at)):
                buffer, at = buffer[at:] + more, 0
                continue
            if at == len(buffer) and not in_array:
                return
            line += buffer.count("\n", at, getattr(error, "pos", at))
            raise InputError(f"line {line} is not valid JSON ({_cause(error)}); mend it") from None
        yield line, value
        line, at = line + buffer.count("\n", at, end), end


def _records(source: Source, line: int, value: Any, place: str = "") -> Items:
    source.position = line
    if isinstance(value, dict) and "title" not in value and "abstract" not in value:
        if "message-type" in value and isinstance(value.get("message"), dict):
            value = value["message"]
        page = next((value[key] for key in _LISTS if isinstance(value.get(key), list)), None)
        if page is not None and "title" not in value:
            for index, item in enumerate(page, 1):
                yield _placed(_record(source, line, item), f"item {index}: ")
            return
    yield _placed(_record(source, line, value), place)


def _placed(item: Record | Skipped, place: str) -> Record | Skipped:
    return replace(item, reason=place + item.reason) if isinstance(item, Skipped) else item


def _record(source: Source, line: int, value: Any) -> Record | Skipped:
    if isinstance(value, dict):
        if source.columns:
            renamed = {field: value.pop(key) for field, key in source.columns.items() if key in value}
            value |= renamed
        if schema := json_schemas.schema_of(value):
            source.format, mapping = schema
            try:
                return source.record(line, mapping(value))
            except (AttributeError, LookupError, TypeError, ValueError) as error:
                return source.skip(line, f"it is not valid {source.format} ({error!s:.80}); export it again")
        if "text" in value and "abstract" not in value:
            value = json_schemas.corpus_document(value)
        if "pid" in value:  # HotCRP's number of a submission
            value.setdefault("source_id", str(value["pid"]))
    return parse_record(value, line, source.name)
