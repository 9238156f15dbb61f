"""What all commands share: the settings' flags, the open collection, progress bars and printing."""

import inspect
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import fields
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kg_indexing.progress import Progress
from kg_ontologies.errors import InputError
from kgserver.settings import Settings, flag, variable

if TYPE_CHECKING:
    from kg_indexing.records import Record
    from kgserver import Collection

Command = Callable[..., None]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
ColumnMap = Annotated[
    list[str] | None, typer.Option("--map", metavar="FIELD=COLUMN", help="A table's column for a field.")
]

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_PATH = re.compile(
    r"\S+\.\w{1,6}|\S*/\S*|.{1,200}\.(?i:bib|csv|docx?|gz|jsonl?|nbib|pdf|ris|tsv|txt|xlsx?|xml)"
)
"""What is meant as a file's name, so that a mistyped one is not taken for an abstract."""


def command(
    app: typer.Typer, name: str | None = None, *, creates: bool = False, serving: bool = False
) -> Callable[[Command], Command]:
    """Register a command, with a flag for each setting.

    A first parameter `collection` gets the open collection; any other name gets the settings as a dict.
    Only a command that `creates` may name a folder that is missing, or that holds other things.
    """

    def register(function: Command) -> Command:
        first, *own = inspect.signature(function).parameters.values()
        flags = list(_flags(serving))

        @wraps(function)
        def run(**arguments: Any) -> None:
            settings = {each.name[1:]: arguments.pop(each.name) for each in flags}
            if first.name != "collection":
                return function(settings, **arguments)
            with opened(settings, creates=creates) as collection:
                return function(collection, **arguments)

        run.__signature__ = inspect.Signature([*own, *flags])  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in [*own, *flags]}
        app.command(name)(run)
        return function

    return register


def opened(settings: dict[str, Any], *, creates: bool) -> "Collection":
    from kg_indexing.folder import Folder
    from kgserver import Collection

    data = Settings.load(**settings).data
    folder = Folder(data)
    new = not (folder.manifest.exists() or folder.store.exists())
    if new and not creates and not (folder.path.is_dir() and not any(folder.path.iterdir())):
        raise InputError(
            f"There is no collection in {data}. Name one with --data or KGSERVER_DATA, or start one"
            " with `kgserver add FILE`."
        )
    with progress_bar() as progress:
        collection = Collection(progress=progress, **settings)
    if new and sys.stderr.isatty():  # in case the folder's name was mistyped
        say(f"Started a new collection in {folder.path}.", err=True)
    return collection


def _flags(serving: bool) -> Iterator[inspect.Parameter]:
    for each in fields(Settings):
        if serving or not each.metadata["serving"]:
            default = f"; default {each.default}" if each.default else ""
            help = f"{each.metadata['help']} [{variable(each.name)}{default}]"
            option = typer.Option(flag(each.name), help=help, show_default=False, metavar="VALUE")
            kind = Annotated[bool | None, option] if each.type is bool else Annotated[str | None, option]
            yield inspect.Parameter(
                f"_{each.name}", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind
            )


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar for each stage, on a terminal's standard error, from the first report on."""
    bars: Any = None
    tasks: dict[str, int] = {}

    def report(stage: str, done: int, total: int) -> None:
        nonlocal bars
        if bars is None:
            from rich import console, progress

            title = progress.TextColumn("{task.description}", markup=False)
            columns = title, *progress.Progress.get_default_columns()[1:]
            bars = progress.Progress(*columns, console=console.Console(stderr=True), transient=True)
            bars.start()
        if stage not in tasks:
            for task in tasks.values():
                bars.update(task, visible=False)
            tasks[stage] = bars.add_task(plain(stage))
        bars.update(tasks[stage], completed=done, total=total, visible=True)

    try:
        yield report if sys.stderr.isatty() else lambda stage, done, total: None
    finally:
        if bars:
            bars.stop()


def plain(text: object) -> str:
    """Users' text with nothing left that a terminal would obey."""
    return _CONTROL.sub("\ufffd", str(text))


def say(text: object = "", *, err: bool = False) -> None:
    print(plain(text), file=sys.stderr if err else sys.stdout, flush=True)


def print_json(result: object) -> None:
    from pydantic import TypeAdapter

    sys.stdout.buffer.write(TypeAdapter(Any).dump_json(result, indent=2, exclude_unset=True) + b"\n")


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Aligned columns. The last may be of any length."""
    cells = [[_cell(value) for value in row] for row in [header, *rows]]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        say("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def _cell(value: object) -> str:
    if value is None:
        return "-"
    return f"{value:.3f}" if isinstance(value, float) else " ".join(str(value).split())


def given_records(source: str, columns: Mapping[str, str] | None = None) -> list["Record"]:
    """The records of a file or folder, of standard input ("-"), or a text as one abstract."""
    import os.path

    from kg_indexing.readers.files import read_bytes, read_path
    from kg_indexing.records import Record
    from kgserver.collection.base import as_record

    if source == "-":
        items = list(read_bytes(sys.stdin.buffer.read(), "standard input", columns))
    elif os.path.exists(source) or _PATH.fullmatch(source):  # noqa: PTH110 - Path.exists refuses a long text
        items = list(read_path(Path(source), columns))
    else:
        return [as_record(source)]
    for item in items:
        if not isinstance(item, Record):
            say(f"Skipped {item.source}:{item.position}: {item.reason}", err=True)
    if records := [item for item in items if isinstance(item, Record)]:
        return records
    raise InputError(f"{source} holds no record that can be read.")
