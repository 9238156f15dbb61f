import gzip
import json
import logging

import pytest
from fastapi import Depends, FastAPI, Request
from fastapi.testclient import TestClient
from hypothesis import given
from hypothesis import strategies as st

from kg_ontologies.errors import NotFoundError
from kgserver.http import operations, problems
from kgserver.http.access import Guard, writer
from kgserver.http.bodies import nesting
from kgserver.settings import Settings

TOKEN = "a-token-for-tests"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
OURS, OTHER = "http://127.0.0.1:8000", "https://other.example"
NETWORK = {"host": "0.0.0.0"}


def client(**options):
    app = FastAPI()

    @app.get("/read")
    @app.get("/reconcile")
    def read(limit: int = 1):
        return {}

    @app.post("/echo")
    async def echo(request: Request):
        return len(await request.body())

    @app.post("/write", dependencies=[Depends(writer)])
    def write():
        return {}

    @app.get("/fail/{text}")
    def fail(text: str):
        raise NotFoundError("No such thing.") if text == "known" else ValueError(text)

    problems.install(app)
    app.add_middleware(Guard, settings=Settings(**options), token=TOKEN)
    operations.install(app, lambda: 7)
    return TestClient(app, base_url=OURS, follow_redirects=False)


@pytest.mark.parametrize(
    ("options", "headers", "read", "write"),
    [
        ({}, {}, 200, 401),
        ({}, BEARER, 200, 200),
        ({}, {"Authorization": "Bearer wröng".encode()}, 200, 401),
        ({}, {"Host": "[::1]:8000"}, 200, 401),
        ({}, {"X-Forwarded-For": "127.0.0.1"}, 401, 401),
        ({}, {"Forwarded": "for=192.0.2.1"}, 401, 401),
        ({}, {"Via": "1.1 proxy", **BEARER}, 200, 200),
        ({}, {"Host": "rebound.example"}, 403, 403),
        ({}, {"Host": "rebound.example", "X-Forwarded-For": "192.0.2.1"}, 401, 401),
        ({}, {"Origin": OURS}, 200, 401),
        ({}, {"Origin": OTHER, **BEARER}, 403, 403),
        ({}, {"Origin": "http://127.0.0.1:3000"}, 403, 403),
        ({}, {"Origin": "null"}, 403, 403),
        ({}, {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"}, 403, 403),
        ({}, {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 200, 401),
        ({"allowed_origins": [OTHER]}, {"Origin": OTHER}, 200, 401),
        ({"allowed_origins": [OTHER]}, {"Origin": OTHER + ".test"}, 403, 403),
        ({"allowed_hosts": ["kg.example"]}, {"Host": "kg.example"}, 401, 401),
        (NETWORK, {}, 401, 401),
        (NETWORK, {"Host": "kg.example", **BEARER}, 200, 200),
        ({**NETWORK, "public_read": True}, {"Host": "kg.example"}, 200, 401),
        ({**NETWORK, "public_read": True}, {"Origin": OTHER}, 403, 403),
        ({**NETWORK, "public_read": True, "allowed_hosts": ["kg.example"]}, {"Host": "x.example"}, 403, 403),
    ],
)
def test_who_reads_and_who_writes(options, headers, read, write):
    http = client(**options)
    statuses = (
        http.get("/read", headers=headers).status_code,
        http.post("/write", headers=headers).status_code,
    )
    assert statuses == (read, write)
    assert http.get("/health", headers=headers).status_code == 200


def test_cors():
    preflight = {"Origin": OTHER, "Access-Control-Request-Method": "POST"}
    closed, listed = client(), client(allowed_origins=[OTHER], **NETWORK)
    assert "access-control-allow-origin" not in closed.options("/write", headers=preflight).headers
    reply = listed.options("/write", headers=preflight | {"Access-Control-Request-Headers": "authorization"})
    assert (reply.status_code, reply.headers["access-control-allow-origin"]) == (204, OTHER)
    assert reply.headers["access-control-allow-headers"] == "authorization"
    reply = closed.get("/reconcile", headers={"Origin": OTHER})
    assert (reply.status_code, reply.headers["access-control-allow-origin"]) == (200, "*")


@pytest.mark.parametrize("way", ["link", "form"])
def test_signing_in_serves_only_our_own_pages(way):
    http = client(allowed_origins=[OTHER], **NETWORK)
    assert "<form" in http.get("/read", headers={"Accept": "text/html"}).text
    assert http.get("/?token=wrong").status_code == 401
    reply = http.get(f"/?token={TOKEN}") if way == "link" else http.post("/signin", data={"token": TOKEN})
    assert (reply.status_code, reply.headers["location"]) == (303, "/")
    assert "HttpOnly" in reply.headers["set-cookie"] and TOKEN not in reply.headers["set-cookie"]
    assert http.get("/read").status_code == 200
    assert http.post("/write", headers={"Origin": OURS}).status_code == 200
    assert http.post("/write", headers={"Origin": OTHER}).status_code == 401
    assert http.post("/write").status_code == 401


def test_body_limits():
    http = client(max_body_mb=1, max_upload_mb=2)
    body, file = b" " * (2**20 + 1), {"Content-Type": "text/turtle"}
    zipped = {"Content-Encoding": "gzip"}
    assert http.post("/echo", content=body[1:]).json() == 2**20
    assert http.post("/echo", content=body, headers=file).status_code == 413
    assert http.post("/echo", content=iter([body])).status_code == 413
    assert http.post("/echo", content=body, headers=file | BEARER).status_code == 200
    assert http.post("/echo", content=body * 2, headers=file | BEARER).status_code == 413
    assert http.post("/echo", content=gzip.compress(b"abc"), headers=zipped).json() == 3
    assert http.post("/echo", content=gzip.compress(body), headers=zipped).status_code == 413
    assert http.post("/echo", content=b"abc", headers=zipped).status_code == 400
    assert http.post("/echo", content=b"abc", headers={"Content-Encoding": "br"}).status_code == 415
    assert "nests" in http.post("/echo", content=b"[" * 65).json()["detail"]


def depth(value):
    if not isinstance(value, list | dict):
        return 0
    return 1 + max(map(depth, value.values() if isinstance(value, dict) else value), default=0)


TEXTS = st.text('[]{}"\\a')


@given(st.recursive(TEXTS, lambda inner: st.lists(inner) | st.dictionaries(TEXTS, inner), max_leaves=12))
def test_nesting_agrees_with_a_parser(value):
    assert nesting(json.dumps(value).encode()) == depth(value)


@pytest.mark.parametrize(
    ("path", "status"),
    [("/fail/known", 404), ("/nowhere", 404), ("/write", 405), ("/read?limit=x", 422), ("/fail/other", 500)],
)
def test_every_error_is_a_problem_document(path, status):
    reply = client().get(path)
    assert reply.headers["content-type"] == "application/problem+json"
    assert reply.status_code == reply.json()["status"] == status
    assert reply.json()["detail"]


def test_logs_and_metrics_hold_no_text_and_no_token(caplog):
    http, words = client(), "unpublished"
    with caplog.at_level(logging.INFO, "kgserver"):
        http.get(f"/fail/{words}?q={words}")
        http.get(f"/?token={TOKEN}")
    logged = "".join(record.getMessage() for record in caplog.records if record.name.startswith("kgserver"))
    metrics = http.get("/metrics").text
    assert "ValueError" in logged and "GET /fail/{text} 500" in logged
    assert 'route="/fail/{text}",status="500"} 1.0' in metrics and "kgserver_documents 7.0" in metrics
    assert words not in logged + metrics and TOKEN not in logged + metrics
    assert http.get("/ready").status_code == 200
