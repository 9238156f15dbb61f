"""An ontology's file, as valid RDF."""

import gzip
from dataclasses import dataclass

from pyoxigraph import Quad, RdfFormat, parse

from kg_ontologies.errors import InputError


@dataclass(frozen=True)
class Source:
    triples: list[Quad]
    repairs: list[str]


def summarise(what: str, items: list[str]) -> list[str]:
    """One note for any number of like items, or none."""
    more = f"; and {len(items) - 3:,} more" if len(items) > 3 else ""
    return [f"{what}: {'; '.join(items[:3])}{more}."] if items else []


def read_source(data: bytes, filename: str, base: str | None = None) -> Source:
    data = gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
    syntax = RdfFormat.RDF_XML if data.lstrip().startswith((b"<?xml", b"<rdf")) else RdfFormat.TURTLE
    try:
        return Source(list(parse(data, syntax, base_iri=base or "https://kgserver.invalid/")), [])
    except SyntaxError as error:
        raise InputError(f"{filename}: {error}") from error
