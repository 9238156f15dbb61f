"""Runs a query on a current checkpoint, in a worker, within limits."""

from functools import partial
from inspect import signature
from pathlib import Path

from kg_ontologies.errors import InputError, KgError
from kg_search.sparql.checkpoints import Checkpoints, Source
from kg_search.sparql.messages import Answer, Call, Job, Limits, Query
from kg_search.sparql.pool import Pool


class Endpoint:
    def __init__(self, store: Source, scratch: Path, limits: Limits, workers: int) -> None:
        self._limits = limits
        self._pool = Pool(workers)
        self._checkpoints = Checkpoints(store, scratch)

    def answer(self, query: Query, abilities: object) -> Answer:
        """`abilities` has the methods that the query's patterns and functions call: see `Abilities`."""
        # Patience outlasts one runaway query, so that those queued behind it are answered.
        with self._pool.worker(2 * self._limits.seconds) as worker, self._checkpoints.current() as folder:
            return worker.run(Job(query, str(folder), self._limits), partial(_serve, abilities))

    def close(self) -> None:
        self._pool.close()
        self._checkpoints.close()


def _serve(abilities: object, call: Call) -> object:
    method = getattr(abilities, call.method)
    try:
        return method(*call.arguments)
    except KgError as error:
        return error
    except TypeError:
        parameters = signature(method).parameters
        if len(call.arguments) == len(parameters):
            raise
        return InputError(
            f"The function for {call.method.replace('_', ' ')} takes ({', '.join(parameters)})."
        )
