"""The one record type that every reader gives and every part takes."""

from dataclasses import dataclass
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

TEXT_FIELDS = ("title", "abstract", "keywords")


class Author(BaseModel):
    model_config = ConfigDict(extra="allow")

    name: str
    affiliation: str | None = None
    orcid: str | None = None


class Record(BaseModel):
    """A document. A title or an abstract is enough, and other fields are kept as metadata."""

    model_config = ConfigDict(extra="allow")

    id: str | None = None
    title: str = ""
    abstract: str = ""
    keywords: list[str] = []
    authors: list[Author] = []
    year: int | None = None
    venue: str | None = None
    doi: str | None = None
    subjects: list[str] = []

    @model_validator(mode="after")
    def _has_text(self) -> Self:
        if not (self.title.strip() or self.abstract.strip()):
            raise ValueError("it has neither a title nor an abstract; give it one of the two")
        return self

    @property
    def texts(self) -> tuple[str, str, str]:
        """The text of each of `TEXT_FIELDS`. Spans are offsets into these."""
        return self.title, self.abstract, "; ".join(self.keywords)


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
        return Skipped(position, "; ".join(problem["msg"] for problem in error.errors()), source)
