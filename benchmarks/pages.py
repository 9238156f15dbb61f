"""Each page's time beside that of a search through the API.

COLLECTION may name a collection's folder. Without it, one is built of pool/arxiv and MeSH.
"""

import html
import os
import re
import statistics
import time
from pathlib import Path

import httpx

from common import KGSERVER, main, measure, scratch, table
from kgserver.web.links import link
from live import serving

ROUNDS = 15
MOST_RATIO = 3
BROWSER = {"Accept": "text/html"}


def speed(data: Path) -> None:
    with scratch() as temporary:
        folder = Path(os.environ.get("COLLECTION") or build(data, temporary / "collection"))
        with serving(folder) as server:
            compare(server.client)


def build(data: Path, folder: Path) -> Path:
    flags = ("--data", folder, "--embedding-model", "none")
    measure(*KGSERVER, "ontology", "add", data / "ontologies/mesh.ttl.gz", *flags)
    measure(*KGSERVER, "add", data / "pool/arxiv.jsonl.gz", *flags)
    return folder


def compare(client: httpx.Client) -> None:
    size = client.get("/api/status").json()["documents"]
    offsets = range(0, size, max(size // ROUNDS, 1))[:ROUNDS]
    listed = [client.get("/api/documents", params={"limit": 1, "offset": n}).json() for n in offsets]
    rounds = [addresses(client, each["documents"][0]["id"]) for each in listed]
    for address in rounds[0].values():  # Compiles the templates and the kernels.
        fetch(client, address)
    timings = [{name: fetch(client, address) for name, address in each.items()} for each in rounds]
    rows, search = [], statistics.median(each["API search"][0] for each in timings)
    for name in rounds[0]:
        first, whole = (statistics.median(each[name][i] for each in timings) for i in (0, 1))
        verdict = "yes" if first <= MOST_RATIO * search else "no"
        rows.append([name, f"{first:.1f}", f"{first / search:.1f}", verdict, f"{whole:.1f}"])
    print(
        f"{size:,} documents, medians of {len(rounds)}. A page may first show progress, and then the rest.\n"
    )
    table(["Page", "Shown, ms", "Searches", f"Within {MOST_RATIO}", "Complete, ms"], rows)


def addresses(client: httpx.Client, id: str) -> dict[str, str]:
    """The pages around one document. The query is the start of its title."""
    document = client.get("/document", params={"id": id, "format": "json"}).json()
    q = " ".join(document["title"].split()[:4])
    concept = (document["concepts"] or client.get("/api/concepts").json()["results"])[0]["iri"]
    author = link("/author", id=id, name=next((each["name"] for each in document["authors"]), "unknown"))
    return {
        "API search": link("/api/search", q=q),
        "Front": "/",
        "Search": link("/", q=q),
        "Document": link("/document", id=id),
        "Concept": link("/concept", iri=concept),
        "Researcher": client.get(author).headers["location"],
        "Explore": "/explore",
        "Explore a theme": link("/explore", concept=concept, theme=concept),
        "Explore an article": link("/explore", entity=document["iri"]),
        "Annotate: the list": "/annotate",
        "Annotate": link("/annotate", id=id),
        "Annotate: the map": link("/annotate", id=id, view="map"),
        "Check": "/check",
        "SPARQL": "/query",
        "SPARQL result": link("/query", query=f"SELECT * {{ <{document['iri']}> ?p ?o }}"),
        "Collection": "/collection",
        "API reference": "/docs",
    }


def fetch(client: httpx.Client, address: str) -> tuple[float, float]:
    """Milliseconds until the first reply, and until all that the page's script would then fetch is there."""
    start = time.perf_counter()
    text = client.get(address, headers=BROWSER).raise_for_status().text
    first = time.perf_counter()
    parts = map(html.unescape, re.findall(r'data-part href="([^"]+)"', text))
    for part in [address] if "data-waiting" in text else parts:
        client.get(part).raise_for_status()
    return 1000 * (first - start), 1000 * (time.perf_counter() - start)


if __name__ == "__main__":
    main(speed)
