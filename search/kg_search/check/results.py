"""What a check gives back. It holds all that a report shows."""

from dataclasses import dataclass
from typing import Literal, get_args

from kg_indexing.records import Record
from kg_search.annotations import Passage
from kg_search.ideas import Idea

Verdict = Literal["copied", "reworded", "same_idea", "inconclusive", "clear"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
"""The gravest first."""
REUSED, FLAGGED = VERDICTS[:2], VERDICTS[:3]


@dataclass(frozen=True)
class Paper:
    id: str | None
    title: str
    abstract: str
    authors: list[str]
    year: int | None
    position: int | None
    """Its place in the batch, from 1, if it was submitted in one."""
    name: str
    """Its id, else its key, else its position."""
    key: str | None
    """What an editor knows it by: its number or citation key in the file that it came from."""

    @classmethod
    def of(cls, record: Record, position: int | None = None) -> "Paper":
        authors = [author.name for author in record.authors]
        key = str((record.model_extra or {}).get("source_id") or "") or None
        name = record.id or key or (f"#{position}" if position else "")
        return Paper(record.id, record.title, record.abstract, authors, record.year, position, name, key)


@dataclass(frozen=True)
class AlignedPassage:
    kind: Literal["copied", "reworded"]
    share: float
    """How much of the shorter sentence the other has too, with rare words counting most."""
    submission: Passage
    source: Passage


@dataclass(frozen=True)
class Match(Idea, Paper):
    """A source beside the submission. In `terms` and `perimeters`, "ours" is the submission."""

    verdict: Verdict
    reuse: float
    """From 0 to 1. From 0.5 up the verdict is `copied` or `reworded`."""
    reused_share: float
    """The share of the submission's text that lies in `passages`."""
    passages: list[AlignedPassage]
    shared_authors: list[str]


@dataclass(frozen=True)
class Checked:
    verdict: Verdict
    matches: list[Match]
    """The gravest first."""
    submission: Paper
    notes: list[str]

    @classmethod
    def of(cls, submission: Record, match: Match) -> "Checked":
        """A comparison, to be shown as a check is."""
        return cls(match.verdict, [match], Paper.of(submission), [])

    @property
    def gravity(self) -> tuple[int, float, float]:
        """Sorts the gravest first."""
        first = self.matches[0] if self.matches else None
        return VERDICTS.index(self.verdict), -first.reuse if first else 0, -first.similarity if first else 0
