"""Runs a query on a current checkpoint, in a worker, within limits."""

from functools import partial
from inspect import signature
from pathlib import Path

from kg_ontologies.errors import InputError, KgError
from kg_search.sparql.checkpoints import Checkpoints, Source
from kg_search.sparql.messages import Call, Job, Limits, Query
from kg_search.sparql.pool import Pool, Steps


class Endpoint:
    def __init__(self, store: Source, scratch: Path, limits: Limits, workers: int) -> None:
        self._store = store
        self._limits = limits
        self._pool = Pool(workers)
        self._checkpoints = Checkpoints(store, scratch)

    def answer(self, query: Query, abilities: object) -> Steps:
        """`abilities` has the methods that the query's patterns and functions call: see `Abilities`."""
        revision = self._store.revision
        if not (worker := self._pool.take_at_once()):
            yield
            worker = self._pool.take(patience=2 * self._limits.seconds)  # enough to outlast a runaway
        try:
            if not (folder := self._checkpoints.take_at_once(revision)):
                yield
                folder = self._checkpoints.take(revision)
            try:
                return (
                    yield from worker.run(Job(query, str(folder), self._limits), partial(_serve, abilities))
                )
            finally:
                self._checkpoints.give_back(folder)
        finally:
            self._pool.give_back(worker)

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
