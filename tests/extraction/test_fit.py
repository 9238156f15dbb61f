import json

import pytest

from kg_ontologies.errors import InputError, NotFoundError
from support import SAMPLE, run

ABSTRACTS = [
    "We see a neutron star near a dark molecular cloud.",
    "Neutron stars are not in dark molecular clouds.",
    "A dark molecular cloud has no neutron star.",
    "We review the state of the art.",
]


def test_coverage_and_missing_phrases(collection, thesaurus, tmp_path):
    file = tmp_path / "sky.ttl"
    file.write_text(thesaurus("neutron star", "cloud", "comet", "review").turtle)
    with pytest.raises(InputError, match="no documents"):
        collection.fit_ontology(file)
    collection.add([{"id": f"d{i}", "abstract": text} for i, text in enumerate(ABSTRACTS)])

    tried = collection.fit_ontology(file)
    assert collection.ontologies() == []
    assert (tried.documents, tried.concepts_used, tried.concepts) == (4, 2, 4)
    assert (tried.document_coverage, tried.phrase_coverage, tried.concepts_per_document) == (0.75, 0.5, 1.5)
    [missing] = tried.missing
    assert (missing.phrase, missing.documents, missing.broader.label) == ("dark molecular cloud", 3, "cloud")
    assert missing.example in ("d0", "d1", "d2")

    collection.add_ontology(file)
    assert collection.fit_ontology("sky") == collection.fit_ontology()
    assert collection.fit_ontology("sky").missing == tried.missing
    with pytest.raises(NotFoundError, match="These are loaded: sky"):
        collection.fit_ontology("sea")
    with pytest.raises(InputError, match="limit"):
        collection.fit_ontology(limit=-1)


def test_http_and_the_command_line_agree(server):
    file = SAMPLE / "text-mining.ttl"
    loaded = server.reader.get("/api/fit", params={"ontology": "text-mining", "limit": 3}).json()
    assert loaded["document_coverage"] > 0.9
    assert len(loaded["missing"]) == 3

    upload = {
        "content": file.read_bytes(),
        "headers": {"Content-Type": "text/turtle"},
        "params": {"limit": 3},
    }
    assert server.reader.post("/api/fit", **upload).status_code == 401
    assert server.writer.post("/api/fit", **upload).json() == loaded | {"ontology": "upload"}
    assert server.reader.get("/api/fit", params={"ontology": str(file)}).status_code == 404

    printed = run(server.folder, "ontology", "fit", file, "--limit", 3, "--json").stdout
    assert json.loads(printed) == loaded | {"ontology": file.name}
    assert loaded["missing"][0]["phrase"] in run(server.folder, "ontology", "fit").stdout
