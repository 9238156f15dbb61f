"""`annotate`."""

from typing import TYPE_CHECKING, Annotated

import typer

from kgserver.cli.shell import Json, command, given_records, print_json, print_table, say

if TYPE_CHECKING:
    from kgserver import Collection

app = typer.Typer()


@command(app)
def annotate(
    collection: "Collection",
    source: Annotated[str, typer.Argument(help="A text, a file of records, or - for standard input.")],
    ontology: Annotated[str | None, typer.Option(help="By default, the one that fits best.")] = None,
    json: Json = False,
) -> None:
    """Find the concepts of a text. Nothing is stored."""
    results = [collection.annotate(record, ontology) for record in given_records(source)]
    if json:
        return print_json(results[0] if len(results) == 1 else results)
    for result in results:
        rows = [(c.weight, c.label, c.zone, ", ".join(s.text for s in c.spans)) for c in result.concepts]
        rows += [(c.weight, c.label, None, "(implied)") for c in result.implied]
        print_table(["weight", f"concept in {result.ontology}", "zone", "found as"], rows)
        say()
    return None
