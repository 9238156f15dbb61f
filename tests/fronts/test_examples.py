"""Runs the examples of the README and of every page under docs/, each page from top to bottom.

A page starts in a new folder. That holds the made-up files of `example_files.py`, and the sample collection
(with its ontology `text-mining`) as `kgserver-data`. Every fenced block names its language:

- `sh`: each command has to succeed; `check` may exit with a verdict. A plain `kgserver ... [> FILE]` runs in
  this process, and anything else in bash. `curl` fails on an HTTP error. Variables do not outlast a command.
- `python`: the blocks of a page share their names, and `collection` is the open `kgserver-data`.
- `sparql`: the query has to give a row, a triple, or true. So has a query of `kgserver sparql`.
- `text`, `json`, `csv`, `turtle` and the like are only shown.

A server is started on `kgserver-data` at `kgserver serve`, or at the first example that holds
`http://127.0.0.1:8000`, which then stands for its address. `$TOKEN` is its token.

A comment on the line before a block, which readers do not see, changes what happens:

    <!-- not run: it needs Docker -->     The block is left out.
    <!-- file: school.ttl -->             The block, in any language, is first saved under this name.
    <!-- no collection -->                `kgserver-data` is deleted first.
"""

import io
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack, redirect_stdout
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import kgserver
from fronts.example_files import FILES
from kgserver.cli.main import app
from support import load_sample, serving

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
DATA = Path("kgserver-data")
ADDRESS = "http://127.0.0.1:8000"
SHOWN = {"text", "json", "csv", "tsv", "turtle", "xml", "yaml", "ini", "nginx"}
VERDICTS = {3, 4, 5, 6}


def examples(page):
    """The line, the language, the text and the comment of each fenced block."""
    text = page.read_text()
    lines = ["", *text.split("\n")]
    for token in MarkdownIt().parse(text):
        if token.type == "fence":
            comment = re.fullmatch(r"\s*<!-- (.*) -->", lines[token.map[0]])
            yield token.map[0] + 1, token.info, token.content, comment[1] if comment else ""


def commands(script):
    """Each command with its words. One goes on after a backslash, and inside quotes."""
    command = ""
    for line in script.replace("\\\n", "").splitlines(keepends=True):
        command += line
        try:
            words = shlex.split(command, comments=True)
        except ValueError:
            continue
        if words:
            yield command, words
        command = ""
    assert not command, "a quote is left open"


class Reader:
    """Does what a page says, in the current folder."""

    def __init__(self):
        self.serving, self.live, self.names = ExitStack(), None, {}

    def follow(self, language, text, comment):
        if re.fullmatch("not run: .+", comment):
            return
        if comment.startswith("file: "):
            Path(comment.removeprefix("file: ")).write_text(text)
        elif comment == "no collection":
            self.serving.close()
            self.live = None
            shutil.rmtree(DATA)
        else:
            assert not comment, "an unknown comment"
        if language not in SHOWN:
            assert language in ("sh", "python", "sparql"), "name the block's language"
            getattr(self, language)(text)

    def serve(self, *flags):
        self.live = self.live or self.serving.enter_context(serving(DATA, *flags))

    def addressed(self, text):
        if ADDRESS not in text:
            return text
        self.serve()
        return text.replace(ADDRESS, self.live.url)

    def sh(self, script):
        for command, words in commands(script):
            arguments, output = (words[:-2], words[-1]) if words[-2:-1] == [">"] else (words, os.devnull)
            if words[:2] == ["kgserver", "serve"]:
                self.serve(*words[2:])
            elif words[0] == "kgserver" and not any(
                re.fullmatch(r"[|<>&;]+|\$.*|\S*\*\S*", a) for a in arguments
            ):
                Path(output).write_bytes(self.kgserver(arguments[1:]))
            else:
                self.bash(self.addressed(command))

    def kgserver(self, arguments):
        with redirect_stdout(io.TextIOWrapper(io.BytesIO(), write_through=True)) as printed:
            code = app(arguments, prog_name="kgserver", standalone_mode=False)
        assert not code or (arguments[0] == "check" and code in VERDICTS), arguments
        if arguments[0] == "sparql":
            query = next(each for each in arguments if "{" in each or Path(each).is_file())
            self.sparql(query if "{" in query else Path(query).read_text())
        return printed.buffer.getvalue()

    def bash(self, command):
        curl = 'curl() { command curl --fail-with-body --silent --show-error --noproxy "*" "$@"; }\n'
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        variables = os.environ | {"PATH": path, "TOKEN": self.live.token if self.live else ""}
        subprocess.run(
            ["bash", "-euo", "pipefail", "-c", curl + command], env=variables, check=True, timeout=300
        )

    def python(self, code):
        code = self.addressed(code)
        with ExitStack() as opened:
            if not re.search(r"\bCollection\(", code):
                self.names["collection"] = opened.enter_context(kgserver.Collection(DATA))
            exec(code, self.names)

    def sparql(self, query):
        with kgserver.Collection(DATA) as collection:
            assert collection.sparql(query), "the query gives nothing"


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    for name, content in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    load_sample(folder / DATA).close()
    return folder


@pytest.fixture
def reader(start, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(start, tmp_path / "work"))
    reader = Reader()
    with reader.serving:
        yield reader


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_examples_run(page, reader):
    for line, *example in examples(page):
        try:
            reader.follow(*example)
        except Exception as error:
            error.add_note(f"In the example at {page.relative_to(ROOT)}:{line}")
            raise


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("sh", "kgserver search --no-such-flag"),
        ("sh", "kgserver remove no-such-id"),
        ("sh", "kgserver sparql 'ASK { ?d kg:year 1066 }'"),
        ("sh", "cat no-such-file | sort"),
        ("python", "collection.no_such_method()"),
        ("sparql", "SELECT ?d { ?d kg:year 1066 }"),
        ("", "kgserver status"),
    ],
)
def test_a_wrong_example_fails(reader, language, text):
    with pytest.raises(Exception):  # noqa: B017 - each fails in its own way
        reader.follow(language, text, "")
