"""`serve` and `demo`."""

import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from kg_ontologies.errors import InputError
from kgserver.cli.shell import command, progress_bar, say

if TYPE_CHECKING:
    from kgserver import Collection

SAMPLE = Path(__file__).parent.parent / "sample"

app = typer.Typer()


@command(app, serving=True)
def demo(settings: dict[str, Any]) -> None:
    """Serve a made-up sample collection, from a temporary folder unless --data names a new one."""
    from kgserver import Collection

    with tempfile.TemporaryDirectory(prefix="kgserver-demo-") as temporary:
        data = settings.pop("data") or temporary
        with Collection(data, **settings) as collection:
            first = collection.documents(limit=1).documents
            if first and first[0].id != "sample-01":
                raise InputError(f"{data} holds documents of your own. Give the sample a new folder.")
            say("Indexing the sample. The first run compiles the kernels, and takes longer.", err=True)
            with progress_bar() as progress:
                collection.add_ontology(SAMPLE / "text-mining.ttl", progress=progress)
                collection.add(SAMPLE / "abstracts.jsonl", wait=False, progress=progress)
            serve(collection)


@command(app, creates=True, serving=True)
def serve(collection: "Collection") -> None:
    """Serve the collection over HTTP."""
    from kgserver.http.server import run

    def ready(url: str, token: str) -> None:
        from urllib.parse import quote

        say(f"Serving {collection.folder.path} at {url}")
        say(f"Sign in: {url}/?token={quote(token, safe='')}")
        say(f"API docs: {url}/docs")

    run(collection, ready)
