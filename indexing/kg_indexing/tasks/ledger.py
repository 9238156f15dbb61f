"""A task's facts, each under the documents that give it, in a SQLite file.

RDF cannot say which documents a triple rests on. With that known, a change costs only its own
documents and the names that they touch.
"""

import json
import sqlite3
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from kg_indexing.tasks.mapping import Task

LAYOUT = 2
"""Raise it when the tables change, or what is made of a record. The files are then built again."""

_SCHEMA = """
PRAGMA cache_size = -64000;
CREATE TABLE IF NOT EXISTS origin (token TEXT);
CREATE TABLE IF NOT EXISTS documents (number INTEGER PRIMARY KEY, stamp INTEGER, id TEXT, byline TEXT);
CREATE TABLE IF NOT EXISTS pointers (number INTEGER, id TEXT, PRIMARY KEY (number, id)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS pointed_at ON pointers (id);
CREATE TABLE IF NOT EXISTS signatures (
    number INTEGER, place INTEGER, block TEXT, researcher TEXT, PRIMARY KEY (number, place)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS blocks ON signatures (block);
CREATE TABLE IF NOT EXISTS terms (id INTEGER PRIMARY KEY, text TEXT UNIQUE);
CREATE TABLE IF NOT EXISTS names (id INTEGER PRIMARY KEY, words TEXT, family TEXT);
CREATE INDEX IF NOT EXISTS families ON names (family);
CREATE TABLE IF NOT EXISTS facts (number INTEGER, s INTEGER, p INTEGER, o INTEGER,
    PRIMARY KEY (number, p, o, s)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS unwritten (s INTEGER, p INTEGER, o INTEGER, PRIMARY KEY (s, p, o)) WITHOUT ROWID;
"""
_FACT_INDEXES = {"by_subject": "s, p, o", "by_object": "o, p, s"}
AMONG = "IN (SELECT value FROM json_each(?))"
"""Takes a list as one parameter."""


class Ledger:
    """For one thread at a time."""

    def __init__(self, task: Task, path: Path) -> None:
        self.task, self.path = task, path
        self.db = sqlite3.connect(path, check_same_thread=False)
        try:
            self.db.executescript(_SCHEMA)
            self._index()
            rows = np.array(self.rows("SELECT number, stamp FROM documents"), np.int64).reshape(-1, 2)
        except sqlite3.Error:
            self.db.close()
            raise
        self.stamps = np.zeros(rows[:, 0].max(initial=-1) + 1, np.int64)
        """Those of the snapshot that it reflects."""
        self.stamps[rows[:, 0]] = rows[:, 1]
        self.tallies: dict[tuple[str, str], Any] = {}
        """Answers that took a pass over a whole class. They last until the facts change."""

    def close(self) -> None:
        self.db.close()

    @contextmanager
    def bulk(self) -> Iterator[None]:
        """Inside a transaction, for more facts than there are: their indexes are sorted once, at the end."""
        for name in _FACT_INDEXES:
            self.rows(f"DROP INDEX {name}")
        yield
        self._index()

    def _index(self) -> None:
        for name, columns in _FACT_INDEXES.items():
            self.rows(f"CREATE INDEX IF NOT EXISTS {name} ON facts ({columns})")

    def rows(self, query: str, *parameters: object) -> list[Any]:
        values = [json.dumps(each) if isinstance(each, list) else each for each in parameters]
        return self.db.execute(query, values).fetchall()

    def column(self, query: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.rows(query, *parameters)]

    def id(self, term: str) -> int:
        """0 for a term that was never seen."""
        return next(iter(self.column("SELECT id FROM terms WHERE text = ?", term)), 0)

    def texts(self, ids: Iterable[int]) -> dict[int, str]:
        return dict(self.rows(f"SELECT id, text FROM terms WHERE id {AMONG}", list(ids)))

    @property
    def token(self) -> str | None:
        """Names the graph in the store that `unwritten` is kept for."""
        return next(iter(self.column("SELECT token FROM origin")), None)

    def restart_writing(self) -> str:
        """Every fact is unwritten again, for a graph with a new token."""
        token = uuid.uuid4().hex
        with self.db:
            self.rows("DELETE FROM origin")
            self.rows("INSERT INTO origin VALUES (?)", token)
            self.rows("INSERT OR IGNORE INTO unwritten SELECT s, p, o FROM facts INDEXED BY by_subject")
        return token

    def unwritten(self, limit: int) -> list[tuple[str, bool]]:
        """The first triples that may have changed, and whether each holds now."""
        return self.rows(
            """SELECT a.text || ' ' || b.text || ' ' || c.text || ' .',
                      EXISTS (SELECT 1 FROM facts f WHERE (f.s, f.p, f.o) = (u.s, u.p, u.o))
               FROM (SELECT * FROM unwritten ORDER BY s, p, o LIMIT ?) u
               JOIN terms a ON a.id = u.s JOIN terms b ON b.id = u.p JOIN terms c ON c.id = u.o""",
            limit,
        )

    def written(self, count: int) -> None:
        with self.db:
            first = "SELECT * FROM unwritten ORDER BY s, p, o LIMIT ?"
            self.rows(f"DELETE FROM unwritten WHERE (s, p, o) IN ({first})", count)

    def intern(self, terms: set[str]) -> dict[str, int]:
        listed = json.dumps(sorted(terms))
        self.rows("INSERT OR IGNORE INTO terms (text) SELECT value FROM json_each(?)", listed)
        return dict(
            self.rows("SELECT text, terms.id FROM json_each(?) CROSS JOIN terms ON text = value", listed)
        )
