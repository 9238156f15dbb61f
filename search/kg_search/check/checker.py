"""Check a text against the collection, or against another text. Nothing is written or logged."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from kg_indexing.documents import Annotation
from kg_indexing.records import Record
from kg_indexing.snapshot import Snapshot
from kg_ontologies.errors import InputError, TooLargeError
from kg_search.check.blends import Blend, shipped
from kg_search.check.candidates import by_concepts, by_words
from kg_search.check.disguise import disguised_words, undisguise
from kg_search.check.exclusions import Exclusions
from kg_search.check.findings import Finding, Text
from kg_search.check.results import Checked, Match, Paper, Verdict
from kg_search.check.reuse import Neighbourhood, Overlap
from kg_search.check.vocabulary import vocabulary
from kg_search.check.wording import LONGEST_TEXT, Wording
from kg_search.ideas import ZONE_WEIGHTS, compare_ideas

LIMIT = 5
MOST_MATCHES = 100
NOTED_DISGUISES = 5  # in 2,000 characters; fewer may be the likes of "TNFα"


class Submission(NamedTuple):
    text: Text
    plain: Record
    """With look-alike letters undone."""
    annotations: Mapping[str, Annotation]


@dataclass(frozen=True)
class Checker:
    snapshot: Snapshot
    limit: int = LIMIT
    exclusions: Exclusions = field(default_factory=Exclusions)
    ontology: str | None = None
    zone_weights: Sequence[float] = ZONE_WEIGHTS
    blends: Mapping[str, Blend] = field(default_factory=shipped)

    def __post_init__(self) -> None:
        if not 1 <= self.limit <= MOST_MATCHES:
            raise InputError(f"The limit is {self.limit}. Give one from 1 to {MOST_MATCHES}.")
        if self.ontology:
            self.snapshot.theme(self.ontology)

    def check(self, record: Record) -> Checked:
        submission = self.submit(record)
        near = self.stored_near(submission.text)
        return self.judge(submission, self.findings(submission, near, self.stored_alike(submission)))

    def compare(self, a: Record, b: Record) -> Match:
        """`a` as the submission and `b` as its source."""
        submission = self.submit(a)
        return self.findings(submission, [self.read(_bounded(b))])[0].match(self.blends)

    def read(self, record: Record, number: int | None = None, position: int | None = None) -> Text:
        return Text(record, Wording.of(record, vocabulary(self.snapshot.language)), number, position)

    def submit(self, record: Record, position: int | None = None) -> Submission:
        text = self.read(_bounded(record, position), position=position)
        plain = record.model_copy(update={f: undisguise(getattr(record, f)) for f in ("title", "abstract")})
        return Submission(text, plain, self.snapshot.analyser.annotate([plain])[0])

    def stored_near(self, text: Text) -> list[Text]:
        found = by_words(self.snapshot, text.record, text.wording, self.exclusions, self.limit)
        return [self.read(record, number) for number, record in found.items()]

    def stored_alike(self, submission: Submission) -> list[Text]:
        found = by_concepts(self.snapshot, submission.text.record, submission.annotations, self.exclusions)
        return [self.read(record, number) for number, record in found.items()]

    def reused(
        self, ours: Text, near: Sequence[Text], wanted: Sequence[Text] = ()
    ) -> list[tuple[Text, Overlap]]:
        """Those of `near` whose wording was reused, and the `wanted` ones in any case."""
        neighbourhood = Neighbourhood(ours.wording, [text.wording for text in near])
        places, kept = {text.place for text in wanted}, []
        for text in {text.place: text for text in [*near, *wanted]}.values():
            if text.place in places or text is near[0] or neighbourhood.may_be_source(text.wording):
                overlap = neighbourhood.overlap(text.wording)
                if text.place in places or overlap.margin(self.blends) >= 0:
                    kept.append((text, overlap))
        return kept

    def findings(self, submission: Submission, near: list[Text], alike: Sequence[Text] = ()) -> list[Finding]:
        """Ideas cost more than wording, and are compared only with the texts that may be shown."""
        kept = self.reused(submission.text, near, [*near[: max(self.limit, LIMIT)], *alike])
        numbers = [text.number for text, _ in kept if text.number is not None]
        ideas = compare_ideas(
            self.snapshot,
            submission.plain,
            [text.record for text, _ in kept],
            numbers if len(numbers) == len(kept) else None,
            self.ontology,
            annotations=submission.annotations,
            weights=self.zone_weights,
        )
        return [Finding(submission.text, *pair, idea) for pair, idea in zip(kept, ideas, strict=True)]

    def judge(self, submission: Submission, findings: Sequence[Finding]) -> Checked:
        ranked = sorted(findings, key=lambda finding: finding.gravity(self.blends))
        matches = [finding.match(self.blends) for finding in ranked[: self.limit]]
        text = submission.text
        verdict: Verdict = "inconclusive" if text.wording.too_short else "clear"
        if matches and matches[0].verdict not in ("inconclusive", "clear"):
            verdict = matches[0].verdict
        notes = self._notes(text, verdict)
        own = text.record.title, text.record.abstract, [author.name for author in text.record.authors]
        for match in matches:
            if (
                match.id is not None
                and match.position is None
                and own == (match.title, match.abstract, match.authors)
            ):
                notes.append(
                    f"The stored document {match.id!r} has the same title, authors and text. "
                    "If it is this very submission, exclude it by its id."
                )
        unlisted = [each for each in ranked[self.limit :] if each.overlap.margin(self.blends) >= 0]
        if unlisted:
            notes.append(f"More sources share its wording ({len(unlisted)} or more). Raise the limit.")
        return Checked(verdict, matches, Paper.of(text.record, text.position), notes)

    def _notes(self, text: Text, verdict: Verdict) -> list[str]:
        record, notes = text.record, []
        if verdict == "inconclusive":
            notes.append("It is too short to judge. About 30 words are needed, besides stock phrases.")
        if (disguised := disguised_words(record.abstract)) >= NOTED_DISGUISES * max(
            1, len(record.abstract) / 2000
        ):
            notes.append(f"{disguised} words hold look-alike letters or invisible characters.")
        if text.number is None and record.id is not None and self.snapshot.find(record.id) is not None:
            notes.append(f"The stored document {record.id!r} has this record's id, and was left out.")
        if self.exclusions != Exclusions():
            notes.append(f"Left out on request: {self.exclusions}.")
        if not self.snapshot.size:
            notes.append("The collection is empty.")
        return notes


def _bounded(record: Record, position: int | None = None) -> Record:
    if len(record.abstract) > LONGEST_TEXT:
        name = f"Record {position}" if position else "The text"
        raise TooLargeError(
            f"{name} has {len(record.abstract):,} characters. Check up to {LONGEST_TEXT:,} at a time."
        )
    return record
