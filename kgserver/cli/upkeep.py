"""`status`, `verify`, `reindex`, `backup`, `restore` and `export`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from kg_ontologies.errors import StorageError
from kgserver.cli.shell import Json, command, print_json, progress_bar, say

if TYPE_CHECKING:
    from kgserver import Collection

app = typer.Typer()


@command(app)
def status(collection: "Collection", json: Json = False) -> None:
    """Show what the collection holds."""
    state = collection.status()
    if json:
        return print_json(state)
    say(f"{collection.folder.path}: {state.documents:,} documents, language {state.language}")
    if state.pending_embeddings:
        say(f"{state.pending_embeddings:,} wait for their vectors")
    for ontology in state.ontologies:
        indexed = f"; documents with subjects in it: {ontology.indexed:,}"
        say(f"Ontology {ontology.name}: {ontology.concepts:,} concepts{indexed}")
    return None


@command(app)
def verify(collection: "Collection", json: Json = False) -> None:
    """Check that every document is whole, and that the index agrees with the store."""
    with progress_bar() as progress:
        result = collection.verify(progress)
    if json:
        print_json(result)
    else:
        say("\n".join(result.faults) or f"{result.documents:,} documents are whole, and the index agrees.")
    if not result.ok:
        raise StorageError(
            "The collection has faults. `kgserver reindex` rebuilds annotations and the index."
        )


@command(app)
def reindex(collection: "Collection", json: Json = False) -> None:
    """Find every document's concepts again, and rebuild the index from the store."""
    with progress_bar() as progress:
        collection.reindex(progress)
    status(collection, json)


@command(app)
def backup(
    collection: "Collection",
    folder: Annotated[Path, typer.Argument(help="A new folder.")],
    json: Json = False,
) -> None:
    """Copy the collection to a new folder, also while it is served."""
    collection.backup(folder)
    if json:
        return print_json({"backup": folder})
    return say(f"Backed up to {folder}.")


@command(app)
def restore(
    settings: dict[str, Any],
    source: Annotated[Path, typer.Argument(help="A backup's folder, or an export as N-Quads.")],
    json: Json = False,
) -> None:
    """Make a collection from a backup or an export, in the new folder that --data names."""
    from kgserver import Collection

    with progress_bar() as progress:
        collection = Collection.restore(source, progress=progress, **settings)
    with collection:
        status(collection, json)


@command(app)
def export(
    collection: "Collection",
    file: Annotated[
        Path | None,
        typer.Argument(help="NAME.jsonl, .csv, .ris or .nq, with .gz or not. By default, standard output."),
    ] = None,
    format: Annotated[
        Literal["jsonl", "csv", "ris", "nq"] | None,
        typer.Option(help="By default the file's suffix, else jsonl."),
    ] = None,
    json: Json = False,
) -> None:
    """Write the records as JSON Lines, with their subjects as CSV or RIS, or the whole store as N-Quads."""
    if file is None or file == Path("-"):
        if json and format not in (None, "jsonl"):
            raise typer.BadParameter(f"The output is {format}, not JSON. Leave out --json, or name a file.")
        return collection.export(sys.stdout.buffer, format)
    collection.export(file, format)
    return print_json({"export": file}) if json else say(f"Exported to {file}.")
