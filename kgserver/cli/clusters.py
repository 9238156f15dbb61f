"""`cluster`."""

from os.path import isfile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kg_ontologies.errors import InputError
from kg_search.clustering import Format, Method
from kgserver.cli.sheets import print_sheet
from kgserver.cli.shell import Json, command, print_json, say

if TYPE_CHECKING:
    from kgserver import Collection

app = typer.Typer()


@command(app)
def cluster(
    collection: "Collection",
    query: Annotated[str | None, typer.Argument(help="Cluster its hits. By default, all documents.")] = None,
    ids: Annotated[list[str] | None, typer.Option("--id", help="Cluster these documents. Repeat it.")] = None,
    limit: Annotated[int, typer.Option(help="How many hits of the query.")] = 200,
    ontology: Annotated[str | None, typer.Option(help="By default, the one that fits best.")] = None,
    method: Method = "communities",
    seed: int = 0,
    max_size: Annotated[int | None, typer.Option(help="Divide clusters until none is larger.")] = None,
    format: Format = "tree",
    depth: Annotated[int, typer.Option(min=0, help="Levels that the tree shows.")] = 4,
    titles: Annotated[int, typer.Option(min=0, help="Titles that the tree shows in each cluster.")] = 5,
    json: Json = False,
) -> None:
    """Group documents into a tree whose nodes are labelled with concepts."""
    from kg_search.clustering.formats import as_file, outline

    if query and Path(query).suffix and isfile(query):  # noqa: PTH113 - Path.is_file refuses a long text
        raise InputError(
            f"{query} is a file, and only stored documents are grouped. Run"
            f" `kgserver add {query} --data NEW`, then `kgserver cluster --data NEW`."
        )
    found = collection.clusters(
        ids or None, query, method, limit=limit, ontology=ontology, seed=seed, max_size=max_size
    )
    if query is not None and not found.tree.size:
        say(f"No document matches {query!r}.", err=True)
    if json or format == "json":
        return print_json(found)
    if format == "tree":
        say("\n".join(outline(found.tree, depth, titles)))
    elif format == "csv":
        print_sheet(as_file(found, format)[0])
    else:
        say(as_file(found, format)[0].rstrip())
    for note in found.notes:
        say(note, err=True)
    return None
