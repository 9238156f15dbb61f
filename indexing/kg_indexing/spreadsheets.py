"""CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence

FOR_EXCEL = "\ufeff"
"""Without this mark at its start, Excel does not read a file as UTF-8."""


def to_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Text that would start a formula gets a leading apostrophe. Numbers stay numbers.

    All text is quoted, so that a spreadsheet which also splits at semicolons or tabs finds no new cell.
    """
    output = io.StringIO()
    writer = csv.writer(output, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_inert, header))
    writer.writerows(map(_inert, row) for row in rows)
    return output.getvalue()


def _inert(cell: object) -> object:
    if cell is None or isinstance(cell, (int, float)):
        return cell
    text = str(cell)
    return (
        f"'{text}" if text.startswith(("\t", "\r", "\n")) or text.lstrip()[:1] in {*"=+-@＝＋－＠"} else text
    )
