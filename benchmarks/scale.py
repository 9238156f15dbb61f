"""The two indexes side by side, and a million documents on one machine. Only `vectors` uses an encoder.

`agreement` and `reuse` need a cluster's address in OPENSEARCH_URL. `million=100000` is smaller.
"""

import json
import os
import random
import statistics
import time
from collections.abc import Callable, Iterator
from itertools import count, islice
from pathlib import Path

import httpx
import numpy as np

from common import KGSERVER, main, measure, records, scratch, table
from kgserver import Collection
from kgserver.settings import Settings
from reuse import outcome, rates, show, submissions_of

os.environ["KGSERVER_EMBEDDING_MODEL"] = "none"


def on_both(ontologies: list[Path], documents: Path, ask: Callable[[Collection], list]) -> dict[str, list]:
    """The answers of one collection, before and after it moves to the cluster."""
    url = os.environ["OPENSEARCH_URL"]
    with scratch() as folder, httpx.Client(base_url=url, trust_env=False, timeout=300) as cluster:
        with Collection(folder) as collection:
            for ontology in ontologies:
                collection.add_ontology(ontology)
            collection.add(documents, wait=False)
            answers = {"tantivy": ask(collection)}
        with Collection(folder, index_url=url) as collection:
            answers["OpenSearch"], size = ask(collection), collection.snapshot.size
            indices = f"/kgserver-{collection.folder.identity()}-*"
        cluster.post(f"{indices}/_flush")
        used = cluster.get(f"{indices}/_stats").json()["_all"]["primaries"]["store"]["size_in_bytes"]
        cluster.delete(indices)
    print(f"OpenSearch holds {used / size:,.0f} bytes a document.\n")
    return answers


def agreement(data: Path) -> None:
    """Queries are titles, and runs of three words from abstracts."""
    pool, chance = data / "pool/astro.jsonl.gz", random.Random(0)
    picked = chance.sample(records(pool), 100)
    queries = {
        "titles": [each["title"] for each in picked],
        "three words": [" ".join(each["abstract"].split()[5:8]) for each in picked],
    }
    cases = [(kind, mode) for kind in queries for mode in ("hybrid", "keywords", "concepts")]

    def ask(collection: Collection) -> list:
        return [
            [{hit.id for hit in collection.search(q, mode=mode).results[:10]} for q in queries[kind]]
            for kind, mode in cases
        ]

    rows = []
    for case, *tops in zip(
        cases, *on_both([data / "ontologies/uat.rdf.gz"], pool, ask).values(), strict=True
    ):
        shares = [len(a & b) / max(len(a), len(b)) for a, b in zip(*tops, strict=True) if a or b]
        rows.append([*case, len(shares), f"{np.mean(shares):.1%}"])
    table(["queries", "mode", "with hits", "top ten shared"], rows)


def reuse(data: Path) -> None:
    submissions = submissions_of(data)
    outcomes = on_both(
        [data / f"ontologies/{name}.ttl.gz" for name in ("mesh", "cso")],
        data / "reuse/corpus.jsonl.gz",
        lambda collection: [outcome(collection.check(each["abstract"])) for each in submissions],
    )
    show({engine: rates(submissions, each) for engine, each in outcomes.items()})


def recombined(pool: list[dict]) -> Iterator[str]:
    """Made-up records: the first half of one abstract, and the second half of another."""
    chance = random.Random(0)
    for number in count():
        first, second = chance.choices(pool, k=2)
        a, b = (each["abstract"].split(". ") for each in (first, second))
        abstract = ". ".join(a[: len(a) // 2] + b[len(b) // 2 :])
        yield json.dumps(first | {"id": f"made-up-{number}", "abstract": abstract}) + "\n"


def megabytes(folder: Path) -> int:
    return round(sum(path.stat().st_size for path in folder.rglob("*")) / 2**20)


def milliseconds(call: Callable[[str], object], texts: list[str]) -> str:
    times = []
    for text in texts:
        start = time.perf_counter()
        call(text)
        times.append(1000 * (time.perf_counter() - start))
    return f"{statistics.median(times):.0f} / {np.percentile(times, 95):.0f}"


def million(data: Path, size: int = 1_000_000) -> None:
    """Each load is one `kgserver add`, with PhySH. A last one shows the rate at the full size."""
    lines, probes = recombined(records(data / "pool/arxiv.jsonl.gz")), records(data / "fields.jsonl.gz")[::6]
    loads, reads = [], []
    with scratch() as folder:
        source = folder / "records.jsonl"
        for name, held, added in (("small", 0, size // 10), ("large", 0, size), ("large", size, size // 10)):
            home = folder / name
            with source.open("w") as file:
                file.writelines(islice(lines, added))
            if not held:
                measure(*KGSERVER, "ontology", "add", data / "ontologies/physh.ttl.gz", "--data", home)
            cost = measure(*KGSERVER, "add", source, "--data", home)
            disk = [megabytes(home / part) for part in ("store", "derived")]
            loads.append(
                [f"{held:,}", f"{added:,}", round(added / cost.seconds), round(cost.megabytes), *disk]
            )
            if not held:
                with Collection(home) as collection:
                    searches = milliseconds(collection.search, [each["title"] for each in probes])
                    checks = milliseconds(collection.check, [each["abstract"] for each in probes])
                cost = measure(*KGSERVER, "search", probes[0]["title"], "--data", home)
                reads.append([f"{added:,}", searches, checks, f"{cost.seconds:.1f}", round(cost.megabytes)])
    table(["held", "added", "a second", "peak MB, with workers", "store, MB", "derived, MB"], loads)
    table(
        ["documents", "search, ms: median / 95%", "check, ms", "`kgserver search`, s", "its peak MB"], reads
    )


def vectors(data: Path, size: int = 1000) -> None:
    with scratch() as folder, Collection(folder, embedding_model=Settings.embedding_model) as collection:
        collection.complete()  # fetches the encoder
        collection.add(records(data / "pool/arxiv.jsonl.gz", size), wait=False)
        start = time.perf_counter()
        collection.complete()
        rate, disk = (
            size / (time.perf_counter() - start),
            sum(p.stat().st_size for p in folder.glob("vectors/*")),
        )
    table(["vectors a second", "bytes a document on disk"], [[round(rate), round(disk / size)]])


if __name__ == "__main__":
    main(agreement, reuse, million, vectors)
