"""Subject suggestion on UAT and MeSH, beside Annif's ensemble of MLLM and Omikuji, weighted 1:3.

A part's option narrows it to one set, as in quality=uat. Annif is slow to train, so BENCH_CACHE is worth
setting: it keeps both systems, with the time that each took. Annif needs NLTK's punkt_tab, in NLTK_DATA.
"""

import gzip
import json
import runpy
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import numpy as np

from common import KGSERVER, cached, main, measure, peer, records, scratch, table
from kg_ontologies.arrays import Rows
from kg_ontologies.measures import Measure
from kg_search.suggestion import usi
from kg_search.suggestion.bags import read_texts
from kg_search.suggestion.blend import current_blend
from kg_search.suggestion.tables import best
from kgserver import Collection, Record
from live import serving

ONTOLOGIES = {"uat": "uat.rdf.gz", "mesh": "mesh.ttl.gz"}
SETS = " ".join(ONTOLOGIES)
TIMED, WARM_UP = 600, 10
PROJECTS = {
    "mllm": "backend=mllm\nanalyzer=snowball(english)",
    "omikuji": "backend=omikuji\nanalyzer=snowball(english)",
    "ensemble": "backend=ensemble\nsources=mllm:1,omikuji:3",
}
ANNIF_RATES = """
import json, sys, time
from annif.corpus import Document
from annif.registry import AnnifRegistry
project = AnnifRegistry("projects.cfg", "data", False).get_project("ensemble")
warm_up, *parts = [[Document(text) for text in part] for part in json.load(sys.stdin)]
project.suggest(warm_up)
for size, part in zip((1, 32), parts):
    start = time.perf_counter()
    for i in range(0, len(part), size):
        project.suggest(part[i : i + size]).filter(limit=10)
    print(len(part) / (time.perf_counter() - start))
"""


def text(record: dict[str, Any]) -> str:
    return " ".join(f"{record.get('title', '')} {record.get('abstract', '')}".split())


def part(data: Path, name: str, which: str) -> list[dict[str, Any]]:
    return records(data / f"subjects/{name}-{which}.jsonl.gz")


def trained(name: str, train: Callable[[Path], float]) -> tuple[Path, float]:
    """A system's folder, and the seconds from the files to its first suggestion."""
    folder = cached(name, lambda folder: (folder / "seconds").write_text(str(train(folder))))
    return folder, float((folder / "seconds").read_text())


def ours(data: Path, name: str) -> tuple[Path, float]:
    def train(folder: Path) -> float:
        steps = [
            ["ontology", "add", data / "ontologies" / ONTOLOGIES[name], "--name", name],
            ["add", data / f"subjects/{name}-train.jsonl.gz"],
            ["suggest", text(part(data, name, "test")[0])],
        ]
        flags = ["--data", folder, "--embedding-model", "none"]
        return sum(measure(*KGSERVER, *step, *flags).seconds for step in steps)

    return trained(f"subjects-{name}", train)


def configure(path: Path, projects: dict[str, str]) -> None:
    sections = (f"[{id}]\nname={id}\nlanguage=en\nvocab=subjects\n{own}\n" for id, own in projects.items())
    path.write_text("\n".join(sections))


def annif(data: Path, name: str) -> tuple[Path, float]:
    def train(folder: Path) -> float:
        configure(folder / "projects.cfg", PROJECTS)
        vocabulary = folder / Path(ONTOLOGIES[name]).stem
        vocabulary.write_bytes(gzip.decompress((data / "ontologies" / ONTOLOGIES[name]).read_bytes()))
        for which in ("train", "test"):
            lines = [f"{text(r)}\t<{'> <'.join(r['subjects'])}>\n" for r in part(data, name, which)]
            (folder / f"{which}.tsv").write_text("".join(lines), "utf-8")
        (folder / "first.txt").write_text(text(part(data, name, "test")[0]), "utf-8")
        steps = [
            ["load-vocab", "subjects", vocabulary, "--language", "en"],
            ["train", "mllm", "train.tsv", "--jobs", "0"],
            ["train", "omikuji", "train.tsv", "--jobs", "0"],
            ["suggest", "ensemble", "first.txt"],
        ]
        return sum(measure(peer("annif"), *step, cwd=folder).seconds for step in steps)

    return trained(f"annif-{name}", train)


def annif_eval(folder: Path, project: str, *flags: str) -> list[float]:
    names = ["F1@5", "NDCG@5"]
    metrics = [word for name in names for word in ("--metric", name)]
    measure(
        peer("annif"),
        "eval",
        project,
        "test.tsv",
        "--metrics-file",
        "scores.json",
        *metrics,
        *flags,
        cwd=folder,
    )
    scores = json.loads((folder / "scores.json").read_text())
    return [scores[name] for name in names]


def quality(data: Path, sets: str = SETS) -> None:
    rows, bands = [], []
    for name in sets.split():
        tests = part(data, name, "test")
        ways: dict[str, dict[str, Any]] = {
            "blend, top 5": {"limit": 5},
            "blend, concise set": {"concise": True},
            "USI, up to 5": {"method": "usi", "limit": 5},
            "USI, concise set": {"method": "usi"},
        }
        with Collection(ours(data, name)[0], embedding_model="none") as collection:
            scored = {way: collection.evaluate_suggest(tests, **options) for way, options in ways.items()}
            pairs = [
                (each.score, each.iri in record["subjects"])
                for record, found in zip(tests, collection.suggest_many([*map(text, tests)]), strict=True)
                for each in found.results
            ]
        with scratch() as bare, Collection(bare, embedding_model="none") as collection:
            collection.add_ontology(data / "ontologies" / ONTOLOGIES[name])
            scored["no indexed document, top 5"] = collection.evaluate_suggest(tests, limit=5)
        rows += [(name, way, s.precision, s.recall, s.f1, s.ndcg, s.semantic) for way, s in scored.items()]
        scores, right = np.array(pairs).T
        fifths = [np.minimum(scores * 5 // 1, 4) == fifth for fifth in range(5)]
        bands.append([name, *(f"{scores[each].mean():.2f}: {right[each].mean():.2f}" for each in fifths)])
    table(["set", "method", "precision", "recall", "F1", "nDCG", "semantic"], rows)
    table(["mean score: share right", "0-0.2", "0.2-0.4", "0.4-0.6", "0.6-0.8", "0.8-1"], bands)


def peers(data: Path, sets: str = SETS) -> None:
    """Both are scored by `annif eval`: ours through its `http` back end."""
    rows = []
    for name in sets.split():
        folder, _ = annif(data, name)
        rows.append((name, "Annif", *annif_eval(folder, "ensemble")))
        with serving(ours(data, name)[0]) as server:
            endpoint = server.client.base_url.join(f"/v1/projects/{name}/suggest")
            configure(folder / "remote.cfg", {"remote": f"backend=http\nendpoint={endpoint}"})
            rows.append((name, "kgserver", *annif_eval(folder, "remote", "--projects", "remote.cfg")))
    table(["set", "system", "F1@5", "nDCG@5"], rows)


def rate(texts: list[str], size: int, suggest: Callable[[list[str]], object]) -> float:
    start = time.perf_counter()
    for i in range(0, len(texts), size):
        suggest(texts[i : i + size])
    return len(texts) / (time.perf_counter() - start)


def speed(data: Path, sets: str = SETS) -> None:
    """Run it twice after an install: the first run compiles the kernels."""
    rows = []
    for name in sets.split():
        (folder, seconds), (their_folder, their_seconds) = ours(data, name), annif(data, name)
        texts = [*map(text, part(data, name, "test"))]
        timed = texts[WARM_UP : WARM_UP + TIMED]
        parts = texts[:WARM_UP], timed[::2], timed[1::2]
        with Collection(folder, embedding_model="none") as collection:
            collection.suggest_many(parts[0])
            rates = rate(parts[1], 1, collection.suggest_many), rate(parts[2], 32, collection.suggest_many)
        command = [peer("python"), "-c", ANNIF_RATES]
        printed = subprocess.check_output(command, input=json.dumps(parts).encode(), cwd=their_folder)
        theirs = map(float, printed.split()[-2:])
        for way, our, their in zip(("one at a time", "in batches of 32"), rates, theirs, strict=True):
            rows.append((name, f"texts a second, {way}", round(our), round(their), our / their))
        rows.append(
            (name, "seconds from files to a suggestion", seconds, their_seconds, seconds / their_seconds)
        )
    table(["set", "measure", "kgserver", "Annif", "ratio"], rows)


def selection(data: Path, sets: str = SETS) -> None:
    """USI's kernel against the naive algorithm, both compiled, with 20 neighbours."""
    naive = numba.njit(runpy.run_path(str(Path(__file__).parents[1] / "tests/suggest/naive.py"))["select"])
    rows = []
    for name in sets.split():
        cases = []
        with Collection(ours(data, name)[0], embedding_model="none") as collection:
            snapshot, theme = collection.snapshot, collection.snapshot.theme()
            blend, lin = current_blend(snapshot, theme), Measure(theme.ontology)
            for each in read_texts(snapshot, theme, [Record(**r) for r in part(data, name, "test")[:30]]):
                subjects = theme.subjects(
                    blend.pool.numbers[best(blend.pool.similarities(snapshot, each), 20)]
                )
                concepts, renumbered = np.unique(subjects.values, return_inverse=True)
                neighbours, start = (
                    Rows(subjects.starts, renumbered.astype(np.int32)),
                    np.ones(len(concepts), bool),
                )
                cases.append(
                    (
                        lin.matrix(concepts, concepts),
                        neighbours,
                        start,
                        np.zeros(len(concepts), np.float32),
                        blend.usual_size,
                    )
                )
        milliseconds, chosen = [], []
        for select in (usi.select, naive):
            select(*cases[0])
            began = time.perf_counter()
            chosen.append([select(*case).tolist() for case in cases])
            milliseconds.append(1000 * (time.perf_counter() - began) / len(cases))
        assert chosen[0] == chosen[1]
        rows.append((name, *milliseconds, f"1/{milliseconds[1] / milliseconds[0]:.0f}"))
    table(["set", "ms, incremental", "ms, naive", "ratio"], rows)


if __name__ == "__main__":
    main(quality, peers, speed, selection)
