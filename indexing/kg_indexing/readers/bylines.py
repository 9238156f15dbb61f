"""Authors joined to the addresses and ORCIDs that an export lists apart from them."""

import re
from collections.abc import Sequence
from typing import Any

from kg_indexing.identity import surname
from kg_indexing.readers.fields import author

# Web of Science writes "[Lee, Ann; Wu, Bo] address", and Embase "(Lee A., e-mail; Wu B.) address".
_NAMED_ADDRESS = re.compile(r"(?:^|[;\n] {0,3}|\s,\s)(?:\[([^][]+)\]|\(([^()]+)\))\s")
_CONTACT = re.compile(r"(?:\w\.[ -]?)+[^,]+, ")  # a corresponding author's: "A. Lee, address"
_NOT_A_NAME = re.compile(r" ?\(\d+\)$|^\[No author.*|^\[?Anonymous\]$|^et al\.?$", re.I)


def byline(names: Sequence[str], addresses: str = "", orcids: str = "") -> dict[str, Any]:
    """The fields `authors` and, for addresses that cannot be tied to anyone, `affiliations`."""
    names = [name for written in names if (name := _NOT_A_NAME.sub("", written.strip()))]
    if not (addresses or orcids):
        return {"authors": [author(name) for name in names]}
    places: list[list[str]] = [[] for _ in names]
    loose: list[str] = []
    parts = _NAMED_ADDRESS.split(addresses.strip())
    if len(parts) > 1:
        numbers = _numbers(names)
        for bracketed, parenthesised, place in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
            for name in (bracketed or parenthesised).split(";"):
                if (number := numbers.get(_key(name))) is not None:
                    places[number].append(place.strip(" .,\n"))
    if not any(places):
        loose = [place.strip(" .") for place in re.split(r"[;\n]", addresses) if place.strip(" .")]
        for place in [place for place in loose if _CONTACT.match(place)]:
            contact, _, address = place.partition(", ")
            if (number := _by_surname(names, contact)) is not None:
                places[number].append(address)
                loose.remove(place)
        if names and not any(places) and 1 in (len(names), len(loose)):
            places, loose = [loose] * len(names), []
    held = _orcids(names, orcids) if orcids else {}
    return {
        "authors": [author(n, places[i], held.get(i)) for i, n in enumerate(names)],
        "affiliations": loose,
    }


def scopus_byline(names: Sequence[str], authors_with_addresses: str, addresses: str) -> dict[str, Any]:
    """Scopus lists each author as "Lee A., address, address", and the distinct addresses in a column."""
    people, entries = byline(names)["authors"], authors_with_addresses.split("; ")
    if len(entries) != len(people):
        return byline(names, addresses)
    places = addresses.split("; ")
    for number, entry in enumerate(entries):
        people[number] = author(people[number]["name"], [place for place in places if place in entry])
    return {"authors": people}


def _key(name: str) -> str:
    return re.sub(r", ?[^\s,]+@\S+|[\W_]", "", name).casefold()


def _numbers(names: Sequence[str]) -> dict[str, int]:
    return {_key(name): number for number, name in enumerate(names)}


def _by_surname(names: Sequence[str], name: str) -> int | None:
    if len(names) > 200:  # in a list this long a surname tells nothing
        return None
    wanted = surname(name)
    numbers = [number for number, other in enumerate(names) if surname(other) == wanted]
    return numbers[0] if len(numbers) == 1 else None


def _orcids(names: Sequence[str], orcids: str) -> dict[int, str]:
    """From "Lee, Ann/0000-...; ...", where a name is spelled as its owner did, or from one id an author."""
    entries = orcids.split(";")
    if len(entries) == len(names) and not re.search(r"(?<!\.org)/\d", orcids):
        return dict(enumerate(entries))
    numbers, held = _numbers(names), {}
    for name, _, orcid in (entry.rpartition("/") for entry in entries):
        number = numbers[_key(name)] if _key(name) in numbers else _by_surname(names, name)
        if number is not None:
            held[number] = orcid
    return held
