"""One ontology applied to the collection: each document's concepts, and how well they represent it.

Representativity (Hernandez et al. 2007, 4.1.2) is `a * stat / max stat + b * sem / max sem`, where
`stat = cf * (log(N / df) + 1)` and `sem` sums the concept's proximity to the document's other concepts.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kg_indexing.documents import Annotation
from kg_indexing.extraction.lexicon import Lexicon
from kg_indexing.files import Arrays
from kg_indexing.ragged import Ragged
from kg_ontologies.arrays import Floats, Ints, Rows
from kg_ontologies.ontology import Ontology
from kg_ontologies.proximity import Proximity

STATISTICAL_SHARE = 0.7
"""The paper's `a`, which it leaves open. `b` is the rest."""

MENTION = np.dtype([("concept", np.int32), ("count", np.int32), ("semantic", np.float32)])
COLUMNS = ("_mentions", "_implied", "_subjects")


class Weighted(NamedTuple):
    """Some documents' mentioned concepts. The other arrays run beside `concepts.values`."""

    concepts: Rows
    counts: Ints
    statistical: Floats
    semantic: Floats
    weights: Floats
    """Representativity, lessened for a concept whose label is an everyday word."""


@dataclass(frozen=True, eq=False)
class Theme:
    lexicon: Lexicon
    proximity: Proximity
    size: int
    """The number of documents."""
    frequencies: Ints
    """How many documents mention each concept."""
    _maxima: Floats
    _mentions: Ragged
    _implied: Ragged
    _subjects: Ragged

    @property
    def ontology(self) -> Ontology:
        return self.lexicon.ontology

    def mentioned(self, numbers: Ints) -> Rows:
        starts, entries = self._mentions.take(numbers)
        return Rows(starts, entries["concept"].copy())

    def implied(self, numbers: Ints) -> Rows:
        return Rows(*self._implied.take(numbers))

    def subjects(self, numbers: Ints) -> Rows:
        return Rows(*self._subjects.take(numbers))

    def idf(self, concepts: Ints) -> Floats:
        rarity = max(self.size, 1) / np.maximum(self.frequencies[concepts], 1)
        return np.asarray(np.log(rarity) + 1, np.float32)

    def weighted(self, numbers: Ints) -> Weighted:
        return self._weigh(*self._mentions.take(numbers))

    def weigh(self, annotations: Sequence[Annotation]) -> Weighted:
        """As `weighted`, for texts that are not stored."""
        starts, entries = _entries(annotations)
        entries["semantic"] = self.proximity.sums(Rows(starts, entries["concept"].copy()))
        return self._weigh(starts, entries)

    def _weigh(self, starts: NDArray[np.int64], entries: NDArray[Any]) -> Weighted:
        concepts, counts, semantic = (entries[field].copy() for field in ("concept", "count", "semantic"))
        statistical = counts.astype(np.float32) * self.idf(concepts)
        rows = Rows(starts, concepts)
        shares = np.zeros(len(concepts), np.float32)
        for share, part, most in zip(
            (STATISTICAL_SHARE, 1 - STATISTICAL_SHARE), (statistical, semantic), self._maxima, strict=True
        ):
            # A text that is newer than the maxima may hold greater values, and then its own count.
            greatest = np.full(rows.size, max(most, 1e-9), np.float32)
            if part.max(initial=0) > most:
                np.maximum.at(greatest, rows.owners(), part)
            shares += share * part / np.repeat(greatest, np.diff(starts))
        return Weighted(rows, counts, statistical, semantic, shares * self.lexicon.salience[concepts])

    @classmethod
    def empty(cls, lexicon: Lexicon) -> "Theme":
        ontology = lexicon.ontology
        counts, maxima = np.zeros(len(ontology), np.int32), np.zeros(2, np.float32)
        columns = Ragged.empty(MENTION), Ragged.empty(np.int32), Ragged.empty(np.int32)
        return cls(lexicon, Proximity.fit(ontology, Rows.of([])), 0, counts, maxima, *columns)

    def put(self, numbers: Ints, annotations: Sequence[Annotation], size: int) -> "Theme":
        """With these documents' concepts replaced. Their semantic weights wait for `settled`."""
        starts, entries = _entries(annotations)
        frequencies = self.frequencies.copy()
        np.subtract.at(frequencies, self.mentioned(numbers[numbers < len(self._mentions.bounds)]).values, 1)
        np.add.at(frequencies, entries["concept"], 1)
        return replace(
            self,
            size=size,
            frequencies=frequencies,
            _mentions=self._mentions.put(numbers, starts, entries),
            _implied=self._implied.put(numbers, *Rows.of(each.implied for each in annotations)),
            _subjects=self._subjects.put(numbers, *Rows.of(each.subjects for each in annotations)),
        )

    def settled(self, numbers: Ints) -> "Theme":
        """With these documents' semantic weights computed."""
        starts, entries = self._mentions.take(numbers)
        entries["semantic"] = self.proximity.sums(self.mentioned(numbers))
        return replace(self, _mentions=self._mentions.put(numbers, starts, entries))

    def renewed(self, numbers: Ints) -> "Theme":
        """With all that depends on the whole collection, these documents, computed again."""
        theme = replace(self, proximity=Proximity.fit(self.ontology, self.mentioned(numbers)))
        theme = theme.settled(numbers)
        weighted = theme.weighted(numbers)
        maxima = np.array([weighted.statistical.max(initial=0), weighted.semantic.max(initial=0)], np.float32)
        return replace(theme, _maxima=maxima, **{name: getattr(theme, name).packed() for name in COLUMNS})

    def arrays(self) -> Arrays:
        arrays = {"costs": self.proximity.costs, "frequencies": self.frequencies, "maxima": self._maxima}
        for name in COLUMNS:
            column = getattr(self, name)
            arrays |= {f"{name}.bounds": column.bounds, name: column.entries[: column.used]}
        return arrays

    @classmethod
    def from_arrays(cls, lexicon: Lexicon, size: int, arrays: Arrays) -> "Theme":
        columns = (Ragged(arrays[f"{name}.bounds"], arrays[name], len(arrays[name])) for name in COLUMNS)
        proximity = Proximity(lexicon.ontology, arrays["costs"])
        return cls(lexicon, proximity, size, arrays["frequencies"], arrays["maxima"], *columns)


def _entries(annotations: Sequence[Annotation]) -> tuple[NDArray[np.int64], NDArray[Any]]:
    starts = np.cumsum([0, *(len(each.mentions) for each in annotations)], dtype=np.int64)
    entries = [(concept, len(spans), 0) for each in annotations for concept, spans in each.mentions]
    return starts, np.array(entries, MENTION)
