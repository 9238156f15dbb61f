"""`search` and `evaluate search`."""

from typing import TYPE_CHECKING, Literal

import typer

from kgserver.cli.shell import Json, command, print_json, print_table

if TYPE_CHECKING:
    from kgserver import Collection

app = typer.Typer()
evaluate = typer.Typer()


@command(app)
def search(
    collection: "Collection",
    query: str,
    limit: int = 10,
    offset: int = 0,
    mode: Literal["hybrid", "concepts", "keywords"] = "hybrid",
    json: Json = False,
) -> None:
    """Find documents by words and concepts."""
    found = collection.search(query, limit, offset, mode)
    if json:
        return print_json(found)
    return print_table(["score", "id", "title"], [(h.score, h.id, h.title) for h in found.results])
