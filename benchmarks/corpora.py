"""The collections that several parts ask questions of. Each is built once."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from shutil import copytree

import numpy as np

from common import cached, scratch
from kgserver import Collection

REAL_VECTORS = 300


def ontology(data: Path, name: str) -> Path:
    return next((data / "ontologies").glob(f"{name}.*.gz"))


def fill_vectors(collection: Collection) -> None:
    """Encoding 100,000 abstracts takes ten minutes. For timing, a few real vectors with noise will do."""
    snapshot, space = collection.snapshot, collection._embeddings.space
    encoder, table = space.encoder, space.table
    missing = table.missing(snapshot.digests)
    real = np.array(
        [encoder.encode(each.title) for each in snapshot.records(snapshot.numbers[:REAL_VECTORS])]
    )
    filler = real[missing % len(real)] + np.random.default_rng(0).normal(
        0, 0.05, (len(missing), real.shape[1])
    )
    table.put(missing, snapshot.digests[missing], filler / np.linalg.norm(filler, axis=1, keepdims=True))


def stored(data: Path, pool: str, *ontologies: str) -> Path:
    """The folder of a whole pool, with filler vectors. A part that writes takes a `copy`."""

    def build(folder: Path) -> None:
        with Collection(folder) as collection:
            collection.complete()  # fetches the encoder
            for name in ontologies:
                collection.add_ontology(ontology(data, name))
            collection.add(data / f"pool/{pool}.jsonl.gz", wait=False)
            fill_vectors(collection)
            collection.complete()

    return cached("-".join([pool, *ontologies]), build)


@contextmanager
def copy(folder: Path) -> Iterator[Path]:
    with scratch() as temporary:
        yield copytree(folder, temporary / folder.name)
