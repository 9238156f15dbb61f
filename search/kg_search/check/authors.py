"""Whether two bylines name one person. In doubt they do: the mark only asks an editor to look."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

from kg_indexing.identity import surname
from kg_indexing.records import Author


def shared_authors(ours: Sequence[Author], theirs: Sequence[Author]) -> list[str]:
    """As `theirs` spells them. An ORCID on both sides decides, else surname and given name or initial."""
    if not (ours and theirs):
        return []
    namesakes = defaultdict(list)
    for author in ours:
        namesakes[surname(author.name)].append(author)
    orcids = set(map(_orcid, ours)) - {""}
    shared = [
        author.name
        for author in theirs
        if _orcid(author) in orcids or any(_alike(author, other) for other in namesakes[surname(author.name)])
    ]
    return list(dict.fromkeys(shared))


def _alike(a: Author, b: Author) -> bool:
    if not surname(a.name) or (_orcid(a) and _orcid(b)):
        return False
    ours, theirs = _given_name(a.name), _given_name(b.name)
    return ours.startswith(theirs) or theirs.startswith(ours)


def _given_name(name: str) -> str:
    """The first one, or its initial, or nothing."""
    family, comma, given = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name)).partition(",")
    words = re.findall(r"[^\W\d_]+", given if comma else family)
    if not comma and (last := surname(name)) in (folded := [word.casefold() for word in words]):
        place = folded.index(last)
        initials = words[place + 1 :]  # as in "de Jong FH"
        words = initials if initials and initials[0].isupper() else words[:place]
    first: str = words[0] if words else ""
    return (first[:1] if first.isupper() and len(first) <= 3 else first).casefold()


def _orcid(author: Author) -> str:
    return re.sub(r"[^\dX]", "", (author.orcid or "").upper())
