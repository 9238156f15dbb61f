"""A folder of each released format keeps opening, whole. Its records are made up."""

import tarfile
from pathlib import Path

import kgserver


def test_format_1(tmp_path):
    with tarfile.open(Path(__file__).with_name("format-1.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    with kgserver.Collection(tmp_path) as collection:
        assert collection.verify().faults == []
        first, second = collection.documents().documents
        assert (first.id, first.year, first.note, second.id) == ("a/1", 2020, "Made up.", "b")
        assert [author.name for author in first.authors] == ["Zed Sample", "Ada Sample"]
        assert first.given_subjects == ["urn:x:hole", "urn:x:neutron"]
        assert [hit.id for hit in collection.search("compact objects").results] == ["a/1"]
        assert [(tag.iri, tag.zone) for tag in collection.zones()] == [("urn:x:compact", "contribution")]
        assert collection.sparql("SELECT ?shelf { ?d <urn:x:shelf> ?shelf }") == [{"shelf": "top"}]
