import os
import shutil
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from huggingface_hub import try_to_load_from_cache

import kgserver
from kg_indexing.vectors.model import local_model
from kg_indexing.vectors.table import Table
from kgserver.settings import Settings
from support import COMMAND, serving


def ids(found):
    return [hit.id for hit in found.results]


@pytest.fixture
def encoded(tmp_path, model, papers):
    with kgserver.Collection(tmp_path / "collection", embedding_model=model) as collection:
        collection.add(papers)
        yield collection


def test_vectors_find_other_words(sky):
    (hit,) = sky.search("automobile").results
    assert hit.id == "code" and hit.signals["vectors"] > 0 and "words" not in hit.signals
    assert sky.search("automobile", mode="keywords").total == 0


def test_a_document_with_no_vector_yet_is_not_ranked_down(encoded):
    encoded.add(
        [{"id": f"old{n}", "title": "Fish", "abstract": "We count them" + " again" * n} for n in range(9)]
    )
    encoded.add([{"id": "new", "title": "Fish", "abstract": "Fish eat fish"}], wait=False)
    assert encoded.status().pending_embeddings == 1
    before = encoded.search("fish").results[0]
    encoded.complete()
    after = encoded.search("fish").results[0]
    assert before.id == after.id == "new"
    assert before.signals["vectors"] == pytest.approx(after.signals["vectors"], rel=0.05)


def test_outdated_vectors_never_surface_and_are_erased(encoded):
    encoded.remove("code")
    encoded.add([{"id": "lake", "title": "Dry land"}], wait=False)
    assert encoded.search("automobile trout").total == 0
    path = encoded.folder.vectors / "vectors.bin"
    encoded.complete()
    assert not any(path.read_bytes()[6 * 108 : 7 * 108])


def test_interrupted_work_is_resumed(encoded, model):
    def stop(stage, done, total):
        if done:
            raise KeyboardInterrupt

    encoded.add([{"id": str(n), "title": f"Glow {n}"} for n in range(100)], wait=False)
    with pytest.raises(KeyboardInterrupt):
        encoded.complete(stop)
    encoded.close()
    with kgserver.Collection(encoded.folder.path, embedding_model=model) as again:
        assert 0 < (left := again.status().pending_embeddings) < 100
        seen = []
        with ThreadPoolExecutor(2) as threads:
            list(threads.map(again.complete, [lambda stage, done, total: seen.append(total)] * 2))
        assert (max(seen), again.status().pending_embeddings) == (left, 0)


def test_only_the_damaged_slots_are_made_again(encoded, model):
    encoded.close()
    path = encoded.folder.vectors / "vectors.bin"
    whole = path.read_bytes()
    path.write_bytes(whole[:50] + b"torn" + whole[54:-10])
    with kgserver.Collection(encoded.folder.path, embedding_model=model) as again:
        assert again.status().pending_embeddings == 2
        again.complete()
    assert path.read_bytes() == whole


@pytest.mark.parametrize("dimensions", [96, 40, 200])
def test_a_change_of_model_is_noticed(encoded, other_model, dimensions):
    encoded.close()
    with kgserver.Collection(encoded.folder.path, embedding_model=other_model(dimensions)) as again:
        assert (again.status().pending_embeddings, again.search("automobile").total) == (7, 0)
        again.complete()
        assert ids(again.search("automobile"))[0] == "code"
    assert (encoded.folder.vectors / "vectors.bin").stat().st_size == 7 * (12 + dimensions)


@pytest.mark.parametrize("files", [None, [], ["model.onnx", "tokenizer.json"]])
def test_a_bad_model_is_reported_once(tmp_path, papers, caplog, files):
    if files is not None:
        (tmp_path / "model").mkdir()
        for name in files:
            (tmp_path / "model" / name).write_text("not what its name says")
    with kgserver.Collection(tmp_path / "collection", embedding_model=str(tmp_path / "model")) as collection:
        collection.add(papers)
        collection.add(papers)
        assert (collection.search("crust").total, collection.status().pending_embeddings) == (1, 0)
    assert caplog.text.count("words and concepts alone") == 1


def test_with_no_hub_adding_works_and_says_so(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"id": "a", "title": "Comets"}')
    with socket.socket() as hub:
        hub.bind(("127.0.0.1", 0))  # and never listens
        environment = os.environ | {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.getsockname()[1]}",
            "HF_HUB_CACHE": str(tmp_path / "cache"),
            "NO_PROXY": "127.0.0.1",
            "KGSERVER_EMBEDDING_MODEL": "made-up/encoder",
        }
        command = [*COMMAND, "add", tmp_path / "a.jsonl", "--data", tmp_path / "collection"]
        done = subprocess.run(
            command, env=environment, capture_output=True, text=True, timeout=120, check=True
        )
    (line,) = done.stderr.splitlines()
    assert "cannot be fetched" in line and "words and concepts alone" in line


def test_the_server_encodes_in_the_background(tmp_path, model, papers):
    kgserver.Collection(tmp_path / "served").close()
    with serving(tmp_path / "served", "--embedding-model", model) as live:
        live.writer.post("/api/documents", json=papers).raise_for_status()
        deadline = time.monotonic() + 120
        while live.reader.get("/api/status").json()["pending_embeddings"]:
            assert time.monotonic() < deadline
            time.sleep(0.05)
        assert live.reader.get("/api/search?q=trout").json()["results"][0]["id"] == "lake"


def test_the_shortlist_keeps_the_nearest(tmp_path):
    random = np.random.default_rng(0)
    vectors = random.normal(size=(12_000, 30)) @ random.normal(size=(30, 200)) + 3
    vectors = (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)
    numbers, digests = np.arange(12_000, dtype=np.int32), np.arange(1, 12_001, dtype=np.uint64)
    table = Table(tmp_path / "vectors.bin", 200, 7)
    for part in np.array_split(numbers, 40):
        table.put(part, digests[part], vectors[part])
    digests[::2] += np.uint64(1)
    for query in vectors[:10]:
        found, scores = table.nearest(digests, numbers, query, 100)
        exact = numbers[1::2][np.argsort(-vectors[1::2] @ query)[:100]]
        assert np.all(found % 2) and len(np.intersect1d(found, exact)) >= 95
        assert scores == pytest.approx(vectors[found] @ query, abs=0.005)


def test_a_fetched_model_is_found_where_the_hub_client_looks(tmp_path, model, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    assert local_model("made-up/encoder") is None
    shutil.copytree(model, tmp_path / "models--made-up--encoder/snapshots/abc")
    (tmp_path / "models--made-up--encoder/refs").mkdir()
    (tmp_path / "models--made-up--encoder/refs/main").write_text("abc")
    theirs = try_to_load_from_cache("made-up/encoder", "model.onnx", tmp_path)
    assert str(local_model("made-up/encoder").network) == theirs


def test_the_real_encoder(tmp_path, papers):
    if not local_model(Settings.embedding_model):
        pytest.skip("the default encoder has not been fetched")
    with kgserver.Collection(tmp_path, embedding_model=Settings.embedding_model) as collection:
        collection.add(papers)
        assert ids(collection.search("toxic freshwater pollution")) == ["lake"]


def test_a_dask_worker_makes_the_same_vectors(tmp_path, model):
    from distributed import LocalCluster

    records = [{"id": str(n), "title": "Glow " * (n % 7) + "trout " * (n % 5) + "crust"} for n in range(80)]
    with LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address=None) as cluster:
        for name, scheduler in (("here", None), ("there", cluster.scheduler_address)):
            with kgserver.Collection(
                tmp_path / name, embedding_model=model, scheduler=scheduler
            ) as collection:
                collection.add(records)
                assert any(key.startswith("Encoder") for key in list(cluster.scheduler.tasks)) == bool(
                    scheduler
                )
    here, there = ((tmp_path / name / "vectors/vectors.bin").read_bytes() for name in ("here", "there"))
    assert here == there
