import json

import pytest
import requests
from annif_client import AnnifClient

from kgserver import Collection
from suggest.library import EX, jargon, labels, paper, stock
from support import run, serving

HERON = " ".join(["heron", *jargon("heron")])
ODD = b"""@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
<urn:odd:1> a skos:Concept ; skos:prefLabel "larch" ;
    skos:definition "<script>x</script>" ; skos:notation "7.1" ."""


@pytest.fixture(scope="module")
def live(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    with Collection(folder) as collection:
        stock(collection, 40).add_ontology(ODD, "odd", filename="odd.ttl")
    with serving(folder) as server:
        yield server


@pytest.fixture
def annif(live, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    return AnnifClient(f"{live.url}/v1/")


def test_suggest_map_and_review(live):
    def suggested(**request):
        return [each["label"] for each in live.reader.post("/api/suggest", json=request).json()["results"]]

    assert suggested(abstract=HERON, limit=1) == ["heron"]
    assert {EX + label for label in suggested(neighbours=["p2"])} == set(paper(2)["subjects"])
    tile = live.reader.post("/api/suggest/map", json={"title": HERON, "tiles": 2}).json()["tiles"][0]
    assert set(suggested(title=HERON, point=[tile["x"], tile["y"]])) == {c["label"] for c in tile["subjects"]}
    assert live.reader.get("/api/suggest/replacements?concept=bird&limit=1").json()[0]["label"] == "falcon"
    assert live.reader.post("/api/suggest", json={}).status_code == 400

    verdict = {"id": "p7", "reject": suggested(id="p7", ontology="nature", limit=1), "ontology": "nature"}
    assert live.reader.post("/api/reviews", json=verdict).status_code == 401
    assert not live.writer.post("/api/reviews", json=verdict).json()["reviews"][0]["accepted"]
    assert verdict["reject"][0] not in suggested(id="p7", ontology="nature")


def test_a_collection_on_a_served_folder(live):
    with Collection(live.folder) as collection:
        assert labels(collection.suggest(HERON, within=["bird"], limit=1)) == ["heron"]
        assert len(collection.subject_map(HERON, tiles=2).tiles) == 4
        assert collection.evaluate_suggest([paper(1000)], "nature").documents == 1
        assert EX + "bird" in collection.review("p8", ["bird"]).given_subjects


def test_the_command_line(live, tmp_path):
    assert '"heron"; given to p' in run(live.folder, "suggest", HERON, "--limit", 1).stdout
    assert EX + "tree" in run(live.folder, "review", "p9", "--replace", "bird", "--with", "tree").stdout
    test = tmp_path / "test.jsonl"
    test.write_text("\n".join(json.dumps(paper(number)) for number in range(1000, 1010)))
    scored = json.loads(
        run(live.folder, "evaluate", "suggest", test, "--ontology", "nature", "--json").stdout
    )
    assert scored["documents"] == 10 and scored["recall"] > 0.8


def test_annifs_own_client(annif, live):
    assert annif.api_info["version"]
    assert [project["project_id"] for project in annif.projects] == ["nature", "odd"]
    assert annif.get_project("nature")["is_trained"]
    (first,) = annif.suggest("nature", HERON, limit=1)
    assert (first["uri"], first["label"], first["notation"]) == (EX + "heron", "heron", None)
    assert annif.suggest("nature", HERON, threshold=first["score"]) == [first]
    assert annif.suggest("odd", "a larch")[0]["notation"] == "7.1"
    assert annif.suggest("nature", "") == []
    assert live.reader.post("/v1/projects/nature/suggest", json={"text": HERON}).status_code == 400
    batch = annif.suggest_batch("nature", [{"text": " "}, {"text": HERON, "document_id": "h"}], limit=1)
    assert batch == [{"document_id": None, "results": []}, {"document_id": "h", "results": [first]}]
    with pytest.raises(ValueError, match="No ontology is named"):
        annif.suggest("absent", HERON)


def test_annifs_learn_is_a_write(annif, live):
    documents = [
        {"text": "moraine serac firn", "subjects": [{"uri": EX + "glacier", "label": "glacier"}]},
        {},
    ]
    with pytest.raises(requests.HTTPError, match="401"):
        annif.learn("nature", documents)
    before = live.reader.get("/api/status").json()["documents"]
    annif._headers["Authorization"] = f"Bearer {live.token}"
    assert [annif.learn("nature", documents).status_code for _ in range(2)] == [204, 204]
    assert live.reader.get("/api/status").json()["documents"] == before + 1
    assert annif.suggest("nature", "a serac")[0]["label"] == "glacier"


def test_reconciliation(live):
    queries = {
        "whole": {"query": "Heron"},
        "slip": {"query": "sycamoer", "limit": 1},
        "twice": {"query": "larch", "limit": 1},
        "typed": {"query": "larch", "type": "odd"},
        "long": {"query": "heron " * 200},
        "empty": {},
    }
    foreign = {"Origin": "http://localhost:3333"}
    reply = live.reader.post("/reconcile", data={"queries": json.dumps(queries)}, headers=foreign)
    assert reply.headers["access-control-allow-origin"] == "*"
    assert {key: [(c["id"], c["match"]) for c in each["result"]] for key, each in reply.json().items()} == {
        "whole": [(EX + "heron", True)],
        "slip": [(EX + "sycamore", False)],
        "twice": [(EX + "larch", False)],
        "typed": [("urn:odd:1", True)],
        "long": [],
        "empty": [],
    }
    assert set(reply.json()["whole"]["result"][0]) == {"id", "name", "description", "score", "match", "type"}
    assert live.reader.get("/reconcile", params={"queries": json.dumps(queries)}).json() == reply.json()
    assert live.reader.post("/reconcile", data={"queries": "{"}).status_code == 400


def test_the_manifest_leads_to_autocomplete_and_preview(live):
    manifest = live.reader.get("/reconcile").json()
    assert manifest["versions"] == ["0.2"] and manifest["identifierSpace"] and manifest["schemaSpace"]

    def completed(kind, **parameters):
        service = manifest["suggest"][kind]
        reply = live.reader.get(service["service_url"] + service["service_path"], params=parameters)
        return [each["id"] for each in reply.json()["result"]]

    assert completed("entity", prefix="lar") == [EX + "larch", "urn:odd:1"]
    assert completed("entity", prefix="lar", cursor=1) == ["urn:odd:1"]
    assert completed("type", prefix="na") == ["nature"]
    odd, heron = (
        live.reader.get(manifest["preview"]["url"].replace("{{id}}", id)).text
        for id in ("urn:odd:1", EX + "heron")
    )
    assert "&lt;script&gt;" in odd and "<script>" not in odd
    assert "bird" in heron and "Paper" not in heron
