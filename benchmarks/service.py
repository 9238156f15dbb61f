"""The server under made-up requests and under a crowd. `fuzz=100` is longer, and `load=30` shorter."""

import random
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

import httpx
import psutil

import kgserver
from common import main, megabytes, peer, records, scratch, table
from kg_indexing.iris import document_iri
from live import serving

CLIENTS, DOCUMENTS, SLOTS = 32, 3000, 10


def fuzz(data: Path, examples: int = 10) -> None:
    """Schemathesis, with the token, on every route of the OpenAPI file. Deletions come last."""
    sample = Path(kgserver.__file__).parent / "sample"
    with scratch() as folder:
        with kgserver.Collection(folder / "sample", embedding_model="none") as collection:
            collection.add_ontology(sample / "text-mining.ttl")
            collection.add(sample / "abstracts.jsonl")
        with serving(folder / "sample") as (_, client):
            command = [peer("schemathesis"), "run", f"{client.base_url}/openapi.json", "--seed=1"]
            command += ["--checks=not_a_server_error", "--phases=examples,coverage,fuzzing"]
            command += [f"--max-examples={examples}", "--request-timeout=120"]
            command += [
                "--suppress-health-check=all",
                "-H",
                f"Authorization: {client.headers['authorization']}",
            ]
            codes = [
                subprocess.run([*command, f"--{which}-method=DELETE"], cwd=folder, check=False).returncode
                for which in ("exclude", "include")
            ]
        if any(codes):
            log = (folder / "sample.log").read_text().splitlines()
            sys.exit("\n".join(line for line in log if not line.endswith(" ms")))


def load(data: Path, seconds: int = 300) -> None:
    """Each client rewrites a few documents of its own, so the collection's size stays level."""
    documents = records(data / "pool/astro.jsonl.gz", 2 * DOCUMENTS)
    with scratch() as folder:
        with kgserver.Collection(folder / "astro", embedding_model="none") as collection:
            collection.add_ontology(data / "ontologies/uat.rdf.gz")
            collection.add(documents[:DOCUMENTS])
            collection.complete()
        with serving(folder / "astro") as (pid, client), ThreadPoolExecutor(CLIENTS) as pool:
            end = time.monotonic() + seconds
            clients = [pool.submit(_client, client, number, documents, end) for number in range(CLIENTS)]
            memory = []
            while wait(clients, 0.5).not_done:
                memory.append(megabytes(psutil.Process(pid)))
    counts = sum((each.result() for each in clients), Counter())
    names = sorted({name for name, _ in counts})
    table(["request", "right", "errors"], [(name, counts[name, True], counts[name, False]) for name in names])
    fifths = [memory[len(memory) * part // 5 : len(memory) * (part + 1) // 5] for part in range(5)]
    table(["fifth of the run", "peak MB, with workers"], enumerate((round(max(f)) for f in fifths), 1))
    if not all(right for _, right in counts):
        sys.exit("Some requests failed.")


def _client(like: httpx.Client, number: int, documents: list[dict[str, Any]], end: float) -> Counter[Any]:
    counts: Counter[Any] = Counter()
    chance = random.Random(number)
    with httpx.Client(base_url=like.base_url, headers=like.headers, timeout=120, trust_env=False) as client:
        while time.monotonic() < end:
            record = chance.choice(documents) | {"id": f"client-{number}-{chance.randrange(SLOTS)}"}
            try:
                counts.update((_write if chance.random() < 0.2 else _read)(client, record, chance))
            except httpx.HTTPError as error:
                counts[type(error).__name__, False] += 1
    return counts


def _write(client: httpx.Client, record: dict[str, Any], chance: random.Random) -> Iterator[tuple[str, bool]]:
    yield "add or replace", client.post("/api/documents", json=[record]).is_success
    yield "SPARQL sees the write", _titles(client, record["id"]) == [record["title"]]
    if chance.random() < 0.3:
        yield "remove", client.delete(f"/api/documents/{record['id']}").is_success
        yield "SPARQL sees the write", _titles(client, record["id"]) == []


def _titles(client: httpx.Client, id: str) -> list[str] | None:
    reply = client.get("/sparql", params={"query": f"SELECT * {{ <{document_iri(id)}> dcterms:title ?t }}"})
    return [row["t"]["value"] for row in reply.json()["results"]["bindings"]] if reply.is_success else None


def _read(client: httpx.Client, record: dict[str, Any], chance: random.Random) -> Iterator[tuple[str, bool]]:
    words = " ".join([word for word in record["abstract"].split() if word.isalpha()][:6])
    ranked = f"SELECT * {{ (?d ?score) kg:search ('{words}' 10) . ?d dcterms:title ?title }}"
    method, path, options = chance.choice(
        [
            ("GET", "/api/search", {"params": {"q": words}}),
            ("GET", "/api/documents", {"params": {"offset": chance.randrange(DOCUMENTS), "limit": 20}}),
            ("GET", "/api/status", {}),
            ("GET", "/sparql", {"params": {"query": ranked}}),
            ("POST", "/api/annotate", {"json": record}),
            ("POST", "/api/check", {"json": record}),
            ("POST", "/api/suggest", {"json": record}),
        ]
    )
    reply = client.request(method, path, **options)
    yield f"{method} {path}" + ("" if reply.is_success else f": {reply.text}"), reply.is_success


if __name__ == "__main__":
    main(fuzz, load)
