"""Check a text against the collection, or against another text. Nothing is written or logged."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from kg_indexing.documents import Annotation
from kg_indexing.records import Record
from kg_indexing.snapshot import Snapshot
from kg_ontologies.errors import InputError, TooLargeError
from kg_search.check.blends import Blend, shipped
from kg_search.check.candidates import by_concepts, by_words
from kg_search.check.disguise import disguised_words, undisguise
from kg_search.check.exclusions import Exclusions
from kg_search.check.findings import Finding
from kg_search.check.results import Checked, Match, Paper, Verdict
from kg_search.check.reuse import Neighbourhood, Overlap
from kg_search.check.texts import Shelf, Text
from kg_search.check.wording import LONGEST_TEXT
from kg_search.ideas import ZONE_WEIGHTS, Outliner, compare_ideas

LIMIT = 5
MOST_MATCHES = 100
EMPTY = "The collection is empty."
NOTED_DISGUISES = 5  # in 2,000 characters; fewer may be the likes of "TNFα"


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

    @cached_property
    def shelf(self) -> Shelf:
        return Shelf(self.snapshot)

    def check(self, record: Record) -> Checked:
        ours = self.submit(record)
        return self.judge(ours, self.findings(ours, self.stored_near(ours), self.stored_alike(ours)))

    def compare(self, a: Record, b: Record) -> Match:
        """`a` as the submission and `b` as its source."""
        return self.findings(self.submit(a), [self.submit(b)])[0].match(self.blends)

    def submit(
        self, record: Record, position: int | None = None, annotations: Mapping[str, Annotation] | None = None
    ) -> Text:
        if len(record.abstract) > LONGEST_TEXT:
            name = f"Record {position}" if position else "The text"
            raise TooLargeError(
                f"{name} has {len(record.abstract):,} characters. Check up to {LONGEST_TEXT:,} at a time."
            )
        plain = record.model_copy(update={f: undisguise(getattr(record, f)) for f in ("title", "abstract")})
        return Text(record, Outliner(self.snapshot, plain, known=annotations), position)

    def stored_near(self, ours: Text) -> list[Text]:
        return by_words(self.shelf, ours, self.exclusions, self.limit)

    def stored_alike(self, ours: Text) -> list[Text]:
        return by_concepts(self.shelf, ours, self.exclusions)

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

    def findings(self, ours: Text, near: list[Text], alike: Sequence[Text] = ()) -> list[Finding]:
        """Ideas cost more than wording, and are compared only with the texts that may be shown."""
        kept = self.reused(ours, near, [*near[: max(self.limit, LIMIT)], *alike])
        others = [text.outliner for text, _ in kept]
        ideas = compare_ideas(self.snapshot, ours.outliner, others, self.ontology, weights=self.zone_weights)
        return [Finding(ours, *pair, idea) for pair, idea in zip(kept, ideas, strict=True)]

    def judge(self, text: Text, findings: Sequence[Finding]) -> Checked:
        ranked = sorted(findings, key=lambda finding: finding.gravity(self.blends))
        matches = [finding.match(self.blends) for finding in ranked[: self.limit]]
        verdict: Verdict = "inconclusive" if text.wording.too_short else "clear"
        if matches and matches[0].verdict not in ("inconclusive", "clear"):
            verdict = matches[0].verdict
        notes = [*self._notes(text, verdict), *_stored_copies(text.record, matches)]
        unlisted = [each for each in ranked[self.limit :] if each.overlap.margin(self.blends) >= 0]
        if unlisted:
            notes.append(f"More sources share its wording ({len(unlisted)} or more). Raise the limit.")
        return Checked(verdict, matches, Paper.of(text.record, text.position), notes)

    def _notes(self, text: Text, verdict: Verdict) -> Iterator[str]:
        record = text.record
        if not record.abstract.strip():
            yield (
                "It has no abstract, and most titles are too short to judge. "
                "If a table has one under another heading, map it: abstract=COLUMN."
            )
        elif verdict == "inconclusive":
            yield "It is too short to judge. About 30 words are needed, besides stock phrases."
        disguised = disguised_words(record.abstract)
        if disguised >= NOTED_DISGUISES * max(1, len(record.abstract) / 2000):
            yield f"{disguised} words hold look-alike letters or invisible characters."
        if text.number is None and record.id is not None and self.snapshot.find(record.id) is not None:
            yield f"The stored document {record.id!r} has this record's id, and was left out."
        if self.exclusions != Exclusions():
            yield f"Left out on request: {self.exclusions}."
        if not self.snapshot.size:
            yield EMPTY


def _stored_copies(record: Record, matches: Sequence[Match]) -> Iterator[str]:
    own = record.title, record.abstract, [author.name for author in record.authors], None
    copies = [m.id for m in matches if m.id and own == (m.title, m.abstract, m.authors, m.position)]
    yield from (f"The stored document {id!r} has the same title, authors and text." for id in copies)
    if copies:
        yield "If the submission itself was added to the collection, exclude its id or the authors' own work."
