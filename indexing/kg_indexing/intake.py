"""Decides which document each incoming record is, and keeps the account of a load."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from kg_indexing import identity
from kg_indexing.iris import DOCUMENTS, document_id, document_iri
from kg_indexing.records import Record, Skipped
from kg_indexing.store import Store
from kg_indexing.triples import read_record
from kg_indexing.workers import BATCH, Batch
from kg_ontologies.namespaces import KG
from kg_ontologies.ontology import Ontology


@dataclass
class Summary:
    """Every record that was seen is added, updated, merged or skipped."""

    seen: int = 0
    added: int = 0
    updated: int = 0
    merged: int = 0
    skipped: list[Skipped] = field(default_factory=list)
    without_abstract: int = 0
    repeated_ids: list[str] = field(default_factory=list)
    """Ids that this load gave to different records. The last one stands."""
    unknown_subjects: list[str] = field(default_factory=list)
    """Subjects that no loaded ontology has. They are kept."""
    warnings: list[str] = field(default_factory=list)
    """Such as an abstract that had to be guessed, or values that a merge did not take."""

    def include(self, other: "Summary") -> None:
        for name, value in vars(other).items():
            setattr(self, name, getattr(self, name) + value)
        self.unknown_subjects = sorted(set(self.unknown_subjects))


class Intake:
    """One load. It knows the store, and the documents that are still on their way there."""

    def __init__(self, store: Store, ontologies: Sequence[Ontology]) -> None:
        self.summary = Summary()
        self._store, self._ontologies = store, ontologies
        self._next = store.next_number
        self._met: set[int] = set()
        self._subjects: set[str] = set()
        self._pending: dict[str, tuple[int, Record]] = {}
        self._pending_keys: dict[str, list[str]] = {}
        self._unkeyed: list[Record] = []
        self._overruled: list[str] = []

    def batches(self, records: Iterable[Record | Skipped]) -> Iterator[Batch]:
        """The documents to write. One that would not change is left out."""
        batch: dict[int, Record] = {}
        for record in records:
            self.summary.seen += 1
            if isinstance(record, Skipped):
                self.summary.skipped.append(record)
            elif placed := self._place(record):
                batch[placed[0]] = placed[1]
                if len(batch) == BATCH:
                    yield list(batch.items())
                    batch = {}
        if batch:
            yield list(batch.items())
        if self._overruled:
            self.summary.warnings.append(
                "Records that differ from a stored document, whose values were kept: "
                f"{len(self._overruled):,}, such as {self._overruled[0]}. "
                "To correct a document, remove it and add the record again."
            )
        known = [ontology.positions for ontology in self._ontologies] if self._subjects else []
        self.summary.unknown_subjects = sorted(s for s in self._subjects if not any(s in k for k in known))

    def committed(self, batch: Batch) -> None:
        for _, record in batch:
            if self._pending.get(record.id or "", (0, None))[1] is record:
                del self._pending[record.id or ""]
        self._pending_keys, self._unkeyed = {}, [record for _, record in self._pending.values()]

    def _place(self, record: Record) -> tuple[int, Record] | None:
        summary = self.summary
        summary.without_abstract += not record.abstract.strip()
        self._subjects.update(record.subjects)
        held = self._match(record) if record.id is None else self._held(record.id)
        if held is None:
            summary.added += 1
            number, self._next = self._next, self._next + 1
            if record.id is None:
                record = record.model_copy(update={"id": self._fresh_id(record)})
        else:
            number, kept = held
            if record.id is None:
                again = kept.id == identity.mint_id(record) and number not in self._met
                summary.updated += again
                summary.merged += not again
                offered, record = record, identity.merge(kept, record)
                if number not in self._met and (names := identity.dropped(record, offered)):
                    self._overruled.append(f"{kept.id} ({', '.join(names)})")
            else:
                summary.updated += 1
                if kept.reviews:
                    reviews = kept.reviews + [each for each in record.reviews if each not in kept.reviews]
                    record = record.model_copy(update={"reviews": reviews})
                if number in self._met and record != kept:
                    summary.repeated_ids.append(kept.id or "")
        self._met.add(number)
        if held and record == held[1]:
            return None
        self._pending[record.id or ""] = number, record
        self._unkeyed.append(record)
        return number, record

    def _held(self, id: str) -> tuple[int, Record] | None:
        return self._pending.get(id) or read_record(self._store, document_iri(id))

    def _match(self, record: Record) -> tuple[int, Record] | None:
        while self._unkeyed:
            pending = self._unkeyed.pop()
            for key in identity.keys(pending):
                self._pending_keys.setdefault(key, []).append(pending.id or "")
        ids: set[str] = set()
        for key in identity.keys(record):
            ids.update(self._pending_keys.get(key, ()))
            ids.update(map(document_id, self._store.subjects(KG + "key", key, DOCUMENTS)))
        candidates = sorted(filter(None, map(self._held, ids)), key=lambda held: held[0])
        return next((held for held in candidates if identity.same_work(held[1], record)), None)

    def _fresh_id(self, record: Record) -> str:
        """A minted id may be taken, by a document that was replaced with other content since."""
        id = identity.mint_id(record)
        while self._held(id):
            id += "+"
        return id
