"""The title, authors and abstract of a paper, from its lines of text."""

import re
from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import Any, NamedTuple

from kg_indexing.notation import split_authors, split_terms
from kg_indexing.readers.bylines import byline
from kg_indexing.readers.fields import doi_in
from kg_indexing.readers.source import Source
from kg_indexing.records import Record, Skipped

MAX_ABSTRACT_WORDS = 1_000
_ABSTRACT = re.compile(
    r"(?:a ?b ?s ?t ?r ?a ?c ?t|summary|résumé|resumen|resumo|zusammenfassung)\s*(?:$|[.:—–]\s*|-\s+)"
    r"|(?-i:ABSTRACT\s+|Abstract\s+(?=[A-Z][a-z]* [a-z]))",
    re.I,
)
_KEYWORDS = re.compile(
    r"(?:key ?words|index terms|mots[- ]cl[ée]s)(?: and phrases)?\s*(?:$|[.:—–-]\s*)", re.I
)
_SECTION = re.compile(
    r"(?:1|I)\.?\s+(?:Introduction|INTRODUCTION)|(?i:(?:introduction|author summary|contents|references"
    r"|ccs concepts|categories and subject descriptors|acm reference format:?)$)|Key ?words\b|CCS Concepts|©"
)
_INSTITUTION = re.compile(
    r"@|\b(?:univ|institu|depart|school|college|labor|cent[er]|hospital|facult|research|academ|scien|author"
    r"|inc\b|ltd\b|corp|united|group|journal|article|received)",
    re.I,
)
_WORD = r"[^\W\d_][^\W\d_.]*(?:[.'’-]+[^\W\d_]+)*\.?"
_NAME = re.compile(rf"{_WORD}(?: {_WORD}){{1,4}}")
_PARTICLES = {"de", "van", "von", "der", "den", "da", "di", "del", "dos", "la", "le", "bin", "al"}
_DATED = re.compile(
    r"(?:©|\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
    r"[a-z]*\.?(?: [\d–-]{1,5},)?) ?((?:19|20)\d\d)\b"
)


class Line(NamedTuple):
    text: str
    role: str = ""  # "title", "heading" or "abstract", where the layout or a style shows it


def read_paper(source: Source, lines: Sequence[Line], properties: Mapping[str, str]) -> Record | Skipped:
    if found := front_matter(lines, properties):
        if _marked_abstract(lines) is None:
            source.warn("guess", "it has no heading 'Abstract', so its first prose was taken; check it")
        return source.record(1, found | source.named)
    return source.skip(
        1, "no abstract was found; put the heading 'Abstract' above it, or give it as plain text"
    )


def front_matter(lines: Sequence[Line], properties: Mapping[str, str]) -> dict[str, Any] | None:
    """None if no abstract shows. The file's properties only stand in for what the text lacks."""
    if (start := _marked_abstract(lines)) is None and (start := _first_prose(lines)) is None:
        return None
    front, opening = lines[:start], lines[start].text
    heading = _ABSTRACT.match(opening)
    rest = [Line(opening[heading.end() if heading else 0 :]), *lines[start + 1 :]]
    body = [rest[0], *takewhile(lambda line: not _ends_abstract(line), rest[1:])]
    if any(line.role == "abstract" for line in lines):
        body = [line for line in lines if line.role == "abstract"]
    if sum(line.text.count(" ") + 1 for line in body) > MAX_ABSTRACT_WORDS:  # no heading ended it
        body = body[: next((n for n, line in enumerate(body, 1) if line.text.endswith(".")), 1)]
    if not (abstract := " ".join(line.text for line in body).strip()):
        return None
    titled = [number for number, line in enumerate(front) if line.role == "title"] or [0]
    notes = [
        line.text for line in takewhile(lambda line: line.text.lower() != "references", rest[len(body) :])
    ]
    margins = [line.text for line in front] + notes[:12]
    dois = {doi.rstrip(".,") for text in margins if "doi" in text.lower() and (doi := doi_in(text))}
    dated = _DATED.search("\n".join(margins))
    return {
        "title": " ".join(line.text for line in front[titled[0] : titled[-1] + 1]),
        "abstract": abstract,
        "keywords": _keywords(notes[:20]) or split_terms(properties.get("keywords", "")),
        "date": dated[1] if dated else properties.get("date"),
        "doi": dois.pop() if len(dois) == 1 else None,
    } | byline(_authors(front[titled[-1] + 1 :], properties.get("author", "")))


def _marked_abstract(lines: Sequence[Line]) -> int | None:
    for number, line in enumerate(lines[:300]):
        if line.role == "abstract" or (line.text[0].isupper() and _ABSTRACT.match(line.text)):
            return number
    return None


def _first_prose(lines: Sequence[Line]) -> int | None:
    """Only where what precedes the first section is short enough to be an abstract."""
    opening = list(takewhile(lambda line: not _SECTION.match(line.text), lines))
    if sum(line.text.count(" ") + 1 for line in opening) > MAX_ABSTRACT_WORDS:
        return None
    return next((n for n, line in enumerate(opening) if not line.role and _is_prose(line.text)), None)


def _is_prose(text: str) -> bool:
    words = text.split()
    return len(words) >= 8 and sum(word.islower() for word in words) > 0.6 * len(words)


def _ends_abstract(line: Line) -> bool:
    if re.fullmatch(
        r"(?i)(background|objectives?|aims?|purpose|methods?|results?|conclusions?):?", line.text
    ):
        return False
    return line.role == "heading" or bool(_SECTION.match(line.text) or _KEYWORDS.match(line.text))


def _keywords(notes: Sequence[str]) -> list[str]:
    for number, text in enumerate(notes):
        if (label := _KEYWORDS.match(text)) and (
            terms := text[label.end() :] or "".join(notes[number + 1 :][:1])
        ):
            return split_terms(terms.rstrip("."))
    return []


def _authors(lines: Sequence[Line], listed: str) -> list[str]:
    """Lines that hold only names. A file's own list is taken if the page bears all of it out."""
    page = " ".join(line.text for line in lines)
    if len(names := split_authors(listed)) > 1 and all(name in page for name in names):
        return names
    names, in_address = [], False
    for line in lines:
        text = re.sub(r"\S+@\S+|\(.*?\)|^(?:[Aa]uthors?:|[Bb]y )|[\d*∗†‡§¶•·⋆¹²³⁴⁵]+", ",", line.text[:5_000])
        parts = [" ".join(part.split()) for part in re.split(r"[,;&]|\band\b", text) if len(part.strip()) > 1]
        if not in_address:
            people = list(takewhile(_is_name, parts))
            if len(people) == len(parts) or not names:
                names += people
        in_address = bool(_INSTITUTION.search(line.text)) and line.text.endswith((",", " of"))
    return list(dict.fromkeys(names))


def _is_name(text: str) -> bool:
    capitalised = all(word[0].isupper() or word in _PARTICLES for word in text.split())
    return capitalised and len(text) < 60 and bool(_NAME.fullmatch(text)) and not _INSTITUTION.search(text)
