"""What a search gives back."""

from dataclasses import dataclass

from kg_ontologies.ontology import Concept


@dataclass(frozen=True)
class ConceptMatch(Concept):
    """One of a document's concepts, and how it answers one of the query's."""

    ontology: str
    relation: str
    """same, narrower, implied or similar."""
    query: Concept
    path: list[Concept]
    """From this concept to the query's."""
    explanation: str
    weight: float


@dataclass(frozen=True)
class Hit:
    id: str
    title: str
    score: float
    snippet: str
    highlights: list[tuple[int, int]]
    """Where the matches start and end in `snippet`, in code points."""
    concepts: list[ConceptMatch]
    signals: dict[str, float]
    """What each signal adds to `score`."""
    authors: list[str]
    year: int | None
    venue: str | None


@dataclass(frozen=True)
class Facet:
    value: str
    """For a concept, its IRI."""
    label: str
    count: int
    filter: str
    """Add this to the query to keep these documents."""


@dataclass(frozen=True)
class Meaning(Concept):
    broader: list[str]
    definition: str


@dataclass(frozen=True)
class QueryConcept(Concept):
    ontology: str
    text: str
    """The query's words for it."""
    meanings: list[Meaning]
    """All that an ambiguous term may mean. Pass an IRI as `meanings` to choose it."""


@dataclass(frozen=True)
class Interpretation:
    """How the query was read."""

    words: list[str]
    concepts: list[QueryConcept]
    filters: list[str]
    notes: list[str]


@dataclass(frozen=True)
class Results:
    total: int
    """How many documents match. Paging reaches each of them."""
    results: list[Hit]
    facets: dict[str, list[Facet]]
    """By concept, year, author and venue, over all that match."""
    query: Interpretation
    suggestion: str | None
    """The query with its unknown words respelled."""
