"""`sparql`."""

import json as jsonlib
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from kg_ontologies.errors import InputError
from kgserver.cli.shell import Json, command, print_table, say

if TYPE_CHECKING:
    from kgserver import Collection

MEDIA_TYPES = {
    "table": "application/sparql-results+json, text/turtle",
    "json": "application/json",
    "xml": "application/xml",
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
    "turtle": "text/turtle",
    "ntriples": "application/n-triples",
}
Format = Literal["table", "json", "xml", "csv", "tsv", "turtle", "ntriples"]

app = typer.Typer()


@command(app)
def sparql(
    collection: "Collection",
    query: Annotated[str, typer.Argument(help="A query, a file that holds one, or - for standard input.")],
    format: Annotated[Format, typer.Option(help="With table, a graph is printed as Turtle.")] = "table",
    json: Json = False,
) -> None:
    """Run a SPARQL query. Common prefixes, and kg:, are predefined."""
    format = "json" if json else format
    answer = collection.sparql_answer(_text(query), MEDIA_TYPES[format])
    if format == "table" and answer.media_type != "text/turtle":
        _print_results(answer.body)
    elif sys.stdout.isatty():
        say(answer.body.decode().replace("\r\n", "\n"))
    else:
        sys.stdout.buffer.write(answer.body)


def _text(query: str) -> str:
    if "{" in query or re.match(r"\s*(DESCRIBE|PREFIX|SELECT|ASK|LOAD|CLEAR|DROP)\s", query, re.IGNORECASE):
        return query
    try:
        return (sys.stdin.buffer.read() if query == "-" else Path(query).read_bytes()).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{query} is not UTF-8, as SPARQL has to be. Save it so.") from None


def _print_results(body: bytes) -> None:
    results = jsonlib.loads(body)
    if "boolean" in results:
        return say(jsonlib.dumps(results["boolean"]))
    names, rows = results["head"]["vars"], results["results"]["bindings"]
    return print_table(names, ([row.get(name, {}).get("value") for name in names] for row in rows))
