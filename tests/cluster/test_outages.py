"""A real OpenSearch that goes away, loses its data, or is shared."""

import shutil
import time
from types import SimpleNamespace

import httpx
import pytest

import kgserver
from kg_indexing import corpus, derived
from kg_ontologies.errors import UnavailableError
from support import run, serving


@pytest.fixture
def direct(opensearch):
    with httpx.Client(base_url=opensearch, trust_env=False, timeout=60) as client:
        yield client


@pytest.fixture
def link(direct, mock, monkeypatch):
    """A way to the cluster that can be cut, and that counts the documents sent."""
    monkeypatch.setattr(corpus, "RETRY_SECONDS", 0.05)
    state = SimpleNamespace(up=True, sent=0)

    def forward(request, body):
        if not state.up:
            return None
        state.sent += body.count(b'{"index": {"_id"')
        headers = {"content-type": request.headers["content-type"]}
        reply = direct.request(request.command, request.path, content=body, headers=headers)
        return reply.status_code, reply.content

    state.url = mock(forward)
    return state


def add(collection, *ids):
    collection.add([{"id": id, "title": "Tides"} for id in ids], wait=False)


def found(collection):
    """Waits for a cluster that is catching up."""
    deadline = time.monotonic() + 30
    while True:
        try:
            return sorted(hit.id for hit in collection.search("tides").results)
        except UnavailableError:
            assert time.monotonic() < deadline
            time.sleep(0.05)


def indices(direct, collection):
    return list(direct.get(f"/kgserver-{collection.folder.identity()}-*/_alias").json())


def test_writes_during_an_outage_survive_a_restart_and_only_they_are_sent(link, tmp_path, monkeypatch):
    monkeypatch.setattr(derived, "SAVE_EVERY", 1)
    with kgserver.Collection(tmp_path, index_url=link.url) as collection:
        add(collection, "a", "b", "c")
        link.up = False
        add(collection, "d")
        collection.add({"id": "a", "title": "Dunes"}, wait=False)
    with kgserver.Collection(tmp_path, index_url=link.url) as collection:
        assert collection.status().documents == 4
        with pytest.raises(UnavailableError, match=r"OpenSearch cluster at .* cannot be reached"):
            collection.search("tides")
        link.up, link.sent = True, 0
        assert found(collection) == ["b", "c", "d"]
        assert link.sent == 2
        assert collection.verify().ok


def test_a_server_starts_without_its_cluster_and_recovers(link, tmp_path):
    link.up = False
    with serving(tmp_path, "--index-url", link.url) as live:
        assert live.writer.post("/api/documents", json=[{"id": "a", "title": "Tides"}]).json()["added"] == 1
        refusal = live.reader.get("/api/search?q=tides")
        assert refusal.status_code == 503 and "OpenSearch" in refusal.json()["detail"]
        link.up = True
        with kgserver.Collection(tmp_path) as through_server:
            assert found(through_server) == ["a"]


@pytest.mark.parametrize("then", [(), ("c",)])
def test_a_lost_index_is_rebuilt(link, direct, tmp_path, then):
    with kgserver.Collection(tmp_path, index_url=link.url) as collection:
        add(collection, "a", "b")
        direct.delete(f"/{indices(direct, collection)[0]}").raise_for_status()
        if then:
            add(collection, *then)
        assert found(collection) == ["a", "b", *then]


def test_a_view_that_expired_is_renewed(opensearch, direct, tmp_path):
    with kgserver.Collection(tmp_path, index_url=opensearch) as collection:
        add(collection, "a")
        old = collection.snapshot
        add(collection, "b")
        direct.request(
            "DELETE", "/_search/point_in_time", json={"pit_id": [old.index.view]}
        ).raise_for_status()
        assert (old.find("a"), old.find("b")) == (0, None)


def test_copies_of_a_collection_share_a_cluster(opensearch, tmp_path):
    with kgserver.Collection(tmp_path / "original", index_url=opensearch) as collection:
        add(collection, "a")
        collection.backup(tmp_path / "backup")
    shutil.copytree(tmp_path / "original", tmp_path / "copied")
    kgserver.Collection.restore(tmp_path / "backup", tmp_path / "restored", index_url=opensearch).close()
    names = "original", "copied", "restored"
    for name in names:
        with kgserver.Collection(tmp_path / name, index_url=opensearch) as collection:
            add(collection, name)
    for name in names:
        with kgserver.Collection(tmp_path / name, index_url=opensearch) as collection:
            assert found(collection) == ["a", name]


def test_moving_there_and_back_never_shows_an_old_index(opensearch, direct, tmp_path):
    with kgserver.Collection(tmp_path) as collection:
        add(collection, "a")
    assert run(tmp_path, "reindex", "--index-url", opensearch).returncode == 0
    assert len(indices(direct, collection)) == 1
    assert not list(tmp_path.rglob("meta.json"))
    expected = ["a"]
    for id, url in (("b", opensearch), ("c", None), ("d", opensearch), ("e", None)):
        with kgserver.Collection(tmp_path, index_url=url) as collection:
            assert found(collection) == expected
            add(collection, id)
            expected.append(id)
    assert len(indices(direct, collection)) == 1
