"""A task's facts, each under the documents that give it, in a SQLite file that follows the snapshots.

RDF cannot say which documents a triple rests on. With that known, a change costs only its own
documents and the names that they touch.
"""

import json
import sqlite3
import uuid
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from kg_indexing.ragged import grown
from kg_indexing.snapshot import Snapshot
from kg_indexing.tasks.facts import NAME, facts
from kg_indexing.tasks.mapping import Task
from kg_indexing.tasks.names import read_name, words
from kg_indexing.tasks.researchers import Byline, Signature, identify
from kg_indexing.workers import batched

LAYOUT = 1
"""Raise it when the tables change, or what is made of a record. The files are then built again."""

_SCHEMA = """
PRAGMA cache_size = -64000;
CREATE TABLE IF NOT EXISTS origin (token TEXT);
CREATE TABLE IF NOT EXISTS documents (number INTEGER PRIMARY KEY, stamp INTEGER, byline TEXT);
CREATE TABLE IF NOT EXISTS signatures (
    number INTEGER, place INTEGER, block TEXT, researcher TEXT, PRIMARY KEY (number, place)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS blocks ON signatures (block);
CREATE TABLE IF NOT EXISTS terms (id INTEGER PRIMARY KEY, text TEXT UNIQUE);
CREATE TABLE IF NOT EXISTS names (id INTEGER PRIMARY KEY, words TEXT, family TEXT);
CREATE INDEX IF NOT EXISTS families ON names (family);
CREATE TABLE IF NOT EXISTS facts (number INTEGER, s INTEGER, p INTEGER, o INTEGER,
    PRIMARY KEY (number, p, o, s)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS by_subject ON facts (s, p, o);
CREATE INDEX IF NOT EXISTS by_object ON facts (o, p, s);
CREATE TABLE IF NOT EXISTS unwritten (s INTEGER, p INTEGER, o INTEGER, PRIMARY KEY (s, p, o)) WITHOUT ROWID;
"""
AMONG = "IN (SELECT value FROM json_each(?))"
"""Takes a list as one parameter."""


class Ledger:
    """For one thread at a time."""

    def __init__(self, task: Task, path: Path) -> None:
        self.task, self.path = task, path
        self._db = sqlite3.connect(path, check_same_thread=False)
        try:
            self._db.executescript(_SCHEMA)
            rows = np.array(self.rows("SELECT number, stamp FROM documents"), np.int64).reshape(-1, 2)
        except sqlite3.Error:
            self._db.close()
            raise
        self._stamps = np.zeros(rows[:, 0].max(initial=-1) + 1, np.int64)
        self._stamps[rows[:, 0]] = rows[:, 1]

    def close(self) -> None:
        self._db.close()

    def rows(self, query: str, *parameters: object) -> list[Any]:
        values = [json.dumps(each) if isinstance(each, list) else each for each in parameters]
        return self._db.execute(query, values).fetchall()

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
        with self._db:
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
        with self._db:
            first = "SELECT * FROM unwritten ORDER BY s, p, o LIMIT ?"
            self.rows(f"DELETE FROM unwritten WHERE (s, p, o) IN ({first})", count)

    def follow(self, snapshot: Snapshot) -> None:
        """All or nothing."""
        now = grown(snapshot.stamps.view(np.int64), len(self._stamps))
        changed: list[int] = np.flatnonzero(now != grown(self._stamps, len(now))).tolist()
        if not changed:
            return
        live = [number for number in changed if now[number]]
        with self._db:
            blocks = set(self.column(f"DELETE FROM signatures WHERE number {AMONG} RETURNING block", changed))
            self.rows(f"DELETE FROM documents WHERE number {AMONG}", changed)
            self._db.executemany(
                "INSERT INTO documents VALUES (?, ?, NULL)", ((n, int(now[n])) for n in live)
            )
            affected = set(live)
            if any(kind.reading == "person" for kind in self.task.classes):
                affected |= self._identify(blocks | self._sign(snapshot, live))
            self._note(sorted({*changed, *affected}))
            self.rows(f"DELETE FROM facts WHERE number {AMONG}", sorted({*changed, *affected}))
            self._map(snapshot, sorted(affected))
            self._note(sorted(affected))
        self._stamps = now

    def _sign(self, snapshot: Snapshot, numbers: list[int]) -> set[str]:
        """Returns the blocks of their authors."""
        blocks = set()
        for number, record in zip(numbers, snapshot.stream(np.array(numbers, np.int32)), strict=True):
            own = [(number, at, read_name(author.name).block) for at, author in enumerate(record.authors)]
            self.rows(
                "UPDATE documents SET byline = ? WHERE number = ?", json.dumps(Byline.of(record)), number
            )
            self._db.executemany("INSERT INTO signatures VALUES (?, ?, ?, NULL)", own)
            blocks |= {block for _, _, block in own}
        return blocks

    def _identify(self, blocks: set[str]) -> set[int]:
        """Returns the documents in which a signature has passed to another researcher."""

        @lru_cache(20_000)
        def byline(number: int) -> Byline:
            return Byline(
                *json.loads(self.column("SELECT byline FROM documents WHERE number = ?", number)[0])
            )

        moved = []
        for block in blocks:
            rows = self.rows("SELECT number, place, researcher FROM signatures WHERE block = ?", block)
            signatures = [Signature(byline(number), place) for number, place, _ in rows]
            iris = identify(signatures)
            moved += [
                (iris[each.key], number, place)
                for each, (number, place, former) in zip(signatures, rows, strict=True)
                if iris[each.key] != former
            ]
        self._db.executemany("UPDATE signatures SET researcher = ? WHERE number = ? AND place = ?", moved)
        return {number for _, number, _ in moved}

    def _map(self, snapshot: Snapshot, numbers: list[int]) -> None:
        for batch in batched(numbers, 1000):
            intern = cache(lambda term: self.id(term) or self._new(term))
            rows, names = [], set()
            for number, record in zip(batch, snapshot.records(batch), strict=True):
                people = self.column(
                    "SELECT researcher FROM signatures WHERE number = ? ORDER BY place", number
                )
                for s, p, o in facts(self.task, record, people):
                    rows.append((number, intern(s), intern(p), intern(o)))
                    if p == NAME:
                        names.add(o)
            self._db.executemany("INSERT INTO facts VALUES (?, ?, ?, ?)", rows)
            texts = {intern(name): json.loads(name) for name in names}
            spelt = ((id, " " + " ".join(words(text)), read_name(text).family) for id, text in texts.items())
            self._db.executemany("INSERT OR IGNORE INTO names VALUES (?, ?, ?)", spelt)

    def _new(self, term: str) -> int:
        return self._db.execute("INSERT INTO terms (text) VALUES (?)", (term,)).lastrowid or 0

    def _note(self, numbers: list[int]) -> None:
        if self.token:
            self.rows(
                f"INSERT OR IGNORE INTO unwritten SELECT s, p, o FROM facts WHERE number {AMONG}", numbers
            )
