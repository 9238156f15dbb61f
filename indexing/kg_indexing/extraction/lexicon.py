"""An ontology's labels, ready for a text to be scanned. Opening one reads a few arrays and no label."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from kg_indexing.extraction.keys import Keys, label_keys
from kg_indexing.extraction.labels import wordings
from kg_indexing.extraction.memo import Memo
from kg_indexing.extraction.senses import Glossary, Sense, Strength, strength_of
from kg_indexing.extraction.terms import Case, case_of
from kg_indexing.extraction.words import PAUSE, Morphology, is_acronym, morphology
from kg_indexing.text import clean
from kg_ontologies.arrays import Floats
from kg_ontologies.ontology import Ontology

EVERYDAY_SALIENCE = 0.25
FILE = "lexicon.npz"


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
            label.isalnum() and strength_of(words.words[label], words, is_acronym(label)) < Strength.TECHNICAL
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
        glossary = Glossary(self.ontology, self.keys, self.rows)
        return {case: Memo(partial(glossary.sense, case)) for case in Case}
