"""What a cluster may answer, played by small servers."""

import base64
import json
import ssl

import pytest
import trustme

import kgserver
from kg_indexing.index import cluster, dsl
from kg_indexing.index.cluster import Cluster
from kg_indexing.index.queries import Boolean, Phrase
from kg_ontologies.errors import InputError, UnavailableError

DOCUMENTS = [(0, {"text": "a"}), (1, {"text": "b"}), (2, None)]


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(cluster, "PAUSES", [0] * len(cluster.PAUSES))


def bulk_server(mock, faults):
    """`faults` has the statuses that a document gets before it is taken."""
    requests = []

    def answer(request, body):
        actions = [line for line in map(json.loads, body.splitlines()) if "text" not in line]
        requests.append([int(each["_id"]) for action in actions for each in action.values()])
        results = [
            {"status": faults[id].pop(), "error": {"type": "turned_down"}}
            if faults.get(id)
            else {"status": 200}
            for id in requests[-1]
        ]
        return 200, json.dumps({"items": [{"index": result} for result in results]}).encode()

    return Cluster(mock(answer)), requests


def test_a_busy_cluster_is_asked_again_but_not_for_ever(mock):
    statuses = iter([429, 503, 200])
    connection = Cluster(mock(lambda *_: (next(statuses, 429), b'{"fine": true}')))
    assert connection.call("GET", "/") == {"fine": True}
    with pytest.raises(UnavailableError, match="answers 429"):
        connection.call("GET", "/")


def test_only_the_failed_part_of_a_bulk_request_is_sent_again(mock):
    connection, requests = bulk_server(mock, {1: [429, 429], 2: [503]})
    connection.bulk("index", DOCUMENTS)
    assert requests == [[0, 1, 2], [1, 2], [1]]


@pytest.mark.parametrize("statuses", [[400], [429] * 9])
def test_a_document_that_is_never_taken_is_an_error(mock, statuses):
    connection, _ = bulk_server(mock, {1: list(statuses)})
    with pytest.raises(UnavailableError, match="turned_down"):
        connection.bulk("index", DOCUMENTS)


def test_bulk_requests_are_bounded(mock, monkeypatch):
    monkeypatch.setattr(cluster, "BULK_BYTES", 60)
    connection, requests = bulk_server(mock, {})
    connection.bulk("index", DOCUMENTS)
    assert requests == [[0, 1], [2]]


def test_tls_and_credentials(mock, tmp_path):
    authority, context, ca = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), tmp_path / "ca.pem"
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(ca)
    right = "Basic " + base64.b64encode(b"kg:s3cret").decode()
    url = mock(lambda request, _: (200 if request.headers["authorization"] == right else 401, b"{}"), context)
    assert Cluster(url, "kg", "s3cret", ca).call("GET", "/") == {}
    assert Cluster(url.replace("//", "//kg:s3cret@"), ca=ca).call("GET", "/") == {}
    with pytest.raises(UnavailableError, match="index_ca"):
        Cluster(url, "kg", "s3cret").call("GET", "/")
    settings = {"index_url": url.replace("//", "//kg:mistyped@"), "index_ca": ca}
    with kgserver.Collection(tmp_path / "collection", **settings) as collection:
        collection.add({"id": "a", "title": "Tides"}, wait=False)
        with pytest.raises(UnavailableError, match="index_password") as refusal:
            collection.get("a")
    assert "mistyped" not in str(refusal.value)


@pytest.mark.parametrize("reply", [(200, b"<html>"), (404, b"{}")])
def test_a_server_that_is_no_cluster(mock, tmp_path, reply):
    with kgserver.Collection(tmp_path, index_url=mock(lambda *_: reply)) as collection:
        collection.add({"id": "a", "title": "Tides"}, wait=False)
        with pytest.raises(UnavailableError, match="OpenSearch"):
            collection.get("a")


def test_bad_settings_are_refused(mock, tmp_path):
    with pytest.raises(InputError, match="is no URL"):
        kgserver.Collection(tmp_path, index_url="no address")
    with pytest.raises(InputError, match="PEM"):
        kgserver.Collection(tmp_path, index_url=mock(lambda *_: None), index_ca=tmp_path / "absent.pem")


def test_too_many_phrases_are_refused():
    with pytest.raises(InputError, match="Use fewer"):
        dsl.translate(Boolean(should=[Phrase("text", ["a", str(n)]) for n in range(2000)]))
