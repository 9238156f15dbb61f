import json
import os
import resource
import shutil
import subprocess

import pytest

import kgserver
from kg_indexing.iris import DOCUMENTS, document_iri
from kg_ontologies.errors import InputError, StorageError, UnavailableError
from storage import model
from support import COMMAND, SAMPLE, run


@pytest.mark.parametrize("seed", range(3))
def test_a_kill_loses_no_acknowledged_write(tmp_path, seed):
    model.survives_a_kill(tmp_path, seed)


@pytest.mark.parametrize("seed", range(2))
def test_random_writes_and_reopenings_agree_with_the_model(tmp_path, seed):
    state = {}, None
    for round in range(3):
        with kgserver.Collection(tmp_path) as collection:
            assert model.holds(collection, state)
            for step in range(round * 8, round * 8 + 8):
                change = model.write(seed, step, state[0])
                model.perform(collection, *change)
                state = model.after(state, *change)
                assert model.holds(collection, state)
            assert collection.verify().faults == []


def filled(folder):
    with kgserver.Collection(folder) as collection:
        collection.add_ontology(model.release(0), "sky")
        collection.add([{"id": "a", "title": "A pulsar"}, {"id": "b", "title": "A quasar"}])


@pytest.mark.parametrize(
    "pattern", ["derived", "**/arrays.npz", "**/forward.npz", "**/meta.json", "**/*.idx", "**/ontology.npz"]
)
@pytest.mark.parametrize("damage", ["removed", "garbled"])
def test_damaged_derived_files_are_rebuilt(tmp_path, pattern, damage):
    filled(tmp_path)
    paths = list(tmp_path.glob(pattern))
    assert paths
    for path in paths:
        shutil.rmtree(path) if path.is_dir() else path.unlink()
        if damage == "garbled" and path.suffix:
            path.write_bytes(b"garbled")
    with kgserver.Collection(tmp_path) as collection:
        assert [concept.label for concept in collection.get("b").concepts] == ["quasar"]
        assert collection.verify().ok


def test_a_rebuild_does_not_take_a_neighbour_for_a_removed_document(collection):
    collection.add({"id": number, "title": "Made up"} for number in range(258))
    collection.remove("255")
    collection.reindex()
    assert collection.verify().faults == []


def test_an_index_from_an_earlier_day_catches_up(tmp_path):
    filled(tmp_path / "c")
    shutil.copytree(tmp_path / "c/derived", tmp_path / "old")
    with kgserver.Collection(tmp_path / "c") as collection:
        collection.remove("a")
        collection.add({"id": "c", "title": "A nebula"})
    shutil.rmtree(tmp_path / "c/derived")
    shutil.copytree(tmp_path / "old", tmp_path / "c/derived")
    with kgserver.Collection(tmp_path / "c") as collection:
        assert list(model.stored(collection)) == ["b", "c"]
        assert collection.verify().ok


def test_the_files_of_an_index_commit_that_was_cut_short_are_not_in_the_way(tmp_path):
    filled(tmp_path / "c")
    shutil.copytree(tmp_path / "c/derived", tmp_path / "old", ignore=shutil.ignore_patterns(".managed.json"))
    with kgserver.Collection(tmp_path / "c") as collection:
        collection.remove("a")
    shutil.copytree(tmp_path / "old", tmp_path / "c/derived", dirs_exist_ok=True)
    with kgserver.Collection(tmp_path / "c") as collection:
        assert list(model.stored(collection)) == ["b"]
        assert collection.verify().ok


def test_verify_finds_a_missing_triple(tmp_path):
    filled(tmp_path)
    with kgserver.Collection(tmp_path) as collection:
        store = collection.corpus.store
        store.commit(
            delete=[q for q in store.about(document_iri("a"), DOCUMENTS) if "type" in str(q.predicate)]
        )
    done = run(tmp_path, "verify")
    assert done.returncode == 1
    assert "'a' are incomplete" in done.stdout


def test_a_disk_that_takes_no_more_gives_an_error_and_no_damage(tmp_path):
    filled(tmp_path / "c")
    lines = (json.dumps({"id": i, "abstract": os.urandom(500).hex()}) for i in range(1500))
    (tmp_path / "many.jsonl").write_text("\n".join(lines))
    done = subprocess.run(
        [*COMMAND, "add", tmp_path / "many.jsonl", "--data", tmp_path / "c"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000)),
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 1
    assert "Free some disk space" in done.stderr
    assert "Traceback" not in done.stderr
    with kgserver.Collection(tmp_path / "c") as collection:
        assert list(model.stored(collection)) == ["a", "b"]
        assert collection.add(tmp_path / "many.jsonl").added == 1500
        assert collection.verify().ok


def test_writing_goes_on_once_there_is_room_again(collection):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    collection.add({"id": "before", "title": "Made up"})
    resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, limits[1]))
    try:
        with pytest.raises(StorageError, match="Free some disk space"):
            collection.add({"id": "refused", "abstract": os.urandom(50_000).hex()})
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    collection.add({"id": "after", "title": "Made up"})
    assert list(model.stored(collection)) == ["before", "after"]
    assert collection.verify().ok


def test_a_question_is_answered_though_its_model_cannot_be_kept(collection):
    collection.add({"id": "a", "title": "Made up", "year": 2020})
    models = collection.snapshot.models.folder
    shutil.rmtree(models.parent, ignore_errors=True)
    models.parent.touch()
    assert collection.check("Some made up words").verdict == "inconclusive"
    assert [hit.id for hit in collection.search("made").results] == ["a"]


def test_two_commands_at_once_take_turns(tmp_path):
    (tmp_path / "one.jsonl").write_text('{"id": "one", "title": "Made up"}')
    files = [SAMPLE / "abstracts.jsonl", tmp_path / "one.jsonl"]
    commands = [subprocess.Popen([*COMMAND, "add", file, "--data", tmp_path / "c"]) for file in files]
    assert [command.wait() for command in commands] == [0, 0]
    with kgserver.Collection(tmp_path / "c") as collection:
        assert vars(collection.verify()) == {"ok": True, "documents": 61, "faults": []}
        with pytest.raises(UnavailableError, match="Another command"):
            kgserver.Collection(tmp_path / "c", lock_timeout=0)


def test_a_newer_format_is_refused_by_name(tmp_path):
    (tmp_path / "collection.json").write_text('{"format": 7}')
    with pytest.raises(StorageError, match="has format 7"):
        kgserver.Collection(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["collection.json"]


def test_a_folder_with_other_things_in_it_is_left_alone(tmp_path):
    (tmp_path / "scratch").mkdir()
    with pytest.raises(InputError, match="would overwrite"):
        kgserver.Collection(tmp_path)
