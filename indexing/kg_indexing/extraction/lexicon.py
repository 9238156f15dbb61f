"""An ontology's labels, ready for a text to be scanned for them.

A key only proposes labels. They are taken apart and compared with a phrase when a text first uses it,
so opening a lexicon reads a few arrays and no label.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kg_indexing.extraction.keys import LONGEST_TERM, Keys, label_keys
from kg_indexing.extraction.labels import wordings
from kg_indexing.extraction.memo import Memo
from kg_indexing.extraction.terms import Case, Fit, Term, case_of, fit, fit_by_case, parse
from kg_indexing.extraction.words import PAUSE, Morphology, Word, is_acronym, morphology
from kg_indexing.text import clean
from kg_ontologies.arrays import Floats
from kg_ontologies.ontology import Ontology

EVERYDAY_SALIENCE = 0.25
QUALIFIED = 2
"""A label's rank is 0 if it is preferred, else 1, and this much more once it has lost its qualifier."""
NAME = 4
"""And this much more once it has lost its article: "The Galaxy" yields to "Galaxies"."""
FILE = "lexicon.npz"


class Strength(IntEnum):
    NOISE = 0
    """A stop word, a letter or a number."""
    EVERYDAY = 1
    """The context must bear it out."""
    TECHNICAL = 2


class Sense(NamedTuple):
    """What a phrase may mean."""

    concepts: tuple[int, ...]
    preferred: int
    """For how many of `concepts`, the first ones, it is the preferred label."""
    fit: Fit
    strength: Strength


@dataclass(frozen=True, eq=False)
class Lexicon:
    ontology: Ontology
    keys: Keys
    salience: Floats
    """For each concept, a factor in (0, 1] for its weight: low when its label is an everyday word."""

    @classmethod
    def build(cls, ontology: Ontology) -> "Lexicon":
        words, keys = morphology(ontology.language), label_keys(ontology)
        everyday = [
            label.isalnum() and _strength(words.words[label], words, is_acronym(label)) < Strength.TECHNICAL
            for label in (label.partition(" (")[0] for label in ontology.labels)
        ]
        return cls(ontology, keys, np.where(everyday, EVERYDAY_SALIENCE, 1).astype(np.float32))

    def __reduce__(self) -> tuple[type["Lexicon"], tuple[Ontology, Keys, Floats]]:
        """A worker process is sent the arrays and not the caches."""
        return Lexicon, (self.ontology, self.keys, self.salience)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        np.savez(folder / FILE, salience=self.salience, **self.keys._asdict())

    @classmethod
    def load(cls, folder: Path, ontology: Ontology) -> "Lexicon":
        with np.load(folder / FILE) as arrays:
            return cls(ontology, Keys(*(arrays[name] for name in Keys._fields)), arrays["salience"])

    def meanings(self, label: str) -> list[int]:
        """The concepts that a whole label or keyword names, first those that prefer it."""
        phrase = self.morphology.without_article(clean(label).text.strip(" .;,"))
        senses = self.senses[case_of(phrase, running=False)]
        return next((list(sense.concepts) for text, _ in wordings(phrase) if (sense := senses[text])), [])

    @cached_property
    def morphology(self) -> Morphology:
        return morphology(self.ontology.language)

    @cached_property
    def rows(self) -> Mapping[int, int]:
        """Where each key last stands in `keys`."""
        return dict(zip(self.keys.keys.tolist(), range(len(self.keys.keys)), strict=True))

    @cached_property
    def pauses(self) -> frozenset[int]:
        return frozenset(self.keys.pauses.tolist())

    @cached_property
    def edged(self) -> frozenset[int]:
        return frozenset(self.keys.edged.tolist())

    @cached_property
    def codes(self) -> Mapping[str, int | None]:
        """What each token adds to a key, or None if no label has the word."""
        words, known = self.morphology.words, {0, PAUSE, *self.keys.roots.tolist()}
        return Memo(lambda token: root if (root := words[token].root) in known else None)

    @cached_property
    def senses(self) -> Mapping[Case, Mapping[str, Sense | None]]:
        return {case: Memo(partial(self._sense, case)) for case in Case}

    @cached_property
    def _labels(self) -> Mapping[int, list[tuple[Term, int, int]]]:
        return Memo(self._parse_labels, limit=30_000)

    def _parse_labels(self, key: int) -> list[tuple[Term, int, int]]:
        """The labels of a key, each with its rank and concept, the best first."""
        ontology, found = self.ontology, []
        for term in set(self.keys.terms[self.keys.keys.searchsorted(key) : self.rows[key] + 1].tolist()):
            preferred, concept = bool(ontology.term_preferred[term]), int(ontology.term_concepts[term])
            for text, qualified in wordings(ontology.terms[term], preferred):
                bare = self.morphology.without_article(text)
                label = parse(bare, self.morphology)
                if _key(label.words) == key:
                    rank = (not preferred) + QUALIFIED * qualified + NAME * (bare != text)
                    found.append((label, rank, concept))
        forms = {label.forms for label, _, _ in found}
        found.sort(key=lambda row: (row[1], row[2], row[0].forms))
        return [(self._mark_symbol(label, forms), rank, concept) for label, rank, concept in found]

    def _mark_symbol(self, label: Term, same_key: set[tuple[str, ...]]) -> Term:
        """In "Be stars" and "Of stars" the first word is a symbol, because the rest is a label too."""
        first, rest = label.words[0], label.words[1:]
        small = len(first.text) <= 2 and first.text.istitle() and first.form in self.morphology.stop_words
        if small and (_key(rest) in self.rows if first.root else label.forms[1:] in same_key):
            return label._replace(symbols=(first.text, *label.symbols))
        return label

    def _sense(self, case: Case, text: str) -> Sense | None:
        phrase = parse(text, self.morphology)
        if len(phrase.words) > LONGEST_TERM or (key := _key(phrase.words)) not in self.rows:
            return None
        best, ranks = Fit.NONE, dict[int, int]()
        for label, rank, concept in self._labels[key]:
            if grade := fit(phrase, label, self.morphology):
                by_case = fit_by_case(phrase, label, case, self.morphology)
                grade = by_case if grade is Fit.EXACT else min(by_case, grade)
                if grade > best:
                    best, ranks = grade, {}
                if grade == best and not (ranks and rank >= NAME > min(ranks.values())):
                    ranks.setdefault(concept, rank)
        if not best:
            return None
        lowest, strength = min(ranks.values()), Strength.TECHNICAL
        if len(phrase.words) == 1 or (lowest & QUALIFIED and phrase.content):
            strength = _strength(phrase.content[phrase.head], self.morphology, best is Fit.ACRONYM)
            if lowest == QUALIFIED + 1 and len(phrase.words) == 1 and text.islower():
                strength = min(strength, Strength.EVERYDAY)
        elif all(word.text in self.morphology.stop_words for word in phrase.words):
            strength = Strength.NOISE
        return Sense(tuple(ranks), 0 if lowest % 2 else list(ranks.values()).count(lowest), best, strength)


def _key(words: tuple[Word, ...]) -> int:
    return sum([word.root for word in words if word.root > 0])


def _strength(word: Word, words: Morphology, acronym: bool) -> Strength:
    if len(word.text) < 2 or not any(map(str.isalpha, word.text)):
        return Strength.NOISE
    if acronym:
        return Strength.TECHNICAL
    if word.text.lower() in words.stop_words:
        return Strength.NOISE
    everyday = word.form in words.everyday or word.text.lower() in words.prose
    return Strength.EVERYDAY if everyday else Strength.TECHNICAL
