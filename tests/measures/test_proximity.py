from math import inf, log

import networkx as nx
import numpy as np
import pytest
from hypothesis import given

from kg_ontologies.arrays import Rows
from kg_ontologies.information import information_content
from kg_ontologies.proximity import Proximity
from measures.graphs import ancestors, cases, chains, compiled, named


def plain_proximity(ontology, documents):
    """Dijkstra over two copies of the ontology: one to climb in, and one to come down in."""
    up, ic = ancestors(ontology), information_content(ontology, "resnik", Rows.of(documents))
    covered = [{above for concept in document for above in up[concept]} for document in documents]
    graph = nx.MultiDiGraph()
    graph.add_weighted_edges_from((("up", c), ("down", c), 0) for c in range(len(ontology)))

    def climb(low, high, cost):
        graph.add_weighted_edges_from(
            [(("up", low), ("up", high), cost), (("down", high), ("down", low), cost)]
        )

    for low, high in zip(ontology.parents.owners(), ontology.parents.values, strict=True):
        climb(low, high, ic[low] - ic[high])
    for edge, (a, b) in enumerate(zip(ontology.related.owners(), ontology.related.values, strict=True)):
        cost = -log((sum({a, b} <= concepts for concepts in covered) + 1) / (len(documents) + 2))
        if not ontology.transitive[ontology.related_kinds[edge]]:
            graph.add_edge(("up", a), ("down", b), weight=cost)
        elif ontology.related_forward[edge]:
            climb(a, b, cost)
    distances = dict(nx.all_pairs_dijkstra_path_length(graph))
    return lambda a, b: 1 / (1 + distances["up", a].get(("down", b), inf))


@given(cases())
def test_proximity_agrees_with_a_plain_twin(case):
    ontology, documents = case
    plain = plain_proximity(ontology, documents)
    proximity = Proximity(ontology, Proximity.fit(ontology, Rows.of(documents)).costs)
    everything = np.arange(len(ontology), dtype=np.int32)
    assert proximity.to(1, everything) == pytest.approx([plain(1, c) for c in everything], abs=1e-4)
    sums = [sum(plain(a, b) for b in document if b != a) for document in documents for a in document]
    assert proximity.sums(Rows.of(documents)) == pytest.approx(sums, abs=1e-4)


def test_a_valid_path_has_one_edge_that_is_not_transitive():
    body = """:a skos:related :b . :b skos:related :c .
        :in a owl:ObjectProperty, owl:TransitiveProperty . :x :in :y . :y :in :z ."""
    ontology = compiled(chains(*"abcxyz", body=body))
    proximity = Proximity.fit(ontology, Rows.of([]))
    step = log(2)
    assert proximity.to(named(ontology, "a")[0], named(ontology, "a b c")) == pytest.approx(
        [1, 1 / (1 + step), 0]
    )
    assert proximity.to(named(ontology, "z")[0], named(ontology, "x")) == pytest.approx(1 / (1 + 2 * step))
    assert len(proximity.sums(Rows.of([[]]))) == 0
