"""The sources that an editor sets aside."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pydantic import ConfigDict, with_config

from kg_indexing.index.queries import Between, OneOf, Query
from kg_indexing.records import Author, Record
from kg_ontologies.errors import InputError
from kg_search.check.authors import shared_authors


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True)
class Exclusions:
    """A source with no year is never excluded by date."""

    ids: list[str] = field(default_factory=list)
    authors: list[str] = field(default_factory=list)
    own: bool = False
    """Every source that shares an author with the submission."""
    before: int | None = None
    after: int | None = None

    def __post_init__(self) -> None:
        if any(isinstance(names, str) for names in (self.ids, self.authors)):
            raise InputError("Give the ids and the authors to exclude as lists.")
        for year in (self.before, self.after):
            if year is not None and abs(year) > 9999:
                raise InputError(f"Sources cannot be excluded by the year {year}. Give one such as 2021.")

    def cover(self, source: Record, submitters: Sequence[Author] = ()) -> bool:
        if source.id in self.ids:
            return True
        if (year := source.year) is not None:
            early = self.before is not None and year < self.before
            if early or (self.after is not None and year > self.after):
                return True
        people = [Author(name=name) for name in self.authors] + ([*submitters] if self.own else [])
        return bool(shared_authors(people, source.authors))

    def __str__(self) -> str:
        parts = [
            self.ids and f"the documents {', '.join(self.ids)}",
            self.authors and f"those by {'; '.join(self.authors)}",
            self.own and "those by the submission's own authors",
            self.before is not None and f"those from before {self.before}",
            self.after is not None and f"those from after {self.after}",
        ]
        return "; ".join(str(part) for part in parts if part)

    def queries(self) -> list[Query]:
        """The part that an index can leave out by itself."""
        queries: list[Query] = [OneOf("id", self.ids)] if self.ids else []
        if self.before is not None:
            queries.append(Between("year", None, self.before - 1))
        if self.after is not None:
            queries.append(Between("year", self.after + 1, None))
        return queries
