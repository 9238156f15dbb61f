"""Texts as tokens, by spaCy."""

import threading
from typing import NamedTuple

import numpy as np
import spacy
from numpy.typing import NDArray
from spacy.strings import get_string_id
from spacy.tokenizer import Tokenizer  # type: ignore[import-not-found]
from spacy.vocab import Vocab

from kg_indexing.extraction.memo import Memo
from kg_indexing.extraction.terms import Case, case_of
from kg_indexing.extraction.words import TOKEN
from kg_ontologies.errors import InputError

MOST_STRINGS = 150_000
MOST_CHUNKS = 3 * MOST_STRINGS
"""What stands between two spaces. spaCy remembers how it cut so many."""
NOT_NOUNS = frozenset(["VERB", "AUX", "ADV", "ADP", "PRON", "DET", "CCONJ", "SCONJ", "PART"])


class Tokens(NamedTuple):
    text: str
    words: list[str]
    starts: list[int]
    hashes: NDArray[np.uint64]
    case: Case
    not_nouns: frozenset[int]
    """Where the words start that a trained pipeline takes for verbs, adverbs and the like."""

    def end(self, token: int) -> int:
        return self.starts[token] + len(self.words[token])

    def phrase(self, first: int, last: int) -> str:
        return self.text[self.starts[first] : self.end(last)]

    def positions(self, word: str) -> list[int]:
        if word not in self.text:
            return []
        found: list[int] = (self.hashes == get_string_id(word)).nonzero()[0].tolist()
        return found

    def stands_alone(self, token: int) -> bool:
        """Whether it is a whole keyword, or the whole text."""
        words = self.words
        return (token == 0 or words[token - 1] == ";") and (
            token == len(words) - 1 or words[token + 1] == ";"
        )


class Reader:
    """Cuts texts as labels are cut. A trained pipeline, if one is named, adds the parts of speech."""

    def __init__(self, pipeline: str | None = None) -> None:
        self._lock = threading.Lock()
        self._renew()
        try:
            self._tagger = spacy.load(pipeline, exclude=["ner", "parser"]) if pipeline else None
        except OSError as error:
            raise InputError(
                f"The spaCy pipeline {pipeline!r} cannot be loaded. Install it with "
                f"`python -m spacy download {pipeline}`, or give the folder that holds it."
            ) from error

    def _renew(self) -> None:
        """spaCy keeps every string that it has seen, so its vocabulary is dropped now and then."""
        vocab = Vocab()
        self._tokenizer = Tokenizer(vocab, infix_finditer=TOKEN.finditer, max_cache_size=MOST_CHUNKS)
        self._strings: Memo[int, str] = Memo(vocab.strings.__getitem__, limit=MOST_STRINGS)

    def read(self, text: str, running: bool = True) -> Tokens:
        text = text.encode(errors="replace").decode() if not text.isascii() else text
        with self._lock:
            if len(self._tokenizer.vocab) > MOST_STRINGS:
                self._renew()
            hashes, starts = self._tokenizer(text).to_array(["ORTH", "IDX"]).T
            words = list(map(self._strings.__getitem__, hashes.tolist()))
            tagged = self._tagger(text[: self._tagger.max_length]) if self._tagger and running else ()
            not_nouns = frozenset(token.idx for token in tagged if token.pos_ in NOT_NOUNS)
        return Tokens(text, words, starts.tolist(), hashes, case_of(text, running), not_nouns)
