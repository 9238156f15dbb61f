import csv
import json
import random

import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st

import kgserver
from kg_indexing.records import Record
from kg_ontologies.errors import InputError, NotFoundError, TooLargeError
from kg_search.clustering import clusterer, features, selection
from kg_search.clustering.formats import as_file, newick, skos_turtle
from kg_search.clustering.tree import Cluster, Leaf
from support import SAMPLE_RECORDS, run

KINDS = {
    "mammal": ["badger", "otter", "weasel", "stoat", "marten", "ferret"],
    "conifer": ["larch", "spruce", "cedar", "cypress", "juniper", "sequoia"],
    "mineral": ["quartz", "feldspar", "gypsum", "calcite", "pyrite", "olivine"],
}
TURTLE = "@prefix s: <http://www.w3.org/2004/02/skos/core#> .\n" + "".join(
    f'<urn:x:{kind}> a s:Concept; s:prefLabel "{kind}" .\n'
    f'<urn:x:{name}> a s:Concept; s:prefLabel "{name}"; s:broader <urn:x:{kind}> .\n'
    for kind, names in KINDS.items()
    for name in names
)
PICKS = {f"{kind}-{i}": random.Random(i).sample(names, 4) for kind, names in KINDS.items() for i in range(12)}
TEXTS = [Record(id=id, title=f"On {', '.join(names)}") for id, names in PICKS.items()]
STRAY = Record(id="stray", title="Baroque harpsichord tuning")
BY_KIND = {frozenset(id for id in PICKS if id.startswith(kind)) for kind in KINDS}


def ids(node):
    return [node.id] if isinstance(node, Leaf) else [id for child in node.children for id in ids(child)]


def tops(tree):
    return {frozenset(ids(child)): child for child in tree.children if isinstance(child, Cluster)}


def pure(cluster):
    """How many documents lie in a cluster that holds one kind only."""
    alone = any(set(ids(cluster)) <= kind for kind in BY_KIND)
    return cluster.size if alone else sum(map(pure, tops(cluster).values()))


@pytest.fixture(scope="module")
def nature(tmp_path_factory):
    with kgserver.Collection(tmp_path_factory.mktemp("nature")) as opened:
        opened.add_ontology(TURTLE.encode(), filename="nature.ttl")
        opened.add([*TEXTS, STRAY])
        yield opened


def test_clusters_are_labelled_and_the_outlier_is_under_the_root(nature):
    found = nature.clusters()
    assert set(tops(found.tree)) == BY_KIND
    assert found.tree.children[-1] == Leaf("stray", STRAY.title)
    assert found.notes == ["Documents with no concept: 1."]
    for members, cluster in tops(found.tree).items():
        kind = min(members).split("-")[0]
        assert cluster.label and {each.label for each in cluster.label} <= {kind, *KINDS[kind]}


def test_given_subjects_replace_the_found_ones_and_are_generalised(collection):
    collection.add_ontology(TURTLE.encode(), filename="nature.ttl")
    collection.add_ontology(
        b"<urn:y:1> <http://www.w3.org/2004/02/skos/core#prefLabel> 'field note' .", filename="a.ttl"
    )
    collection.add(
        Record(id=name, title=f"Field note: {KINDS['mineral'][i % 2]}", subjects=[f"urn:x:{name}"])
        for i, name in enumerate(KINDS["mammal"] + KINDS["conifer"])
    )
    found = collection.clusters()
    assert found.ontology == "nature"
    labels = {members: cluster.label[0].label for members, cluster in tops(found.tree).items()}
    assert labels == {frozenset(KINDS[kind]): kind for kind in ("mammal", "conifer")}


def test_words_name_the_clusters_when_there_is_no_ontology(collection):
    assert collection.clusters().tree.children == []
    collection.add(TEXTS)
    found = tops(collection.clusters().tree)
    assert set(found) == BY_KIND
    for members, cluster in found.items():
        assert not cluster.label
        assert set(cluster.name.split("; ")) < set(KINDS[min(members).split("-")[0]])
    with pytest.raises(InputError, match="ontology learn"):
        collection.clusters(method="heavy")


@pytest.mark.parametrize("method", clusterer.SAMPLES)
def test_every_method_keeps_kinds_apart_also_on_a_sample(nature, monkeypatch, method):
    monkeypatch.setitem(clusterer.SAMPLES, method, 24)
    found = nature.clusters(method=method)
    assert found.sampled == 24 and "24 of the 37" in found.notes[0]
    assert sorted(ids(found.tree)) == sorted([*PICKS, "stray"])
    assert found == nature.clusters(method=method)
    assert pure(found.tree) >= (30 if method in ("light", "heavy") else 36)  # Flattening removes some.


@settings(max_examples=40)
@given(st.lists(st.sampled_from([*PICKS, "stray"]), max_size=7), st.sampled_from(list(clusterer.SAMPLES)))
def test_any_selection_is_in_the_tree_once(nature, chosen, method):
    tree = nature.clusters(chosen, method=method).tree
    assert sorted(ids(tree)) == sorted(set(chosen)) and tree.size == len(set(chosen))


@pytest.mark.parametrize("title", ["badger and otter", "?!"])
@pytest.mark.parametrize("method", clusterer.SAMPLES)
def test_identical_documents_make_no_clusters(collection, title, method):
    collection.add_ontology(TURTLE.encode(), filename="nature.ttl")
    collection.add(Record(id=str(i), title=title) for i in range(30))
    assert [type(child) for child in collection.clusters(method=method).tree.children] == [Leaf] * 30


def test_a_greatest_size_divides_further(nature):
    def undivided(cluster):
        return [size for part in tops(cluster).values() for size in undivided(part)] or [cluster.size]

    assert undivided(nature.clusters().tree) == [12, 12, 12]
    tree = nature.clusters(max_size=5).tree
    assert set(tops(tree)) == BY_KIND and sorted(ids(tree)) == sorted([*PICKS, "stray"])
    assert max(undivided(tree)) <= 5 and sum(undivided(tree)) > 30


def test_texts_are_read_in_batches(monkeypatch):
    whole = features.Texts(TEXTS, "en")
    monkeypatch.setattr(features, "BATCH", 12)
    parts = features.Texts(TEXTS, "en")
    assert parts.keys == whole.keys and (parts.counts != whole.counts).nnz == 0


def test_the_table_has_a_row_for_each_document(collection):
    collection.add([*(each.model_dump() | {"source_id": i} for i, each in enumerate(TEXTS)), STRAY])
    rows = {row["id"]: row for row in csv.DictReader(as_file(collection.clusters(), "csv")[0].splitlines())}
    assert [rows[each.id]["source_id"] for each in TEXTS] == [*map(str, range(len(TEXTS)))]
    assert {frozenset(id for id in rows if rows[id]["cluster"] == f"c.{i}") for i in (1, 2, 3)} == BY_KIND
    assert rows["stray"]["cluster"] == rows["stray"]["path"] == ""


def test_refusals(nature, monkeypatch):
    for arguments in ({"ids": [], "q": "otter"}, {"method": "magic"}, {"seed": -1}, {"max_size": 1}):
        with pytest.raises(InputError):
            nature.clusters(**arguments)
    for arguments in ({"ids": ["nobody"]}, {"ontology": "other"}):
        with pytest.raises(NotFoundError):
            nature.clusters(**arguments)
    monkeypatch.setattr(selection, "MOST_DOCUMENTS", 10)
    with pytest.raises(TooLargeError):
        nature.clusters()


def test_newick_quotes_what_it_must():
    inner = Cluster("Kepler's law; (a, b)", [], [], 2, [Leaf("a_1", ""), Leaf("b", "")])
    assert (
        newick(Cluster("All", [], [], 3, [inner, Leaf("c:d", "")]))
        == "(('a_1',b)'Kepler''s law; (a, b)','c:d')All;\n"
    )


def test_skos_links_each_document_to_its_cluster(nature):
    graph = rdflib.Graph().parse(data=skos_turtle(nature.clusters().tree, "en"))
    assert len(set(graph.subjects(rdflib.DCTERMS.subject))) == len(PICKS) + 1
    assert len(set(graph.subjects(rdflib.SKOS.broader))) == len(KINDS)
    assert all(each.startswith("urn:x:") for each in graph.objects(None, rdflib.SKOS.relatedMatch))


def test_fronts(server):
    def listed(node):
        return [node["id"]] if "id" in node else [id for child in node["children"] for id in listed(child)]

    def post(body, format="json"):
        return server.reader.post("/api/clusters", json=body, params={"format": format})

    tree = post({"ids": list(SAMPLE_RECORDS)}).json()["tree"]
    assert sorted(listed(tree)) == sorted(SAMPLE_RECORDS)
    assert set(tree["children"][0]["label"][0]) == {"iri", "label"}
    hits = server.reader.get("/api/search", params={"q": "summarisation", "limit": 8}).json()["results"]
    searched = post({"q": "summarisation", "limit": 8}).json()
    assert hits and set(listed(searched["tree"])) == {hit["id"] for hit in hits}
    assert post({}, "newick").text.endswith(";\n")
    assert post({"ids": ["nobody"]}).status_code == 404
    assert post({"id": ["sample-01"]}).is_client_error
    assert (
        json.loads(run(server.folder, "cluster", "summarisation", "--limit", 8, "--json").stdout) == searched
    )
    assert ("\ufeff" + post({}, "csv").text).splitlines() == run(
        server.folder, "cluster", "--format", "csv"
    ).stdout.splitlines()
    assert "kgserver add" in run(server.folder, "cluster", __file__).stderr
    assert f"    {tree['children'][0]['name']} (" in run(server.folder, "cluster").stdout
