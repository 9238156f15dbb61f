"""The texts of a check. Each is read only as far as it is asked for, and once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from kg_indexing.records import Record
from kg_indexing.snapshot import Snapshot
from kg_search.annotations import Passage
from kg_search.check.key_terms import KeyTerms
from kg_search.check.vocabulary import vocabulary
from kg_search.check.wording import Sentence, Wording
from kg_search.ideas import Outliner

MOST_KEPT = 300  # texts of the collection, and as many of a batch; one that has been read takes about 150 KB


@dataclass(frozen=True, eq=False)
class Text:
    record: Record
    outliner: Outliner
    position: int | None = None
    """In the batch."""

    @property
    def number(self) -> int | None:
        """In the collection."""
        return self.outliner.number

    @property
    def place(self) -> tuple[int | None, int | None]:
        return self.number, self.position

    @cached_property
    def wording(self) -> Wording:
        return Wording.of(self.record, vocabulary(self.outliner.snapshot.language))

    @cached_property
    def key_terms(self) -> KeyTerms:
        return KeyTerms(self.wording)

    def passage(self, sentence: Sentence) -> Passage:
        field, start, end = self.wording.field, sentence.start, sentence.end
        return Passage(field, start, end, getattr(self.record, field)[start:end])


class Shelf:
    """The stored documents. It keeps those last asked for, since the texts of a batch share neighbours."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._kept: dict[int, Text] = {}

    def texts(self, numbers: Sequence[int]) -> list[Text]:
        kept, missing = self._kept, [number for number in numbers if number not in self._kept]
        for number, record in zip(missing, self.snapshot.records(missing) if missing else (), strict=True):
            kept[number] = Text(record, Outliner(self.snapshot, record, number))
        found = {number: kept.pop(number) for number in numbers}
        kept |= found
        while len(kept) > MOST_KEPT:
            del kept[next(iter(kept))]
        return list(found.values())
