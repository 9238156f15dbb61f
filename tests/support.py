"""Runs the real command line and the real server."""

import json
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx

import kgserver

SAMPLE = Path(kgserver.__file__).parent / "sample"
SAMPLE_RECORDS = {r["id"]: r for r in map(json.loads, (SAMPLE / "abstracts.jsonl").read_bytes().splitlines())}
COMMAND = [sys.executable, "-m", "kgserver"]


def load_sample(folder):
    collection = kgserver.Collection(folder)
    collection.add_ontology(SAMPLE / "text-mining.ttl")
    collection.add(SAMPLE / "abstracts.jsonl")
    return collection


def run(folder, *arguments, stdin=None):
    """`kgserver ARGUMENTS --data FOLDER`, as a process."""
    command = [*COMMAND, *map(str, arguments), "--data", str(folder)]
    done = subprocess.run(command, capture_output=True, text=True, input=stdin, timeout=300, check=False)
    assert "Traceback" not in done.stderr, done.stderr
    return done


@dataclass
class Live:
    folder: Path
    process: subprocess.Popen
    url: str
    token: str
    reader: httpx.Client
    writer: httpx.Client
    """Sends the token."""


@contextmanager
def serving(folder, *flags, command="serve", stderr=None):
    arguments = [*COMMAND, command, "--data", str(folder), "--port", "0", *flags]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=stderr, text=True) as process:
        try:
            assert process.stdout.readline().startswith("Serving")
            url, token = json.loads((Path(folder) / "server.json").read_bytes()).values()
            options = {"base_url": url, "timeout": 300, "trust_env": False}
            with (
                httpx.Client(**options) as reader,
                httpx.Client(**options, headers={"Authorization": f"Bearer {token}"}) as writer,
            ):
                yield Live(Path(folder), process, url, token, reader, writer)
        finally:
            process.terminate()
