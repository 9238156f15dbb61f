"""`ontology fit`."""

from typing import TYPE_CHECKING, Annotated

import typer

from kgserver.cli.shell import Json, command, print_json, print_table, say

if TYPE_CHECKING:
    from kgserver import Collection

app = typer.Typer()


@command(app)
def fit(
    collection: "Collection",
    source: Annotated[
        str | None,
        typer.Argument(help="A loaded ontology's name, or a file or URL to try without loading it."),
    ] = None,
    limit: Annotated[int, typer.Option(help="How many concepts and missing phrases to list.")] = 20,
    json: Json = False,
) -> None:
    """Show how well an ontology covers the documents, and the frequent phrases that it lacks."""
    found = collection.fit_ontology(source, limit)
    if json:
        return print_json(found)
    say(f"{found.ontology}, on {found.documents:,} documents:")
    say(
        f"  {found.document_coverage:.0%} name a concept; a document names {found.concepts_per_document:.1f}."
    )
    say(f"  It has {found.phrase_coverage:.0%} of the uses of recurring phrases.")
    say(f"  {found.concepts_used:,} of its {found.concepts:,} concepts are used.\n")
    print_table(["documents", "concept"], [(used.documents, used.label) for used in found.commonest])
    say()
    rows = [(m.documents, m.phrase, m.broader and m.broader.label, m.example) for m in found.missing]
    return print_table(["documents", "missing phrase", "perhaps under", "example"], rows)
