"""`concept find`, `show` and `compare`."""

from typing import TYPE_CHECKING, Annotated

import typer

from kgserver.cli.shell import Json, command, print_json, print_table, say

if TYPE_CHECKING:
    from kgserver import Collection

app = typer.Typer()
concept = typer.Typer(help="Look up, read and compare concepts.", no_args_is_help=True)
app.add_typer(concept, name="concept")

Within = Annotated[str | None, typer.Option(help="By default, every loaded one.")]
Side = Annotated[str, typer.Argument(help="An IRI, a notation or a label; or several, joined by |.")]


@command(concept)
def find(
    collection: "Collection",
    text: Annotated[str, typer.Argument(help="A part of a label. Without it, the top concepts.")] = "",
    ontology: Within = None,
    limit: int = 10,
    offset: int = 0,
    json: Json = False,
) -> None:
    """Look concepts up, typing errors forgiven."""
    found = collection.find_concepts(text, ontology, limit, offset)
    if json:
        return print_json(found)
    rows = [(c.label, c.matched or None, c.ontology, c.documents, c.iri) for c in found.results]
    print_table(["label", "matched", "ontology", "documents", "iri"], rows)
    if found.total and found.total > len(rows):
        say(f"{len(rows):,} of {found.total:,} top concepts. See --limit and --offset.")
    return None


@command(concept)
def show(
    collection: "Collection",
    name: Annotated[str, typer.Argument(help="An IRI, a notation or a label.")],
    ontology: Within = None,
    limit: Annotated[int, typer.Option(help="How many of its documents to list.")] = 10,
    offset: int = 0,
    json: Json = False,
) -> None:
    """Read a concept, with its relations and documents."""
    found = collection.concept(name, ontology, limit, offset)
    if json:
        return print_json(found)
    say(f"{' > '.join(step.label for step in found.path)}\n{found.iri} ({found.ontology})")
    facts = {
        "deprecated, replaced by": [found.successor.iri if found.successor else "nothing"] * found.deprecated,
        "definition": [found.definition],
        "synonyms": found.synonyms,
        "notations": found.notations,
        "zone": [found.zone or ""],
        "broader": [each.label for each in found.broader],
        "narrower": [each.label for each in found.narrower],
    }
    for each in found.related:
        facts.setdefault(each.relation.label + ("" if each.forward else " (inverse)"), []).append(each.label)
    for heading, values in facts.items():
        if any(values):
            say(f"{heading}: {'; '.join(values)}")
    say(f"documents: {found.documents:,}")
    if found.results:
        print_table(["id", "year", "title"], [(each.id, each.year, each.title) for each in found.results])
    return None


@command(concept)
def compare(
    collection: "Collection",
    a: Side,
    b: Side,
    ontology: Within = None,
    measure: Annotated[str, typer.Option(help="lin, resnik, tversky or proximity.")] = "lin",
    ic: Annotated[str, typer.Option(help="seco, zhou, sanchez, ancestors or resnik.")] = "seco",
    sets: Annotated[str, typer.Option(help="bma, jaccard or perimeter.")] = "bma",
    alpha: Annotated[float, typer.Option(help="Tversky's weight of what only A has.")] = 1.0,
    beta: Annotated[float, typer.Option(help="Tversky's weight of what only B has.")] = 1.0,
    json: Json = False,
) -> None:
    """Measure the similarity of two concepts, or two sets."""
    result = collection.compare_concepts(
        a.split("|"), b.split("|"), ontology, measure=measure, ic=ic, sets=sets, alpha=alpha, beta=beta
    )
    if json:
        return print_json(result)
    say(f"Similarity: {result.score:.4f}")
    rows = [(c.label, c.nearest.label, c.score, c.ancestor and c.ancestor.label) for c in result.a + result.b]
    return print_table(["concept", "nearest", measure, "common ancestor"], rows)
