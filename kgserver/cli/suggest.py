"""`suggest`, `review` and `evaluate suggest`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from kg_ontologies.errors import InputError
from kgserver.cli.sheets import print_csv
from kgserver.cli.shell import (
    ColumnMap,
    Json,
    command,
    given_records,
    print_json,
    print_table,
    progress_bar,
    say,
)

if TYPE_CHECKING:
    from kg_indexing.records import Record
    from kg_search.suggestion.results import Suggestions
    from kgserver import Collection

app = typer.Typer()
evaluate = typer.Typer()

Method = Annotated[Literal["blend", "usi"], typer.Option(help="The learnt blend, or the thesis's USI.")]
Concise = Annotated[bool, typer.Option("--concise", help="As many as the collection's indexers give.")]


def _concepts(help: str) -> Any:
    return typer.Option(help=f"{help} An IRI, a notation or a label; may be repeated.", metavar="CONCEPT")


@command(app)
def suggest(
    collection: "Collection",
    source: Annotated[
        str | None, typer.Argument(help="A text, a file of records, or - for standard input.")
    ] = None,
    id: Annotated[str | None, typer.Option(help="A stored document, in place of a text.")] = None,
    ontology: Annotated[str | None, typer.Option(help="By default, the one that fits best.")] = None,
    limit: Annotated[int | None, typer.Option(help="The most to show; 10 by default.")] = None,
    threshold: Annotated[float, typer.Option(help="The least score to show.")] = 0,
    concise: Concise = False,
    within: Annotated[list[str] | None, _concepts("Keep to this branch.")] = None,
    exclude: Annotated[list[str] | None, _concepts("Never suggest this.")] = None,
    method: Method = "blend",
    neighbour: Annotated[
        list[str] | None, typer.Option(help="A document for USI to use; may be repeated.", metavar="ID")
    ] = None,
    mapping: ColumnMap = None,
    csv: Annotated[
        bool, typer.Option("--csv", help="Print a sheet to fill in, for `review --sheet`.")
    ] = False,
    json: Json = False,
) -> None:
    """Suggest subjects, with the evidence for each. Nothing is stored."""
    from kgserver.collection.documents import column_map

    options: dict[str, Any] = {"limit": limit, "threshold": threshold, "concise": concise, "method": method}
    options |= {"within": within or [], "exclude": exclude or [], "neighbours": neighbour or []}
    if csv and json:
        raise typer.BadParameter("Choose one of --csv and --json.")
    records = [] if source is None else given_records(source, column_map(mapping or []))
    if records and id is None:
        records, results = _for_records(collection, records, ontology, options)
    else:
        results = [collection.suggest(next(iter(records), None), ontology, id=id, **options)]
    if json:
        return print_json(results[0] if len(results) == 1 else results)
    if csv:
        from kg_search.suggestion.sheets import COLUMNS, sheet_rows

        if not (records or id):
            raise typer.BadParameter("--csv needs a text, a file or --id.")
        print_csv(COLUMNS, sheet_rows(records or [collection.get(id or "")], results))
    else:
        _print_suggestions(records, results)
    return None


def _for_records(
    collection: "Collection", records: list["Record"], ontology: str | None, options: dict[str, Any]
) -> tuple[list["Record"], list["Suggestions"]]:
    """One that is stored is not its own neighbour, and does not get what a reviewer rejected."""
    from kg_indexing.workers import BATCH, batched

    known, results = [], []
    for batch in map(collection.identify, batched(records, BATCH)):
        known += batch
        results += collection.suggest_many(batch, ontology, **options)
    return known, results


def _print_suggestions(records: list["Record"], results: list["Suggestions"]) -> None:
    from kg_search.suggestion.sheets import evidence

    for row, result in enumerate(results):
        if len(results) > 1:
            record = records[row]
            say((record.title or f"Record {row + 1}") + (f"  [{record.id}]" if record.id else ""))
        if result.results:
            header = ["chance" if result.calibrated else "score", f"subject in {result.ontology}", "evidence"]
            print_table(header, [(each.score, each.label, evidence(each)) for each in result.results])
        else:
            say(f"No subject of {result.ontology} can be suggested.")
        say()


@command(app)
def review(
    collection: "Collection",
    id: Annotated[
        str | None, typer.Argument(help="The stored document. Alone, its subjects are listed.")
    ] = None,
    accept: Annotated[list[str] | None, _concepts("Give it this subject.")] = None,
    reject: Annotated[list[str] | None, _concepts("Take this away, and never suggest it for it.")] = None,
    replace: Annotated[
        str | None,
        typer.Option(help="A wrong subject. Alone, its nearest concepts are listed.", metavar="CONCEPT"),
    ] = None,
    instead: Annotated[str | None, typer.Option("--with", help="The right one.", metavar="CONCEPT")] = None,
    sheet: Annotated[
        Path | None,
        typer.Option(help="What `suggest --csv` wrote, with yes or no as verdicts.", metavar="FILE"),
    ] = None,
    by: Annotated[str | None, typer.Option(help="The reviewer's name.")] = None,
    ontology: Annotated[str | None, typer.Option(help="Where to look up labels.")] = None,
    json: Json = False,
) -> None:
    """Accept, reject or replace a document's subjects."""
    if sheet and not (id or accept or reject or replace or instead):
        return _review_sheet(collection, sheet, by, ontology, json)
    if sheet or id is None or (id.lower().endswith((".csv", ".xlsx")) and Path(id).is_file()):
        raise typer.BadParameter("Give a document's id, or --sheet FILE by itself.")
    if replace and not (instead or accept or reject):
        offered = collection.replacements(replace, ontology)
        if json:
            return print_json(offered)
        print_table(["similarity", "concept", "IRI"], [(c.similarity, c.label, c.iri) for c in offered])
        return say("Nothing was stored. Choose one with --with.", err=True)
    if bool(replace) != bool(instead):
        raise InputError("--replace and --with go together. Give both.")
    replacing = {replace: instead} if replace and instead else None
    if accept or reject or replacing:
        collection.review(id, accept, reject, replacing, by=by, ontology=ontology)
    if json:
        return print_json(collection.get(id))
    return print_table([f"subject of {id}", "IRI"], [(c.label, c.iri) for c in collection.subjects(id)])


def _review_sheet(
    collection: "Collection", sheet: Path, by: str | None, ontology: str | None, json: bool
) -> None:
    from kg_search.suggestion.sheets import read_sheet

    verdicts = read_sheet(sheet)
    accepted = sum(verdict.accepted for verdict in verdicts)
    documents = collection.review_many(verdicts, by=by, ontology=ontology)
    counts = {"documents": documents, "accepted": accepted, "rejected": len(verdicts) - accepted}
    return (
        print_json(counts)
        if json
        else say(", ".join(f"{n}: {count:,}" for n, count in counts.items()).capitalize())
    )


@command(evaluate, "suggest")
def evaluate_suggest(
    collection: "Collection",
    test: Annotated[
        str | None, typer.Argument(help="A file of records with subjects. By default, a held-out share.")
    ] = None,
    ontology: Annotated[str | None, typer.Option(help="Needed if several are loaded.")] = None,
    limit: Annotated[int, typer.Option(help="How many suggestions are scored.")] = 5,
    threshold: Annotated[float, typer.Option(help="The least score that counts as a suggestion.")] = 0,
    share: Annotated[float, typer.Option(help="Of the indexed documents, to hold out.")] = 0.2,
    seed: Annotated[int, typer.Option(help="For the choice of that share.")] = 0,
    method: Method = "blend",
    json: Json = False,
) -> None:
    """Score the suggestions against the subjects that people gave."""
    records = None if test is None else given_records(test)
    with progress_bar() as progress:
        scored = collection.evaluate_suggest(
            records,
            ontology,
            share=share,
            seed=seed,
            progress=progress,
            limit=limit,
            threshold=threshold,
            method=method,
        )
    if json:
        return print_json(scored)
    names = [f"{name}@{limit}" for name in ("precision", "recall", "F1", "nDCG")]
    print_table(
        [*names, "semantic"], [(scored.precision, scored.recall, scored.f1, scored.ndcg, scored.semantic)]
    )
    skipped = f" {scored.skipped:,} had no subject of {scored.ontology}." if scored.skipped else ""
    return say(
        f"Scored on {scored.documents:,} documents, after learning from {scored.learnt_from:,}.{skipped}"
    )
