"""The process that runs queries. It imports little, so that a killed one is soon replaced."""

import io
import os
import resource
import select
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from pyoxigraph import Literal, NamedNode, QueryTriples, Store

from kg_ontologies.errors import InputError, KgError, TooLargeError
from kg_ontologies.namespaces import KG, PREFIXES
from kg_search.sparql.federation import confine
from kg_search.sparql.formats import GRAPH_FORMATS, RESULT_FORMATS, negotiate
from kg_search.sparql.messages import FUNCTIONS, Answer, Call, Job, Query, receive, send
from kg_search.sparql.patterns import Patterns
from kg_search.sparql.slips import explain
from kg_search.sparql.syntax import BASE, named_node, parse_without


class Reply(io.BytesIO):
    def __init__(self, megabytes: float) -> None:
        self._megabytes = megabytes

    def write(self, data: Any) -> int:
        if self.tell() + len(data) > self._megabytes * 2**20:
            raise TooLargeError(
                f"The result is over {self._megabytes} MB. Page it with LIMIT and OFFSET, read a whole "
                "graph from /store, or raise sparql_max_result_mb."
            )
        return super().write(data)


def main() -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    threading.Thread(target=_die_with_parent, daemon=True).start()
    while True:
        job: Job = receive(sys.stdin.buffer)
        signal.setitimer(signal.ITIMER_REAL, job.limits.seconds)  # the kernel ends us, whatever we are in
        reply: Answer | KgError
        try:
            reply = _answer(job)
        except KgError as error:
            reply = error
        except MemoryError:
            os.abort()  # as Oxigraph does
        signal.setitimer(signal.ITIMER_REAL, 0)
        send(sys.stdout.buffer, reply)


def _die_with_parent() -> None:
    hangup = select.poll()
    hangup.register(sys.stdin, select.POLLHUP)
    hangup.poll()
    os._exit(0)


@lru_cache(maxsize=1)
def _open(checkpoint: str, memory_mb: int) -> Store:
    """Opening starts threads whose stacks would count against the cap, so that is lifted meanwhile."""
    _, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
    resource.setrlimit(resource.RLIMIT_DATA, (ceiling, ceiling))
    store = Store.read_only(checkpoint)
    cap = memory_mb * 2**20
    resource.setrlimit(resource.RLIMIT_DATA, (min(cap, ceiling) if ceiling > 0 else cap, ceiling))
    return store


def _answer(job: Job) -> Answer:
    store = _open(job.checkpoint, job.limits.memory_mb)
    reply = Reply(job.limits.result_mb)
    faults: list[KgError] = []
    try:
        results = _run(store, job.query, job.limits.service_hosts, faults)
        chosen = _format(job.query.accept, isinstance(results, QueryTriples))
        results.serialize(reply, chosen)
    except SyntaxError as error:
        raise explain(error, job.query.text) from None
    except (RuntimeError, OSError, ValueError) as error:
        raise InputError(f"The query failed: {error}") from None
    if faults:
        raise faults[0]
    return Answer(chosen.media_type, reply.getvalue())


def _run(store: Store, query: Query, hosts: Sequence[str], faults: list[KgError]) -> Any:
    patterns = Patterns(store, _ask, lambda part: _run(store, query._replace(text=part), hosts, faults))
    # This comes last, so that it checks the text that will run.
    text, offline = confine(patterns.expand(query.text), hosts)
    functions: dict[NamedNode, Any] = {
        NamedNode(KG + name): _function(method, faults) for name, method in FUNCTIONS.items() if name in text
    }
    return store.query(
        text, base_iri=BASE, prefixes=PREFIXES, custom_functions=functions, **_dataset(query, offline)
    )


@lru_cache(maxsize=64)
def _format(accept: str, graph: bool) -> Any:
    return negotiate(accept, GRAPH_FORMATS) if graph else negotiate(accept, RESULT_FORMATS)


def _dataset(query: Query, text: str) -> dict[str, Any]:
    """The request's dataset, else the query's, else all graphs. Oxigraph's union would override FROM."""
    if query.default_graphs or query.named_graphs:
        return {
            "default_graph": [named_node(iri) for iri in dict.fromkeys(query.default_graphs)],
            "named_graphs": [named_node(iri) for iri in dict.fromkeys(query.named_graphs)],
        }
    if "from" in text.lower():
        try:
            parse_without("from", text)
        except SyntaxError:
            return {}
    return {"use_default_graph_as_union": True}


def _ask(method: str, *arguments: object) -> Any:
    send(sys.stdout.buffer, Call(method, arguments))
    value = receive(sys.stdin.buffer)
    if isinstance(value, KgError):
        raise value
    return value


def _function(method: str, faults: list[KgError]) -> Callable[..., Literal | None]:
    """Oxigraph swallows a function's exceptions, so those that the user should see are kept in `faults`."""

    @lru_cache(maxsize=100_000)
    def call(*terms: NamedNode | Literal) -> Literal | None:
        try:
            value = None if faults else _ask(method, *(term.value for term in terms))
        except KgError as error:
            faults.append(error)
            return None
        return None if value is None else Literal(value)

    return call


if __name__ == "__main__":
    main()
