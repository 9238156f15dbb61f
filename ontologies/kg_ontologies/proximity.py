"""Proximity of concepts along is-a and transversal edges (Hernandez et al. 2007, section 4.1.3)."""

import numpy as np

from kg_ontologies.arrays import Floats, Ints, Rows, kernel
from kg_ontologies.information import information_content
from kg_ontologies.ontology import Ontology
from kg_ontologies.paths import MOST_CONCEPTS, Edges, Graph, shortest_paths


class Proximity:
    """`1 / (1 + cost of the cheapest valid path)`, and 0 where there is none.

    A valid path climbs from both ends by is-a and transitive edges, and may cross one other edge.
    `costs` holds the cost of each of `ontology.parents.values`, then of each of `ontology.related.values`.
    """

    def __init__(self, ontology: Ontology, costs: Floats) -> None:
        self.ontology = ontology
        self.costs = costs
        parents, related = ontology.parents, ontology.related
        edges = (
            len(ontology),
            np.concatenate([parents.owners(), related.owners()]),
            np.concatenate([parents.values, related.values]),
            costs,
        )
        is_a = np.ones(len(parents.values), np.bool_)
        transitive = ontology.transitive[ontology.related_kinds]
        self._graph = Graph(
            climbs=Edges.of(*edges, np.concatenate([is_a, transitive & ontology.related_forward])),
            bridges=Edges.of(*edges, np.concatenate([~is_a, ~transitive])),
            limit=np.inf,
        )

    @classmethod
    def fit(cls, ontology: Ontology, documents: Rows) -> "Proximity":
        """An is-a edge costs `IC(child) - IC(parent)`, another `-log((together + 1) / (N + 2))`."""
        ic = information_content(ontology, "resnik", documents)
        is_a = ic[ontology.parents.owners()] - ic[ontology.parents.values]
        together = np.zeros(len(ontology.related.values), np.int32)
        if len(together) and len(documents.values):  # a process's first kernel takes a while to start
            _count_together(ontology.ancestors, ontology.related, documents, together)
        transversal = -np.log((together + 1) / (documents.size + 2))
        return cls(ontology, np.concatenate([is_a, transversal]).astype(np.float32))

    def to(self, concept: int, others: Ints) -> Floats:
        concepts = np.append(concept, others).astype(np.int32)
        distance = shortest_paths(self._graph, concepts, 1, np.zeros(len(self.ontology), np.int32))[0]
        return np.asarray(1 / (1 + distance[0, 1:]), np.float32)

    def sums(self, documents: Rows) -> Floats:
        """The semantic weight of each of `documents.values`."""
        if not len(documents.values):
            return np.zeros(0, np.float32)
        return _proximity_sums(self._graph, documents, np.zeros(len(self.ontology), np.int32))


@kernel
def _count_together(ancestors: Rows, related: Rows, documents: Rows, together: Ints) -> None:
    """For each transversal edge, the documents in which both ends or their descendants occur."""
    seen = np.full(len(related.starts), -1, np.int32)
    present = np.empty(len(related.starts), np.int32)
    for document in range(len(documents.starts) - 1):
        count = 0
        for concept in documents.values[documents.starts[document] : documents.starts[document + 1]]:
            for entry in range(ancestors.starts[concept], ancestors.starts[concept + 1]):
                ancestor = ancestors.values[entry]
                if seen[ancestor] != document:
                    seen[ancestor], present[count] = document, ancestor
                    count += 1
        for concept in present[:count]:
            for edge in range(related.starts[concept], related.starts[concept + 1]):
                together[edge] += seen[related.values[edge]] == document


@kernel
def _proximity_sums(graph: Graph, documents: Rows, scratch: Ints) -> Floats:
    """The sum of `prox(c, c')` over the other concepts of c's document (the paper's formula 2)."""
    sums = np.zeros(len(documents.values), np.float32)
    for document in range(len(documents.starts) - 1):
        start, end = documents.starts[document], documents.starts[document + 1]
        if end - start > MOST_CONCEPTS:
            continue
        distance = shortest_paths(graph, documents.values[start:end], end - start, scratch)[0]
        for i in range(end - start):
            for j in range(i + 1, end - start):
                proximity = 1 / (1 + distance[i, j])
                sums[start + i] += proximity
                sums[start + j] += proximity
    return sums
