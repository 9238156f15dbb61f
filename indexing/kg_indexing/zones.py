"""The zone of a concept: its tag, or else the way in which abstracts use its words (Iltache et al., 3.3)."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from kg_indexing.records import Record
from kg_indexing.roles import Indices, Reading, roles
from kg_indexing.text import clean, sentences
from kg_ontologies.arrays import Floats, Ints
from kg_ontologies.ontology import Ontology

# How far a role speaks for context, contribution and application domain. A word's two roles are multiplied.
SENTENCE_ZONES = np.array([[1, 0.02, 0.6], [0.7, 0.3, 0.6], [0.1, 1, 0.8], [0.1, 0.3, 0.8]], np.float32)
HEADING_ZONES = np.array([[0.6, 0.4, 0.6]] * 2, np.float32)
TERM_ZONES = np.array([[1, 0, 0], [0, 1, 0], [0.5, 0, 1], [0.5, 0.5, 0]], np.float32)
HEADING_WEIGHT = 2.0
PROSE_WEIGHT = 0.5


@dataclass(frozen=True)
class Usage:
    """How a record uses each of its content words."""

    language: str
    reading: Reading
    rows: dict[str, int]
    """Each stem's row in `counts` and `zones`."""
    counts: Floats
    """A use in the title or the keywords counts double, and a word of prose half."""
    zones: Floats
    """The part of its count that speaks for each zone."""


class Uses(NamedTuple):
    """How a record uses each of some concepts."""

    concepts: Ints
    zones: Floats
    owners: Indices
    words: Indices
    """The rows of the usage whose words name a concept, and in `owners` that concept's position."""


def usage(record: Record, language: str) -> Usage:
    model = roles(language)
    title, abstract, keywords = (clean(text).text for text in record.texts)
    reading = model.reader.read([title, keywords, *(abstract[a:b] for a, b in sentences(abstract))])
    by_sentence = np.concatenate([HEADING_ZONES, model.of_sentences(reading, 2) @ SENTENCE_ZONES])
    zones = np.repeat(by_sentence, reading.lengths, axis=0) * (model.of_terms(reading) @ TERM_ZONES)
    weights = np.where(reading.in_term, 1, PROSE_WEIGHT)
    weights[: reading.lengths[:2].sum()] *= HEADING_WEIGHT
    content, stems = np.flatnonzero(reading.content), reading.stems
    rows: dict[str, int] = {}
    owners = np.array([rows.setdefault(stems[i], len(rows)) for i in content.tolist()], np.intp)
    counts = np.bincount(owners, weights[content]).astype(np.float32)
    return Usage(
        language, reading, rows, counts, _totals(owners, (zones * weights[:, None])[content], len(rows))
    )


def uses(ontology: Ontology, concepts: Ints, text: Usage) -> Uses:
    firsts, lasts = ontology.term_concepts.searchsorted(np.array([concepts, concepts + 1], np.int32)).tolist()
    found = [
        (position, text.rows[stem])
        for position, (first, last) in enumerate(zip(firsts, lasts, strict=True))
        for stem in _stems(tuple(ontology.terms[first:last]), text.language)
        if stem in text.rows
    ]
    owners, words = np.array(found, np.intp).reshape(-1, 2).T
    return Uses(concepts, _totals(owners, text.zones[words], len(concepts)), owners, words)


def concept_zones(ontology: Ontology, *texts: Uses) -> dict[int, int]:
    """Each concept's position in `ZONES`. It has the same one in all the texts."""
    concepts, owners = np.unique(np.concatenate([text.concepts for text in texts]), return_inverse=True)
    inferred = _totals(owners, np.concatenate([text.zones for text in texts]), len(concepts)).argmax(axis=1)
    tags = ontology.zones[concepts]
    return dict(zip(concepts.tolist(), np.where(tags >= 0, tags, inferred).tolist(), strict=True))


@lru_cache(50_000)
def _stems(terms: tuple[str, ...], language: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(roles(language).reader.stems(" ".join(terms))))


def _totals(owners: Indices, zones: Floats, size: int) -> Floats:
    totals = np.zeros((size, 3), np.float32)
    np.add.at(totals, owners, zones.astype(np.float32))
    return totals
