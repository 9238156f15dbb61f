"""The one record type that every reader gives and every part takes."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)
from pydantic_core import ErrorDetails
from pyoxigraph import NamedNode

from kg_indexing.notation import read_author, split_authors, split_terms, year_of

TEXT_FIELDS = ("title", "abstract", "keywords")
MAX_TEXT = 1_000_000  # characters of an abstract or of one metadata value
MAX_LINE = 20_000  # characters of a title, a keyword, a name or a venue
MAX_ID = 2_000
MAX_ITEMS = 20_000  # authors, keywords or subjects; the longest published author list has about 15,000
MAX_DEPTH = 32

_NAME_PARTS = (
    *("family", "family_name", "last", "last_name", "lastname", "surname"),
    *("given", "given_name", "first", "first_name", "firstname"),
)
_SURROGATE = re.compile("[\ud800-\udfff]")


def _storable(value: Any, depth: int = 0) -> Any:
    """A copy that JSON and RDF can hold: lone surrogates become U+FFFD, NaN null and dates text.

    Plain text is told on the spot, since a call for each item would double the time that a record takes.
    """
    if isinstance(value, (dict, list, tuple)):
        if depth >= MAX_DEPTH:
            raise ValueError(f"it is nested more than {MAX_DEPTH} levels deep; flatten it")
        copy: Any = dict(value) if isinstance(value, dict) else list(value)
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if not (type(item) is int or (type(item) is str and item.isascii() and len(item) <= MAX_TEXT)):
                copy[key] = _storable(item, depth + 1)
        if isinstance(value, dict) and not _PLAIN_KEYS.issuperset(value):
            return {_storable(str(key)): item for key, item in copy.items()}
        return copy
    if isinstance(value, str):
        if len(value) > MAX_TEXT:
            raise ValueError(f"it has {len(value):,} characters; shorten it to {MAX_TEXT:,} or fewer")
        return value if value.isascii() else _SURROGATE.sub("\ufffd", value)
    if value is None or isinstance(value, (int, Author, Review)):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, date):
        return value.isoformat()
    raise ValueError(f"JSON cannot hold a value of type {type(value).__name__}; give text, numbers or lists")


def _iri(text: str) -> str:
    try:
        return NamedNode(text.strip()).value
    except ValueError as error:
        raise ValueError(
            f"{text[:80]!r} is not an IRI ({error}); give the concept's IRI, or put its label in 'headings'"
        ) from None


def _id(value: Any) -> Any:
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return None if isinstance(value, str) and not value.strip() else value


def _year(value: Any) -> Any:
    if isinstance(value, bool):
        return str(value)
    if not isinstance(value, str):
        return value
    return (year_of(value) or value) if any(map(str.isdigit, value)) else None


def _terms(value: Any) -> Any:
    if isinstance(value, list):
        return [item for item in value if item is not None]
    return split_terms(value) if isinstance(value, str) else value


def _iris(value: Any) -> Any:
    return re.split(r"[;,|]?\s+|[;,|](?=https?:)", value.strip()) if isinstance(value, str) else value


def _authors(value: Any) -> Any:
    if isinstance(value, str):
        people = map(read_author, split_authors(value))
        value = [{"name": name, "affiliation": place} if place else name for name, place in people]
    if not isinstance(value, list):
        value = [value]
    return [_author(author) for author in value if author]


def _author(value: Any) -> Any:
    if isinstance(value, str):
        return {"name": value}
    if not isinstance(value, dict) or ("name" in value and len(value) == 1):
        return value
    if "name" not in value:
        value = {key.lower(): item for key, item in value.items()}
        if parts := [str(value[part]) for part in _NAME_PARTS if value.get(part)]:
            value.setdefault("name", ", ".join(parts))
    if isinstance(places := value.get("affiliation"), list) and all(isinstance(p, str) for p in places):
        value["affiliation"] = "; ".join(places) or None
    return value


def _zoned(moment: datetime) -> datetime:
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


Iri = Annotated[str, AfterValidator(_iri)]
Line = Annotated[str, Field(max_length=MAX_LINE)]


class Author(BaseModel):
    model_config = ConfigDict(extra="allow")

    name: Line
    affiliation: str | None = None
    orcid: str | None = None


class Review(BaseModel):
    """A person's verdict on one concept of a document. A time with no zone is UTC."""

    concept: Iri
    accepted: bool
    by: Line | None = None
    at: Annotated[datetime, AfterValidator(_zoned)]
    replaces: Iri | None = None


class Record(BaseModel):
    """A document. A title or an abstract is enough, and other fields are kept as metadata."""

    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)

    id: Annotated[Annotated[str, Field(max_length=MAX_ID)] | None, BeforeValidator(_id)] = None
    title: Line = ""
    abstract: str = ""
    keywords: Annotated[list[Line], Field(max_length=MAX_ITEMS), BeforeValidator(_terms)] = Field(
        default_factory=list
    )
    authors: Annotated[list[Author], Field(max_length=MAX_ITEMS), BeforeValidator(_authors)] = Field(
        default_factory=list
    )
    year: Annotated[Annotated[int, Field(ge=-9999, le=9999)] | None, BeforeValidator(_year)] = None
    venue: Line | None = None
    doi: Line | None = None
    subjects: Annotated[list[Iri], Field(max_length=MAX_ITEMS), BeforeValidator(_iris)] = Field(
        default_factory=list
    )
    reviews: list[Review] = Field(default_factory=list)

    @model_validator(mode="before")
    @classmethod
    def _as_people_write_it(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        fields = {}
        for key, value in given.items():
            if key not in _FIELDS:
                key = _storable(str(key))
                if (known := key.strip().lower()) in _FIELDS and known not in given:
                    key = known
            try:
                value = _storable(value)
            except ValueError as error:
                raise ValueError(f"{key[:80]}: {error}") from None
            if key not in _NEVER_NULL or not (value is None or (value == "" and key not in TEXT_FIELDS)):
                fields[key] = value
        if isinstance(year := fields.get("year"), str) and year.strip() and _year(year) is None:
            fields["date"] = fields.get("date") or year  # such as "in press"
        return fields

    @model_validator(mode="after")
    def _has_text(self) -> Self:
        if not (self.title.strip() or self.abstract.strip()):
            raise ValueError("it has neither a title nor an abstract; give it one of the two")
        return self

    @property
    def texts(self) -> tuple[str, str, str]:
        """The text of each of `TEXT_FIELDS`. Spans are offsets into these."""
        return self.title, self.abstract, "; ".join(self.keywords)

    @property
    def index_terms(self) -> list[str]:
        """The keywords and the headings. One that names a concept gives it as a subject."""
        headings = (self.model_extra or {}).get("headings")
        return [*self.keywords, *map(str, headings if isinstance(headings, list) else ())]

    @property
    def given_subjects(self) -> list[str]:
        """`subjects` with the accepted concepts and without the rejected; a concept's latest review wins."""
        held = dict.fromkeys(self.subjects, True)
        held |= {review.concept: review.accepted for review in sorted(self.reviews, key=lambda r: r.at)}
        return [concept for concept, accepted in held.items() if accepted]


_FIELDS = frozenset(Record.model_fields)
_PLAIN_KEYS = frozenset(Author.model_fields)
_NEVER_NULL = _FIELDS - {"id", "year", "venue", "doi"}
_REMEDIES = {
    "": 'give an object such as {"title": "...", "abstract": "..."}',
    "year": "give a year such as 2021, or a date",
    "keywords": 'give a list of texts such as ["galaxies"]',
    "authors": 'give names, or objects such as {"name": "...", "affiliation": "..."}',
    "subjects": "give a list of concept IRIs",
    "reviews": 'give objects with "concept", "accepted" and "at", or keep other data under another name',
}


@dataclass(frozen=True)
class Skipped:
    """A record that could not be taken. `position` is its line in a file, or its index in a list."""

    position: int
    reason: str
    source: str | None = None


def parse_record(fields: Any, position: int, source: str | None = None) -> Record | Skipped:
    try:
        return Record.model_validate(fields)
    except ValidationError as error:
        return Skipped(position, ". ".join(map(_reason, error.errors(include_url=False)[:3])), source)


def _reason(problem: ErrorDetails) -> str:
    place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in problem["loc"])[1:]
    if problem["type"] == "value_error":
        cause = str(problem["ctx"]["error"])
    elif problem["type"].endswith("too_long"):
        cause = f"its length is {len(problem['input']):,}; shorten it to {problem['ctx']['max_length']:,}"
    else:
        found = "it is missing" if problem["type"] == "missing" else f"found {problem['input']!r:.60}"
        cause = f"{found}; {_REMEDIES.get(str(problem['loc'][0]) if place else '', 'give it as text')}"
    return f"{place}: {cause}" if place else cause
