"""The connection to OpenSearch: credentials, retries, bulk requests and points in time."""

import json
import ssl
import time
import weakref
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import Any, TypeAlias

import httpx

from kg_ontologies.errors import InputError, UnavailableError

Json: TypeAlias = dict[str, Any]

BUSY = (429, 502, 503, 504)
PAUSES = (0.0, 0.1, 0.4, 1.5, 4.0)
"""Seconds before each try at a busy cluster."""
TIMEOUT = httpx.Timeout(60, connect=3)
BULK_BYTES = 5_000_000
KEEP_ALIVE = "10m"
MOST_VIEWS = 32
"""A node allows 300 points in time, to all its users together."""

_REMEDIES = {
    401: "Check index_user and index_password.",
    403: "Give index_user all rights on the indices kgserver-*.",
}


class RefusedError(UnavailableError):
    """The cluster answered, with an error."""

    def __init__(self, message: str, code: int) -> None:
        super().__init__(message)
        self.code = code


class Cluster:
    def __init__(
        self, url: str, user: str | None = None, password: str | None = None, ca: Path | None = None
    ) -> None:
        try:
            address = httpx.URL(url)
        except httpx.InvalidURL:
            address = httpx.URL()
        if address.scheme not in ("http", "https") or not address.host:
            raise InputError("--index-url (KGSERVER_INDEX_URL) is no URL. Write it as https://HOST:9200.")
        try:
            trusted = ssl.create_default_context(cafile=ca)
        except OSError as error:
            raise InputError(f"{ca} cannot be read ({error}). Give --index-ca a PEM certificate.") from None
        self.url = address.copy_with(username=None, password=None)
        login = user or address.username, password or address.password
        self._http = httpx.Client(
            base_url=self.url,
            auth=login if any(login) else None,
            verify=trusted,
            timeout=TIMEOUT,
            trust_env=False,
        )
        self._views: dict[str, weakref.ref[object]] = {}
        self._lock = Lock()

    def close(self) -> None:
        self._release(list(self._views))
        self._http.close()

    def call(self, method: str, path: str, body: Json | bytes | None = None) -> Json:
        content = json.dumps(body).encode() if isinstance(body, dict) else body
        headers = {"Content-Type": "application/x-ndjson" if isinstance(body, bytes) else "application/json"}
        for pause in PAUSES:
            time.sleep(pause)
            try:
                response = self._http.request(method, path, content=content, headers=headers)
            except httpx.RequestError as error:
                remedy = (
                    "Name its authority's certificate in index_ca." if "CERTIFICATE" in str(error) else ""
                )
                raise UnavailableError(self.fault(f"cannot be reached ({error})", remedy)) from None
            if response.status_code not in BUSY:
                break
        with suppress(ValueError):
            if response.is_success and isinstance(reply := response.json(), dict):
                return reply
        raise self._refusal(response.status_code, response.text)

    def fault(self, cause: str, remedy: str = "") -> str:
        remedy = remedy or "Try again when it is back."
        return f"The OpenSearch cluster at {self.url} {cause}. {remedy} What was stored is safe."

    def _refusal(self, code: int, reason: object) -> RefusedError:
        cause = f"answers {code}: {str(reason)[:400]}"
        return RefusedError(self.fault(cause, _REMEDIES.get(code, "See its log, and try again.")), code)

    def bulk(self, index: str, documents: Iterable[tuple[int, Json | None]]) -> None:
        """Put documents, or delete those that are None. Whatever a busy cluster turns down is sent again."""
        for actions in _requests(documents):
            for pause in PAUSES:
                time.sleep(pause)
                reply = self.call("POST", f"/{index}/_bulk", b"".join(actions))
                results = [result for item in reply["items"] for result in item.values()]
                failed = [pair for pair in zip(actions, results, strict=True) if "error" in pair[1]]
                actions, faults = [action for action, _ in failed], [result for _, result in failed]
                if not faults or any(fault["status"] not in BUSY for fault in faults):
                    break
            if faults:
                raise self._refusal(faults[0]["status"], faults[0]["error"])

    def view(self, index: str, user: object) -> str:
        """A point in time, which is kept while its user lives and is among the latest."""
        with self._lock:
            living = [view for view, reference in self._views.items() if reference() is not None]
            self._release(list(self._views.keys() - living[1 - MOST_VIEWS :]))
            options = f"keep_alive={KEEP_ALIVE}&allow_partial_pit_creation=false"
            view: str = self.call("POST", f"/{index}/_search/point_in_time?{options}")["pit_id"]
            self._views[view] = weakref.ref(user)
            return view

    def search(self, view: str, body: Json) -> Json:
        """Scored on the statistics of all shards, and never from just some of them."""
        path = "/_search?search_type=dfs_query_then_fetch&allow_partial_search_results=false"
        return self.call("POST", path, body | {"pit": {"id": view, "keep_alive": KEEP_ALIVE}})

    def _release(self, views: list[str]) -> None:
        if views:
            self._views = {view: user for view, user in self._views.items() if view not in views}
            with suppress(UnavailableError):  # they expire by themselves
                self.call("DELETE", "/_search/point_in_time", {"pit_id": views})


def _requests(documents: Iterable[tuple[int, Json | None]]) -> Iterator[list[bytes]]:
    actions: list[bytes] = []
    size = 0
    for number, document in documents:
        lines = (
            [{"index": {"_id": str(number)}}, document] if document else [{"delete": {"_id": str(number)}}]
        )
        actions.append("".join(json.dumps(line) + "\n" for line in lines).encode())
        size += len(actions[-1])
        if size >= BULK_BYTES:
            yield actions
            actions, size = [], 0
    if actions:
        yield actions
