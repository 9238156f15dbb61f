"""`check`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import shorten
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import BadParameter, Option

from kg_ontologies.errors import InputError
from kgserver.cli.shell import (
    ColumnMap,
    Json,
    command,
    given_records,
    opened,
    print_json,
    print_table,
    progress_bar,
    say,
)

if TYPE_CHECKING:
    from kg_indexing.records import Record
    from kg_search.check.results import Checked
    from kgserver import Collection

EXIT_CODES = {"clear": 0, "inconclusive": 3, "same_idea": 4, "reworded": 5, "copied": 6}
COLUMNS = ("submission", "verdict", "title", "reuse", "similarity", "source", "source_title")
TITLE_WIDTH, MOST_NAMED = 36, 20

app = typer.Typer()


@command(app)
def check(
    settings: dict[str, Any],
    sources: Annotated[
        list[str] | None, typer.Argument(help="Files, folders, a text in quotes, or - for standard input.")
    ] = None,
    against: Annotated[str | None, Option(metavar="SOURCE", help="Compare with this one text only.")] = None,
    alone: Annotated[
        bool, Option("--alone", help="Compare the texts with each other only. It needs no collection.")
    ] = False,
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
    mapping: ColumnMap = None,
    report: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Write a printable report (.html) or a sheet (.csv). May be repeated."),
    ] = None,
    csv: Annotated[bool, Option("--csv", help="Print the table as CSV.")] = False,
    json: Json = False,
) -> None:
    """Check texts for reused wording and shared ideas. Several are checked against each other too.

    The exit code is that of the gravest verdict: 0 clear, 3 inconclusive, 4 same_idea, 5 reworded, 6 copied.
    Nothing is stored.
    """
    from kg_search.check.checker import EMPTY
    from kg_search.check.exclusions import Exclusions
    from kg_search.check.results import Checked
    from kg_search.check.table import as_csv
    from kgserver.collection.documents import column_map

    if bool(sources) == duplicates or (duplicates and (against or alone)):
        raise BadParameter("Give a file or a text to check, or --duplicates by itself.")
    if csv and json:
        raise BadParameter("Choose one of --csv and --json.")
    for path in report or []:
        _refuse_unfit(path)
    exclude = Exclusions(exclude_id or [], exclude_author or [], exclude_own, exclude_before, exclude_after)
    ideas: dict[str, Any] = {"ontology": ontology} | ({"zone_weights": zone_weights} if zone_weights else {})
    columns = column_map(mapping or [])
    records = [record for source in sources or [] for record in given_records(source, columns)]
    if alone and len(records) == 1 and against is None:
        raise InputError("One text has nothing to be compared with. Give more, or leave out --alone.")
    answer: object
    with _collection(settings, alone) as collection, progress_bar() as progress:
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
    for each in results:
        if alone and EMPTY in each.notes:  # the user asked for no collection
            each.notes.remove(EMPTY)
    for path in report or []:
        _write_report(results, path)
    if json:
        print_json(answer)
    elif csv:
        say(as_csv(results).replace("\r\n", "\n").rstrip())
    elif len(records) == 1:
        _print_check(results[0])
    else:
        _print_batch(results)
    raise typer.Exit(max((EXIT_CODES[each.verdict] for each in results), default=0))


@contextmanager
def _collection(settings: dict[str, Any], alone: bool) -> Iterator["Collection"]:
    if not alone:
        with opened(settings, creates=False) as collection:
            yield collection
        return
    from kgserver import Collection

    with TemporaryDirectory() as folder:
        local = {"embedding_model": "none", "index_url": "", "scheduler": ""}
        with Collection(folder, language=settings["language"], **local) as collection:
            yield collection


def _only(records: Sequence["Record"]) -> "Record":
    if len(records) > 1:
        raise InputError(
            f"--against compares one text with one, and there are {len(records):,}. Leave it out."
        )
    return records[0]


def _refuse_unfit(path: Path) -> None:
    """Before the work. With the report's name forgotten, `--report` is followed by a submission's."""
    from kg_search.check.table import as_csv

    if path.suffix.lower() in (".pdf", ".docx", ".xlsx"):
        raise InputError(f"A report cannot be written to {path}. Give a name that ends in .html or .csv.")
    if path.suffix.lower() not in (".html", ".htm") and path.is_file():
        content = path.read_text("utf-8-sig", "replace").lstrip()
        if content and not content.startswith((as_csv([])[:60], "<!doctype html>")):
            raise InputError(f"{path} is no earlier report, and would be lost. Give the report another name.")


def _write_report(results: Sequence["Checked"], path: Path) -> None:
    from kg_indexing.spreadsheets import FOR_EXCEL
    from kg_search.check.table import as_csv
    from kgserver.report.page import report

    sheet = path.suffix.lower() == ".csv"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(FOR_EXCEL + as_csv(results) if sheet else report(results), "utf-8", newline="")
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
    """The count comes last, where a long table leaves it in view."""
    from kg_search.check.table import by_verdict, rows

    if not results:
        say("No duplicates were found.")
        return
    print_table(COLUMNS, map(_line, rows(results)))
    say()
    for verdict, group in by_verdict(results).items():
        names = [each.submission.key or each.submission.name for each in group]
        named = verdict != "clear" and len(names) <= MOST_NAMED
        say(f"{len(names):,} {verdict}{': ' + ', '.join(names) if named else ''}")
    for note, count in Counter(note for each in results for note in each.notes).most_common():
        if count > 1:
            say(f"Note on {count:,} of them: {note}")


def _line(row: dict[str, object]) -> list[object]:
    """A source is named only where something was found."""
    from kg_search.check.results import FLAGGED

    def short(title: object) -> str:
        return shorten(str(title), TITLE_WIDTH, placeholder="...")

    ours = [row["key"] or row["submission"], row["verdict"], short(row["title"])]
    if row["verdict"] not in FLAGGED:
        return [*ours, "", "", "", ""]
    key = row["source_key"] != row["source"] and row["source_key"]
    place = ["also submitted"] if row["source_in"] == "batch" else [key, row["source_year"]]
    marks = ", ".join(str(mark) for mark in [*place, row["shared_authors"] and "shared authors"] if mark)
    about = short(row["source_title"]) + (f" ({marks})" if marks else "")
    return [*ours, row["reuse"], row["similarity"], row["source"], about]
