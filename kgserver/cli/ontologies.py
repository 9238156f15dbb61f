"""`ontology add`, `list` and `remove`."""

from typing import TYPE_CHECKING, Annotated

import typer

from kgserver.cli.shell import Json, command, print_json, print_table, progress_bar, say

if TYPE_CHECKING:
    from kgserver import Collection

app = typer.Typer()


@command(app, creates=True)
def add(
    collection: "Collection",
    source: Annotated[str, typer.Argument(help="A file or URL: SKOS, OWL, RDFS, OBO or a table of terms.")],
    name: Annotated[str | None, typer.Option(help="By default, the file's name without suffixes.")] = None,
    json: Json = False,
) -> None:
    """Load an ontology, or a new release of one, and apply it to the stored documents."""
    with progress_bar() as progress:
        loaded = collection.add_ontology(source, name, progress=progress)
        collection.complete(progress)
    if json:
        return print_json(loaded)
    say(
        f"{loaded.name}: {loaded.concepts:,} concepts ({loaded.deprecated:,} more are deprecated),"
        f" {loaded.labels:,} labels, {loaded.is_a_edges:,} is-a edges,"
        f" {loaded.transversal_edges:,} transversal."
    )
    if loaded.replaced:
        say(f"It replaces the earlier release: {len(loaded.added):,} added, {len(loaded.removed):,} removed.")
    if loaded.indexed:
        say(f"Documents that have subjects in it: {loaded.indexed:,}.")
    for note in loaded.notes:
        say(note)
    return None


@command(app, "list")
def list_(collection: "Collection", json: Json = False) -> None:
    """List the loaded ontologies."""
    loaded = collection.ontologies()
    if json:
        return print_json(loaded)
    return print_table(
        ["name", "concepts", "graph", "indexed"], [(o.name, o.concepts, o.graph, o.indexed) for o in loaded]
    )


@command(app)
def remove(collection: "Collection", name: str, json: Json = False) -> None:
    """Remove an ontology and its annotations. The subjects that records give stay."""
    with progress_bar() as progress:
        collection.remove_ontology(name, progress)
    if json:
        return print_json({"removed": name})
    return say(f"Removed {name}.")
