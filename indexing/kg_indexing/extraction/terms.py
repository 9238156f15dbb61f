"""Whether a phrase of a text says what a label says."""

from enum import IntEnum, auto
from typing import NamedTuple

from kg_indexing.extraction.words import PAUSE, Morphology, Role, Word, is_acronym


class Case(IntEnum):
    """How far the capitals of a text can be trusted."""

    MIXED = auto()
    LOWER = auto()
    """There are none, as in most queries."""
    UPPER = auto()
    """There are only capitals, in a few words that may well be acronyms."""
    HEADLINE = auto()
    """There are only capitals, in running text."""


class Fit(IntEnum):
    NONE = 0
    TURNED = 1
    """With noun and adjective exchanged."""
    VARIANT = 2
    """In another order, or with a derived word."""
    EXACT = 3
    """But for number, spelling, case and hyphens."""
    ACRONYM = 4


class Term(NamedTuple):
    """A label or a phrase, taken apart."""

    words: tuple[Word, ...]
    forms: tuple[str, ...]
    content: tuple[Word, ...]
    head: int
    """The position in `content` of the noun that the rest modifies."""
    rigid: bool
    """It is one word, or has punctuation, a conjunction or a small word at one end: it has no variants."""
    symbols: tuple[str, ...]
    """Its small words that are written in capitals, as in "IT security"."""


def case_of(text: str, running: bool) -> Case:
    if text.isupper():
        return Case.HEADLINE if running and text.count(" ") > 1 else Case.UPPER
    return Case.LOWER if text.islower() else Case.MIXED


def parse(phrase: str, morphology: Morphology) -> Term:
    words = morphology.read(phrase)
    if len(words) == 1:
        return Term(words, (words[0].form,), words, 0, True, ())
    content: list[Word] = []
    head, rigid, symbols = 0 if morphology.head_first else -1, False, []
    for word in words:
        symbol = word.text.isupper() and word.form in morphology.stop_words
        if symbol and (content or len(word.text) > 1) and not phrase.isupper():
            symbols.append(word.text)
        if word.root > 0 or (symbol and len(word.text) == 1):
            content.append(word)
        elif word.root == PAUSE:
            rigid = True
        elif word.role is Role.LINK and head < 0:
            head = len(content) - 1
        elif word.role is Role.ARTICLE and head < 0:
            rigid = True
    rigid = rigid or len(content) < 2 or words[0].root <= 0 or words[-1] is not content[-1]
    return Term(words, tuple([word.form for word in words]), tuple(content), head, rigid, tuple(symbols))


def fit(phrase: Term, label: Term, morphology: Morphology) -> Fit:
    """How well the words agree, for terms that have the same key."""
    if phrase.forms == label.forms:
        return Fit.EXACT
    if phrase.rigid or label.rigid or len(phrase.content) != len(label.content):
        return Fit.NONE
    forms = [word.form for word in label.content]
    changed = [word for word in phrase.content if word.form not in forms]
    head, label_head = phrase.content[phrase.head], label.content[label.head]
    if head.root == label_head.root:
        return Fit.NONE if head in changed and morphology.is_modifier(head) else Fit.VARIANT
    # "Nail hypoplasia" is "hypoplastic nails", but "cluster galaxies" are not "galaxy clusters".
    dropped = [word for word in label.content if word.form not in phrase.forms]
    if len(changed) != 1 or len(dropped) != 1 or morphology.is_modifier(head):
        return Fit.NONE
    noun, modifier = (changed[0], dropped[0]) if head in changed else (dropped[0], changed[0])
    # "Behavioral" is made from "behavior" and says "to do with". It names no quality, as "abnormal" does.
    quality = morphology.is_modifier(modifier) and not modifier.form.startswith(noun.form.rstrip("se"))
    return Fit.TURNED if quality and noun in (head, label_head) else Fit.NONE


def fit_by_case(phrase: Term, label: Term, case: Case, morphology: Morphology) -> Fit:
    """The best fit that capitals allow between terms whose words agree."""
    if len(label.words) > 1:
        # The other words vouch for an acronym, but not for one that is also a small word.
        written = [word.text for word in phrase.words]
        missing = [symbol for symbol in label.symbols if symbol not in written]
        doubtful = case is Case.MIXED or (missing and missing[0] == label.words[0].text)
        return Fit.NONE if missing and doubtful else Fit.EXACT
    said, meant = phrase.words[0].text, label.words[0].text
    if not is_acronym(meant):
        stands_out = case is Case.MIXED and 1 < len(said) < 6 and is_acronym(said) and not said.istitle()
        return Fit.NONE if stands_out and morphology.is_ordinary(said) else Fit.EXACT
    if meant[-2:-1].isupper() and len(meant) > 2:
        meant = meant.removesuffix("s")
    if said in (meant, meant + "s") and case is not Case.HEADLINE:
        return Fit.ACRONYM
    same = meant.lower() in (said.lower(), said.lower().removesuffix("s"))
    if same and case is Case.MIXED and len(meant) > 2 and is_acronym(said):
        return Fit.EXACT
    free = case is not Case.MIXED or len(meant) > 3
    return Fit.EXACT if same and free and not morphology.is_ordinary(said) else Fit.NONE
