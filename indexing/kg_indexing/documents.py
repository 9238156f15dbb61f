"""A record as the collection holds it."""

from typing import NamedTuple

from kg_indexing.extraction.mentions import Mention
from kg_indexing.records import Record


class Annotation(NamedTuple):
    """A record's concepts in one ontology."""

    mentions: list[Mention]
    implied: list[int]
    """The rest of its semantic perimeter."""
    subjects: list[int]
    """Those that people gave, by IRI or as a keyword."""

    @property
    def concepts(self) -> list[int]:
        return [mention.concept for mention in self.mentions]


class Document(NamedTuple):
    number: int
    """Its place in the order of adding. A replacement keeps it, and it is never given out again."""
    record: Record
    annotations: dict[str, Annotation]
    """By ontology name."""
