from itertools import combinations, product

import networkx as nx
import numpy as np
import pytest
from hypothesis import given

from kg_ontologies.arrays import Rows
from kg_ontologies.paths import MOST_CONCEPTS
from kg_ontologies.perimeter import enriched, implied, perimeter_scores
from kg_ontologies.proximity import Proximity
from measures.graphs import FIGURES, ancestors, cases, chains, compiled, named, upward

T1, T2, T3 = (
    "square polygon right_angle",
    "diamond parallelogram angle",
    "triangle right_triangle right_angle",
)


def links(ontology, names):
    found, weights = implied(ontology, Rows.of([named(ontology, names)]))
    return {ontology.labels[c]: round(float(w), 2) for c, w in zip(found.values, weights, strict=True)}


@pytest.mark.parametrize("root", [[], ["thing polygon", "thing angle"]])
def test_the_papers_worked_example(root):
    ontology = compiled(chains(*FIGURES, *root))
    others = Rows.of([named(ontology, T1), named(ontology, T3), named(ontology, T2), []])
    assert perimeter_scores(ontology, named(ontology, T2), others) == pytest.approx(
        [0.4872, 0.0876, 1, 0], abs=5e-5
    )
    assert links(ontology, T1) == {"diamond": 0.95, "parallelogram": 0.9, "quadrilateral": 0.85}
    nodes, weights = enriched(ontology, named(ontology, T2), named(ontology, T3))
    assert weights[:, nodes.tolist().index(ontology.labels.index("polygon"))] == pytest.approx([0.85, 0.85])


def test_transversal_edges_link_and_structural_concepts_are_passed_over():
    body = ":a skos:related :b . :b skos:related :c . :kinds kg:structural true ."
    ontology = compiled(chains("a", "b", "c", "top kinds left x", "kinds right y", body=body))
    assert links(ontology, "a c") == {"b": 0.95}
    assert links(ontology, "x y") == {"left": 0.95, "right": 0.95}


def test_a_long_path_links_nothing_and_no_weight_falls_to_zero():
    ontology = compiled(chains(" ".join(f"c{i}" for i in range(30)), "other"))
    assert links(ontology, "c0 c5") == {}
    assert enriched(ontology, named(ontology, "c0"), named(ontology, "c29"))[1].max(axis=0).min() == 1
    assert perimeter_scores(
        ontology, named(ontology, "c0"), Rows.of([named(ontology, "c29")])
    ) == pytest.approx(0.025)


def roots(ontology):
    tops = {concept for concept, parents in upward(ontology).out_degree if not parents}
    return tops if len(tops) == 1 else {top for top in tops if ontology.structural[top]}


def weight(up, concept, initial):
    return max(1 - 0.05 * max([1, *(up[low].get(concept, 0) for low in initial)]), 0.05)


@given(cases())
def test_links_are_one_shortest_path_for_each_pair(case):
    ontology, documents = case
    graph = nx.DiGraph()
    for edges, arcs in ((ontology.related, 2), (ontology.parents, 1)):
        graph.add_edges_from(zip(edges.owners().tolist(), edges.values.tolist(), strict=True), weight=arcs)
    graph.add_nodes_from(range(len(ontology)))
    graph.remove_edges_from([edge for edge in graph.edges if roots(ontology) & set(edge)])
    structural = set(np.flatnonzero(ontology.structural).tolist())

    def climbs(start):
        return [[start], *nx.all_simple_paths(graph, start, set(graph) - {start}, cutoff=4)]

    found, weights = implied(ontology, Rows.of(documents))
    for number, document in enumerate(documents):
        initial, given_links, allowed = set(document) - structural, set(found.row(number).tolist()), set()
        for a, b in combinations(initial, 2):
            paths = [
                (nx.path_weight(graph, p, "weight") + nx.path_weight(graph, q, "weight"), {*p, *q})
                for p, q in product(climbs(a), climbs(b))
                if p[-1] == q[-1]
            ]
            least = min([4, *(arcs for arcs, _ in paths)])
            shortest = [path - initial - structural for arcs, path in paths if arcs == least]
            assert not shortest or any(path <= given_links for path in shortest)
            allowed.update(*shortest)
        assert given_links <= allowed
        expected = [weight(ancestors(ontology), link, initial) for link in found.row(number)]
        assert weights[found.starts[number] : found.starts[number + 1]] == pytest.approx(expected)
    assert (
        implied(ontology, Rows.of(row[::-1] for row in documents))[0].values.tolist() == found.values.tolist()
    )


@given(cases())
def test_scores_agree_with_a_plain_twin(case):
    ontology, documents = case
    up, graph = ancestors(ontology), upward(ontology)
    structural = set(np.flatnonzero(ontology.structural).tolist())
    chained = nx.Graph((a, b) for a, b in graph.edges if graph.out_degree[a] == graph.in_degree[b] == 1)
    chained.add_nodes_from(graph)

    def score(*texts):
        initial = [set(text) - structural for text in texts]
        graphs = [text | set(implied(ontology, Rows.of([list(text)]))[0].values.tolist()) for text in initial]
        commons = [(up[a].keys() & up[b].keys()) - structural - roots(ontology) for a, b in product(*graphs)]
        gained = {min(common, key=lambda c: (-ontology.depths[c], c)) for common in commons if common}
        a, b = (
            {c: 1 if c in stated else weight(up, c, initial[0] | initial[1]) for c in nodes | gained}
            for stated, nodes in zip(initial, graphs, strict=True)
        )
        if not (both := a.keys() & b.keys()):
            return 0
        branches = [branch for branch in nx.connected_components(chained) if branch & {*a, *b}]
        lesser = sum(min(a[c], b[c]) for c in both)
        greater = sum(max(a.get(c, 0), b.get(c, 0)) for c in {*a, *b})
        return sum(bool(branch & both) for branch in branches) / len(branches) * lesser / greater

    scores = perimeter_scores(ontology, np.array(documents[0], np.int32), Rows.of(documents))
    assert scores == pytest.approx([score(documents[0], other) for other in documents], abs=1e-5)


def test_a_book_of_concepts_is_not_linked():
    ontology = compiled(chains("other", *(f"kinds c{i}" for i in range(MOST_CONCEPTS + 1))))
    leaves = np.flatnonzero(ontology.depths == 2)
    documents = Rows.of([leaves, leaves[1:]])
    assert implied(ontology, documents)[0].starts.tolist() == [0, 0, 1]
    sums = Proximity.fit(ontology, documents).sums(documents)
    assert not sums[: len(leaves)].any() and sums[len(leaves) :].all()
