"""A text as a bag of terms: its stems and the concepts that it names, hashed so as to need no vocabulary."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np

from kg_indexing.extraction.mentions import Mention
from kg_indexing.records import Record
from kg_indexing.snapshot import Snapshot
from kg_indexing.themes import Theme
from kg_ontologies.arrays import Floats, Ints

STEMS = 2**18
"""A stem is a term below this, and a concept is the term `STEMS + concept`."""
LEAD_WORDS = 14
"""The first words count twice. They are the title, also where a client sends all as one text."""
MOST_CHARACTERS = 20_000
"""Of a full text, only so much goes into the bag."""


class Bag(NamedTuple):
    terms: Ints
    frequencies: Floats
    """`1 + log(count)`."""

    def vector(self, weights: Floats) -> Floats:
        """Of length 1, beside `terms`."""
        vector: Floats = self.frequencies * weights[self.terms]
        return vector / max(float(np.sqrt(vector @ vector)), 1e-9)


class Text(NamedTuple):
    """A record that is to get subjects."""

    record: Record
    mentions: list[Mention]
    bag: Bag


def hashed(stems: Iterable[str]) -> Ints:
    return (np.fromiter(map(crc32, map(str.encode, stems)), np.uint32) % STEMS).astype(np.int32)


def words(snapshot: Snapshot, record: Record) -> list[str]:
    return snapshot.index.words("\n".join(text[:MOST_CHARACTERS] for text in record.texts))


def read_texts(snapshot: Snapshot, theme: Theme, records: Sequence[Record]) -> list[Text]:
    place = list(snapshot.analyser.ontologies).index(theme.ontology.name)
    found = (each[place] for each in snapshot.analyser.extractor.extract(records))
    return [
        Text(
            record, mentions, _bag(snapshot, record, np.array([each.concept for each in mentions], np.int32))
        )
        for record, mentions in zip(records, found, strict=True)
    ]


def stored_bags(snapshot: Snapshot, theme: Theme, numbers: Ints) -> Iterator[tuple[Record, Bag]]:
    mentioned = theme.mentioned(numbers)
    for row, record in enumerate(snapshot.stream(numbers)):
        yield record, _bag(snapshot, record, mentioned.row(row))


def _bag(snapshot: Snapshot, record: Record, concepts: Ints) -> Bag:
    stems = hashed(words(snapshot, record))
    terms = np.concatenate([stems, stems[:LEAD_WORDS], STEMS + concepts])
    distinct, counts = np.unique(terms, return_counts=True)
    return Bag(distinct, 1 + np.log(counts, dtype=np.float32))
