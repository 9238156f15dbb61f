"""Personal names, reduced to what two spellings of one name share."""

import re
from functools import lru_cache
from typing import NamedTuple

from kg_indexing.identity import surname
from kg_ontologies.lookup import fold

_PARTICLES = {"da", "de", "del", "della", "den", "der", "di", "dos", "du", "la", "le", "ter", "van", "von"}
_TITLES = {"dr", "prof", "jr", "sr"}
_WORD = re.compile(r"[^\W_]+")
_ORCID = re.compile(r"(?<!\d)(\d{4})[- ]?(\d{4})[- ]?(\d{4})[- ]?(\d{3}[\dX])(?!\d)")


class Name(NamedTuple):
    family: str
    given: tuple[str, ...]
    """Names or initials."""

    @property
    def block(self) -> str:
        """Only names of one block can be one person's, unless an ORCID says otherwise."""
        return f"{self.family} {''.join(self.given)[:1]}"

    def fits(self, other: "Name") -> bool:
        """Whether one person could sign both ways. A bare surname fits all who have it."""
        return self.family == other.family and agree(self.given, other.given)


def agree(ours: tuple[str, ...], theirs: tuple[str, ...]) -> bool:
    """Part by part, as far as both go, the same word or its initial."""
    return all(a == b or a == b[:1] or a[:1] == b for a, b in zip(ours, theirs, strict=False))


def words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


@lru_cache(200_000)
def read_name(text: str) -> Name:
    """From "Smith, John A.", "John A. Smith" or "Smith JA"."""
    family = surname(text)
    before, comma, after = text.partition(",")
    parts = (after if comma else before).replace(".", ". ").split()
    if not comma:
        place = max((at for at, part in enumerate(parts) if surname(part) == family), default=0)
        initials = [part for part in parts[place + 1 :] if part.isupper()]
        parts = initials or parts[:place]
    given: list[str] = []
    for part in parts:
        own = words(part)
        joined = "".join(own)
        if part.isupper() and len(joined) <= (2 if text.isupper() else 3):
            given += joined
        elif joined not in _TITLES and not (given and joined in _PARTICLES):
            given += own if any(len(word) == 1 for word in own) else filter(None, [joined])
    return Name(family or text.strip(), tuple(given))


def read_orcid(text: str | None) -> str:
    """In the usual spelling, or empty. All zeros is what forms get for "none"."""
    match = _ORCID.search(text.upper()) if text else None
    return "-".join(match.groups()) if match and set("".join(match.groups())) != {"0"} else ""
