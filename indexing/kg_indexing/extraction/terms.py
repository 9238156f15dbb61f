"""Whether a phrase of a text says what a label says."""

from collections.abc import Mapping
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from kg_indexing.extraction.words import Morphology, Role, Word, is_acronym


class Case(Enum):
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
    SYNONYM = 1
    """With a word that the ontology uses in place of another."""
    VARIANT = 2
    """In another order, or with a derived word."""
    EXACT = 3
    """But for number, spelling, case and hyphens."""
    ACRONYM = 4


class Term(NamedTuple):
    """A label or a phrase, taken apart."""

    forms: tuple[str, ...]
    content: tuple[Word, ...]
    head: str
    """The root of the noun that the rest modifies."""
    linked: bool
    rigid: bool
    """It has punctuation, a conjunction, or a small word at one end, so its words cannot move."""


def parse(phrase: str, morphology: Morphology) -> Term:
    words = morphology.read(phrase)
    if len(words) > 1 and words[0].role is Role.ARTICLE and len(words[0].text) > 2:
        del words[0]
    content = tuple(w for w in words if w.role is Role.CONTENT or len(words) == 1 or _is_symbol(w))
    if not content:
        return Term(tuple(word.form for word in words), (), "", False, True)
    link = next((i for i, word in enumerate(words) if word.role is Role.LINK and word not in content), 0)
    head = content[0] if morphology.head_first else words[link - 1]
    rigid = words[0] is not content[0] or words[-1] is not content[-1]
    rigid |= any(word.role in (Role.MARK, Role.CONJUNCTION) and word not in content for word in words)
    return Term(tuple(word.form for word in words), content, head.root, link > 0, rigid)


def _is_symbol(word: Word) -> bool:
    return word.role is not Role.MARK and word.text.isupper() and len(word.text) == 1


def fit(phrase: Term, label: Term, synonyms: Mapping[str, str]) -> Fit:
    if phrase.forms == label.forms:
        return Fit.EXACT
    if phrase.rigid or label.rigid or len(label.content) < 2:
        return Fit.NONE
    said, meant = [word.root for word in phrase.content], [word.root for word in label.content]
    heads, found = (phrase.head, label.head), Fit.VARIANT
    if sorted(said) != sorted(meant):
        said, meant = (
            [synonyms.get(root, root) for root in said],
            [synonyms.get(root, root) for root in meant],
        )
        heads, found = (synonyms.get(heads[0], heads[0]), synonyms.get(heads[1], heads[1])), Fit.SYNONYM
        if sorted(said) != sorted(meant):
            return Fit.NONE
    if heads[0] == heads[1]:
        return found
    # "Nail hypoplasia" is "hypoplastic nails", but "cluster galaxies" are not "galaxy clusters".
    derived = {word.form for word in phrase.content} != {word.form for word in label.content}
    return found if derived and said != meant else Fit.NONE


def fit_by_case(phrase: Term, label: Term, case: Case, morphology: Morphology) -> Fit:
    """The best fit that capitals allow between terms whose words agree."""
    if len(label.forms) > 1:
        # Other words vouch for an acronym, but not for one that is also a small word: "Be stars".
        written = {word.text for word in phrase.content}
        missing = any(
            is_acronym(word.text) and word.text.lower() in morphology.stop_words and word.text not in written
            for word in label.content[: 1 if case is not Case.MIXED else None]
            if word.text.isupper() or word is label.content[0]
        )
        return Fit.NONE if missing else Fit.EXACT
    said, meant = phrase.content[0].text, label.content[0].text
    if not is_acronym(meant):
        stands_out = case is Case.MIXED and is_acronym(said) and len(said) < 6
        return Fit.NONE if stands_out and morphology.is_ordinary(said) else Fit.EXACT
    if len(meant) > 2:
        said, meant = said.removesuffix("s") if said[-2:-1].isupper() else said, meant.removesuffix("s")
    elif said == meant + "s":
        said = meant
    if said == meant and case is not Case.HEADLINE:
        return Fit.ACRONYM
    same = meant.lower() in (said.lower(), said.lower().removesuffix("s"))
    free = case is not Case.MIXED or len(meant) > 3
    return Fit.EXACT if same and free and not morphology.is_ordinary(said) else Fit.NONE
