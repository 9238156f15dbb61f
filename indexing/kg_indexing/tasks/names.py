"""Personal names, reduced to what two spellings of one name share."""

import re
from functools import lru_cache
from typing import NamedTuple

from kg_indexing.identity import surname
from kg_indexing.notation import read_author
from kg_ontologies.lookup import fold

_PARTICLES = {"da", "de", "del", "della", "den", "der", "di", "dos", "du", "la", "le", "ter", "van", "von"}
_TITLES = {"dr", "prof"}
_GENERATION = re.compile(r",? (?:Jr|Sr|III|2nd|3rd)\b\.?")
_COMMON = """
ahmed ali cai cao chan chang chen cheng cho choi deng ding dong du fan fang feng fu gao gu guo gupta han he
hu huang jiang jin jung kang khan kim kumar lee li liang lin liu lu luo ma nguyen pan park peng qin ren
sharma shen shi singh song su sun tan tang tian wang wei wong wu xiao xie xu yan yang yao ye yin yu yuan
zeng zhang zhao zheng zhou zhu
"""
COMMON_FAMILIES = frozenset(_COMMON.split())
_WORD = re.compile(r"[^\W_]+")
_ORCID = re.compile(r"(?<!\d)(\d{4})[- ]?(\d{4})[- ]?(\d{4})[- ]?(\d{3}[\dX])(?!\d)")


class Name(NamedTuple):
    family: str
    given: tuple[str, ...]
    """Names or initials."""
    block: str
    """The family name and the first initial. Only an ORCID joins names of different blocks."""

    @property
    def is_common(self) -> bool:
        return self.family in COMMON_FAMILIES

    @property
    def is_vague(self) -> bool:
        """A very common family name, with no more than initials."""
        return self.is_common and (not self.given or len(self.given[0]) == 1)

    def fits(self, other: "Name") -> bool:
        """Whether one person could sign both ways. A bare surname fits all who have it."""
        return self.family == other.family and agree(self.given, other.given)


def agree(ours: tuple[str, ...], theirs: tuple[str, ...]) -> bool:
    """Part by part, as far as both go, the same word or its initial."""
    return ours == theirs or all(
        a == b or a == b[:1] or a[:1] == b for a, b in zip(ours, theirs, strict=False)
    )


def words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


@lru_cache(200_000)
def read_name(text: str) -> Name:
    """From "Smith, John A.", "John A. Smith" or "Smith JA"."""
    text = read_author(text)[0]
    before, comma, after = _GENERATION.sub("", text).partition(",")
    family = surname(before + comma)
    parts = (after if comma else before).replace(".", ". ").split()
    if not comma:
        place = next((at for at in range(len(parts) - 1, 0, -1) if surname(parts[at]) == family), 0)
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
    family = family or text.strip()
    return Name(family, tuple(given), f"{family} {''.join(given)[:1]}")


def read_orcid(text: str | None) -> str:
    """In the usual spelling, or empty. All zeros is what forms get for "none"."""
    match = _ORCID.search(text.upper()) if text else None
    return "-".join(match.groups()) if match and set("".join(match.groups())) != {"0"} else ""
