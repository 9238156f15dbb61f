"""What each sentence of an abstract does, and what each term in it names: two small logistic models.

benchmarks/fit_roles.py fits them, and roles.json credits the data. The cue words are English, so in
another language only a sentence's place counts.
"""

import json
import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
import Stemmer  # type: ignore[import-not-found]
from numpy.typing import NDArray

from kg_indexing.extraction.memo import Memo
from kg_indexing.languages import grammar, prose_words, stop_words
from kg_ontologies.arrays import Flags, Floats

SENTENCE_ROLES = ("background", "objective", "method", "result")
TERM_ROLES = ("task", "method", "material", "other")
WORD = re.compile(r"[^\W_]+|[^\w\s-]")
END = "|"
AUTHORS = frozenset(["we", "our", "paper"])
PLACES, SLOTS = 18, 6

Indices = NDArray[np.intp]


class Reading(NamedTuple):
    """Some sentences as one row of tokens, with `END` after each."""

    words: list[str]
    stems: Sequence[str]
    cues: Indices
    """Each stem's row in the models, or 0."""
    content: Flags
    """Neither a stop word, a number nor a mark."""
    in_term: Flags
    """Content, and not a verb or an adjective of scientific prose."""
    starts: Indices
    lengths: Indices
    authorial: Flags
    """For each sentence, whether the authors speak of themselves in it."""

    def slots(self) -> Indices:
        """For each token: its cue, and those of its term's last word, of three before and of one after."""
        at = np.arange(len(self.cues))
        before = np.maximum.accumulate(np.where(self.in_term, -1, at))
        after = np.minimum.accumulate(np.where(self.in_term, at[-1], at)[::-1])[::-1]
        return self.cues.take([at, after - 1, before, before - 1, before - 2, after], mode="wrap")

    def places(self, first: int = 0) -> Indices:
        """For each sentence from `first` on: its distance from both ends, its fifth, and who has spoken."""
        count, spoken, places = len(self.starts) - first, False, []
        for i, authorial in enumerate(self.authorial[first:].tolist()):
            places.append(
                (min(i, 4), 5 + min(count - 1 - i, 3), 9 + 5 * i // count, 14 + 2 * spoken + authorial)
            )
            spoken |= authorial
        return np.array(places, np.intp).reshape(-1, 4)


class Reader:
    def __init__(self, language: str, cues: Sequence[str]) -> None:
        self._algorithm = grammar(language).name
        self._rows = {cue: row for row, cue in enumerate(cues, 1)}
        self._stop_words, self._prose = stop_words(language), prose_words(language)
        self._tokens = Memo(self._token)

    def read(self, sentences: Sequence[str]) -> Reading:
        split = [[*WORD.findall(sentence), END] for sentence in sentences]
        words = [word for sentence in split for word in sentence]
        tokens = list(map(self._tokens.__getitem__, words))
        stems, coded = [stem for stem, _ in tokens], np.array([code for _, code in tokens])
        lengths = np.array([len(sentence) for sentence in split])
        starts = np.cumsum(lengths) - lengths
        authorial = np.logical_or.reduceat(coded & 4 > 0, starts)
        return Reading(words, stems, coded >> 3, coded & 1 > 0, coded & 2 > 0, starts, lengths, authorial)

    def stems(self, phrase: str) -> list[str]:
        """Of its content words."""
        return [stem for stem, code in map(self._tokens.__getitem__, WORD.findall(phrase)) if code & 1]

    def _token(self, word: str) -> tuple[str, int]:
        """Its stem, and its cue with three flags packed in one number."""
        word = word.lower()
        stem = Stemmer.Stemmer(self._algorithm, 0).stemWord(word) if word.isalpha() else word
        content = word[0].isalnum() and len(word) > 1 and not word.isdigit() and word not in self._stop_words
        in_term = content and word not in self._prose
        return stem, self._rows.get(stem, 0) << 3 | (word in AUTHORS) << 2 | in_term << 1 | content


class Roles:
    def __init__(self, language: str) -> None:
        model = json.loads((files("kg_indexing") / "roles.json").read_text("utf-8"))
        rows = model["cues"] if language == "en" else {}
        self.reader = Reader(language, list(rows))
        table = np.array([[0] * (1 + SLOTS) * 4, *rows.values()], np.float32).reshape(-1, 1 + SLOTS, 4) / 10
        self._sentence_cues, self._term_cues = table[:, 0], table[:, 1:]
        self._places, self._prior = (np.array(model[name], np.float32) / 10 for name in ("places", "terms"))

    def of_sentences(self, reading: Reading, first: int = 0) -> Floats:
        """The probabilities of `SENTENCE_ROLES`, for each sentence from `first` on."""
        said = np.add.reduceat(self._sentence_cues[reading.cues], reading.starts)
        said *= (3 / np.sqrt(reading.lengths))[:, None]
        return _softmax(said[first:] + self._places[reading.places(first)].sum(axis=1))

    def of_terms(self, reading: Reading) -> Floats:
        """The probabilities of `TERM_ROLES`, for each token."""
        return _softmax(self._term_cues[reading.slots(), np.arange(SLOTS)[:, None]].sum(axis=0) + self._prior)


def _softmax(logits: Floats) -> Floats:
    odds = np.exp(np.clip(logits, -30, 30))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True), np.float32)


@cache
def roles(language: str) -> Roles:
    return Roles(language)
