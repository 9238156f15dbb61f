import json
from urllib.parse import quote

import pytest

import kgserver
from kg_ontologies.errors import NotFoundError
from support import SAMPLE_RECORDS, run, serving

RECORD = {
    "id": "10.1000/a<b>#c/d\ne\n",
    "title": "Parsing with BERT",
    "authors": [{"name": "Ada Sample"}],
    "own": 1,
}


def test_a_document_is_added_read_and_removed(server):
    path = "/api/documents/" + quote(RECORD["id"], safe="")
    assert server.reader.post("/api/documents", json=[RECORD]).status_code == 401
    summary = server.writer.post("/api/documents", json=[7, RECORD]).json()
    assert (summary["added"], [each["position"] for each in summary["skipped"]]) == (1, [0])
    document = server.reader.get(path).json()
    assert RECORD.items() <= document.items()
    assert "BERT" in [span["text"] for concept in document["concepts"] for span in concept["spans"]]
    assert server.reader.delete(path).status_code == 401
    assert server.writer.delete(path).status_code == 200
    gone = server.reader.get(path)
    assert (gone.status_code, gone.headers["content-type"]) == (404, "application/problem+json")


def test_json_under_another_content_type_is_told_so(server):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    reply = server.reader.post("/api/annotate", content='{"title": "LDA"}', headers=form)
    assert "Content-Type: application/json" in reply.json()["detail"]


def test_documents_are_listed_in_the_order_of_adding(server):
    listing = server.reader.get("/api/documents", params={"limit": 2, "offset": 1}).json()
    assert listing["total"] == 60
    assert listing["documents"] == [SAMPLE_RECORDS[id] | {"doi": None} for id in ("sample-02", "sample-03")]
    assert server.reader.get("/api/documents", params={"limit": 1001}).status_code == 422


@pytest.mark.parametrize("how", ["content", "files"])
def test_a_file_is_uploaded(server, how):
    ris = b"TY  - JOUR\nTI  - A made-up upload\nER  - \n"
    sent = ris if how == "content" else {"file": ("export.txt", ris)}
    assert server.writer.post("/api/upload", **{how: sent}).json()["added"] == 1
    (document,) = server.reader.get("/api/documents", params={"offset": 60}).json()["documents"]
    assert server.writer.delete(f"/api/documents/{document['id']}").json()["title"] == "A made-up upload"


def test_python_and_commands_go_through_the_server_that_holds_the_folder(server, sample):
    with kgserver.Collection(server.folder) as served:
        assert served.get("sample-05").model_dump() == sample.get("sample-05").model_dump()
        summary = served.add([{}, RECORD])
        assert (summary.seen, summary.added, len(summary.skipped)) == (2, 1, 1)
        assert json.loads(run(server.folder, "status", "--json").stdout)["documents"] == 61
        assert served.remove(RECORD["id"]) == 1
        with pytest.raises(NotFoundError, match="No document has the id"):
            served.get(RECORD["id"])
    assert server.reader.post("/internal/remove", json={"ids": ["sample-01"]}).status_code == 401
    assert server.writer.post("/internal/close").status_code == 404


def test_the_demo_serves_the_sample_and_ends_cleanly(tmp_path):
    with serving(tmp_path, command="demo") as demo:
        assert demo.url.startswith("http://127.0.0.1:")
        assert demo.reader.get("/api/status").json()["documents"] == 60
        assert "/api/search" in demo.reader.get("/openapi.json").json()["paths"]
        assert "already in use" in run(tmp_path / "other", "serve", "--port", demo.url.split(":")[2]).stderr
        assert (tmp_path / "token").stat().st_mode & 0o077 == 0
    assert demo.process.returncode == 0
    assert not (tmp_path / "server.json").exists()
