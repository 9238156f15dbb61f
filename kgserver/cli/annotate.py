"""`annotate`, `domains` and `zones`."""

from typing import TYPE_CHECKING, Annotated

import typer

from kg_ontologies.errors import InputError
from kgserver.cli.shell import Json, command, given_records, print_json, print_table, say

if TYPE_CHECKING:
    from kgserver import Collection

app = typer.Typer()


@command(app)
def annotate(
    collection: "Collection",
    source: Annotated[str, typer.Argument(help="A text, a file of records, or - for standard input.")],
    ontology: Annotated[str | None, typer.Option(help="By default, the one that fits best.")] = None,
    json: Json = False,
) -> None:
    """Find the concepts of a text. Nothing is stored."""
    results = [collection.annotate(record, ontology) for record in given_records(source)]
    if json:
        return print_json(results[0] if len(results) == 1 else results)
    for result in results:
        rows = [(c.weight, c.label, c.zone, ", ".join(s.text for s in c.spans)) for c in result.concepts]
        rows += [(c.weight, c.label, "-", "(implied)") for c in result.implied]
        print_table(["weight", f"concept in {result.ontology}", "zone", "found as"], rows)
        say()
    return None


@command(app)
def domains(
    collection: "Collection",
    source: Annotated[
        str | None, typer.Argument(help="A text, a file of records, or -. By default, the stored documents.")
    ] = None,
    within: Annotated[str | None, typer.Option(help="Choose among this ontology's SKOS groups.")] = None,
    method: Annotated[
        str, typer.Option(help="labels, or cooccurrence: the rule of Iltache et al.")
    ] = "labels",
    json: Json = False,
) -> None:
    """Say which ontology fits each text best. Nothing is stored."""
    if source is not None:
        results = [collection.domain(record, within, method) for record in given_records(source)]
    else:
        results = []
        while page := collection.domains(1000, len(results), within, method).documents:
            results += page
    if json:
        return print_json(results)
    rows = [
        (each.id, ", ".join(f"{domain.label} {domain.score:.2f}" for domain in each.domains[:3]), each.title)
        for each in results
    ]
    return print_table(["id", "domains", "title"], rows)


@command(app)
def zones(
    collection: "Collection",
    concept: Annotated[str | None, typer.Argument(help="An IRI, a notation or a label.")] = None,
    zone: Annotated[
        str | None, typer.Argument(help="context, contribution, application_domain or none.")
    ] = None,
    ontology: Annotated[str | None, typer.Option(help="The ontology that has the concept.")] = None,
    json: Json = False,
) -> None:
    """Give a zone to a concept and all beneath it, and list the tags that were set."""
    if concept is not None:
        if zone is None:
            raise InputError("Name the zone too: context, contribution, application_domain or none.")
        collection.set_zone(concept, None if zone == "none" else zone, ontology)
    tags = collection.zones()
    if json:
        return print_json(tags)
    return print_table(
        ["zone", "concept", "ontology", "iri"], [(t.zone, t.label, t.ontology, t.iri) for t in tags]
    )
