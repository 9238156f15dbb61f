"""`check`."""

from collections.abc import Sequence
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import BadParameter, Option

from kg_ontologies.errors import InputError
from kgserver.cli.shell import Json, command, given_records, print_json, print_table, progress_bar, say

if TYPE_CHECKING:
    from kg_indexing.records import Record
    from kg_search.check.results import Checked
    from kgserver import Collection

EXIT_CODES = {"clear": 0, "inconclusive": 3, "same_idea": 4, "reworded": 5, "copied": 6}
COLUMNS = ("submission", "verdict", "source", "reuse", "similarity", "shared_authors", "source_title")

app = typer.Typer()


@command(app)
def check(
    collection: "Collection",
    sources: Annotated[
        list[str] | None, typer.Argument(help="Files, folders, a text in quotes, or - for standard input.")
    ] = None,
    against: Annotated[str | None, Option(metavar="SOURCE", help="Compare with this one text only.")] = None,
    duplicates: Annotated[bool, Option("--duplicates", help="Check the collection against itself.")] = False,
    limit: Annotated[int, Option(help="The matches to give for each text.")] = 5,
    exclude_id: Annotated[list[str] | None, Option(metavar="ID", help="Leave this source out.")] = None,
    exclude_author: Annotated[list[str] | None, Option(metavar="NAME", help="Leave theirs out.")] = None,
    exclude_own: Annotated[bool, Option("--exclude-own", help="Leave out the authors' own work.")] = False,
    exclude_before: Annotated[int | None, Option(metavar="YEAR", help="Leave earlier sources out.")] = None,
    exclude_after: Annotated[int | None, Option(metavar="YEAR", help="Leave later sources out.")] = None,
    ontology: Annotated[str | None, Option(metavar="NAME", help="By default the one that fits.")] = None,
    zone_weights: Annotated[
        tuple[float, float, float] | None, Option(help="Of context, contribution and application domain.")
    ] = None,
    mapping: Annotated[
        list[str] | None, Option("--map", metavar="FIELD=COLUMN", help="A table's column for a field.")
    ] = None,
    report: Annotated[Path | None, Option(metavar="FILE", help="Write a printable HTML report.")] = None,
    csv: Annotated[bool, Option("--csv", help="Print the table as CSV.")] = False,
    json: Json = False,
) -> None:
    """Check texts for reused wording and shared ideas. Several are checked against each other too.

    The exit code is that of the gravest verdict: 0 clear, 3 inconclusive, 4 same_idea, 5 reworded, 6 copied.
    Nothing is stored.
    """
    from kg_search.check.exclusions import Exclusions
    from kg_search.check.results import Checked
    from kg_search.check.table import as_csv
    from kgserver.collection.documents import column_map

    if bool(sources) == duplicates or (duplicates and against):
        raise BadParameter("Give a file or a text to check, or --duplicates by itself.")
    if csv and json:
        raise BadParameter("Choose one of --csv and --json.")
    exclude = Exclusions(exclude_id or [], exclude_author or [], exclude_own, exclude_before, exclude_after)
    ideas: dict[str, Any] = {"ontology": ontology} | ({"zone_weights": zone_weights} if zone_weights else {})
    columns = column_map(mapping or [])
    records = [record for source in sources or [] for record in given_records(source, columns)]
    answer: object
    with progress_bar() as progress:
        if duplicates:
            answer = results = collection.duplicates(limit, exclude=exclude, progress=progress)
        elif against is not None:
            answer = match = collection.compare(_only(records), _only(given_records(against)), **ideas)
            results = [Checked.of(records[0], match)]
        elif len(records) == 1:
            answer = checked = collection.check(records[0], limit, exclude=exclude, **ideas)
            results = [checked]
        else:
            answer = results = collection.check_batch(
                records, limit, exclude=exclude, progress=progress, **ideas
            )
    if report:
        _write_report(results, report)
    if json:
        print_json(answer)
    elif csv:
        say(as_csv(results).replace("\r\n", "\n").rstrip())
    elif len(records) == 1:
        _print_check(results[0])
    else:
        _print_batch(results)
    raise typer.Exit(max((EXIT_CODES[each.verdict] for each in results), default=0))


def _only(records: Sequence["Record"]) -> "Record":
    if len(records) > 1:
        raise InputError(
            f"--against compares one text with one, and there are {len(records):,}. Leave it out."
        )
    return records[0]


def _write_report(results: Sequence["Checked"], path: Path) -> None:
    from kgserver.report.page import report

    try:
        path.write_text(report(results), "utf-8")
    except OSError as error:
        raise InputError(
            f"The report cannot be written to {path}: {error.strerror}. Check the path."
        ) from None


def _print_check(checked: "Checked") -> None:
    from kg_search.check.results import FLAGGED

    say("\n".join([f"Verdict: {checked.verdict}", *checked.notes]))
    if checked.matches:
        say()
        print_table(
            ("source", "verdict", "reuse", "similarity", "perimeter", "title"),
            ((m.name, m.verdict, m.reuse, m.similarity, m.perimeter, m.title) for m in checked.matches),
        )
    for match in (match for match in checked.matches if match.verdict in FLAGGED):
        say(f"\nBeside {match.name or 'the other text'}:")
        if match.shared_authors:
            say(f"  Shared authors: {'; '.join(match.shared_authors)}")
        for zone, terms in match.terms.items():
            if terms.shared:
                say(f"  Shared {zone.replace('_', ' ')}: {'; '.join(term.label for term in terms.shared)}")
        for passage in match.passages:
            for label, side in ((passage.kind, passage.submission), ("from", passage.source)):
                say(f"  {label:>8} {f'{side.start}-{side.end}':>9}  {' '.join(side.text.split())}")


def _print_batch(results: Sequence["Checked"]) -> None:
    from kg_search.check.table import rows

    if results:
        narrow = (
            row | {"shared_authors": shorten(str(row["shared_authors"] or ""), 30)} for row in rows(results)
        )
        print_table(COLUMNS, ([row[column] for column in COLUMNS] for row in narrow))
    else:
        say("No duplicates were found.")
