import json
import os
import pty
import subprocess
import sys
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from support import COMMAND, SAMPLE, run


def test_the_main_path(tmp_path):
    assert "167 concepts" in run(tmp_path, "ontology", "add", SAMPLE / "text-mining.ttl").stdout
    assert "60 records: 60 added" in run(tmp_path, "add", SAMPLE / "abstracts.jsonl").stdout
    assert run(tmp_path, "remove", "sample-01").stdout == "1 removed.\n"
    status = json.loads(run(tmp_path, "status", "--json").stdout)
    assert (status["documents"], status["ontologies"][0]["name"]) == (59, "text-mining")
    assert len(run(tmp_path, "export").stdout.splitlines()) == 59


def test_a_bad_line_is_reported_with_its_place(tmp_path):
    (tmp_path / "mixed.jsonl").write_text('{"title": "Good"}\n{"title": oops}\n{"title": "Also good"}\n')
    strict = run(tmp_path / "c", "add", tmp_path / "mixed.jsonl", "--strict")
    assert strict.returncode == 1
    assert "mixed.jsonl:2" in strict.stderr
    assert "Nothing was added" in run(tmp_path / "c", "add", tmp_path / "mixed.jsonl", "--dry-run").stdout
    done = run(tmp_path / "c", "add", tmp_path / "mixed.jsonl")
    assert done.returncode == 0
    assert "3 records: 2 added, 0 updated, 0 merged, 1 skipped" in done.stdout
    assert "mixed.jsonl, line 2" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["add", "gone.jsonl"], "gone.jsonl does not exist"),
        (["ontology", "add", "gone.ttl"], "gone.ttl cannot be read"),
        (["ontology", "remove", "gone"], "No ontology is loaded"),
        (["annotate", "my submission.docx"], "my submission.docx: "),
        (["remove", "gone"], "No document has the id 'gone'"),
        (["status", "--sparql-timeout", "-1"], "KGSERVER_SPARQL_TIMEOUT"),
    ],
)
def test_bad_input_gets_its_cause(tmp_path, arguments, message):
    done = run(tmp_path, *arguments)
    assert done.returncode == 1
    assert message in done.stderr


def test_a_mistyped_folder_is_not_taken_for_an_empty_collection(tmp_path):
    (tmp_path / "notes.txt").touch()
    assert "There is no collection" in run(tmp_path / "typo", "status").stderr
    assert "There is no collection" in run(tmp_path, "ontology", "list").stderr
    assert "does not exist" in run(tmp_path / "typo", "add", "gone.ris").stderr
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_an_ontology_loads_from_a_url(tmp_path):
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=SAMPLE)) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{site.server_port}"
        assert run(tmp_path, "ontology", "add", f"{url}/text-mining.ttl").stdout.startswith(
            "text-mining: 167"
        )
        assert "404" in run(tmp_path, "ontology", "add", f"{url}/gone.ttl").stderr
        site.shutdown()


def test_a_terminal_shows_progress(tmp_path):
    screen, terminal = pty.openpty()
    command = [*COMMAND, "add", SAMPLE / "abstracts.jsonl", "--data", tmp_path]
    subprocess.run(command, stderr=terminal, check=True, env=os.environ | {"TERM": "xterm"})
    assert b"abstracts.jsonl" in os.read(screen, 65536)
    os.close(screen)
    os.close(terminal)


def test_letters_that_the_terminal_lacks_stop_no_command(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    (tmp_path / "Müller").mkdir()
    assert "M?ller: 0 documents" in run(tmp_path / "Müller", "status").stdout


def test_help_imports_nothing_heavy():
    code = "import sys, kgserver.cli.main; print({'numpy', 'pydantic', 'fastapi'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
