"""`suggest`, `review` and `evaluate suggest`."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from kg_ontologies.errors import InputError
from kgserver.cli.shell import Json, command, given_records, print_json, print_table, progress_bar, say

if TYPE_CHECKING:
    from kg_search.suggestion.results import Suggestion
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
    json: Json = False,
) -> None:
    """Suggest subjects, with the evidence for each. Nothing is stored."""
    options: dict[str, Any] = {"limit": limit, "threshold": threshold, "concise": concise, "method": method}
    options |= {"within": within or [], "exclude": exclude or [], "neighbours": neighbour or []}
    records = [] if source is None else given_records(source)
    if len(records) > 1 and id is None:
        from kg_indexing.workers import BATCH, batched

        batches = batched(records, BATCH)
        results = [each for batch in batches for each in collection.suggest_many(batch, ontology, **options)]
    else:
        results = [collection.suggest(next(iter(records), None), ontology, id=id, **options)]
    if json:
        return print_json(results[0] if len(results) == 1 else results)
    for row, result in enumerate(results):
        if len(results) > 1:
            say(records[row].title or records[row].id or f"Record {row + 1}")
        rows = [(each.score, each.label, _evidence(each)) for each in result.results]
        print_table(
            ["chance" if result.calibrated else "score", f"subject in {result.ontology}", "evidence"], rows
        )
        say()
    return None


def _evidence(suggestion: "Suggestion") -> str:
    parts = [f'"{text}"' for text in dict.fromkeys(span.text for span in suggestion.spans)]
    if suggestion.neighbours:
        parts.append("given to " + ", ".join(neighbour.id for neighbour in suggestion.neighbours))
    return "; ".join(parts) or f'words of "{suggestion.wording}"'


@command(app)
def review(
    collection: "Collection",
    id: Annotated[str, typer.Argument(help="The stored document.")],
    accept: Annotated[list[str] | None, _concepts("Give it this subject.")] = None,
    reject: Annotated[list[str] | None, _concepts("Take this away, and never suggest it for it.")] = None,
    replace: Annotated[
        str | None,
        typer.Option(help="A wrong subject. Alone, its nearest concepts are listed.", metavar="CONCEPT"),
    ] = None,
    instead: Annotated[str | None, typer.Option("--with", help="The right one.", metavar="CONCEPT")] = None,
    by: Annotated[str | None, typer.Option(help="The reviewer's name.")] = None,
    ontology: Annotated[str | None, typer.Option(help="Where to look up labels.")] = None,
    json: Json = False,
) -> None:
    """Accept, reject or replace a document's subjects."""
    if replace and not (instead or accept or reject):
        offered = collection.replacements(replace, ontology)
        if json:
            return print_json(offered)
        print_table(["similarity", "concept", "IRI"], [(c.similarity, c.label, c.iri) for c in offered])
        return say("Nothing was stored. Choose one with --with.", err=True)
    if bool(replace) != bool(instead):
        raise InputError("--replace and --with go together. Give both.")
    replacing = {replace: instead} if replace and instead else None
    document = collection.review(id, accept, reject, replacing, by=by, ontology=ontology)
    return (
        print_json(document) if json else say("\n".join([f"The subjects of {id}:", *document.given_subjects]))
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
