"""`people`, `profile`, `experts`, `trend`, `reviewers` and `task`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from kgserver.cli.sheets import Csv, print_csv
from kgserver.cli.shell import Json, command, given_records, print_json, print_table, say

if TYPE_CHECKING:
    from kg_search.profiles.results import TaskInfo, Tie
    from kgserver import Collection

app = typer.Typer()
tasks = typer.Typer(help="Add, list, show and remove task ontologies.", no_args_is_help=True)
app.add_typer(tasks, name="task")

Kind = Annotated[str, typer.Option(help="researcher, laboratory, country, venue, or a class of your task.")]
Task = Annotated[str, typer.Option(help="The task ontology.")]
Limit = Annotated[int, typer.Option(help="How many to list.")]
Ontology = Annotated[str | None, typer.Option(help="Use only this ontology's concepts.")]
Concept = Annotated[str, typer.Argument(help="An IRI, a notation or a label.")]

TIES = ["score", "documents", "name", "iri"]


@command(app)
def people(
    collection: "Collection",
    name: Annotated[str, typer.Argument(help="A name, its start, or an ORCID. By default, all.")] = "",
    kind: Kind = "researcher",
    limit: Limit = 20,
    offset: int = 0,
    task: Task = "monitoring",
    csv: Csv = False,
    json: Json = False,
) -> None:
    """List researchers, laboratories, countries or venues, or all who bear a name."""
    found = collection.instances(kind, name, limit, offset, task)
    if json:
        return print_json(found)
    rows = [(each.documents, each.label, each.iri) for each in found.instances]
    (print_csv if csv else print_table)(["documents", "name", "iri"], rows)
    return say(f"{len(rows):,} of {found.total:,}.", err=csv)


@command(app)
def profile(
    collection: "Collection",
    instance: Annotated[str, typer.Argument(help="An IRI, or a name that only one bears.")],
    kind: Annotated[str | None, typer.Option(help="The class to look the name up in.")] = None,
    ontology: Ontology = None,
    limit: Limit = 10,
    task: Task = "monitoring",
    json: Json = False,
) -> None:
    """Show the interests, co-authors and articles of a researcher, laboratory, country or venue."""
    found = collection.profile(instance, kind, ontology, limit, task)
    if json:
        return print_json(found)
    say(f"{found.label} ({found.kind}), in {found.documents:,} documents\n{found.iri}")
    for label, values in found.attributes.items():
        say(f"{label}: {'; '.join(values)}")
    for link in found.links:
        others, relation = "; ".join(each.label for each in link.instances), link.relation.label
        say(f"{others} -> {relation} ({link.total:,} in all)" if link.inverse else f"{relation} -> {others}")
    for header, rows in (
        (["weight", "documents", "interest"], [(i.weight, i.documents, i.label) for i in found.interests]),
        (["shared", "co-author", "iri"], [(c.shared, c.label, c.iri) for c in found.coauthors]),
        (["year", "id", "title"], [(a.year, a.id, a.title) for a in found.articles]),
    ):
        if rows:
            say()
            print_table(header, rows)
    return None


@command(app)
def experts(
    collection: "Collection",
    concept: Concept,
    kind: Kind = "researcher",
    ontology: Ontology = None,
    limit: Limit = 20,
    task: Task = "monitoring",
    csv: Csv = False,
    json: Json = False,
) -> None:
    """List who works on a concept, or on those beneath it."""
    found = collection.experts(concept, kind, ontology, limit, task)
    return print_json(found) if json else (print_csv if csv else print_table)(TIES, _rows(found.instances))


@command(app)
def trend(
    collection: "Collection",
    concept: Concept,
    ontology: Ontology = None,
    csv: Csv = False,
    json: Json = False,
) -> None:
    """Show a concept's course over the years."""
    found = collection.trend(concept, ontology)
    if json:
        return print_json(found)
    if csv:
        return print_csv(
            ["year", "documents", "share"], [(y.year, y.documents, y.share) for y in found.years]
        )
    most = max([1, *(year.documents for year in found.years)])
    rows = [(y.year, y.documents, y.share, "#" * round(40 * y.documents / most)) for y in found.years]
    print_table(["year", "documents", "share", found.concept.label], rows)
    return say(f"{found.undated:,} more have no year.") if found.undated else None


@command(app)
def reviewers(
    collection: "Collection",
    source: Annotated[str, typer.Argument(help="A text, a file of records, or - for standard input.")],
    author: Annotated[list[str] | None, typer.Option(help="One more author of it. May be repeated.")] = None,
    limit: Limit = 10,
    csv: Csv = False,
    json: Json = False,
) -> None:
    """Propose reviewers, leaving out a submission's authors and their co-authors. Nothing is stored."""
    from kg_search.check.results import Paper

    records = given_records(source)
    results = [
        collection.reviewers(record.model_dump() | {"authors": [*record.authors, *(author or [])]}, limit)
        for record in records
    ]
    if json:
        return print_json(results[0] if len(results) == 1 else results)
    papers = [Paper.of(record, position) for position, record in enumerate(records, 1)]
    if csv:
        rows = [
            (paper.name, paper.title, rank, *row)
            for paper, result in zip(papers, results, strict=True)
            for rank, row in enumerate(_rows(result.reviewers), 1)
        ]
        return print_csv(["submission", "title", "rank", *TIES], rows)
    for paper, result in zip(papers, results, strict=True):
        say(f"{paper.name}  {paper.title or paper.abstract[:80]}")
        print_table(TIES, _rows(result.reviewers))
        if left_out := dict.fromkeys(f"{each.label} ({each.reason})" for each in result.excluded):
            say("Left out: " + "; ".join(left_out))
        say()
    return None


def _rows(ties: Sequence["Tie"]) -> list[tuple[object, ...]]:
    return [(each.score, each.shared, each.label, each.iri) for each in ties]


@command(tasks, creates=True)
def add(
    collection: "Collection",
    name: str,
    sources: Annotated[list[str], typer.Argument(help="RDF files or URLs: the ontology and its mapping.")],
    json: Json = False,
) -> None:
    """Load or replace a task ontology, and fill it from the stored records."""
    _print_task(collection.add_task(name, *sources), json)


@command(tasks, "list")
def list_(collection: "Collection", json: Json = False) -> None:
    """List the task ontologies."""
    return print_json(collection.tasks()) if json else say("\n".join(collection.tasks()))


@command(tasks)
def show(
    collection: "Collection",
    name: Annotated[str, typer.Argument()] = "monitoring",
    turtle: Annotated[bool, typer.Option("--turtle", help="Print the ontology and its mapping.")] = False,
    json: Json = False,
) -> None:
    """Show a task's classes and relations."""
    return say(collection.task_ontology(name)) if turtle else _print_task(collection.task(name), json)


@command(tasks)
def remove(collection: "Collection", name: str, json: Json = False) -> None:
    """Remove a task ontology and its instances. The documents stay."""
    collection.remove_task(name)
    return print_json({"removed": name}) if json else say(f"Removed {name}.")


def _print_task(task: "TaskInfo", json: bool) -> None:
    if json:
        return print_json(task)
    labels = {kind.iri: kind.label for kind in task.classes}
    print_table(["class", "field", "instances"], [(c.label, c.field, c.instances) for c in task.classes])
    say()
    rows = [(labels[r.domain], r.label, labels.get(r.range or "", "a value")) for r in task.relations]
    return print_table(["from", "relation", "to"], rows)
