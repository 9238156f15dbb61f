from concurrent.futures import ThreadPoolExecutor

import pytest

import kgserver
from kg_indexing.iris import ANNOTATIONS, DOCUMENTS, ONTOLOGY
from kg_ontologies.errors import InputError
from storage import model
from support import SAMPLE, SAMPLE_RECORDS


def everything(collection):
    store = collection.corpus.store
    graphs = [graph for graph in store.graphs() if graph.startswith((DOCUMENTS, ANNOTATIONS, ONTOLOGY))]
    return {quad for graph in graphs for quad in store.quads(graph)}


def test_a_backup_of_a_served_collection_restores(server, tmp_path):
    with kgserver.Collection(server.folder) as served:
        served.backup(tmp_path / "backup")
        with pytest.raises(InputError, match="not empty"):
            served.backup(tmp_path / "backup")
    with kgserver.Collection.restore(tmp_path / "backup", tmp_path / "restored") as restored:
        assert model.stored(restored) == SAMPLE_RECORDS
        assert restored.verify().ok
    with pytest.raises(InputError, match="not empty"):
        kgserver.Collection.restore(tmp_path / "backup", tmp_path / "restored")


@pytest.mark.parametrize("name", ["all.nq", "all.nq.gz"])
def test_an_export_as_rdf_restores_the_same_collection(sample, tmp_path, name):
    sample.export(tmp_path / name)
    with kgserver.Collection.restore(tmp_path / name, tmp_path / "restored") as restored:
        assert len(everything(restored) ^ everything(sample)) == 0
        assert restored.get("sample-07") == sample.get("sample-07")
        assert restored.add({"title": "One more"}).added == 1
        assert restored.verify().documents == 61


def test_an_export_as_json_lines_adds_back_to_the_same_collection(sample, collection, tmp_path):
    sample.export(tmp_path / "all.jsonl.gz")
    collection.add(tmp_path / "all.jsonl.gz")
    collection.add_ontology(SAMPLE / "text-mining.ttl")
    assert len(everything(collection) ^ everything(sample)) == 0


def test_restoring_from_something_else_leaves_no_folder(tmp_path):
    with pytest.raises(InputError, match="kgserver add"):
        kgserver.Collection.restore(SAMPLE / "abstracts.jsonl", tmp_path / "restored")
    assert list(tmp_path.iterdir()) == []


def test_checkpoints_are_made_while_documents_are_written(collection, tmp_path):
    with ThreadPoolExecutor() as beside:
        writes = beside.submit(
            lambda: [collection.add({"abstract": f"{n} " * 9000}, wait=False) for n in range(60)]
        )
        made = 0
        while not writes.done():
            made += 1
            collection.corpus.store.checkpoint(tmp_path / str(made))
    assert len(writes.result()) == 60
    assert made > 1
