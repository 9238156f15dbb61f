"""What a phrase may mean. The labels of a key are taken apart when a text first uses the key."""

from collections import Counter
from collections.abc import Mapping
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from kg_indexing.extraction.keys import LONGEST_TERM, Keys
from kg_indexing.extraction.labels import wordings
from kg_indexing.extraction.memo import Memo
from kg_indexing.extraction.terms import Case, Fit, Term, fit, fit_by_case, parse
from kg_indexing.extraction.words import Morphology, Word, morphology
from kg_ontologies.ontology import Ontology

QUALIFIED = 2
"""A label's rank is 0 if it is preferred, else 1, and this much more once it has lost its qualifier."""
NAME = 4
"""And this much more once it has lost its article: "The Galaxy" yields to "Galaxies"."""
MANY = 5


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


class Glossary:
    def __init__(self, ontology: Ontology, keys: Keys, rows: Mapping[int, int]) -> None:
        self.ontology, self.keys, self.rows = ontology, keys, rows
        self.morphology = morphology(ontology.language)
        self._labels = Memo(self._parse_labels, limit=30_000)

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

    def sense(self, case: Case, text: str) -> Sense | None:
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
            strength = strength_of(phrase.content[phrase.head], self.morphology, best is Fit.ACRONYM)
            if len(phrase.words) == 1 and text.islower() and self._is_clipped(phrase, lowest, min(ranks)):
                strength = min(strength, Strength.EVERYDAY)
        elif all(word.text in self.morphology.stop_words for word in phrase.words):
            strength = Strength.NOISE
        return Sense(tuple(ranks), 0 if lowest % 2 else list(ranks.values()).count(lowest), best, strength)

    def _is_clipped(self, word: Term, rank: int, concept: int) -> bool:
        """Whether it is another label for a concept, and lacks what would tell that from its like.

        So are "regression" from "Regression (Psychology)", and "clouds" for "Earth's clouds" when many
        other labels end in "clouds".
        """
        if rank != 1:
            return rank == QUALIFIED + 1
        *modifiers, head = self.ontology.labels[concept].lower().split() or [""]
        return (
            bool(modifiers) and self._heads[head] >= MANY and parse(head, self.morphology).forms == word.forms
        )

    @cached_property
    def _heads(self) -> Counter[str]:
        return Counter(label.rpartition(" ")[2].lower() for label in self.ontology.labels)


def _key(words: tuple[Word, ...]) -> int:
    return sum([word.root for word in words if word.root > 0])


def strength_of(word: Word, words: Morphology, acronym: bool) -> Strength:
    if len(word.text) < 2 or not any(map(str.isalpha, word.text)):
        return Strength.NOISE
    if acronym:
        return Strength.TECHNICAL
    if word.text.lower() in words.stop_words:
        return Strength.NOISE
    everyday = word.form in words.everyday or word.text.lower() in words.prose
    return Strength.EVERYDAY if everyday else Strength.TECHNICAL
