"""An ontology compiled to flat arrays. A concept is its position in `iris`."""

from dataclasses import dataclass
from functools import cached_property

from kg_ontologies.arrays import Flags, Ints, Rows

ZONES = ("context", "contribution", "application_domain")


@dataclass(frozen=True)
class Concept:
    """A concept as results show it."""

    iri: str
    label: str


@dataclass(frozen=True, eq=False)
class Ontology:
    name: str
    language: str
    iris: list[str]
    """Sorted, so that a release always compiles to the same arrays."""
    labels: list[str]
    """The label to show for each concept."""
    definitions: list[str]
    """For each concept, or the empty string."""
    notations: list[list[str]]
    """Each concept's codes, such as MeSH's tree numbers."""
    terms: list[str]
    """Every label that a text may use, in `language`. A deprecated concept's go to its successor."""
    term_concepts: Ints
    term_preferred: Flags
    parents: Rows
    """Direct is-a edges, with cycles cut. A top concept has none: the root is not a concept."""
    children: Rows
    ancestors: Rows
    """Each concept and all above it, sorted by position."""
    ancestor_arcs: Ints
    """For each of `ancestors.values`, the fewest is-a edges up to it."""
    depths: Ints
    """The edges on the longest way up to the root: 1 for a top concept, and more than any parent's."""
    related: Rows
    """Transversal edges, listed at both ends."""
    related_kinds: Ints
    """For each of `related.values`, its position in `relations`."""
    related_forward: Flags
    """For each of `related.values`, whether it holds in this direction. A symmetric one holds in both."""
    relations: list[Concept]
    transitive: Flags
    """For each of `relations`."""
    deprecated: Flags
    """A deprecated concept has no edges and no terms."""
    successors: Ints
    """The concept that stands for each one today: itself, its replacement, or -1."""
    zones: Ints
    """The position in `ZONES` of the `kg:zone` tag on the concept or its nearest ancestor, or -1."""
    structural: Flags
    """Tagged `kg:structural`: it only organises the hierarchy, and names no subject."""
    groups: list[Concept]
    """The SKOS schemes and collections."""
    group_members: Rows
    notes: list[str]
    """What was odd about it, such as a cycle, for the user."""

    def __len__(self) -> int:
        return len(self.iris)

    @cached_property
    def positions(self) -> dict[str, int]:
        return {iri: position for position, iri in enumerate(self.iris)}

    def concept(self, position: int) -> Concept:
        return Concept(self.iris[position], self.labels[position])
