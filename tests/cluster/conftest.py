import os
import ssl
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest


@pytest.fixture(scope="session")
def opensearch():
    """The address of a real cluster. The indices that the tests made are deleted at the end."""
    if not (url := os.environ.get("OPENSEARCH_URL")):
        pytest.skip("no OpenSearch: set OPENSEARCH_URL, or run `.ci/opensearch make test`")
    with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
        before = set(client.get("/kgserver-*/_alias").json())
        yield url
        for name in set(client.get("/kgserver-*/_alias").json()) - before:
            client.delete(f"/{name}")


@pytest.fixture
def mock():
    """Starts a server on loopback. `answer(request, body)` gives a status and a body, or None to hang up."""

    def start(answer, tls: ssl.SSLContext | None = None):
        class Handler(BaseHTTPRequestHandler):
            def respond(self):
                if reply := answer(self, self.rfile.read(int(self.headers.get("content-length", 0)))):
                    self.send_response(reply[0])
                    self.end_headers()
                    self.wfile.write(reply[1])

            do_GET = do_PUT = do_POST = do_DELETE = respond

            def log_message(self, *arguments):
                pass

        server = running.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        running.callback(server.shutdown)
        return f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"

    with ExitStack() as running:
        yield start
