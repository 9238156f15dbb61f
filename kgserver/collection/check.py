"""Checking texts for reuse and for shared ideas. A text that is checked is neither stored nor logged."""

from collections.abc import Sequence

from kg_indexing.progress import Progress, silent
from kg_indexing.records import Record
from kg_ontologies.errors import InputError, TooLargeError
from kg_search.check.checker import LIMIT, Checker
from kg_search.check.exclusions import Exclusions
from kg_search.check.results import Checked, Match
from kg_search.ideas import ZONE_WEIGHTS
from kgserver.collection.base import Base, RecordLike, as_record, served

NONE = Exclusions()


class Check(Base):
    @served
    def check(
        self,
        record: RecordLike,
        limit: int = LIMIT,
        *,
        exclude: Exclusions = NONE,
        ontology: str | None = None,
        zone_weights: Sequence[float] = ZONE_WEIGHTS,
    ) -> Checked:
        """Was this text reused, and is its idea in the collection? The document of its own id is left out."""
        return Checker(self.snapshot, limit, exclude, ontology, zone_weights).check(as_record(record))

    @served
    def compare(
        self,
        a: RecordLike,
        b: RecordLike,
        *,
        ontology: str | None = None,
        zone_weights: Sequence[float] = ZONE_WEIGHTS,
    ) -> Match:
        """`a` as the submission and `b` as its source. Neither has to be stored."""
        checker = Checker(self.snapshot, ontology=ontology, zone_weights=zone_weights)
        return checker.compare(as_record(a), as_record(b))

    @served
    def check_batch(
        self,
        records: Sequence[RecordLike],
        limit: int = LIMIT,
        *,
        exclude: Exclusions = NONE,
        ontology: str | None = None,
        zone_weights: Sequence[float] = ZONE_WEIGHTS,
        progress: Progress = silent,
    ) -> list[Checked]:
        """Each record against the collection and against the others, the gravest first."""
        from kg_search.check.batches import check_batch

        if isinstance(records, str | dict | Record):
            raise InputError("Give a list of records. `check` takes a single one.")
        if len(records) > (most := self.settings.max_batch):
            raise TooLargeError(f"There are {len(records):,} records. Check up to {most:,} at once.")
        checker = Checker(self.snapshot, limit, exclude, ontology, zone_weights)
        return check_batch(checker, [as_record(record) for record in records], progress)

    @served
    def duplicates(
        self, limit: int = LIMIT, *, exclude: Exclusions = NONE, progress: Progress = silent
    ) -> list[Checked]:
        """The stored documents that are copies or rewordings of one another, the gravest first."""
        from kg_search.check.batches import duplicates

        return duplicates(Checker(self.snapshot, limit, exclude), progress)
