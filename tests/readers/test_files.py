import gzip
import io
import os
import random
import tracemalloc
import zipfile

import pytest

from kg_indexing.readers import source
from kg_indexing.readers.files import read_path
from kg_indexing.records import Record, Skipped
from kg_ontologies.errors import InputError, KgError, TooLargeError
from readers.exports import EXPORTS, TITLE, read, zipped


def test_a_folder_goes_on_past_files_that_cannot_be_read(tmp_path):
    (tmp_path / "deep").mkdir()
    files = {
        "a.png": b"\x89PNG\0\0",
        ".hidden": b"x",
        "deep/b.ris": EXPORTS["ris"],
        "e.txt": b"Snow is cold.",
    }
    files["e.tsv"] = b"<http://example.org/snow>\tsnow\n"
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    progress = []
    picture, paper, text = read_path(tmp_path, on_progress=lambda *step: progress.append(step))
    assert (picture.source, "format is unknown" in picture.reason) == (str(tmp_path / "a.png"), True)
    assert (paper.title, text.subjects) == (TITLE, ["http://example.org/snow"])
    assert progress == sorted(progress)
    assert progress[-1][0] == progress[-1][1] > 0


def test_a_missing_file_or_an_empty_folder(tmp_path):
    with pytest.raises(InputError, match=r"absent\.ris: No such file"):
        list(read_path(tmp_path / "absent.ris"))
    with pytest.raises(InputError, match="has no files"):
        list(read_path(tmp_path))


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/fd")
def test_a_pipe(tmp_path):
    out, into = os.pipe()
    with os.fdopen(into, "wb") as pipe:
        pipe.write(EXPORTS["ris"])
    with os.fdopen(out):
        assert [record.title for record in read_path(tmp_path / f"/dev/fd/{out}")] == [TITLE]


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (b" \n", "a.ris", "it is empty"),
        (b"[]", "a.json", "no records"),
        (b"Some words", "a.ris", "format is unknown"),
        (b"<html><body>Sign in</body></html>", "a.txt", "no PubMed"),
        (b'[{"title" 1}]', "a.json", "line 1 is not valid JSON"),
        (zipped({"a": "b"}), "a.zip", "unpack it"),
        (b"%PDF-1.4 and no more", "a.pdf", "damaged"),
    ],
)
def test_a_file_that_gives_nothing_is_named_with_the_cause(content, name, cause):
    with pytest.raises(InputError, match=f"^{name}: .*{cause}"):
        read(content, name)


@pytest.mark.parametrize(
    "content",
    [
        "# Our terms\n@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n",
        '<rdf:RDF xmlns:rdf="urn:rdf" xmlns:skos="http://www.w3.org/2004/02/skos/core#"/>',
        "format-version: 1.2\n[Term]\nid: A:1\nname: a made-up term\n",
        "Term\tBroader\nPulsar\tStar\nGiant\tStar\n",
    ],
)
def test_an_ontology_is_no_document(content):
    with pytest.raises(InputError, match="kgserver ontology add"):
        read(content, "terms.txt")


def test_progress_through_an_upload_ends_at_its_size():
    steps, content = [], b'{"title": "Snow"}\n' * 2000
    read(content, on_progress=lambda done, total: steps.append(done / total))
    assert steps == sorted(steps) and 0 < steps[0] < 0.5 and steps[-1] == 1


def test_a_conference_systems_names_and_numbers():
    (record,) = read('[{"pid": 7, "title": "Snow", "authors": [{"first": "Ada", "last": "Sample"}]}]')
    assert (record.source_id, record.authors[0].name) == ("7", "Sample, Ada")


def test_a_file_cut_short_keeps_its_first_records():
    lines = "".join(f'{{"title": "Paper {n}"}}\n' for n in range(9000))
    for content in (gzip.compress(lines.encode())[:-2000], EXPORTS["pubmed"][:-9], EXPORTS["csl"][:-1]):
        *good, last = read(content)
        assert {type(item) for item in good} == {Record}
        assert "the rest of the file was not read" in last.reason


def test_gzip_expansion_is_bounded(monkeypatch):
    monkeypatch.setattr(source, "MAX_EXPANDED", 1 << 20)
    with pytest.raises(TooLargeError, match="unpacks to more"):
        read(gzip.compress(b"Title,Year\n" + b" " * (4 << 20)))


def test_xml_entities_are_neither_expanded_nor_fetched(tmp_path):
    (tmp_path / "note").write_text("private")
    doctype = f'<!DOCTYPE article [<!ENTITY a "grown"><!ENTITY b SYSTEM "{(tmp_path / "note").as_uri()}">]>'
    (record,) = read(doctype.encode() + EXPORTS["jats"].replace(TITLE.encode(), b"&a; &b;"))
    assert record.title == "&a; &b;"


@pytest.mark.parametrize("name", ["ris", "scopus", "jsonl"])
def test_memory_does_not_grow_with_the_file(tmp_path, name):
    def peak(copies):
        (tmp_path / name).write_bytes((EXPORTS[name] + b"\n") * copies)
        tracemalloc.start()
        count = sum(1 for _ in read_path(tmp_path / name))
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert count == copies
        return most

    read(EXPORTS[name])
    assert peak(3000) < peak(1000) + 100_000


def damaged(data, chance):
    if data.startswith(b"PK") and chance.random() < 0.7:
        archive = zipfile.ZipFile(io.BytesIO(data))
        parts = {name: archive.read(name) for name in archive.namelist()}
        name = chance.choice(sorted(parts))
        return zipped(parts | {name: damaged(parts[name], chance)})
    for _ in range(chance.randint(1, 4)):
        at, other = chance.randint(0, len(data)), chance.randint(0, len(data))
        marks = [
            b"",
            b"\n",
            b"\r",
            b"\0",
            b"\\ud800",
            b"null",
            b"99999999999",
            *(bytes([c]) for c in b'"{}[]<>&\\,;@\t'),
        ]
        piece = chance.choice([chance.choice(marks), chance.randbytes(2), data[other : other + 30]])
        data = data[:at] + piece + data[at + chance.choice([0, 0, 1, 1, 8, 60, len(data)]) :]
    return data


@pytest.mark.parametrize("name", EXPORTS)
def test_damaged_files_give_records_or_clear_errors(name):
    chance = random.Random(name)
    for _ in range(int(os.environ.get("FUZZ_ROUNDS", 60))):
        content = gzip.compress(EXPORTS[name], mtime=0) if chance.random() < 0.05 else EXPORTS[name]
        try:
            items = read(damaged(content, chance), chance.choice(["a.txt", "a.csv", "a.jsonl"]))
        except KgError as error:
            items = [Skipped(0, str(error))]
        for item in items:
            if isinstance(item, Skipped):
                assert b"; " in item.reason.encode()  # a cause, then a remedy
            else:
                assert Record.model_validate_json(item.model_dump_json(exclude_unset=True)) == item
