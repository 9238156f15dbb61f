"""An ontology's triples, looked up by predicate."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from pyoxigraph import BlankNode, Literal, NamedNode, Quad

from kg_ontologies.namespaces import RDF, RDFS

OBO = "http://purl.obolibrary.org/obo/"
OBO_IN_OWL = "http://www.geneontology.org/formats/oboInOwl#"


def is_blank(node: str) -> bool:
    return node.startswith("_:")


def local_name(iri: str) -> str:
    return re.split("[#/:]", iri.rstrip("#/"))[-1]


def reach(starts: Iterable[str], edges: dict[str, list[str]]) -> set[str]:
    """The starts and all that the edges lead to from them."""
    seen = set(starts)
    pending = list(seen)
    while pending:
        fresh = set(edges.get(pending.pop(), ())) - seen
        seen |= fresh
        pending += fresh
    return seen


def grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return dict(groups)


class Statements:
    """A node is its IRI, or `_:` and an id."""

    def __init__(self, triples: Iterable[Quad]) -> None:
        self._quads: dict[str, list[Quad]] = defaultdict(list)
        for quad in triples:
            self._quads[quad.predicate.value].append(quad)
        self.predicates = sorted(self._quads)
        self._instances = grouped((kind, node) for node, kind in self.links(RDF + "type"))
        self._subproperties = grouped((high, low) for low, high in self.links(RDFS + "subPropertyOf"))

    def links(self, *predicates: str) -> Iterator[tuple[str, str]]:
        """Subject and object, where the object is a node."""
        for predicate in predicates:
            for quad in self._quads.get(predicate, ()):
                target = quad.object
                if isinstance(target, NamedNode | BlankNode):
                    yield _node(quad.subject), _node(target)

    def texts(self, *predicates: str) -> Iterator[tuple[str, str, str]]:
        """Subject, text and language tag, where the object is a literal that is not blank."""
        for predicate in predicates:
            for quad in self._quads.get(predicate, ()):
                target = quad.object
                if isinstance(target, Literal) and (text := " ".join(target.value.split())):
                    yield _node(quad.subject), text, target.language or ""

    def flagged(self, *predicates: str) -> set[str]:
        """The subjects for which one of the predicates is true, whether the literal is typed or not."""
        return {node for node, text, _ in self.texts(*predicates) if text.lower() in ("true", "1")}

    def subjects(self, *predicates: str) -> set[str]:
        return {_node(quad.subject) for predicate in predicates for quad in self._quads.get(predicate, ())}

    def instances(self, *classes: str) -> set[str]:
        return {node for kind in classes for node in self._instances.get(kind, ())}

    def family(self, *predicates: str) -> set[str]:
        """The predicates, with their sub-properties."""
        return reach(predicates, self._subproperties)

    def named(self, *names: str) -> list[str]:
        """The predicates with one of these local names, for what each publisher coins anew."""
        return [predicate for predicate in self.predicates if local_name(predicate) in names]


def _node(term: object) -> str:
    return term.value if isinstance(term, NamedNode) else str(term)
