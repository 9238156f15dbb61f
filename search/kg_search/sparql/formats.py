"""The formats of results and graphs, and the choice among them by an Accept header."""

import re
from collections.abc import Mapping
from typing import TypeVar

from pyoxigraph import QueryResultsFormat, RdfFormat

from kg_ontologies.errors import KgError

Format = TypeVar("Format")

RESULT_FORMATS = {
    "application/sparql-results+json": QueryResultsFormat.JSON,
    "application/sparql-results+xml": QueryResultsFormat.XML,
    "text/csv": QueryResultsFormat.CSV,
    "text/tab-separated-values": QueryResultsFormat.TSV,
    "application/json": QueryResultsFormat.JSON,
    "application/xml": QueryResultsFormat.XML,
}
GRAPH_FORMATS = {
    "text/turtle": RdfFormat.TURTLE,
    "application/n-triples": RdfFormat.N_TRIPLES,
    "application/rdf+xml": RdfFormat.RDF_XML,
    "application/ld+json": RdfFormat.JSON_LD,
    "application/x-turtle": RdfFormat.TURTLE,
    "application/turtle": RdfFormat.TURTLE,
    "text/n3": RdfFormat.N3,
    "text/plain": RdfFormat.N_TRIPLES,
    "application/json": RdfFormat.JSON_LD,
    "application/xml": RdfFormat.RDF_XML,
}

MEDIA_TYPES = {
    "json": "application/json",
    "xml": "application/xml",
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
    "turtle": "text/turtle",
    "ntriples": "application/n-triples",
}
"""By the short names that a flag or an address gives."""

_QUALITY = re.compile(r";\s*q=(\d*\.?\d+)")


class NotAcceptableError(KgError):
    status = 406


class UnsupportedError(KgError):
    status = 415


def negotiate(accept: str, offered: Mapping[str, Format]) -> Format:
    """By RFC 9110, 12.5.1. Ties go to the type named outright, then the one named first, then ours."""
    ranges = {}
    for position, entry in enumerate((accept.strip().lower() or "*/*").split(",")):
        quality = _QUALITY.search(entry)
        name = entry.partition(";")[0].strip()
        ranges[name] = (float(quality[1]) if quality else 1.0, -name.count("*"), -position)

    def rank(offer: str) -> tuple[float, int, int]:
        return ranges.get(offer) or ranges.get(offer.split("/")[0] + "/*") or ranges.get("*/*", (0, 0, 0))

    best = max(offered, key=rank)
    if not rank(best)[0]:
        raise NotAcceptableError(f"This result cannot be written so. Accept one of: {', '.join(offered)}.")
    return offered[best]
