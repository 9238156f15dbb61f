"""`search` and `evaluate search`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from kgserver.cli.shell import Json, command, print_json, print_table, progress_bar, say

if TYPE_CHECKING:
    from kg_search.ranking.results import Results
    from kgserver import Collection

app = typer.Typer()
evaluate = typer.Typer()

Mode = Annotated[Literal["hybrid", "concepts", "keywords"], typer.Option(help="What ranks the documents.")]


@command(app)
def search(
    collection: "Collection",
    query: Annotated[
        list[str] | None,
        typer.Argument(help='Any text. It may have "phrases", AND, OR, NOT and fields such as year:2024.'),
    ] = None,
    limit: Annotated[int, typer.Option(help="How many hits to show.")] = 10,
    offset: Annotated[int, typer.Option(help="How many hits to pass over.")] = 0,
    mode: Mode = "hybrid",
    sort: Annotated[Literal["relevance", "newest", "oldest"], typer.Option(help="The order.")] = "relevance",
    like: Annotated[str | None, typer.Option(help="The id of a document to find more of.")] = None,
    meaning: Annotated[list[str] | None, typer.Option(help="An IRI to choose for an ambiguous term.")] = None,
    facets: Annotated[
        bool, typer.Option("--facets", help="Count the hits by concept, year, author and venue.")
    ] = False,
    json: Json = False,
) -> None:
    """Find documents by words, concepts and meaning."""
    text, meanings = " ".join(query or ()), meaning or ()
    found = collection.search(
        text, limit, offset, mode, sort=sort, like=like, meanings=meanings, facets=facets or json
    )
    if json:
        return print_json(found)
    _print_reading(found)
    for place, hit in enumerate(found.results, offset + 1):
        year = "" if hit.year is None else f" ({hit.year})"
        say(f"\n{place}. {' '.join(hit.title.split())}{year}  [{hit.id}]\n   {hit.snippet}")
        if hit.concepts:
            say("   Concepts: " + "; ".join(match.explanation for match in hit.concepts))
        if hit.signals:
            say(
                f"   Score {hit.score:.2f}: "
                + ", ".join(f"{name} {part:.2f}" for name, part in hit.signals.items())
            )
    for name, values in found.facets.items():
        if values:
            say(f"\nBy {name}: " + "; ".join(f"{facet.label} ({facet.count:,})" for facet in values))
    return None


def _print_reading(found: "Results") -> None:
    query = found.query
    say("1 document matches." if found.total == 1 else f"{found.total:,} documents match.")
    parts = {"Words": query.words, "Concepts": [c.label for c in query.concepts], "Filters": query.filters}
    for name, values in parts.items():
        if values:
            say(f"{name}: {', '.join(values)}")
    for concept in query.concepts:
        for other in concept.meanings:
            if other.iri != concept.iri:
                under = f", under {other.broader[0]}" if other.broader else ""
                say(f'"{concept.text}" may also mean {other.label}{under}: --meaning {other.iri}')
    for note in query.notes:
        say(note)
    if found.suggestion:
        say(f"Did you mean: {found.suggestion}")


@command(evaluate, "search")
def evaluate_search(
    collection: "Collection",
    queries: Annotated[
        Path, typer.Argument(help="BEIR's queries.jsonl or its folder, TREC topics, or lines of id and text.")
    ],
    judgements: Annotated[
        Path | None, typer.Argument(help="BEIR's or TREC's qrels. A folder has its own.")
    ] = None,
    mode: Mode = "hybrid",
    json: Json = False,
) -> None:
    """Score the search on your own queries and judgements."""
    from kg_search.ranking.evaluation import read_test_set

    with progress_bar() as progress:
        result = collection.evaluate_search(*read_test_set(queries, judgements), mode, progress)
    if json:
        return print_json(result)
    header = ["queries", "nDCG@10", "P@10", "recall@100", "MAP@100", "MRR@100"]
    print_table(header, [[len(result.queries), *vars(result.mean).values()]])
    if result.missing_documents:
        say(f"{result.missing_documents:,} relevant documents are not in the collection.", err=True)
    return None
