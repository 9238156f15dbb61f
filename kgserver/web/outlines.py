"""Concepts laid out as trees: a search's facets, and the part of an ontology that a reader has opened."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from kg_ontologies.ontology import Concept, Ontology
from kg_search.concepts import Description, Listed
from kg_search.ranking.results import Facet

NARROWER, BROADER = "narrower", "broader"


def ways(concept: Description) -> dict[str, list[Listed]]:
    """Its neighbours, by the relation that leads to them."""
    found = {BROADER: concept.broader, NARROWER: concept.narrower}
    for each in concept.related:
        name = each.relation.label if each.forward else f"{each.relation.label} (inverse)"
        found[name] = [*found.get(name, ()), each]
    return {name: concepts for name, concepts in found.items() if concepts}


def nested(facets: Sequence[Facet], ontologies: Iterable[Ontology]) -> dict[str | None, list[Facet]]:
    """The facets under each one's IRI, and the uppermost under None. Each lies under its deepest ancestor."""
    parents: dict[str, str] = {}
    for ontology in ontologies:
        shown = {ontology.positions[f.value] for f in facets if f.value in ontology.positions}
        for concept in shown:
            if above := shown.intersection(ontology.ancestors.row(concept).tolist()) - {concept}:
                parent = max(sorted(above), key=ontology.depths.__getitem__)
                parents.setdefault(ontology.iris[concept], ontology.iris[parent])
    children: dict[str | None, list[Facet]] = {}
    for facet in facets:
        children.setdefault(parents.get(facet.value), []).append(facet)
    return children


@dataclass
class Branch:
    iri: str = ""
    label: str = ""
    relation: str = NARROWER
    """How it stands to the branch that holds it."""
    documents: int | None = None
    has_narrower: bool = True
    branches: list["Branch"] = field(default_factory=list)

    def add(self, concept: Concept, relation: str = NARROWER) -> "Branch":
        branch = next((b for b in self.branches if (b.iri, b.relation) == (concept.iri, relation)), None)
        if branch is None:
            self.branches.append(branch := Branch(concept.iri, concept.label, relation))
        if isinstance(concept, Listed):
            branch.documents, branch.has_narrower = concept.documents, bool(concept.children)
        return branch

    def place(self, concept: Description) -> None:
        """Under its way down from the top."""
        branch = self
        for step in (*concept.path[:-1], concept):
            branch = branch.add(step)

    def walk(self) -> Iterator["Branch"]:
        """Level by level. What is added to a branch while it is visited is visited too."""
        waiting = [self]
        for branch in waiting:
            yield branch
            waiting += branch.branches

    def grow(
        self, steps: Iterable[str], hidden: Sequence[str], describe: Callable[[str], Description]
    ) -> None:
        """A step is an IRI and a relation, with a space between. Each is taken once, so a cycle ends."""
        left = set(steps)
        for branch in self.walk():
            for step in sorted(step for step in left if step.partition(" ")[0] == branch.iri != ""):
                left.remove(step)
                relation = step.partition(" ")[2]
                for concept in ways(describe(branch.iri)).get(relation, ()):
                    branch.add(concept, relation)
            branch.branches = [each for each in branch.branches if each.iri not in hidden]
