"""The `kgserver` command. Its modules import the rest late, so that help comes at once."""

import gc
import io
import logging
import sys

import typer

from kg_ontologies.errors import KgError
from kgserver.cli import (
    annotate,
    check,
    clusters,
    concepts,
    documents,
    fit,
    learn,
    ontologies,
    people,
    search,
    serve,
    sparql,
    suggest,
    upkeep,
)
from kgserver.cli.shell import say

app = typer.Typer(
    help="Semantic search, plagiarism checks and SPARQL over your abstracts and an ontology.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
ontology = typer.Typer(help="Add, list, remove, judge and learn ontologies.", no_args_is_help=True)
evaluate = typer.Typer(help="Score search or suggestions on your own judgements.", no_args_is_help=True)

for area in (serve, documents, search, check, annotate, suggest, clusters, concepts, people, sparql, upkeep):
    app.add_typer(area.app)
for area in (ontologies, fit, learn):
    ontology.add_typer(area.app)
for area in (search, suggest):
    evaluate.add_typer(area.evaluate)
app.add_typer(ontology, name="ontology")
app.add_typer(evaluate, name="evaluate")


def main() -> None:
    gc.set_threshold(100_000)  # imports and loads make many objects, and few cycles
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a title may have letters that the terminal lacks
    logging.basicConfig(format="%(message)s")
    try:
        app(prog_name="kgserver")
    except (KgError, OSError) as error:
        say(f"Error: {error}", err=True)
        sys.exit(1)
    finally:
        gc.freeze()  # or Python's last search for cycles takes a seventh of a short command's time
