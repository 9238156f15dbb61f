"""`ontology learn`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kg_indexing.learning import Association, Unit
from kg_ontologies.errors import InputError
from kgserver.cli.shell import Json, command, print_json, print_table, progress_bar, say

if TYPE_CHECKING:
    from kgserver import Collection
    from kgserver.collection.learn import Learnt

app = typer.Typer()
SHOWN = 25


@command(app)
def learn(
    collection: "Collection",
    name: Annotated[str, typer.Option(help="The new ontology's name.")] = "learnt",
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write it here, as SKOS in Turtle.")
    ] = None,
    proposals: Annotated[
        Path | None, typer.Option(help="Write here, as SKOS, the terms that the loaded ontologies lack.")
    ] = None,
    load: Annotated[bool | None, typer.Option(help="By default it is loaded only if no ontology is.")] = None,
    unit: Annotated[Unit, typer.Option(help="Terms of any length, or single words as published.")] = "terms",
    association: Association = "pmi",
    max_concepts: int = 5000,
    seed: int = 0,
    json: Json = False,
) -> None:
    """Learn a thesaurus from the documents, and propose the terms that the loaded ontologies lack."""
    from kg_indexing.learning.skos import proposals_turtle, thesaurus_turtle

    files = [
        (path, text) for path, text in ((output, thesaurus_turtle), (proposals, proposals_turtle)) if path
    ]
    for path, _ in files:
        if path.is_dir() or not path.parent.is_dir():
            raise InputError(f"{path} cannot be written. Name a file in a folder that exists.")
    with progress_bar() as progress:
        learnt = collection.learn(
            name,
            load=load,
            unit=unit,
            association=association,
            max_concepts=max_concepts,
            seed=seed,
            progress=progress,
        )
        for path, text in files:
            path.write_text(text(learnt), "utf-8")
        if learnt.loaded:
            collection.complete(progress)
    return print_json(learnt) if json else _report(learnt)


def _report(learnt: "Learnt") -> None:
    topics = [each for each in learnt.concepts if each.representatives]
    terms = len(learnt.concepts) - len(topics)
    say(f"Learnt {terms:,} terms and {len(topics):,} topics from {learnt.documents:,} documents.")
    for note in learnt.notes:
        say(note)
    if tops := [(each.documents, each.label) for each in topics if not each.broader]:
        print_table(["documents", "topic"], tops[:SHOWN])
    if learnt.proposals:
        say(f"\nMissing terms: {len(learnt.proposals):,}. --proposals FILE writes them all.")
        rows = [
            (
                each.ontology,
                each.documents,
                each.label,
                each.relation,
                each.place.label if each.place else None,
            )
            for each in sorted(
                learnt.proposals, key=lambda each: (each.relation != "broader", -each.documents)
            )
        ]
        print_table(["ontology", "documents", "term", "link", "concept"], rows[:SHOWN])
    state = f"It is loaded as {learnt.name}." if learnt.loaded else "It was not loaded: --load does that."
    say(f"\n{state} To edit it, write it with --output FILE, and load that with `kgserver ontology add`.")
