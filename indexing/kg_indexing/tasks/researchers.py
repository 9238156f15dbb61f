"""Which signatures are one person's. In doubt they stay apart.

The evidence lies in the signed records alone, so each block of names is settled without the others.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple
from urllib.parse import quote

from kg_indexing.records import Record
from kg_indexing.tasks.affiliations import read_affiliations
from kg_indexing.tasks.names import agree, read_name, read_orcid

RESEARCHER = "urn:kgserver:researcher:"
MOST_COAUTHORS = 30
"""So many of a byline's first names count as evidence. In a list of thousands, anyone meets a namesake."""

CROWD = 10
"""In a block of more signatures, many meet a Y. Wang or a large university by chance. That is no clue."""

Clue = tuple[str, tuple[str, ...]]
"""A co-author's block and given names, or an institution and its unit. The second parts have to agree."""


class Byline(NamedTuple):
    """All that a record tells about who its authors are."""

    id: str
    year: int | None
    authors: list[tuple[str, str, str]]
    """Name, ORCID and affiliation."""

    @classmethod
    def of(cls, record: Record) -> "Byline":
        authors = [(a.name, read_orcid(a.orcid), a.affiliation or "") for a in record.authors]
        return cls(record.id or "", record.year, authors)


class Signature(NamedTuple):
    byline: Byline
    place: int

    @property
    def name(self) -> str:
        return self.byline.authors[self.place][0]

    @property
    def orcid(self) -> str:
        return self.byline.authors[self.place][1]

    @property
    def key(self) -> tuple[str, int]:
        return self.byline.id, self.place

    def clues(self, crowded: bool) -> Iterator[Clue]:
        own = read_name(self.name)
        for other, _, _ in self.byline.authors[:MOST_COAUTHORS]:
            name = read_name(other)
            if name.block == own.block:
                continue
            if not (crowded and name.is_common):
                yield name.block, name.given
            elif not name.is_vague:
                yield f"{name.family} {name.given[0]}", name.given
        for each in read_affiliations(self.byline.authors[self.place][2]):
            if each.laboratory:
                institution, unit = each.clue
                yield (each.key, ()) if crowded and own.is_vague else (institution, unit)


@dataclass(eq=False)
class _Person:
    signatures: list[Signature]
    orcid: str
    spellings: set[tuple[str, ...]]
    documents: set[str]

    def admits(self, other: "_Person") -> bool:
        return (
            not (self.orcid and other.orcid)
            and self.documents.isdisjoint(other.documents)
            and all(agree(ours, theirs) for ours in self.spellings for theirs in other.spellings)
        )

    def absorb(self, other: "_Person") -> None:
        self.signatures += other.signatures
        self.orcid = self.orcid or other.orcid
        self.spellings |= other.spellings
        self.documents |= other.documents

    @property
    def iri(self) -> str:
        """From the ORCID, else from the earliest article, which later ones leave as it is."""
        if self.orcid:
            return RESEARCHER + self.orcid
        first = min(self.signatures, key=lambda each: (each.byline.year or 9999, each.key))
        mark = hashlib.blake2b(f"{first.byline.id} {first.place}".encode(), digest_size=5).hexdigest()
        return f"{RESEARCHER}{quote('-'.join(read_name(first.name).block.split()), safe='')}-{mark}"


def identify(block: Iterable[Signature]) -> dict[tuple[str, int], str]:
    """The researcher's IRI for the key of each signature, whatever their order.

    The surest signatures go first. Each joins the people with whom it shares clues, most clues first,
    unless given names, ORCIDs or a common article forbid it. It stays out of a tie between rivals.
    """
    signatures = sorted(block, key=lambda s: (not s.orcid, -len("".join(read_name(s.name).given)), s.key))
    people: dict[tuple[str, int], _Person] = {}
    by_orcid: dict[str, _Person] = {}
    holders: dict[str, dict[tuple[_Person, tuple[str, ...]], None]] = defaultdict(dict)
    for signature in signatures:
        person = _Person([signature], signature.orcid, {read_name(signature.name).given}, {signature.key[0]})
        people[signature.key] = person
        clues = dict.fromkeys(signature.clues(len(signatures) > CROWD)) if len(signatures) > 1 else {}
        if signature.orcid:
            known = by_orcid.setdefault(signature.orcid, person)
            person = person if known is person else _join(known, person, people)
        else:
            votes: Counter[_Person] = Counter()
            for key, detail in (clue for clue in clues if clue[0] in holders):
                holders[key] = {(people[p.signatures[0].key], held): None for p, held in holders[key]}
                votes.update({p: 1 for p, held in holders[key] if agree(held, detail)})
            for count in sorted(set(votes.values()), reverse=True):
                equals = [p for p in votes if votes[p] == count and p.admits(person)]
                if not all(a.admits(b) for a, b in combinations(equals, 2)):
                    break
                for other in equals:
                    person = _join(other, person, people)
        for key, detail in clues:
            holders[key][person, detail] = None
    iris = {person: person.iri for person in set(people.values())}
    return {key: iris[person] for key, person in people.items()}


def _join(kept: _Person, other: _Person, people: dict[tuple[str, int], _Person]) -> _Person:
    kept.absorb(other)
    people.update((signature.key, kept) for signature in other.signatures)
    return kept
