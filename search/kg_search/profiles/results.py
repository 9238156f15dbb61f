"""The answers. `documents` counts the documents in which something appears."""

from dataclasses import dataclass

from kg_ontologies.ontology import Concept


@dataclass(frozen=True)
class ClassInfo(Concept):
    field: str
    instances: int


@dataclass(frozen=True)
class RelationInfo(Concept):
    domain: str
    range: str | None
    """A class, or None for an attribute."""


@dataclass(frozen=True)
class TaskInfo:
    name: str
    graph: str
    classes: list[ClassInfo]
    relations: list[RelationInfo]


@dataclass(frozen=True)
class Instance:
    iri: str
    label: str
    kind: str
    """The label of its class, such as "researcher"."""
    documents: int
    names: list[str]
    """Every spelling."""


@dataclass(frozen=True)
class Instances:
    total: int
    instances: list[Instance]


@dataclass(frozen=True)
class Article:
    id: str
    title: str
    year: int | None


@dataclass(frozen=True)
class Interest(Concept):
    ontology: str
    weight: float
    """The mean representativity over all the instance's documents."""
    documents: int


@dataclass(frozen=True)
class Link:
    """One relation of an instance, in one direction."""

    relation: Concept
    inverse: bool
    total: int
    instances: list[Instance]


@dataclass(frozen=True)
class Year:
    year: int
    documents: int
    share: float
    """Of the collection's documents of that year."""


@dataclass(frozen=True)
class Tie(Instance):
    """An instance that was ranked for something: a co-author, an expert or a reviewer."""

    score: float
    shared: int
    """How many of its documents count towards the score."""
    articles: list[Article]
    """The few that count most."""


@dataclass(frozen=True)
class Profile(Instance):
    task: str
    attributes: dict[str, list[str]]
    interests: list[Interest]
    links: list[Link]
    """To other instances. Its own documents are `articles`."""
    coauthors: list[Tie]
    """Those of its class that appear in its documents. For a laboratory or a country, its partners."""
    articles: list[Article]
    """The latest first."""
    years: list[Year]


@dataclass(frozen=True)
class Experts:
    concept: Concept
    documents: int
    total: int
    instances: list[Tie]


@dataclass(frozen=True)
class Trend:
    concept: Concept
    documents: int
    undated: int
    years: list[Year]
    """Each year in which the collection has a document."""


@dataclass(frozen=True)
class Conflict(Instance):
    reason: str
    """Either author or co-author."""


@dataclass(frozen=True)
class Reviewers:
    reviewers: list[Tie]
    excluded: list[Conflict]
    """Those who wrote a like document, but have or may have a conflict."""
