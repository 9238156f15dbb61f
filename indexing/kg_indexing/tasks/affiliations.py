"""The laboratories and countries in an author's affiliation."""

import re
from functools import lru_cache
from typing import NamedTuple

from kg_indexing.tasks.countries import Country, country_of, is_place, without_mail
from kg_indexing.tasks.names import words

_INSTITUTIONS = (
    re.compile(r"\buniv|polytec|politec|\bacadem(?:y|ia|ie)\b|hochschule"),
    re.compile(r"hospital|hopital|ospedale|clinic\b|klinik|institu|istituto|college|observato"),
    re.compile(r"\bcent(?:er|re|ro)\b"),
)
"""The words that name an institution, the surer first."""
_UNIT = re.compile(r"(?:\w*depart|dept|dipart|division|facult|school|section|unit\b|lab|service|abteilung)")
_FILLERS = {"the", "of", "and", "for", "at", "de", "department", "departments", "dept"}
_AND = re.compile(r"^and | and$")
"""Joins the last address of a list to the others."""
_NOBODY = re.compile(r"(?:independent|unaffiliated|freelance|retired|private practice|none|n a|unknown)\b")


class Affiliation(NamedTuple):
    unit: str
    institution: str
    country: Country | None

    @property
    def laboratory(self) -> str:
        return ", ".join(filter(None, (self.unit, self.institution)))

    @property
    def key(self) -> str:
        """The same for spellings that differ in case, accents, little words or the street."""
        return " ".join([*_telling(self.laboratory), *([self.country.code.lower()] if self.country else [])])

    @property
    def clue(self) -> tuple[str, tuple[str, ...]]:
        return "at " + " ".join(_telling(self.institution)), tuple(_telling(self.unit))


def _telling(text: str) -> list[str]:
    return ["university" if word == "univ" else word for word in words(text) if word not in _FILLERS]


@lru_cache(50_000)
def read_affiliations(text: str) -> tuple[Affiliation, ...]:
    """One for each address. Semicolons and bars part them."""
    return tuple(_affiliation(address) for address in re.split(r"[;|]", text) if address.strip())


def _affiliation(address: str) -> Affiliation:
    """The laboratory is the first unit that the address names, with its institution."""
    country = country_of(address)
    parts = [_AND.sub("", " ".join(part.split()).strip(". ")) for part in without_mail(address).split(",")]
    folded = {part: " ".join(words(part)) for part in parts if any(map(str.isalpha, part))}
    folded = {part: text for part, text in folded.items() if not _FILLERS.issuperset(text.split())}
    units = [part for part, text in folded.items() if _UNIT.match(text)]
    others = [part for part in folded if part not in units]
    named = (p for kind in _INSTITUTIONS for p in [*others, *units] if kind.search(folded[p]))
    institution = next(named, "") or next(iter(others), "")
    if not institution or _NOBODY.match(folded[institution]) or is_place(institution):
        return Affiliation("", "", country)
    first = next(iter(folded))
    unit = first if first != institution else next((part for part in units if part != institution), "")
    return Affiliation(unit, institution, country)
