"""The index on an OpenSearch cluster. The forward index, which rescoring reads, stays in the folder."""

import logging
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np

from kg_indexing.files import replace_file
from kg_indexing.folder import Folder
from kg_indexing.index import dsl
from kg_indexing.index.base import BaseIndex
from kg_indexing.index.cluster import Cluster, Json, RefusedError
from kg_indexing.index.engine import EMPTY, MOST_YEARS, Changes, Journal
from kg_indexing.index.entries import Entry
from kg_indexing.index.forward import Forward
from kg_indexing.index.queries import Between, Boolean, Hits, OneOf, Query
from kg_ontologies.arrays import Ints
from kg_ontologies.errors import UnavailableError

WINDOW = 10_000
"""The most hits that OpenSearch gives at once."""

log = logging.getLogger(__name__)


class Index(BaseIndex):
    """A write never fails for the cluster's sake. The index lags, and a later commit catches up."""

    def __init__(self, cluster: Cluster, home: Folder, folder: Path, language: str, journal: Journal) -> None:
        super().__init__(folder, language)
        self.cluster, self._journal, edition = cluster, journal, folder / "edition"
        if self.revision is None:
            replace_file(edition, secrets.token_hex(4).encode())
        self._family = f"kgserver-{home.identity()}-"
        self._name = self._family + edition.read_text()
        self._base: int | None = None
        """The cluster has this revision and every write since. None while that is not so."""
        self._fault = ""
        if self.revision is None:
            with self._tolerating():
                self._create()
                self._base = EMPTY

    @property
    def lagging(self) -> bool:
        return self._base is None

    def write(self, stale: Sequence[int], entries: Sequence[Entry]) -> None:
        super().write(stale, entries)
        if not self.lagging:
            with self._tolerating():
                self._send((dict.fromkeys(stale) | {entry["number"]: entry for entry in entries}).items())

    def commit(self, revision: int) -> None:
        super().commit(revision)
        with self._tolerating():
            held = self._held()
            if held is None or held != self._base:
                held = self._catch_up(held)
            if held != revision:
                self.cluster.call("PUT", f"/{self._name}/_doc/revision", {"revision": revision})
            if self.cluster.call("POST", f"/{self._name}/_refresh")["_shards"]["failed"]:
                raise UnavailableError(self.cluster.fault("has shards that failed"))
            self._base, self._fault = revision, ""

    def searcher(self) -> "Searcher":
        searcher = Searcher(self, self._files.forward)
        with self._tolerating():
            searcher.view = None if self.lagging else self.cluster.view(self._name, searcher)
        return searcher

    def renewed_view(self, searcher: "Searcher") -> str:
        """For a searcher whose own has expired, or was lost in a restart. It may show later writes."""
        base = self._base
        if base is not None and ((held := self._held()) is None or held < base):
            self._base, self._fault = None, ""
        if self.lagging:
            raise UnavailableError(self._fault or self.cluster.fault("is catching up", "Try again soon."))
        return self.cluster.view(self._name, searcher)

    def close(self) -> None:
        """Only now are this collection's earlier indices deleted: readers may have been on them."""
        with suppress(UnavailableError):
            if not self.lagging:
                for name in self.cluster.call("GET", f"/{self._family}*/_alias").keys() - {self._name}:
                    self.cluster.call("DELETE", f"/{name}")

    def _held(self) -> int | None:
        """The revision that the cluster says it has."""
        try:
            return int(self.cluster.call("GET", f"/{self._name}/_doc/revision")["_source"]["revision"])
        except RefusedError as error:
            if error.code == 404:
                return None
            raise

    def _catch_up(self, held: int | None) -> int:
        self._base = None
        changes = None if held is None else self._journal(held)
        if held is None or changes is None:
            self._create()
            held, changes = EMPTY, self._journal(EMPTY) or ()
        self._fault = ""
        self._send(changes)
        return held

    def _create(self) -> None:
        self.cluster.call("DELETE", f"/{self._name}?ignore_unavailable=true")
        self.cluster.call("PUT", f"/{self._name}", dsl.SCHEMA)
        self.cluster.call("PUT", f"/{self._name}/_doc/revision", {"revision": EMPTY})

    def _send(self, changes: Changes) -> None:
        self.cluster.bulk(
            self._name, ((n, entry and dsl.document(entry, self.words)) for n, entry in changes)
        )

    @contextmanager
    def _tolerating(self) -> Iterator[None]:
        said = self._fault
        try:
            yield
        except UnavailableError as error:
            if not said:
                log.warning("%s The index catches up by itself.", error)
            self._base, self._fault = None, str(error)


class Searcher:
    def __init__(self, index: Index, forward: Forward) -> None:
        self.forward, self._index = forward, index
        self.view: str | None = None
        self._frequencies: dict[tuple[str, str], int] = {}
        self._known = Between("number", 0, len(forward.tokens.bounds) - 1)

    def words(self, text: str, field: str = "text") -> list[str]:
        return self._index.words(text, field)

    def frequency(self, field: str, term: str) -> int:
        if field == "text":
            return int(self.forward.frequencies[self.forward.ids([term])[0]])
        if (frequency := self._frequencies.get((field, term))) is None:
            frequency = self.count(OneOf(field, [term]))
            if frequency:  # so no more are kept than the index has terms
                self._frequencies[field, term] = frequency
        return frequency

    def count(self, query: Query) -> int:
        return int(self._ask(query, {"size": 0, "track_total_hits": True})["hits"]["total"]["value"])

    def years(self, query: Query) -> dict[int, int]:
        body = {"size": 0, "aggs": {"years": {"terms": {"field": "year", "size": MOST_YEARS}}}}
        return {
            each["key"]: each["doc_count"]
            for each in self._ask(query, body)["aggregations"]["years"]["buckets"]
        }

    def first(self, query: Query, limit: int) -> Ints:
        hits = self._hits(query, limit, {"sort": ["number"], "stored_fields": "_none_"})
        return np.array([hit["sort"][0] for hit in hits], np.int32)

    def search(self, query: Query, limit: int) -> Hits:
        hits = self._hits(query, limit, {"sort": ["_score", "number"], "stored_fields": "_none_"})
        scores, numbers = np.array([hit["sort"] for hit in hits], float).reshape(-1, 2).T
        return Hits(numbers.astype(np.int32), scores.astype(np.float32))

    def stored(self, numbers: Sequence[int]) -> dict[int, bytes]:
        hits = self._hits(OneOf("number", numbers), len(numbers), {"sort": ["number"]})
        if len(hits) < len(set(numbers)):
            raise UnavailableError("A document was removed while it was being read. Try again.")
        return {hit["sort"][0]: hit["_source"]["record"].encode() for hit in hits}

    def _hits(self, query: Query, limit: int, body: Json) -> list[Json]:
        hits: list[Json] = []
        while (size := min(limit - len(hits), WINDOW)) > 0:
            after = {"search_after": hits[-1]["sort"]} if hits else {}
            page = self._ask(query, body | after | {"size": size})["hits"]["hits"]
            hits += page
            if len(page) < size:
                break
        return hits

    def _ask(self, query: Query, body: Json) -> Json:
        translated = dsl.translate(Boolean(must=[query], filter=[self._known]), scored=body["size"] > 0)
        body = {"query": translated, "track_total_hits": False} | body
        if self.view:
            with suppress(RefusedError):
                return self._index.cluster.search(self.view, body)
        self.view = self._index.renewed_view(self)
        return self._index.cluster.search(self.view, body)
