"""Every feature through Python, the command line, HTTP and its page; and what starting costs.

The encoder is the default one, and the stored vectors are filler. `arxiv=10000` stops at that size.
"""

import json
import os
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from math import isnan, nan
from pathlib import Path
from time import perf_counter
from typing import Any
from unittest.mock import patch

import psutil

from common import KGSERVER, main, megabytes, records, scratch, table
from corpora import copy, fill_vectors, ontology, stored
from features import Feature, probes, questions, run, send, visit, writes
from kg_ontologies.errors import KgError
from kgserver import Collection
from live import serving

ROUNDS = 10
CELL_SECONDS = 0.4
"""A feature is repeated until its repeats have taken this long."""
SLOW_SECONDS = 3
"""A job that takes Python longer is not run again: no interface adds anything that matters to it."""
WHOLE = ("Cluster all", "Fit", "Learn", "Export")
"""These read the whole collection, and have no other input to repeat them with."""


def seconds(call: Callable[..., object], *arguments: object) -> float:
    start = perf_counter()
    call(*arguments)
    return perf_counter() - start


def timings(call: Callable[[Any], object], inputs: list[Any]) -> list[float]:
    """A call that fails is NaN, so that the rest of a long run is not lost."""
    times: list[float] = []
    for each in filter(None, inputs):
        try:
            if sum(times[1:]) < CELL_SECONDS:
                times.append(seconds(call, each))
        except (AssertionError, KgError) as error:
            print(error, file=sys.stderr)
            return [nan]
    return times


def cell(times: list[float]) -> str:
    shown = [*times[:1], *([statistics.median(times[1:])] if times[1:] else [])]
    return " / ".join(f"{1000 * each:,.{int(each < 0.01)}f}" for each in shown)


def matrix(folder: Path, unseen: list[dict[str, Any]]) -> list[str]:
    """Python goes first, so its first call pays for what is then kept on disk. Returns what failed."""
    with Collection(folder) as collection:
        size, found = collection.snapshot.size, list(probes(collection, unseen, 5 * ROUNDS))
    times: dict[str, dict[str, list[float]]] = {}

    def through(interface: str, call: Callable[[Any], object], rounds: int = ROUNDS) -> None:
        written = found[ROUNDS + Feature._fields.index(interface) :: 4]  # no other round asks about these
        files = (folder.with_name(f"new-{size}-{interface}-{i}.jsonl") for i in range(rounds))
        calls = [questions(a) | writes(b, file) for a, b, file in zip(found, written, files, strict=False)]
        for name in calls[0]:
            row, inputs = times.setdefault(name, {}), [getattr(each[name], interface) for each in calls]
            if name in WHOLE:
                inputs = inputs[: sum(row.get("python", [])) < SLOW_SECONDS]
            row[interface] = timings(call, inputs)

    with Collection(folder) as collection:
        through("python", lambda call: call(collection))
    through("command", partial(run, folder), rounds=1)
    with serving(folder, encoder=True) as server:
        through("http", partial(send, server.client))
        through("page", partial(visit, server.client))
    header = [f"{size:,} documents; ms, first / median", "Python", "Command", "HTTP", "Page"]
    table(header, ([name, *map(cell, row.values())] for name, row in times.items()))
    return [name for name, row in times.items() if isnan(sum(map(sum, row.values())))]


def grown(data: Path, pool: str, ontologies: list[str], sizes: list[int], unseen: str) -> None:
    documents, others = records(data / f"pool/{pool}.jsonl.gz", max(sizes)), records(data / unseen)[::-5]
    with scratch() as temporary:
        folder, failed = temporary / "collection", []
        for held, size in zip([0, *sizes], sizes, strict=False):
            with Collection(folder) as collection:
                collection.complete()  # fetches the encoder
                for name in [] if held else ontologies:
                    collection.add_ontology(ontology(data, name))
                collection.remove(
                    [each.id for each in collection.snapshot.stream() if each.id.startswith("new-")]
                )
                collection.add(documents[:size], wait=False)
                fill_vectors(collection)
                collection.complete()
            failed += matrix(folder, others)
    if failed:
        sys.exit(f"Failed: {'; '.join(failed)}")


def arxiv(data: Path, most: int = 100_000) -> None:
    grown(data, "arxiv", ["physh"], [n for n in (1_000, 10_000) if n < most] + [most], "fields.jsonl.gz")


def pubmed(data: Path, size: int = 6_000) -> None:
    grown(data, "pubmed", ["mesh"], [size], "subjects/mesh-test.jsonl.gz")


def wordnet(data: Path, size: int = 3_000) -> None:
    grown(data, "reuters", ["wordnet"], [size], "pool/reuters.jsonl.gz")


def six(data: Path, size: int = 3_000) -> None:
    grown(data, "arxiv", ["uat", "mesh", "cso", "stw", "msc", "physh"], [size], "fields.jsonl.gz")


def start(data: Path) -> None:
    """On pool/arxiv with MeSH. The first run of each has no compiled kernel, as after an install."""
    commands = [[*KGSERVER, "--help"], [sys.executable, "-c", "import spacy"]]
    pairs = [[seconds(subprocess.check_output, command) for command in commands] for _ in range(7)]
    ours, spacy = map(statistics.median, zip(*pairs, strict=True))
    table(["`--help`, s", "`import spacy`, s", "ratio"], [[ours, spacy, ours / spacy]])

    folder, queries = stored(data, "arxiv", "mesh"), ["neural networks for protein folding", "blood flow"]

    def command(query: str) -> float:
        return seconds(run, folder, ["search", query])

    def first_reply(query: str) -> float:
        began = perf_counter()
        with serving(folder, encoder=True) as server:
            server.client.get("/api/search", params={"q": query}).raise_for_status()
            return perf_counter() - began

    ways = {"`kgserver search`": command, "`kgserver serve`, to its first search's reply": first_reply}
    rows = [[name, *_compilations(way, queries)] for name, way in ways.items()]
    table(["", "first run, s", "compilations", "second run, s", "compilations"], rows)


def _compilations(timed: Callable[[str], float], queries: list[str]) -> Iterator[float]:
    """Each run's time, and the functions that numba's own trace shows it to compile."""
    with scratch() as folder:
        for i, query in enumerate(queries):
            trace = folder / f"{i}.json"
            with patch.dict(os.environ, NUMBA_CACHE_DIR=str(folder), NUMBA_CHROME_TRACE=str(trace)):
                yield timed(query)
            events = json.loads(trace.read_bytes())
            yield sum(each["ph"] == "B" and each["name"].startswith("translate_bytecode") for each in events)


def memory(data: Path) -> None:
    """A server that holds pool/arxiv with MeSH answers each kind of request in turn."""
    with copy(stored(data, "arxiv", "mesh")) as folder:
        with Collection(folder) as collection:
            (probe,) = probes(collection, records(data / "fields.jsonl.gz"), 1)
        features, rows = questions(probe) | writes(probe, folder.with_name("new.jsonl")), []
        with serving(folder, encoder=True) as server:
            process = psutil.Process(server.pid)
            for name in sorted(features, key=WHOLE.__contains__):
                if request := features[name].http:
                    spent = seconds(send, server.client, request)
                    rows.append([name, spent, process.memory_info().rss // 2**20, round(megabytes(process))])
    table(["After its first", "s", "resident MB", "with SPARQL's workers"], rows)


if __name__ == "__main__":
    main(arxiv, pubmed, wordnet, six, start, memory)
