"""The languages that a collection can have, and their word lists."""

import runpy
from functools import cache
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

from kg_indexing.grammars import ENGLISH, FRENCH, GERMAN, SPANISH, Grammar
from kg_ontologies.errors import InputError

LANGUAGES = {"en": ENGLISH, "fr": FRENCH, "de": GERMAN, "es": SPANISH}


def grammar(language: str) -> Grammar:
    if language not in LANGUAGES:
        raise InputError(f"The language {language!r} is not supported. Use one of {', '.join(LANGUAGES)}.")
    return LANGUAGES[language]


@cache
def stop_words(language: str) -> frozenset[str]:
    """spaCy's list, read without the half second that importing spaCy takes."""
    grammar(language)
    spacy = find_spec("spacy")
    assert spacy and spacy.origin
    path = Path(spacy.origin).parent / "lang" / language / "stop_words.py"
    return frozenset(runpy.run_path(str(path))["STOP_WORDS"])


@cache
def everyday_words(language: str) -> frozenset[str]:
    """Words that abstracts of any field use in passing, such as "state" and "review"."""
    return _word_list(language, "everyday")


@cache
def prose_words(language: str) -> frozenset[str]:
    """The verbs and adjectives that abstracts put between their terms, such as "reveal" and "novel"."""
    return _word_list(language, "prose")


def _word_list(language: str, name: str) -> frozenset[str]:
    grammar(language)
    return frozenset(
        (files("kg_indexing") / "wordlists" / f"{language}-{name}.txt").read_text("utf-8").split()
    )
