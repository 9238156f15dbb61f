"""What the benchmarks share. Each is run as `python benchmarks/TOPIC.py DATA [PART...]`."""

import argparse
import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import psutil

KGSERVER = [sys.executable, "-m", "kgserver"]


def main(*parts: Callable[[Path], None]) -> None:
    """Run the parts that the command line names, or all of them."""
    named = {part.__name__: part for part in parts}
    parser = argparse.ArgumentParser(description=sys.modules["__main__"].__doc__)
    parser.add_argument("data", type=Path, help="the folder of evaluation data")
    parser.add_argument("parts", nargs="*", help=", ".join(named))
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(named):
        parser.error(f"there is no part {min(unknown)}")
    for name in arguments.parts or named:
        named[name](arguments.data.absolute())


def peer(program: str) -> str:
    """A program of the virtual environment that holds the peers."""
    return str(Path(os.environ.get("PEERS", ".venv-peers")).absolute() / "bin" / program)


def records(path: Path, limit: int | None = None) -> list[dict[str, Any]]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as lines:
        return [json.loads(line) for line in islice(lines, limit)]


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """The peak resident memory of the process and its children together."""


def measure(*command: object, cwd: Path | None = None) -> Cost:
    """Run a command to its end."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen([str(word) for word in command], cwd=cwd, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        with suppress(psutil.TimeoutExpired):
            process.wait(0.2)  # looking more often takes a tenth of a core from the command
    if process.returncode:
        sys.exit(f"{command} ended with {process.returncode}")
    return Cost(time.perf_counter() - start, peak / 2**20)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in [header, ["---"] * len(header), *rows]:
        print("|", " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row), "|")
    print(flush=True)
