"""`add` and `remove`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kg_ontologies.errors import InputError
from kgserver.cli.shell import ColumnMap, Json, command, opened, print_json, progress_bar, say

if TYPE_CHECKING:
    from kg_indexing.intake import Summary
    from kg_indexing.readers.files import Reading
    from kg_indexing.records import Skipped
    from kgserver import Collection

MOST_SHOWN = 50

app = typer.Typer()


@command(app)
def add(
    settings: dict[str, Any],
    paths: Annotated[list[Path], typer.Argument(help="Files or folders. The content decides the format.")],
    strict: Annotated[bool, typer.Option("--strict", help="Take all records or none.")] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only show how the files would be read.")
    ] = False,
    mapping: ColumnMap = None,
    json: Json = False,
) -> None:
    """Add records. One with the id of a stored document replaces it."""
    from kgserver.collection.documents import column_map, read

    columns = column_map(mapping or [])
    if dry_run:
        return _preview(paths, columns, json)
    if missing := [path for path in paths if not path.exists()]:
        next(read(missing))  # refused before a collection is started
    with opened(settings, creates=True) as collection, progress_bar() as progress:
        summary = collection.add(paths, strict=strict, columns=columns, progress=progress)
    if json:
        print_json(summary)
    else:
        _print_summary(summary)
    if summary.seen == len(summary.skipped):
        raise InputError("No record was taken.")
    return None


def _print_summary(summary: "Summary") -> None:
    say(
        f"{summary.seen:,} record{'s' * (summary.seen != 1)}: {summary.added:,} added,"
        f" {summary.updated:,} updated, {summary.merged:,} merged, {len(summary.skipped):,} skipped."
    )
    _print_skipped(summary.skipped)
    for warning in summary.warnings:
        say(warning)
    if summary.without_abstract:
        say(f"{summary.without_abstract:,} with no abstract: only the title is searched and checked.")
    if ids := summary.repeated_ids:
        say(f"{len(ids):,} replaced an earlier record of this load that has the same id, such as {ids[0]!r}.")
    if subjects := summary.unknown_subjects:
        say(f"{len(subjects):,} subjects are in no loaded ontology, such as <{subjects[0]}>. They are kept.")


def _print_skipped(skipped: list["Skipped"]) -> None:
    for each in skipped[:MOST_SHOWN]:
        say(f"Skipped {each.source}{f', line {each.position}' if each.position else ''}: {each.reason}")
    if len(skipped) > MOST_SHOWN:
        say(f"And {len(skipped) - MOST_SHOWN:,} more, which --json lists.")


def _preview(paths: list[Path], columns: dict[str, str], json: bool) -> None:
    from kg_indexing.records import Skipped
    from kgserver.collection.documents import read

    readings: list[Reading] = []
    skipped, first = [], None
    for item in read(paths, columns, on_file=readings.append):
        if isinstance(item, Skipped):
            skipped.append(item)
        else:
            first = first or item
    if json:
        return print_json({"files": readings, "skipped": skipped, "first": first})
    for each in readings:
        say(
            f"{each.source}: {each.format}, {each.records:,} records, {each.with_abstract:,} with an abstract"
        )
        for line in [*(f"{column} -> {field}" for column, field in each.columns.items()), *each.warnings]:
            say(f"  {line}")
    _print_skipped(skipped)
    if first:
        say("The first record:")
        print_json(first)
    return say("Nothing was added.")


@command(app)
def remove(
    collection: "Collection",
    ids: Annotated[list[str], typer.Argument(help="Document ids.")],
    json: Json = False,
) -> None:
    """Remove documents: all of them, or none if an id is unknown."""
    removed = collection.remove(ids)
    if json:
        return print_json({"removed": removed})
    return say(f"{removed:,} removed.")
