"""When two records with no `id` are one work. In doubt they stay two."""

import hashlib
import json
import re
import unicodedata
from typing import Any
from urllib.parse import unquote

from kg_indexing.notation import read_author
from kg_indexing.records import Record

# Identifiers that name one work everywhere, and the part of a value that counts.
IDENTIFIERS = {
    "doi": re.compile(r"(10\.\d+(?:\.\d+)*/\S+)"),
    "pmid": re.compile(r"^(?:pmid:?\s*|\S*pubmed\S*/)?([1-9]\d*)/?$"),
    "pmcid": re.compile(r"(?:pmc|^)([1-9]\d*)/?$"),
    "arxiv": re.compile(r"(\d{4}\.\d{4,5}|[a-z-]+(?:\.[a-z]{2})?/\d{7})(?:v\d+)?$"),
    "eid": re.compile(r"(2-s2\.0-\d+)"),
    "wos": re.compile(r"^(?:wos:|isi:)?(\w{15})$"),
    "openalex": re.compile(r"\b(w\d+)$"),
}
_WORD = re.compile(r"[^\W_]+")
_TAG_OR_ACCENT = re.compile("</?[a-z][^<>]*>|[\u0300-\u036f]")
_JSON = json.JSONEncoder(sort_keys=True, check_circular=False)
_ASCII_WORDS = {code: chr(code).lower() if chr(code).isalnum() else " " for code in range(128)}
_GENERATIONS = {"Jr", "Jr.", "Sr", "Sr.", "2nd", "3rd"}


def identifiers(record: Record) -> dict[str, str]:
    """The record's well-formed identifiers by scheme, each in one spelling."""
    extra = record.model_extra or {}
    if not record.doi and extra.keys().isdisjoint(IDENTIFIERS):
        return {}
    given = extra | {"doi": record.doi}
    found = {
        scheme: match[1]
        for scheme, pattern in IDENTIFIERS.items()
        if (value := given.get(scheme))
        and (match := pattern.search(unquote(str(value)[:500]).strip().lower()))
    }
    if found.get("doi", "").startswith("10.48550/arxiv."):  # arXiv's own DOI only restates its number
        found["arxiv"] = found.pop("doi").removeprefix("10.48550/arxiv.")
    return found


def keys(record: Record) -> list[str]:
    """Two records can be the same work only if they share one of these."""
    held = identifiers(record)
    found = [f"{scheme}:{value}" for scheme, value in held.items()]
    if citation := _citation(record):
        found.append(f"citation:{_digest(citation)}")
    return [*found, f"content:{_content(record, held)}"]


def same_work(a: Record, b: Record) -> bool:
    ours, theirs = identifiers(a), identifiers(b)
    equal = {scheme: ours[scheme] == theirs[scheme] for scheme in ours.keys() & theirs.keys()}
    if not equal.get("doi", all(equal.values())):
        return False
    if equal:
        return not _contradict(a, b)
    if (citation := _citation(a)) and citation == _citation(b):
        if a.abstract.strip() and b.abstract.strip():
            return _agree(a.abstract, b.abstract, 0.7)
        if len(_words(a.title)) >= 4 and not _printed_apart(a, b):  # "Editorial" names no work
            return True
    return _content(a, ours) == _content(b, theirs)


def merge(kept: Record, new: Record) -> Record:
    """`kept` with its gaps filled from `new`, the fuller abstract, and the terms of both."""
    fields, offered = kept.model_dump(exclude_unset=True), new.model_dump(exclude_unset=True)
    fuller = len(new.abstract) > len(kept.abstract) and _agree(kept.abstract, new.abstract, 0.7)
    for name, value in offered.items():
        held = fields.get(name)
        if held in (None, "", []) or (name == "abstract" and fuller):
            fields[name] = value
        elif name == "authors":
            fields[name] = _merge_authors(fields[name], value)
        elif isinstance(held, list) and isinstance(value, list):
            seen = {str(item).casefold() for item in held}
            fields[name] = held + [item for item in value if str(item).casefold() not in seen]
    return Record.model_validate(fields)


def dropped(merged: Record, new: Record) -> list[str]:
    """The fields in which `new` says something else than the merge kept.

    Databases differ as a matter of course, so a record that is laid out otherwise has none.
    """
    ours, theirs = merged.model_extra or {}, new.model_extra or {}
    same_row = "source_id" in ours and ours["source_id"] == theirs.get("source_id")
    if not same_row and (ours.keys() != theirs.keys() or "source_id" in ours):
        return []
    names = [
        name
        for name, value in new
        if name != "doi" and value and isinstance(value, str | int | float)
        if _words(str(value)) != _words(str(ours[name] if name in ours else getattr(merged, name)))
    ]
    other_authors = [surname(a.name) for a in new.authors] != [surname(a.name) for a in merged.authors]
    return [*names, "authors"] if new.authors and other_authors else names


def mint_id(record: Record) -> str:
    """From the content, not the DOI: the abstracts of one meeting often share a DOI."""
    return f"doc-{_content(record, identifiers(record))}"


def surname(name: str) -> str:
    """The last word of the family name, alike in "de Jong, F.", "De Jong F." and "Frans de Jong"."""
    family, comma, _ = read_author(name)[0].partition(",")
    parts = [part for part in family.split() if part not in _GENERATIONS]
    while not comma and len(parts) > 1 and _is_initials(parts[-1], family):
        parts.pop()
    return "".join(_words(" ".join(parts))[-1:])


def _is_initials(part: str, name: str) -> bool:
    return part.isupper() and ("." in part or len(part) <= (2 if name.isupper() else 3))


def _words(text: str) -> list[str]:
    """Stored keys depend on this, so it has to stay as it is, whatever other parts make of accents."""
    if text.isascii() and "<" not in text:
        return text.translate(_ASCII_WORDS).split()
    return _WORD.findall(_TAG_OR_ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold()))


def _agree(a: str, b: str, share: float) -> bool:
    """Whether that share of the shorter text's pairs of adjacent words is in the other."""
    ours, theirs = ({*zip(words, words[1:] or [""], strict=False)} for words in (_words(a), _words(b)))
    return len(ours & theirs) >= share * min(len(ours), len(theirs))


def _first_author(record: Record) -> str:
    return surname(record.authors[0].name) if record.authors else ""


def _citation(record: Record) -> tuple[str, int | None, str] | None:
    citation = "".join(_words(record.title)), record.year, _first_author(record)
    return citation if all(citation) else None


def _contradict(a: Record, b: Record) -> bool:
    """Whether records that share an identifier still differ in two of title, abstract and first author."""
    other_author = bool(a.authors and b.authors) and _first_author(a) != _first_author(b)
    return (not _agree(a.title, b.title, 0.5)) + (not _agree(a.abstract, b.abstract, 0.5)) + other_author >= 2


def _printed_apart(a: Record, b: Record) -> bool:
    for name in ("volume", "issue", "pages"):
        ours, theirs = (re.findall(r"\d+", str((r.model_extra or {}).get(name)))[:1] for r in (a, b))
        if ours and theirs and ours != theirs:
            return True
    return False


def _content(record: Record, held: dict[str, str]) -> str:
    """Without an abstract, only the metadata can tell two records of one title apart."""
    metadata = {} if record.abstract.strip() else (record.model_extra or {}) | {"source_id": None}
    names = [author.name for author in record.authors]
    return _digest([*record.texts, names, record.year, record.venue, held, metadata])


def _digest(value: Any) -> str:
    return hashlib.blake2b(_JSON.encode(value).encode(), digest_size=10).hexdigest()


def _merge_authors(kept: list[dict[str, Any]], new: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Authors in the same place with the same surname pool their details; a cut list is completed."""
    if any(surname(a["name"]) != surname(b["name"]) for a, b in zip(kept, new, strict=False)):
        return kept
    pooled = [
        b | {key: value for key, value in a.items() if value or key not in b}
        for a, b in zip(kept, new, strict=False)
    ]
    return pooled + kept[len(pooled) :] + new[len(pooled) :]
