"""Small ontologies for the tests, written out or drawn at random."""

from collections.abc import Iterable
from itertools import pairwise

import networkx as nx
import numpy as np
from hypothesis import strategies as st

from kg_ontologies.arrays import Ints
from kg_ontologies.compiler import compile_ontology
from kg_ontologies.namespaces import PREFIXES
from kg_ontologies.ontology import Ontology
from kg_ontologies.sources import read_source

FIGURES = [
    "polygon triangle right_triangle",
    "triangle isosceles_triangle",
    "triangle equilateral_triangle",
    "polygon quadrilateral parallelogram diamond square",
    "angle acute_angle",
    "angle right_angle",
]
"""The geometric figures of Iltache et al., section 3.2."""


def turtle(concepts: Iterable[str], body: str, name: str = "test") -> bytes:
    """Each concept is labelled with its name, underscores read as spaces."""
    prefixes = {**PREFIXES, "": f"https://example.org/{name}/"}
    lines = [f"@prefix {prefix}: <{iri}> ." for prefix, iri in prefixes.items()]
    lines += [f':{c} a skos:Concept ; skos:prefLabel "{c.replace("_", " ")}"@en .' for c in concepts]
    return "\n".join([*lines, body]).encode()


def chains(*paths: str, body: str = "", name: str = "test") -> bytes:
    """`"a b c"` puts c under b, and b under a."""
    rows = [path.split() for path in paths]
    edges = [f":{low} skos:broader :{high} ." for row in rows for high, low in pairwise(row)]
    return turtle({concept for row in rows for concept in row}, "\n".join([*edges, body]), name)


def compiled(source: bytes, name: str = "test") -> Ontology:
    return compile_ontology(name, read_source(source, f"{name}.ttl").triples, "en")


def named(ontology: Ontology, names: str) -> Ints:
    return np.array([ontology.labels.index(name.replace("_", " ")) for name in names.split()], np.int32)


def upward(ontology: Ontology) -> nx.DiGraph:
    graph = nx.DiGraph(zip(ontology.parents.owners().tolist(), ontology.parents.values.tolist(), strict=True))
    graph.add_nodes_from(range(len(ontology)))
    return graph


def ancestors(ontology: Ontology) -> list[dict[int, int]]:
    """For each concept, the arcs up to itself and to each concept above it."""
    graph = upward(ontology)
    return [nx.single_source_shortest_path_length(graph, concept) for concept in range(len(ontology))]


@st.composite
def cases(draw: st.DrawFn) -> tuple[Ontology, list[list[int]]]:
    """An ontology with several parents and transversal edges of both kinds, and some documents."""
    random = draw(st.randoms(use_true_random=True))
    names = [f"c{i}" for i in random.sample(range(99), random.randint(2, 24))]
    lines = [":part_of a owl:ObjectProperty, owl:TransitiveProperty ."]
    for i, name in enumerate(names[1:], 1):
        above = names[max(0, i - 5) : i]
        lines += [
            f":{name} skos:broader :{random.choice(above)} ." for _ in range(random.choice([0, 1, 1, 1, 2]))
        ]
        for relation in ("skos:related", ":part_of"):
            if random.random() < 0.15:
                lines.append(f":{name} {relation} :{random.choice(names)} .")
        if random.random() < 0.1:
            lines.append(f":{name} kg:structural true .")
    documents = [random.sample(range(len(names)), random.randint(0, min(5, len(names)))) for _ in range(6)]
    return compiled(turtle(names, "\n".join(lines))), documents
