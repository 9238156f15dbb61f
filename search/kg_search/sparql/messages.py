"""What the server and a worker say to each other, pickled over the worker's standard streams.

The server sends a `Job`. The worker may send any number of `Call`s, each answered with a value or a
`KgError`, and ends with an `Answer` or a `KgError`.
"""

import pickle
from typing import IO, Any, NamedTuple

FUNCTIONS = {
    "conceptSimilarity": "concept_similarity",
    "documentSimilarity": "document_similarity",
    "representativity": "representativity",
    "isUnder": "is_under",
}
"""Each function of our vocabulary, and the method of `Abilities` that computes it."""


class Limits(NamedTuple):
    seconds: float
    memory_mb: int
    result_mb: float
    service_hosts: tuple[str, ...] = ()


class Query(NamedTuple):
    text: str
    accept: str = "*/*"
    """As in the HTTP header."""
    default_graphs: tuple[str, ...] = ()
    named_graphs: tuple[str, ...] = ()


class Job(NamedTuple):
    query: Query
    checkpoint: str
    limits: Limits


class Call(NamedTuple):
    """Asks for a method of `Abilities`."""

    method: str
    arguments: tuple[object, ...]


class Answer(NamedTuple):
    media_type: str
    body: bytes


def send(stream: IO[bytes], message: object) -> None:
    pickle.dump(message, stream)
    stream.flush()


def receive(stream: IO[bytes]) -> Any:
    return pickle.load(stream)
