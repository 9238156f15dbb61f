"""All the documents that match a query. An index is quick to give its best, but slow to list them all."""

from collections.abc import Callable
from math import inf

import numpy as np

from kg_indexing.index.queries import Between, Boolean, OneOf, Phrase, Query, Terms
from kg_indexing.ragged import Ragged
from kg_indexing.snapshot import Snapshot
from kg_indexing.themes import Theme
from kg_ontologies.arrays import Flags, Ints, Offsets, Rows, kernel
from kg_search.ranking.bylines import Bylines, changed

MOST_CHANGED = 1000
"""The index answers for documents that changed after the postings were made, up to so many."""


class ConceptPostings:
    def __init__(self, theme: Theme, numbers: Ints) -> None:
        size, stated = len(theme.ontology), _stated(theme, numbers)
        self.stated, self.implied = (
            _inverted(_ragged(stated), size),
            _inverted(_ragged(theme.implied(numbers)), size),
        )
        self.descendants = _inverted(_ragged(theme.ontology.ancestors), size)
        self.lineages = _ragged(lineages(theme, numbers))
        """Each document's concepts and all above them."""
        self.frequencies = tally(self.lineages, numbers, size)


class Postings:
    """The documents of each term, as one snapshot had them. They serve later ones too."""

    def __init__(self, snapshot: Snapshot, bylines: Bylines) -> None:
        self._stamps, self._models, self._bylines = snapshot.stamps, snapshot.models, bylines
        numbers, forward = np.arange(len(snapshot.stamps), dtype=np.int32), snapshot.index.forward
        terms = np.ascontiguousarray(forward.tokens.entries["term"][: forward.tokens.used])
        self._words = _inverted(Ragged(forward.tokens.bounds, terms, len(terms)), len(forward.frequencies))
        self._live = snapshot.stamps != 0
        self.concepts = {name: ConceptPostings(theme, numbers) for name, theme in snapshot.themes.items()}

    def serve(self, snapshot: Snapshot) -> bool:
        return snapshot.models is self._models and len(changed(self._stamps, snapshot.stamps)) <= MOST_CHANGED

    def matching(self, snapshot: Snapshot, query: Query) -> tuple[Ints, Ints]:
        """The matching documents that are here as they are in the snapshot, and the others."""
        flags, recent = self._flags(snapshot, query) & self._live, changed(self._stamps, snapshot.stamps)
        if len(recent):
            flags[recent[recent < len(flags)]] = False
            among = Boolean(filter=[OneOf("number", recent.tolist()), query])
            recent = snapshot.index.search(among, len(recent)).numbers
        return np.flatnonzero(flags).astype(np.int32), recent

    def _flags(self, snapshot: Snapshot, query: Query) -> Flags:
        flags = np.zeros(len(self._stamps), bool)
        match query:
            case Boolean(must, should, must_not, filter):
                for each in () if must else should:
                    flags |= self._flags(snapshot, each)
                flags |= bool(must or not should)
                for each in (*must, *filter):
                    flags &= self._flags(snapshot, each)
                for each in must_not:
                    flags &= ~self._flags(snapshot, each)
            case Terms("text", terms) | Phrase("text", [_] as terms):
                flags = self._having(self._words, snapshot.index.forward.ids(terms))
            case Terms("under" | "implied" as field, terms) | OneOf("under" as field, terms):
                flags = self._having_concepts(field, [str(term).rpartition(":") for term in terms])
            case Between("year", low, high):
                first, last = -inf if low is None else low, inf if high is None else high
                flags = self._among("year", lambda year: first <= int(year) <= last)
            case OneOf("venue_name", names):
                flags = self._among("venue", names.__contains__)
            case Terms(_, weights) if not weights:
                pass
            case _:
                numbers = snapshot.index.search(Boolean(filter=[query]), snapshot.size).numbers
                flags[numbers[numbers < len(flags)]] = True
        return flags

    def _among(self, field: str, wanted: Callable[[str], bool]) -> Flags:
        names, column = self._bylines.names[field].names, self._bylines.columns[field]
        return np.array([bool(name) and wanted(name) for name in names]).take(column[: len(self._stamps)])

    def _having_concepts(self, field: str, terms: list[tuple[str, str, str]]) -> Flags:
        flags = np.zeros(len(self._stamps), bool)
        for name, postings in self.concepts.items():
            if len(concepts := np.array([int(at) for owner, _, at in terms if owner == name], np.int32)):
                if field == "under":
                    below = tally(postings.descendants, concepts, len(postings.frequencies))
                    concepts = np.flatnonzero(below > 0).astype(np.int32)
                flags |= self._having(postings.stated if field == "under" else postings.implied, concepts)
        return flags

    def _having(self, postings: Ragged, ids: Ints) -> Flags:
        """An id that is unknown, or newer than the postings, has no documents here."""
        known = ids[(ids >= 0) & (ids < len(postings.bounds))].astype(np.int32)
        return tally(postings, known, len(self._stamps)) > 0


def lineages(theme: Theme, numbers: Ints) -> Rows:
    return Rows(*_lineages(_stated(theme, numbers), theme.ontology.ancestors))


def tally(rows: Ragged, numbers: Ints, size: int) -> Ints:
    """How many of these rows have each value below `size`."""
    counts = np.zeros(size, np.int32)
    add_up(rows.bounds, rows.entries, numbers, counts)
    return counts


def _stated(theme: Theme, numbers: Ints) -> Rows:
    """The concepts that each document mentions, and then its subjects."""
    mentioned, given = theme.mentioned(numbers), theme.subjects(numbers)
    values = np.insert(mentioned.values, mentioned.starts[given.owners() + 1], given.values)
    return Rows(mentioned.starts + given.starts, values)


def _ragged(rows: Rows) -> Ragged:
    return Ragged(np.column_stack([rows.starts[:-1], rows.starts[1:]]), rows.values, len(rows.values))


def _inverted(rows: Ragged, size: int) -> Ragged:
    return _ragged(Rows(*_transposed(rows.bounds, rows.entries, size)))


@kernel
def add_up(bounds: Offsets, values: Ints, numbers: Ints, counts: Ints) -> None:
    for number in numbers:
        for at in range(np.uint64(bounds[number, 0]), np.uint64(bounds[number, 1])):
            counts[np.uint32(values[at])] += 1  # unsigned, an index needs no test for counting from the end


@kernel
def _transposed(bounds: Offsets, values: Ints, size: int) -> tuple[Offsets, Ints]:
    """For each value, the rows that have it, each once: a counting sort."""
    starts, last = np.zeros(size + 2, np.int64), np.full(size, -1, np.int32)
    for row in range(len(bounds)):
        for value in values[bounds[row, 0] : bounds[row, 1]]:
            starts[value + 2] += last[value] != row
            last[value] = row
    for value in range(size):
        starts[value + 2] += starts[value + 1]
        last[value] = -1
    rows = np.empty(starts[-1], np.int32)
    for row in range(len(bounds)):
        for value in values[bounds[row, 0] : bounds[row, 1]]:
            starts[value + 1] += last[value] != row
            rows[starts[value + 1] - 1] = last[value] = row
    return starts[:-1], rows


@kernel
def _lineages(documents: Rows, ancestors: Rows) -> tuple[Offsets, Ints]:
    """For each document, the union of its concepts' ancestors. The first round counts, the second fills."""
    starts, values = np.zeros(len(documents.starts), np.int64), np.empty(0, np.int32)
    for filling in range(2):
        last, values, at = np.full(len(ancestors.starts), -1, np.int32), np.empty(starts[-1] + 1, np.int32), 0
        for row in range(len(starts) - 1):
            for concept in documents.values[documents.starts[row] : documents.starts[row + 1]]:
                for above in ancestors.values[ancestors.starts[concept] : ancestors.starts[concept + 1]]:
                    values[at * filling] = above
                    at += last[above] != row
                    last[above] = row
            starts[row + 1] = at
    return starts, values[:-1]
