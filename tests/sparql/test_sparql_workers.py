import json
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg_indexing.store import Store, block
from kg_ontologies.errors import ForbiddenError, InputError, KgError, TooLargeError, UnavailableError
from kg_search.sparql.endpoint import Endpoint
from kg_search.sparql.formats import RESULT_FORMATS, NotAcceptableError, negotiate
from kg_search.sparql.messages import Limits, Query
from kg_search.sparql.pool import finish

NUMBERS = " ".join(map(str, range(300)))
PRODUCT = " ".join(f"VALUES ?{name} {{ {NUMBERS} }}" for name in "abcd")
RUNAWAY = f"SELECT (COUNT(*) AS ?n) {{ {PRODUCT} }}"
LIMITS = Limits(seconds=30, memory_mb=100, result_mb=1)


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    store = Store(tmp_path_factory.mktemp("store"))
    graphs = {None: "default", "urn:one": "one", "urn:two": "two"}
    store.commit(b"".join(block(graph, f'<urn:s> <urn:p> "{text}" .\n') for graph, text in graphs.items()))
    return store


@pytest.fixture(scope="module")
def endpoint(store, tmp_path_factory):
    with closing(Endpoint(store, tmp_path_factory.mktemp("scratch"), LIMITS, 2)) as endpoint:
        yield endpoint


def values(endpoint, text, **options):
    rows = json.loads(finish(endpoint.answer(Query(text, **options), None)).body)["results"]["bindings"]
    return sorted(term["value"] for row in rows for term in row.values())


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("SELECT ?o { ?s <urn:p> ?o }", {}, ["default", "one", "two"]),
        (
            "SELECT ?from { ?s <urn:p> ?from FILTER(?from != 'FROM <urn:one>') } # FROM",
            {},
            ["default", "one", "two"],
        ),
        ("SELECT ?o FROM <urn:one> { ?s <urn:p> ?o }", {}, ["one"]),
        ("PREFIX u: <urn:> SELECT(?o AS ?x)fromu:two{ ?s <urn:p> ?o }", {}, ["two"]),
        ("SELECT ?o FROM <urn:one> { GRAPH ?g { ?s <urn:p> ?o } }", {}, []),
        ("SELECT ?o FROM NAMED <urn:one> { ?s <urn:p> ?o }", {}, []),
        ("SELECT ?o FROM NAMED <urn:one> { GRAPH ?g { ?s <urn:p> ?o } }", {}, ["one"]),
        ("SELECT ?o FROM <urn:one> { ?s <urn:p> ?o }", {"default_graphs": ("urn:two", "urn:two")}, ["two"]),
        ("SELECT ?o { GRAPH ?g { ?s <urn:p> ?o } }", {"default_graphs": ("urn:two",)}, []),
        (
            "SELECT ?o { { ?s ?p ?o } UNION { GRAPH ?g { ?s ?p ?o } } }",
            {"named_graphs": ("urn:two",)},
            ["two"],
        ),
    ],
)
def test_datasets(endpoint, text, options, expected):
    assert values(endpoint, text, **options) == expected


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        (f"SELECT * {{ {PRODUCT} }}", TooLargeError, "over 1 MB"),
        (f"SELECT * {{ {PRODUCT} }} ORDER BY ?a", TooLargeError, "100 MB of memory"),
        ("ASK " + "{" * 20000 + "}" * 20000, InputError, "nests too deeply"),
        ("SELECT * {\n\n ?s ?p }", InputError, "line 3"),
        ("SELECT * { ?s wdt:P31 ?o }", InputError, "prefix wdt:"),
        ("SELECT ?x {} GROUP BY ?y", InputError, "variable that is unbound"),
        ("SELECT (<urn:f>(1) AS ?x) {}", InputError, "urn:f"),
        ("PREFIX a: <urn:> # soon\ninsert data { a:s a:p 1 }", InputError, "/store"),
        ("", InputError, "line 1"),
    ],
    ids=range(9),
)
def test_a_bad_query_costs_one_error(endpoint, text, error, message):
    with pytest.raises(error, match=message):
        values(endpoint, text)
    assert values(endpoint, "SELECT (1 AS ?x) {}") == ["1"]


def test_an_idle_worker_ends_and_is_replaced(store, tmp_path, monkeypatch):
    monkeypatch.setattr("kg_search.sparql.pool.IDLE_SECONDS", 0.3)
    others = set(psutil.Process().children())
    with closing(Endpoint(store, tmp_path, LIMITS, 1)) as endpoint:
        for _ in range(2):
            assert values(endpoint, "SELECT (1 AS ?x) {}") == ["1"]
            deadline = time.monotonic() + 30
            while set(psutil.Process().children()) - others:
                assert time.monotonic() < deadline
                time.sleep(0.05)


def test_others_go_on_beside_a_runaway(store, tmp_path):
    with (
        closing(Endpoint(store, tmp_path, LIMITS._replace(seconds=2), 2)) as endpoint,
        ThreadPoolExecutor() as pool,
    ):
        runaway = pool.submit(values, endpoint, RUNAWAY)
        answered = 0
        while not runaway.done():
            answered += values(endpoint, "SELECT (1 AS ?x) {}") == ["1"]
            time.sleep(0.05)
        assert answered > 1
        with pytest.raises(UnavailableError, match="time limit of 2 s"):
            runaway.result()


def test_a_query_sees_each_write_and_old_checkpoints_go(tmp_path):
    store = Store(tmp_path / "store")
    with closing(Endpoint(store, tmp_path, LIMITS, 2)) as endpoint:
        for count in range(1, 4):
            store.commit(block(None, f"<urn:s> <urn:p> {count} ."))
            assert len(values(endpoint, "SELECT ?o { <urn:s> <urn:p> ?o }")) == count
            assert len(list(tmp_path.glob("sparql-*"))) == 1
    assert not list(tmp_path.glob("sparql-*"))


def test_a_busy_worker_dies_with_its_parent(store, tmp_path):
    store.checkpoint(tmp_path / "copy")
    text = RUNAWAY.replace(
        "{", "{ OPTIONAL { ?s kg:under <urn:c> }", 1
    )  # its call tells us that it has started
    script = f"""
from kg_search.sparql.messages import *
from kg_search.sparql.pool import Worker, finish
worker = Worker()
job = Job(Query({text!r}), {str(tmp_path / "copy")!r}, {LIMITS!r})
finish(worker.run(job, lambda call: print(worker._process.pid, flush=True) or []))
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        worker = parent.stdout.readline().decode().strip()
        time.sleep(0.3)
        parent.send_signal(signal.SIGKILL)
    assert worker

    def running():
        with suppress(FileNotFoundError, ProcessLookupError), open(f"/proc/{worker}/stat") as stat:  # noqa: PTH123
            return stat.read().rpartition(") ")[2][0] != "Z"

    deadline = time.monotonic() + 10
    while running() and time.monotonic() < deadline:
        time.sleep(0.05)
    if running():
        os.kill(int(worker), signal.SIGKILL)
        pytest.fail("The worker outlived its parent.")


@pytest.fixture(scope="module")
def remote():
    """A stand-in endpoint that notes who calls it."""
    calls = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            calls.append(self.path)
            self.rfile.read(int(self.headers["Content-Length"]))
            body = b'?x\n"far"\n'
            self.send_response(307 if self.path == "/moved" else 200)
            self.send_header("Location", f"{url}/elsewhere")
            self.send_header("Content-Type", "text/tab-separated-values")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield url, calls
        server.shutdown()


@pytest.mark.parametrize(
    "text",
    [
        "ASK { SERVICE <URL> {} }",
        "ASK { sErViCe SILENT<URL>{} }",
        "PREFIX m: <URL> ASK { SERVICEm:x {} }",
        "ASK { ?s ?p ?o OPTIONAL { ?s ?p trueSERVICE<URL>{} } }",
        "PREFIX m: <URL> PREFIX SEqVICEm: <urn:> PREFIX servicem: <urn:> ASK { SERVICEm:x {} }",
        "PREFIX : <URL> ASK { FILTER(1<2)SERVICE:x#>\n{} }",
        "ASK { FILTER(1<'>') SERVICE <URL> {} FILTER('a') }",
        "ASK { VALUES ?u { <URL> } SERVICE ?u {} }",
        "BASE <URL> ASK { SERVICE <x> {} }",
        r"ASK { \u0053ERVICE <URL> {} }",
        "LOAD <URL>",
    ],
)
def test_service_calls_nobody_by_default(endpoint, remote, text):
    url, calls = remote
    calls.clear()
    with pytest.raises((ForbiddenError, InputError)):
        finish(endpoint.answer(Query(text.replace("URL", url + "/")), None))
    assert not calls


def test_the_word_service_is_harmless(endpoint):
    text = """PREFIX service: <urn:service:> # SERVICE <urn:x> {}
    SELECT ?service ?SERVICE { BIND("SERVICE <urn:x> {}" AS ?service) BIND(service:service AS ?SERVICE) }"""
    assert values(endpoint, text) == ["SERVICE <urn:x> {}", "urn:service:service"]


def test_service_reaches_a_listed_host_and_no_further(store, tmp_path, remote):
    url, calls = remote
    calls.clear()
    limits = LIMITS._replace(service_hosts=(url.removeprefix("http://"),))
    with closing(Endpoint(store, tmp_path, limits, 1)) as endpoint:
        assert values(endpoint, f"PREFIX r: <{url}/> SELECT ?x {{ SERVICE r:from {{ ?x ?p ?o }} }}") == [
            "far"
        ]
        finish(endpoint.answer(Query(f"ASK {{ SERVICE SILENT <{url}/from> {{ ?x ?p ?o }} }}"), None))
        for other in (url.replace("127.0.0.1", "localhost"), url.replace("//", f"//{url[7:]}@")):
            with pytest.raises(ForbiddenError):
                values(endpoint, f"SELECT * {{ SERVICE <{other}> {{}} }}")
        with pytest.raises(InputError):
            values(endpoint, f"SELECT * {{ SERVICE <{url}/moved> {{ ?x ?p ?o }} }}")
    assert calls == ["/from", "/from", "/moved"]


class Nothing:
    def under(self, concept):
        return []

    def search(self, text, limit):
        return []


PIECES = [*"()[]{};.,'#\n5²", "?s", "kg:search", "kg:under", "<urn:c>", "'x'", "'\\u'", "SERVICE", "FROM"]


@given(st.lists(st.sampled_from(PIECES), max_size=12))
def test_any_text_gets_an_answer_or_a_refusal(endpoint, pieces):
    try:
        finish(endpoint.answer(Query("ASK { ?s " + " ".join(pieces) + " }"), Nothing()))
    except KgError as error:
        assert error.status < 500


@pytest.mark.parametrize(
    ("accept", "expected"),
    [
        ("", "application/sparql-results+json"),
        ("text/*", "text/csv"),
        ("*/*, text/csv", "text/csv"),
        ("text/csv;q=0.2, application/sparql-results+xml;q=0.9", "application/sparql-results+xml"),
        ("text/csv;q=0, text/*", "text/tab-separated-values"),
    ],
)
def test_negotiation(accept, expected):
    assert negotiate(accept, RESULT_FORMATS) == RESULT_FORMATS[expected]


def test_nothing_acceptable():
    with pytest.raises(NotAcceptableError):
        negotiate("image/png", RESULT_FORMATS)
