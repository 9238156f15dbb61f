"""A real server, for the benchmarks that speak HTTP."""

import json
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import httpx

from common import KGSERVER


class Server(NamedTuple):
    pid: int
    client: httpx.Client
    """Sends the token."""


@contextmanager
def serving(folder: Path, encoder: bool = False) -> Iterator[Server]:
    command = [*KGSERVER, "serve", "--data", str(folder), "--port", "0"]
    command += [] if encoder else ["--embedding-model", "none"]
    with (
        (folder.parent / f"{folder.name}.log").open("w") as log,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log) as process,
    ):
        try:
            assert process.stdout and process.stdout.readline(), Path(log.name).read_text()
            url, token = json.loads((folder / "server.json").read_bytes()).values()
            headers = {"Authorization": f"Bearer {token}"}
            with httpx.Client(base_url=url, headers=headers, timeout=300, trust_env=False) as client:
                yield Server(process.pid, client)
        finally:
            process.terminate()
