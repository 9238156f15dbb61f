"""Records from files, folders and uploads. Every record seen is either given or reported as skipped."""

import gzip
import io
import os
import shutil
import tempfile
import zlib
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO

from kg_indexing.readers.formats import read_source
from kg_indexing.readers.source import Items, Source, unpacked
from kg_indexing.records import MAX_ITEMS, Record, Skipped
from kg_ontologies.errors import InputError, KgError

_PROGRESS_EVERY = 200


@dataclass(frozen=True)
class Reading:
    """How one file was read. `columns` gives the field that each column of a table went to."""

    source: str
    format: str
    records: int
    with_abstract: int
    skipped: int
    columns: dict[str, str]
    warnings: list[str]


def read_path(
    path: Path,
    columns: Mapping[str, str] | None = None,
    on_progress: Callable[[int, int], None] | None = None,
    on_file: Callable[[Reading], None] | None = None,
) -> Items:
    """Stream a file, or a folder's files in the order of their names.

    `columns` maps a field to the column that holds it. Progress is in bytes, done and total. A single file
    that gives nothing raises; in a folder it is a `Skipped` at position 0, and the others go on.
    """
    in_folder = os.path.isdir(path)  # noqa: PTH112 - Path.is_dir raises where access is denied
    files = _files_in(path) if in_folder else {path: None}
    if not files:
        raise InputError(f"{path}: the folder has no files; check the path")
    sizes = {file: file.stat().st_size if os.path.isfile(file) else 0 for file in files}  # noqa: PTH113
    done, total = 0, sum(sizes.values())
    for file, subject_file in files.items():
        name = os.fsencode(file).decode(errors="replace")
        try:
            with _opened(file) as stream:
                subjects = _subject_lines(subject_file) if subject_file else []
                items = _read(stream, name, columns, on_file, subjects)
                yield from _watched(items, stream, range(done, done + sizes[file]), total, on_progress)
        except KgError as error:
            if not in_folder:
                raise type(error)(f"{name}: {error}") from None
            yield Skipped(0, str(error), name)
            if on_progress:
                on_progress(done + sizes[file], total)
        done += sizes[file]


def read_bytes(
    data: bytes,
    name: str,
    columns: Mapping[str, str] | None = None,
    on_file: Callable[[Reading], None] | None = None,
    on_progress: Callable[[int, int], None] | None = None,
) -> Items:
    stream, size = io.BytesIO(data), len(data)
    try:
        yield from _watched(_read(stream, name, columns, on_file), stream, range(size), size, on_progress)
    except KgError as error:
        raise type(error)(f"{name}: {error}") from None


def _watched(
    items: Generator[Record | Skipped],
    stream: IO[bytes],
    part: range,
    total: int,
    on_progress: Callable[[int, int], None] | None,
) -> Items:
    """The items of a stream, which is this part of all the bytes that are to be read."""
    with closing(items):
        for count, item in enumerate(items):
            if on_progress and count % _PROGRESS_EVERY == 0:
                on_progress(min(part.start + stream.tell(), part.stop), total)
            yield item
    if on_progress:
        on_progress(part.stop, total)


def _read(
    stream: IO[bytes],
    name: str,
    columns: Mapping[str, str] | None,
    on_file: Callable[[Reading], None] | None,
    subjects: Iterable[str] = (),
) -> Generator[Record | Skipped]:
    source = Source(name, unpacked(stream), columns or {})
    records = with_abstract = skipped = 0
    for item in _until_broken(source, subjects):
        if isinstance(item, Skipped):
            skipped += 1
        else:
            records += 1
            with_abstract += bool(item.abstract)
        yield item
    if not records + skipped:
        raise InputError(f"it is {source.format} with no records; check that it is the right file")
    if records and not with_abstract:
        source.warn("abstracts", "no record has an abstract; export again with abstracts for better results")
    if on_file:
        warnings = list(source.warnings.values())
        on_file(Reading(name, source.format, records, with_abstract, skipped, source.matched, warnings))


def _until_broken(source: Source, subjects: Iterable[str]) -> Items:
    """Damage after the first record is reported in the place of the records that it hides."""
    try:
        try:
            yield from read_source(source, subjects)
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise InputError(f"it is cut short or damaged ({error}); get the file again") from None
        except UnicodeDecodeError as error:
            raise InputError(f"it is not valid {error.encoding} text; save it as UTF-8") from None
    except KgError as error:
        if not source.position:
            raise
        yield Skipped(source.position + 1, f"the rest of the file was not read: {error}", source.name)


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    """A pipe is copied first, since telling the format takes a second look at the start."""
    try:
        with path.open("rb") as stream:
            if stream.seekable():
                yield stream
            else:
                with tempfile.TemporaryFile() as copy:
                    shutil.copyfileobj(stream, copy)
                    yield copy
    except OSError as error:
        raise InputError(f"{error.strerror or error}; check the path and its permissions") from None


def _files_in(folder: Path) -> dict[Path, Path | None]:
    """Each visible file, with its Annif subject file if it has one. A folder that cannot be listed counts."""
    paths: list[Path] = []
    errors: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=errors.append):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        visible = (Path(parent, name) for name in names if not name.startswith((".", "~$")))
        paths += (path for path in visible if os.path.isfile(path) or not os.path.exists(path))  # noqa: PTH110, PTH113
    paths += (Path(error.filename) for error in errors)
    files: dict[Path, Path | None] = dict.fromkeys(sorted(paths))
    for path in sorted(paths):
        text = path.with_suffix(".txt")
        if path.suffix in (".key", ".tsv") and text in files and _lists_subjects(path):
            files[text] = path
            del files[path]
    return files


def _lists_subjects(path: Path) -> bool:
    try:
        return path.suffix == ".key" or all(
            line.startswith("<") or "\t" not in line for line in _subject_lines(path)
        )
    except KgError:
        return False


def _subject_lines(path: Path) -> list[str]:
    with _opened(path) as stream:
        return [line for _, line in islice(Source(path.name, stream, {}).lines(), MAX_ITEMS)]
