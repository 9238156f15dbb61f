"""Finding concepts from what a person has typed so far, slips included."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from kg_ontologies.accents import unaccented
from kg_ontologies.arrays import Floats, Rows
from kg_ontologies.errors import InputError
from kg_ontologies.ontology import Ontology
from kg_ontologies.slips import Spellings

MAX_CHARACTERS = 500
MAX_WORDS = 32
# What each departure from the term multiplies the score by.
UNFINISHED, REORDERED, SYNONYM, WHOLE_SYNONYM = 0.9, 0.9, 0.9, 0.99
_WORD = re.compile(r"[^\W_]+[+#]*")


@dataclass(frozen=True)
class Found:
    concept: int
    term: str
    """The label, notation or IRI that matched."""
    score: float
    """1 for an IRI, a notation or a preferred label; 0.99 for a whole synonym; less for anything else."""


def fold(text: str) -> str:
    """
    >>> fold("Sjögren's  X-ray/Straße")
    'sjogren s x ray strasse'
    """
    return " ".join(_WORD.findall(unaccented(text).casefold()))


class Lookup:
    """An index of the words in an ontology's terms. Deprecated concepts lead to their successors."""

    def __init__(self, ontology: Ontology) -> None:
        self._positions, self._successors, self._codes = (
            ontology.positions,
            ontology.successors,
            ontology.notations,
        )
        # A concept with no label in the collection's language has no terms, but can be found as it is shown.
        silent = np.setdiff1d(np.flatnonzero(~ontology.deprecated), ontology.term_concepts)
        self._terms = ontology.terms + [ontology.labels[concept] for concept in silent]
        self._concepts = np.concatenate([ontology.term_concepts, silent])
        self._preferred = np.concatenate([ontology.term_preferred, np.ones(len(silent), np.bool_)])
        self._folded = [fold(term) for term in self._terms]
        phrases = [term.split() for term in self._folded]
        self._words = sorted({word for phrase in phrases for word in phrase})
        numbers = {word: number for number, word in enumerate(self._words)}
        self._phrases = Rows.of([numbers[word] for word in phrase] for phrase in phrases)
        self._owners = self._phrases.owners()
        self._term_spellings, self._word_spellings = Spellings(self._folded), Spellings(self._words)

    def find(self, text: str, limit: int = 10) -> list[Found]:
        """The best concepts, each once. Every word typed must begin a word of the term, or nearly."""
        if len(text) > MAX_CHARACTERS:
            raise InputError(f"A look-up takes up to {MAX_CHARACTERS} characters. Annotate a longer text.")
        found = {hit.concept: hit for hit in self._by_code(text.strip())}
        query = fold(text)
        scores = self._scores(query) if query else np.zeros(0, np.float32)
        candidates = np.flatnonzero(scores > 0)
        for term in candidates[np.argsort(-scores[candidates], kind="stable")]:
            if len(found) >= limit:
                break
            concept = int(self._concepts[term])
            found.setdefault(concept, Found(concept, self._terms[term], round(float(scores[term]), 4)))
        return list(found.values())[:limit]

    def named(self, text: str) -> list[Found]:
        """The matches of `find` that are whole and have no slip. A concept may come more than once."""
        query = fold(text)
        terms = [term for term, folded in enumerate(self._folded) if folded == query] if query else []
        return self._by_code(text.strip()) or [
            Found(
                int(self._concepts[term]), self._terms[term], 1.0 if self._preferred[term] else WHOLE_SYNONYM
            )
            for term in terms
        ]

    def _by_code(self, code: str) -> list[Found]:
        position = self._positions.get(code)
        concepts = self._notations.get(code, []) if position is None else [position]
        return [Found(int(new), code, 1.0) for new in self._successors[concepts] if new >= 0]

    @cached_property
    def _notations(self) -> dict[str, list[int]]:
        notations: dict[str, list[int]] = {}
        for concept, codes in enumerate(self._codes):
            for code in codes:
                notations.setdefault(code, []).append(concept)
        return notations

    def _scores(self, query: str) -> Floats:
        """The product of the words' fits, less for a term that is longer or in another order."""
        scores = np.ones(len(self._terms), np.float32)
        words = query.split()[:MAX_WORDS]
        for word in words:
            fits, best = self._fits(word, word == words[-1]), np.zeros_like(scores)
            places = np.flatnonzero((fits > 0).take(self._phrases.values))
            np.maximum.at(best, self._owners[places], fits[self._phrases.values[places]])
            scores *= best
            if not scores.any():
                break
        terms = np.flatnonzero(scores > 0)
        lengths = self._term_spellings.lengths[terms]
        scores[terms] *= 0.5 + 0.5 * np.minimum(lengths, len(query)) / np.maximum(lengths, len(query))
        scores[[term for term in terms.tolist() if not self._folded[term].startswith(query)]] *= REORDERED
        # A slip on the space bar ("blackhole") shows only in the whole term.
        scores = np.maximum(scores, self._term_spellings.likeness(query))
        as_synonyms = np.where(scores == 1, WHOLE_SYNONYM, scores * SYNONYM)
        return np.where(self._preferred, scores, as_synonyms).astype(np.float32)

    def _fits(self, word: str, last: bool) -> Floats:
        """How well each word of the index fits a typed one. The last may be cut short and mistyped."""
        fits = self._word_spellings.likeness(word)
        if last:
            for length in range(len(word) - 1, len(word) + 2):
                fits = np.maximum(fits, UNFINISHED * self._word_spellings.likeness(word, length))
        begun = slice(bisect_left(self._words, word), bisect_left(self._words, word + "\U0010ffff"))
        fits[begun] = np.maximum(fits[begun], UNFINISHED)
        return fits


_BUILT: WeakKeyDictionary[Ontology, Lookup] = WeakKeyDictionary()


def lookup(ontology: Ontology) -> Lookup:
    """Built at first use, and kept for as long as the ontology is."""
    if ontology not in _BUILT:
        _BUILT[ontology] = Lookup(ontology)
    return _BUILT[ontology]
