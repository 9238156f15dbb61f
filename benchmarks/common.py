"""What the benchmarks share. Each is run as `python benchmarks/TOPIC.py DATA [PART...]`."""

import argparse
import gzip
import json
import os
import shutil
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
_TEMPORARY = tempfile.TemporaryDirectory()
CACHE = Path(os.environ.get("BENCH_CACHE") or _TEMPORARY.name).absolute()
"""What is costly to build lasts for one run, unless BENCH_CACHE names a folder to keep it in."""


def main(*parts: Callable[..., None]) -> None:
    """Run the parts that the command line names, or all of them. `PART=VALUE` sets a part's one option."""
    named, script = {part.__name__: part for part in parts}, sys.modules["__main__"]
    if "--list" in sys.argv:
        return print(*named)
    parser = argparse.ArgumentParser(description=script.__doc__)
    parser.add_argument("data", type=Path, help="the folder of evaluation data")
    parser.add_argument("parts", nargs="*", metavar="PART[=VALUE]", help=", ".join(named))
    arguments = parser.parse_args()
    if unknown := {choice.partition("=")[0] for choice in arguments.parts} - set(named):
        parser.error(f"there is no part {min(unknown)}: choose from {', '.join(named)}")
    for choice in arguments.parts or named:
        (name, *values), start = choice.split("=", 1), time.perf_counter()
        print(f"## {Path(script.__file__).stem}:{choice}\n", flush=True)
        named[name](arguments.data.absolute(), *(int(each) if each.isdecimal() else each for each in values))
        print(f"That took {time.perf_counter() - start:,.0f} s.\n", flush=True)
    return None


def cached(name: str, build: Callable[[Path], object]) -> Path:
    """A folder that `build` fills once, for all the parts that name it."""
    folder, done = CACHE / name, CACHE / f"{name}.done"
    if not done.exists():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        build(folder)
        done.touch()
    return folder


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
    start, peak = time.perf_counter(), 0.0
    process = psutil.Popen([str(word) for word in command], cwd=cwd, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        peak = max(peak, megabytes(process))
        with suppress(psutil.TimeoutExpired):
            process.wait(0.2)  # looking more often takes a tenth of a core from the command
    if process.returncode:
        sys.exit(f"{command} ended with {process.returncode}")
    return Cost(time.perf_counter() - start, peak)


def megabytes(process: psutil.Process) -> float:
    """The resident memory of a process and its children together."""
    total = 0
    with suppress(psutil.Error):
        for member in [process, *process.children(recursive=True)]:
            with suppress(psutil.Error):
                total += member.memory_info().rss
    return total / 2**20


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in [header, ["---"] * len(header), *rows]:
        print("|", " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row), "|")
    print(flush=True)
