"""`sparql` and `graph`."""

import json as jsonlib
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from kg_ontologies.errors import InputError
from kgserver.cli.sheets import Csv, print_csv
from kgserver.cli.shell import Json, command, print_json, print_table, say

if TYPE_CHECKING:
    from kgserver import Collection

Format = Literal["table", "json", "xml", "csv", "tsv", "turtle", "ntriples"]
Iri = Annotated[str, typer.Argument(help="The graph's name, such as urn:example:mine.")]

app = typer.Typer()
graphs = typer.Typer(help="Add, list and remove RDF graphs of your own.", no_args_is_help=True)
app.add_typer(graphs, name="graph")


@command(app)
def sparql(
    collection: "Collection",
    query: Annotated[str, typer.Argument(help="A query, a file that holds one, or - for standard input.")],
    format: Annotated[Format, typer.Option(help="With table, a graph is printed as Turtle.")] = "table",
    csv: Csv = False,
    json: Json = False,
) -> None:
    """Run a SPARQL query. Common prefixes, and kg:, are predefined."""
    from kg_search.sparql.formats import MEDIA_TYPES

    format, query = "json" if json else format, _text(query)
    if csv:
        return print_csv(*collection.sparql_table(query))
    answer = collection.sparql_answer(query, MEDIA_TYPES.get(format, "*/*"))
    if format == "table" and answer.media_type != "text/turtle":
        if not _print_results(answer.body):
            for hint in collection.sparql_hints(query):
                say(hint, err=True)
    elif sys.stdout.isatty():
        say(answer.body.decode().replace("\r\n", "\n"))
    else:
        sys.stdout.buffer.write(answer.body)
    return None


def _text(query: str) -> str:
    if "{" in query or re.match(r"\s*(DESCRIBE|PREFIX|SELECT|ASK|LOAD|CLEAR|DROP)\s", query, re.IGNORECASE):
        return query
    try:
        return (sys.stdin.buffer.read() if query == "-" else Path(query).read_bytes()).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{query} is not UTF-8, as SPARQL has to be. Save it so.") from None


def _print_results(body: bytes) -> bool:
    """Returns whether anything was found."""
    results = jsonlib.loads(body)
    if "boolean" in results:
        say(jsonlib.dumps(results["boolean"]))
        return bool(results["boolean"])
    names, rows = results["head"]["vars"], results["results"]["bindings"]
    print_table(names, ([row.get(name, {}).get("value") for name in names] for row in rows))
    return bool(rows)


@command(graphs, creates=True)
def add(
    collection: "Collection",
    iri: Iri,
    source: Annotated[str, typer.Argument(help="A file or URL: Turtle, N-Triples, RDF/XML or JSON-LD.")],
    json: Json = False,
) -> None:
    """Load or replace a graph of your own, for queries to join with."""
    written = collection.add_graph(iri, source)
    return print_json(written) if json else say("\n".join([f"{written.triples:,} triples.", *written.notes]))


@command(graphs, "list")
def list_(collection: "Collection", json: Json = False) -> None:
    """List the named graphs: yours, and the collection's."""
    return print_json(collection.graphs()) if json else say("\n".join(collection.graphs()))


@command(graphs)
def remove(collection: "Collection", iri: Iri, json: Json = False) -> None:
    """Remove a graph of your own."""
    collection.remove_graph(iri)
    return print_json({"removed": iri}) if json else say(f"Removed {iri}.")
