"""An ontology's labels, keyed so that a text can be scanned for them.

A label's key is the sum of a hash of each of its words' roots, so all its variants share the key. A key
only proposes labels. They are taken apart and compared with the phrase when a text first uses it.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kg_indexing.extraction.labels import wordings
from kg_indexing.extraction.memo import Memo
from kg_indexing.extraction.terms import Case, Fit, Term, fit, fit_by_case, parse
from kg_indexing.extraction.words import TOKEN, Morphology, Role, is_acronym, morphology
from kg_indexing.text import clean
from kg_ontologies.arrays import Floats, Ints, Offsets
from kg_ontologies.ontology import Ontology

PAUSE = -1
"""The code of punctuation and conjunctions. A word that a term reads through has the code 0."""
LONGEST_TERM = 24
"""In tokens."""
EVERYDAY_SALIENCE = 0.25
ARRAYS = ("keys", "terms", "vocabulary", "pauses", "edged", "salience")


class Sense(NamedTuple):
    """What a phrase may mean."""

    concepts: tuple[int, ...]
    """Those for which it is the preferred label come first."""
    fit: Fit
    weak: bool
    """It is an everyday word, or a label without its qualifier, so the context must bear it out."""


@dataclass(frozen=True, eq=False)
class Lexicon:
    ontology: Ontology
    keys: Offsets
    """Sorted."""
    terms: Ints
    """For each of `keys`, a position in `ontology.terms`."""
    vocabulary: Offsets
    """The code of each word that some label has."""
    pauses: Offsets
    """The keys of the beginnings of labels that go on after punctuation or a conjunction."""
    edged: Offsets
    """The keys of labels that start or end with a word that has no code, such as "vitamin A"."""
    salience: Floats
    """For each concept, a factor in (0, 1] for its weight: low when its label is an everyday word."""
    synonyms: Mapping[str, str] = field(default_factory=dict)
    """Roots that this ontology's labels use in place of another root."""

    @classmethod
    def build(cls, ontology: Ontology) -> "Lexicon":
        words = morphology(ontology.language)
        synonyms: dict[str, str] = {}
        codes = Memo(partial(_code, words, synonyms), limit=1_000_000)
        keys, terms, pauses, edged = [], [], set(), set()
        for term, label in enumerate(ontology.terms):
            for wording, _ in wordings(label):
                coded = [codes[token] for token in TOKEN.findall(wording)]
                key = sum(coded) + coded.count(PAUSE)
                if not key or len(coded) > LONGEST_TERM:
                    continue
                keys.append(key)
                terms.append(term)
                if coded[0] <= 0 or coded[-1] <= 0:
                    edged.add(key)
                if PAUSE in coded:
                    pauses |= {sum(c for c in coded[:i] if c > 0) for i, c in enumerate(coded) if c == PAUSE}
        order = np.argsort(np.array(keys, np.int64), kind="stable")
        everyday = [label.isalpha() and _is_everyday(label, words) for label in ontology.labels]
        return cls(
            ontology,
            np.array(keys, np.int64)[order],
            np.array(terms, np.int32)[order],
            *(np.array(sorted(found), np.int64) for found in (set(codes.values()), pauses, edged)),
            salience=np.where(everyday, EVERYDAY_SALIENCE, 1).astype(np.float32),
            synonyms=synonyms,
        )

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        np.savez(folder / "lexicon.npz", **{name: getattr(self, name) for name in ARRAYS})
        (folder / "synonyms.json").write_text(json.dumps(self.synonyms))

    @classmethod
    def load(cls, folder: Path, ontology: Ontology) -> "Lexicon":
        synonyms = json.loads((folder / "synonyms.json").read_text())
        with np.load(folder / "lexicon.npz") as arrays:
            return cls(ontology, **{name: arrays[name] for name in ARRAYS}, synonyms=synonyms)

    def meanings(self, label: str) -> list[int]:
        """The concepts that a whole label or keyword names."""
        phrase = clean(label).text
        case = Case.LOWER if phrase.islower() else Case.UPPER if phrase.isupper() else Case.MIXED
        senses = (self.senses[case][wording] for wording, _ in wordings(phrase))
        return next((list(sense.concepts) for sense in senses if sense), [])

    @cached_property
    def morphology(self) -> Morphology:
        return morphology(self.ontology.language)

    @cached_property
    def key_sets(self) -> tuple[frozenset[int], frozenset[int], frozenset[int]]:
        """`keys`, `pauses` and `edged`, for look-up."""
        return frozenset(self.keys.tolist()), frozenset(self.pauses.tolist()), frozenset(self.edged.tolist())

    @cached_property
    def codes(self) -> Mapping[str, int | None]:
        """Each token's code, or None if no label has the word."""
        known = {0, PAUSE, *self.vocabulary.tolist()}
        return Memo(lambda token: c if (c := _code(self.morphology, self.synonyms, token)) in known else None)

    @cached_property
    def senses(self) -> Mapping[Case, Mapping[str, Sense | None]]:
        return {case: Memo(partial(self._sense, case), limit=50_000) for case in Case}

    @cached_property
    def _labels(self) -> Mapping[int, list[tuple[Term, bool]]]:
        def parsed(term: int) -> list[tuple[Term, bool]]:
            return [
                (parse(text, self.morphology), lost) for text, lost in wordings(self.ontology.terms[term])
            ]

        return Memo(parsed, limit=30_000)

    def _sense(self, case: Case, text: str) -> Sense | None:
        words, ontology = self.morphology, self.ontology
        phrase = parse(text, words)
        codes = [self.codes[token] for token in TOKEN.findall(text)]
        if None in codes or len(codes) > LONGEST_TERM or not phrase.content:
            return None
        key = sum(code for code in codes if code and code > 0)
        first, last = self.keys.searchsorted((key, key + 1))
        found = []
        for term in self.terms[first:last].tolist():
            for label, lost in self._labels[term]:
                if by_words := fit(phrase, label, self.synonyms):
                    by_case = fit_by_case(phrase, label, case, words)
                    grade = by_case if by_words is Fit.EXACT else min(by_case, by_words)
                    found.append((grade, not ontology.term_preferred[term], lost, term))
        best = max((grade for grade, *_ in found), default=Fit.NONE)
        if not best:
            return None
        found = sorted((row for row in found if row[0] == best), key=lambda row: (row[2], row[1]))
        concepts = dict.fromkeys(int(ontology.term_concepts[term]) for *_, term in found)
        weak = len(phrase.forms) == 1 and (found[0][2] or _is_everyday(phrase.content[0].text, words, best))
        return Sense(tuple(concepts), best, weak)


def _code(words: Morphology, synonyms: Mapping[str, str], token: str) -> int:
    word = words.words[token]
    if word.role is Role.CONTENT:
        root = synonyms.get(word.root, word.root).encode(errors="replace")
        return int.from_bytes(blake2b(root, digest_size=7).digest()) + 1
    return PAUSE if word.role in (Role.MARK, Role.CONJUNCTION) else 0


def _is_everyday(token: str, words: Morphology, fit: Fit = Fit.ACRONYM) -> bool:
    if len(token) < 2 or token[0].isdigit() and not any(map(str.isalpha, token)):
        return True
    if fit is Fit.ACRONYM and is_acronym(token):
        return False
    return token.lower() in words.stop_words or words.words[token].form in words.everyday
