"""What learning takes and gives."""

from dataclasses import dataclass
from typing import Literal

from kg_ontologies.ontology import Concept


@dataclass(frozen=True)
class Entry:
    """A concept of the thesaurus: a term of the texts, or a topic that gathers some."""

    iri: str
    label: str
    alternatives: list[str]
    broader: list[str]
    related: list[str]
    documents: int
    """The texts that have the term, or any term of the topic."""
    representatives: list[str]
    """A topic's most central terms. A term has none."""


@dataclass(frozen=True)
class Collocation:
    text: str
    count: int
    """How often its words stand side by side."""
    pmi: float
    """By sentence. Of three words, that of the least associated two."""
    clustered: bool
    """Its words are a cluster of their own at some threshold, which is how the paper finds its candidates."""


@dataclass(frozen=True)
class Proposal:
    """A term that a loaded ontology lacks."""

    iri: str
    label: str
    alternatives: list[str]
    documents: int
    ontology: str
    place: Concept | None
    relation: Literal["broader", "related"] | None
    """`broader` if the term's head names `place`; `related` if the two only keep company."""


@dataclass(frozen=True)
class Thesaurus:
    name: str
    language: str
    documents: int
    """The texts that it was learnt from."""
    concepts: list[Entry]
    """The topics, broadest first, then the terms, best first."""
    bigrams: list[Collocation]
    trigrams: list[Collocation]
    proposals: list[Proposal]
