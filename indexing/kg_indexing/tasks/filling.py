"""Brings a ledger up to a snapshot: the documents that changed, and those that their names and ids touch."""

import json
import logging
from collections import defaultdict
from contextlib import nullcontext
from functools import lru_cache, partial
from itertools import chain

import numpy as np

from kg_indexing.ragged import grown
from kg_indexing.snapshot import Snapshot
from kg_indexing.tasks.affiliations import read_affiliations
from kg_indexing.tasks.facts import NAME, facts
from kg_indexing.tasks.ledger import AMONG, Ledger
from kg_indexing.tasks.names import read_name, words
from kg_indexing.tasks.researchers import Byline, Signature, identify
from kg_indexing.workers import batched

LONG_WAIT = 5000
"""From so many documents on, the user is told what the wait is for."""

log = logging.getLogger(__name__)


def follow(ledger: Ledger, snapshot: Snapshot) -> None:
    """All or nothing."""
    stamps = grown(snapshot.stamps.view(np.int64), len(ledger.stamps))
    changed: list[int] = np.flatnonzero(stamps != grown(ledger.stamps, len(stamps))).tolist()
    if not changed:
        return
    live = [number for number in changed if stamps[number]]
    if len(live) >= LONG_WAIT:
        log.warning(f"Working out who and what is behind {len(live):,} documents. This is done once.")
    with ledger.db:
        blocks, ids = _touched(ledger, changed)
        for table in ("documents", "signatures", "pointers"):
            ledger.rows(f"DELETE FROM {table} WHERE number {AMONG}", changed)
        _enter(ledger, snapshot, {number: int(stamps[number]) for number in live})
        more_blocks, more_ids = _touched(ledger, live)
        pointing = ledger.column(f"SELECT number FROM pointers WHERE id {AMONG}", [*ids, *more_ids])
        affected = sorted({*live, *pointing, *_identify(ledger, {*blocks, *more_blocks})})
        _note(ledger, changed + affected)
        ledger.rows(f"DELETE FROM facts WHERE number {AMONG}", changed + affected)
        with ledger.bulk() if 2 * len(affected) > snapshot.size else nullcontext():
            for batch in batched(affected, 1000):
                _map(ledger, snapshot, batch)
        _note(ledger, affected)
    ledger.stamps, ledger.tallies = stamps, {}
    if len(live) >= LONG_WAIT:  # what a server would otherwise hold for good
        read_name.cache_clear()
        read_affiliations.cache_clear()
        ledger.rows("PRAGMA shrink_memory")


def _touched(ledger: Ledger, numbers: list[int]) -> tuple[list[str], list[str]]:
    """The blocks of these documents' authors, and their ids."""
    blocks = ledger.column(f"SELECT DISTINCT block FROM signatures WHERE number {AMONG}", numbers)
    return blocks, ledger.column(f"SELECT id FROM documents WHERE number {AMONG}", numbers)


def _enter(ledger: Ledger, snapshot: Snapshot, stamps: dict[int, int]) -> None:
    has_people = any(kind.reading == "person" for kind in ledger.task.classes)
    for number, record in zip(stamps, snapshot.stream(np.array(list(stamps), np.int32)), strict=True):
        byline = json.dumps(Byline.of(record)) if has_people else None
        ledger.rows("INSERT INTO documents VALUES (?, ?, ?, ?)", number, stamps[number], record.id, byline)
        if has_people:
            rows = ((number, at, read_name(author.name).block) for at, author in enumerate(record.authors))
            ledger.db.executemany("INSERT INTO signatures VALUES (?, ?, ?, NULL)", rows)


def _identify(ledger: Ledger, blocks: set[str]) -> set[int]:
    """Returns the documents in which a signature has passed to another researcher."""

    @lru_cache(20_000)
    def byline(number: int) -> Byline:
        (text,) = ledger.column("SELECT byline FROM documents WHERE number = ?", number)
        return Byline(*json.loads(text))

    moved = []
    for block in sorted(blocks):
        rows = ledger.rows("SELECT number, place, researcher FROM signatures WHERE block = ?", block)
        iris = identify(Signature(byline(number), place) for number, place, _ in rows)
        moved += [(n, at, iri) for n, at, former in rows if (iri := iris[byline(n).id, at]) != former]
    ledger.db.executemany(
        "UPDATE signatures SET researcher = ?3 WHERE number = ?1 AND place = ?2", sorted(moved)
    )
    return {number for number, _, _ in moved}


def _map(ledger: Ledger, snapshot: Snapshot, numbers: list[int]) -> None:
    def exists(number: int, id: str) -> bool:
        ledger.rows("INSERT OR IGNORE INTO pointers VALUES (?, ?)", number, id)
        return snapshot.find(id) is not None

    people = defaultdict(list)
    signed = f"SELECT number, researcher FROM signatures WHERE number {AMONG} ORDER BY number, place"
    for number, researcher in ledger.rows(signed, numbers):
        people[number].append(researcher)
    said = {
        number: facts(ledger.task, record, people[number], partial(exists, number))
        for number, record in zip(numbers, snapshot.records(numbers), strict=True)
    }
    distinct = set(chain.from_iterable(said.values()))
    ids = ledger.intern(set(chain.from_iterable(distinct)))
    rows = ((number, ids[s], ids[p], ids[o]) for number, own in said.items() for s, p, o in own)
    ledger.db.executemany("INSERT INTO facts VALUES (?, ?, ?, ?)", rows)
    names = {ids[o]: o for _, p, o in distinct if p == NAME}
    known = set(ledger.column(f"SELECT id FROM names WHERE id {AMONG}", list(names)))
    texts = {id: json.loads(name) for id, name in names.items() if id not in known}
    spelt = ((id, " " + " ".join(words(text)), read_name(text).family) for id, text in texts.items())
    ledger.db.executemany("INSERT INTO names VALUES (?, ?, ?)", spelt)


def _note(ledger: Ledger, numbers: list[int]) -> None:
    """The store's graph, if there is one, may now differ in these documents' facts."""
    if ledger.token:
        ledger.rows(
            f"INSERT OR IGNORE INTO unwritten SELECT s, p, o FROM facts WHERE number {AMONG}", numbers
        )
