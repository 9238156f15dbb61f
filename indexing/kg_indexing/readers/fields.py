"""What all exports have in common: wrapped lines, placeholders, DOIs as links, starred headings."""

import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import unquote

from kg_indexing.notation import year_of

_PLACEHOLDER = re.compile(
    r"\W*(no abstract( is)?( available)?|abstract not available|not available|n/?a|none|null|nan)?\W*", re.I
)
_DOI = re.compile(r"10\.\d+(?:\.\d+)*/\S+")
_ORCID = re.compile(r"(?:\d{4}-?){3}\d{3}[\dX]")


def tidy(found: dict[str, Any]) -> dict[str, Any]:
    """A record's fields from what a reader found. A `date` stays only if it is needed and shows no year."""
    fields = {name: held for name, value in found.items() if value and (held := _tidied(value))}
    for name in ("abstract", "doi", "venue", "date"):
        if isinstance(text := fields.get(name), str) and len(text) < 40 and _PLACEHOLDER.fullmatch(text):
            del fields[name]
    if "doi" in fields:
        fields["doi"] = doi_in(str(fields["doi"])) or fields["doi"]
    if "date" in fields and (year := fields.get("year") or year_of(str(fields["date"]))):
        fields["year"] = year
        del fields["date"]
    if "first_page" in fields:
        fields["pages"] = "-".join(
            str(fields.pop(end)) for end in ("first_page", "last_page") if end in fields
        )
    return fields


def _tidied(value: Any) -> Any:
    if isinstance(value, str):
        return one_line(value)
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return list(dict.fromkeys(filter(None, map(one_line, value))))
    return value


def one_line(text: str) -> str:
    wrapped = "\n" in text or "  " in text or "\t" in text or "\r" in text or "\xa0" in text
    return " ".join(text.split()) if wrapped else text.strip()


def doi_in(text: str) -> str | None:
    found = _DOI.search(unquote(text) if "://" in text else text)
    return found[0] if found else None


def author(name: str, affiliations: Iterable[str] = (), orcid: str | None = None) -> dict[str, str]:
    """Empty if there is no name. Several affiliations are joined by semicolons."""
    if not (name := one_line(name)):
        return {}
    person = {"name": name}
    if affiliations and (places := "; ".join(dict.fromkeys(filter(None, map(one_line, affiliations))))):
        person["affiliation"] = places
    if orcid and (found := _ORCID.search(orcid.upper())):
        person["orcid"] = "-".join(re.findall("....", found[0].replace("-", "")))
    return person


def inverted(family: str | None, given: str | None) -> str:
    return ", ".join(part.strip() for part in (family, given) if part)


def descriptor(heading: str) -> str:
    """A MeSH heading without its stars and qualifiers."""
    return heading.partition("/")[0].strip("* ")
