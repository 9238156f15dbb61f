"""What can be asked of a suggestion, and what comes back."""

from dataclasses import dataclass, field
from typing import Literal

from kg_ontologies.errors import InputError
from kg_ontologies.ontology import Concept
from kg_search.annotations import Passage

MOST_RESULTS = 1000
MOST_NAMED = 200

Method = Literal["blend", "usi", "text"]


@dataclass(frozen=True)
class Options:
    limit: int | None = None
    """By default 10; for a concise set and for USI, as many as the collection's indexers give."""
    threshold: float = 0
    concise: bool = False
    within: list[str] = field(default_factory=list)
    """Keep to these concepts and those beneath them. Each is an IRI, a notation or a label."""
    exclude: list[str] = field(default_factory=list)
    method: Literal["blend", "usi"] = "blend"
    neighbours: list[str] = field(default_factory=list)
    """The ids of the documents that USI is to use, in place of the nearest."""
    point: tuple[float, float] | None = None
    """A place on the map. USI uses the documents nearest to it."""
    mu: float = 0
    """USI's price of one more concept."""

    def __post_init__(self) -> None:
        if self.limit is not None and not 0 <= self.limit <= MOST_RESULTS:
            raise InputError(f"The limit is {self.limit}. Give one from 0 to {MOST_RESULTS:,}.")
        if not (0 <= self.threshold <= 1 and 0 <= self.mu <= 1):
            raise InputError("Give a threshold and a mu from 0 to 1.")
        if self.method not in ("blend", "usi"):
            raise InputError(f"There is no method called {self.method!r}. Choose blend or usi.")
        if self.point and not all(-1 <= coordinate <= 1 for coordinate in self.point):
            raise InputError("The point is off the map. Give coordinates from -1 to 1.")
        for name in ("within", "exclude", "neighbours"):
            if isinstance(named := getattr(self, name), str) or len(named) > MOST_NAMED:
                raise InputError(f"Give {name} as a list of up to {MOST_NAMED} items.")


@dataclass(frozen=True)
class Neighbour:
    id: str
    title: str
    similarity: float | None
    """The cosine of the two texts. None for a neighbour that was named."""


@dataclass(frozen=True)
class Suggestion(Concept):
    score: float
    spans: list[Passage]
    """Where the text names it."""
    neighbours: list[Neighbour]
    """The nearest documents that have it as a subject."""
    wording: str | None
    """With no other evidence: a label of which the text holds some words, though not as a phrase."""


@dataclass(frozen=True)
class Suggestions:
    ontology: str
    method: Method
    """`text` where no indexed document is like this one."""
    calibrated: bool
    """Whether a score is the chance that the collection's indexers would give the subject."""
    results: list[Suggestion]


@dataclass(frozen=True)
class Verdict:
    id: str
    """Of the document."""
    subject: str
    """An IRI, a notation or a label."""
    accepted: bool
    suggested: str | None = None
    """The IRI that was suggested. It tells which concept is meant, as long as `subject` is its label."""


@dataclass(frozen=True)
class Replacement(Concept):
    similarity: float
