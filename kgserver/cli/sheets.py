"""A command's table, as CSV for a spreadsheet."""

import sys
from collections.abc import Iterable, Sequence
from typing import Annotated

import typer

from kg_indexing.spreadsheets import FOR_EXCEL, to_csv
from kgserver.cli.shell import say

Csv = Annotated[bool, typer.Option("--csv", help="Print the table as CSV, for a spreadsheet.")]


def print_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print_sheet(to_csv(header, rows))


def print_sheet(text: str) -> None:
    if sys.stdout.isatty():
        say(text.replace("\r\n", "\n").rstrip())
    else:
        sys.stdout.buffer.write((FOR_EXCEL + text).encode())
