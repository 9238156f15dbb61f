"""Was one text taken from another? Judged on words alone, so it needs no ontology and no vectors."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from kg_search.check.blends import Blend
from kg_search.check.evidence import Evidence, crowding, evidence
from kg_search.check.passages import CLOSE, Alignment, align, information
from kg_search.check.wording import Wording

COPIED_INFORMATION = 24.0  # four or five words that are no part of a formula, in copied sentences
COPIED_RUNS = 10  # three-word runs, so a dozen words
NEIGHBOURS = 10  # the nearest documents by words, which show how the topic is usually worded
FEWEST_RIVALS = 5
LEAST_CROWDING = 0.06  # under this the nearest documents are on other topics, and say nothing of this one
FORMULA_USERS = 4  # unrelated documents that make a sentence a formula of their field
UNRELATED = -20.0


@dataclass(frozen=True)
class Overlap:
    alignments: list[Alignment]
    rivals: list[Wording]
    """The other documents on the topic. With none it is judged "alone", by other blends."""
    evidence: dict[str, Evidence]
    """By the name of the blend that weighs it."""
    copied_information: float

    def margin(self, blends: Mapping[str, Blend]) -> float:
        """0 or more means reuse: of the whole text, of a part, or of sentences word for word."""
        margins = [blends[name].margin(found) for name, found in self.evidence.items()]
        if self.copied_information >= COPIED_INFORMATION:
            margins.append(4 * math.log(1 + self.copied_information / COPIED_INFORMATION))
        return max(margins, default=UNRELATED)

    @property
    def verbatim(self) -> bool:
        copies = sum(one.verbatim for one in self.alignments)
        return self.copied_information >= COPIED_INFORMATION or 2 * copies > len(self.alignments)


def overlaps(ours: Wording, others: Sequence[Wording]) -> list[Overlap]:
    """`others` come nearest first. No text is a rival of its own versions, so a second copy hides nothing."""
    works = _one_version_each(others[:NEIGHBOURS])
    ours = _without_formulas(ours, works)
    return [_overlap(ours, theirs, [w for w in works if not w.is_version_of(theirs)]) for theirs in others]


def _overlap(ours: Wording, theirs: Wording, rivals: list[Wording]) -> Overlap:
    alignments = align(ours, theirs)
    if len(rivals) < FEWEST_RIVALS or crowding(ours, rivals) < LEAST_CROWDING:
        rivals = []
    setting = "among rivals" if rivals else "alone"
    found = {}
    if not (ours.too_short or theirs.too_short):
        found[f"whole, {setting}"] = evidence(ours, theirs, alignments, rivals)
    if close := [one for one in alignments if one.share >= CLOSE]:
        our_part = replace(ours, sentences=list(dict.fromkeys(one.ours for one in close)))
        their_part = replace(theirs, sentences=list(dict.fromkeys(one.theirs for one in close)))
        if not our_part.too_short:
            found[f"part, {setting}"] = evidence(our_part, their_part, close, rivals)
    copies = [one for one in alignments if one.verbatim]
    long_enough = sum(len(one.ours.runs & one.theirs.runs) for one in copies) >= COPIED_RUNS
    return Overlap(alignments, rivals, found, information(ours, copies) if long_enough else 0)


def _one_version_each(texts: Sequence[Wording]) -> list[Wording]:
    works: list[Wording] = []
    for text in texts:
        if not text.too_short and not any(map(text.is_version_of, works)):
            works.append(text)
    return works


def _without_formulas(ours: Wording, works: Sequence[Wording]) -> Wording:
    """Such as the sentence on databases searched, which every review of one journal has."""
    kept = [
        sentence
        for sentence in ours.sentences
        if sum(2 * len(sentence.runs & work.runs) > len(sentence.runs) for work in works) < FORMULA_USERS
    ]
    return ours if len(kept) == len(ours.sentences) else replace(ours, sentences=kept)
