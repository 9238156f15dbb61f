import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg_ontologies.arrays import Rows
from kg_ontologies.compiler import compile_ontology
from kg_ontologies.measures import Measure
from kg_ontologies.sources import read_source
from kg_search.clustering.agglomerative import DEEPEST, Dendrogram, agglomerate, flatten
from kg_search.clustering.labels import MU, published_label

TREE = {
    "thing": "animal plant",
    "animal": "mammal bird",
    "mammal": "cat dog rabbit human",
    "bird": "owl hen",
    "plant": "oak fern moss rose ivy elm",
}
TURTLE = "@prefix s: <http://www.w3.org/2004/02/skos/core#> .\n" + "".join(
    f'<urn:x:{name}> a s:Concept; s:prefLabel "{name}" . <urn:x:{parent}> s:narrower <urn:x:{name}> .\n'
    for parent, names in TREE.items()
    for name in names.split()
)
NATURE = compile_ontology("nature", read_source(TURTLE.encode(), "nature.ttl").triples, "en")
MEASURE = Measure(NATURE)
SETS = st.lists(st.integers(0, len(NATURE) - 1), min_size=1, max_size=4, unique=True)


def concepts(names):
    return np.array([NATURE.labels.index(name) for name in names.split()], np.int32)


@given(st.lists(SETS, min_size=1, max_size=5))
def test_no_removal_improves_a_published_label(sets):
    def objective(label):
        return MEASURE.sets(np.array(label, np.int32), Rows.of(sets)).mean() - MU * MEASURE.ic[label].sum()

    label = published_label(MEASURE, Rows.of(sets))
    shorter = [[each for each in label if each != gone] for gone in label]
    assert label and all(objective(each) <= objective(label) + 1e-5 for each in shorter if each)


def test_a_greater_mu_generalises_as_in_the_thesis():
    pets = Rows.of([concepts("cat dog"), concepts("rabbit human")])
    assert sorted(published_label(MEASURE, pets, 0.001)) == sorted(concepts("cat dog rabbit human"))
    assert published_label(MEASURE, pets, 0.2) == concepts("mammal").tolist()


@pytest.mark.parametrize("heavy", [False, True])
def test_the_most_alike_are_joined_first(heavy):
    tree = agglomerate(MEASURE, [*map(concepts, ["cat", "oak fern", "cat dog", "oak"])], heavy)
    assert sorted(tree.children[4:6]) == [[0, 2], [1, 3]]
    assert tree.children[6] in ([4, 5], [5, 4])


def test_only_the_heavy_form_weighs_a_cluster_by_its_members():
    sets = [*map(concepts, ["cat"] * 9 + ["oak"])]
    light, heavy = (agglomerate(MEASURE, sets, heavy).labels[-1] for heavy in (False, True))
    assert heavy == concepts("cat").tolist()
    assert set(light) >= set(concepts("cat oak"))


def test_flattening_removes_short_long_and_repeated_nodes():
    short, kept, repeated, long, other, root = range(7, 13)
    children = [[0, 1], [short, 2], [3, 4], [kept, other], [repeated, 5], [long, 6]]
    distances = [0, 0, 0.4, 0.5, 0.5, 0.5, 0.6, 0, 1, 0.3, 1, 1]
    labels = [[node] for node in range(root + 1)]
    labels[repeated] = labels[other]
    tree = flatten(Dendrogram(labels, [[]] * 7 + children, distances), range(7))
    assert tree.documents == [6]
    assert {group.label[0]: sorted(group.documents) for group in tree.groups} == {
        kept: [0, 1, 2],
        other: [3, 4, 5],
    }


def test_a_long_chain_is_cut_off():
    size = 600
    children = [[]] * size + [[0, 1]] + [[size + i - 2, i] for i in range(2, size)]
    distances = [0.0] * size + [0.5] * (size - 3) + [1.0]
    distances[: size // 2] = [1.0] * (size // 2)
    tree = flatten(Dendrogram([[node] for node in range(len(children))], children, distances), range(size))
    assert len(list(tree.walk())) == DEEPEST + 1
    assert sorted(tree.members()) == list(range(size))
