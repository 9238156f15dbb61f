"""Was one text taken from another? Judged on words alone, so it needs no ontology and no vectors."""

import math
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from kg_search.check.blends import Blend
from kg_search.check.evidence import Evidence, evidence
from kg_search.check.passages import Alignment, align, information
from kg_search.check.wording import Wording

COPIED_INFORMATION = 24.0  # four or five words that are no part of a formula, in copied sentences
COPIED_RUNS = 10  # three-word runs, so a dozen words
PART_LENGTH = 1500  # characters
FEWEST_PAIRS = 4  # of adjacent content words
NEIGHBOURS = 10  # the nearest documents by words, which show how the topic is usually worded
FEWEST_RIVALS = 5
LEAST_CROWDING = 0.06  # under this the nearest documents are on other topics, and say nothing of this one
WORDING_CROWDING = 0.12  # and under this they are too far to show how the topic is worded
FORMULA_USERS = 4  # unrelated documents that make a sentence a formula of their field
UNRELATED = -20.0


@dataclass(frozen=True)
class Overlap:
    alignments: list[Alignment]
    rivals: list[Wording]
    """The other documents on the topic."""
    crowding: float
    """Their mean cosine with our text."""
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


class Neighbourhood:
    """A text among the documents nearest to it, which come nearest first."""

    def __init__(self, ours: Wording, nearest: Sequence[Wording] = ()) -> None:
        works = _one_version_each(nearest[:NEIGHBOURS])
        self._ours = _without_formulas(ours, works)
        self._cosines = {work: self._ours.cosine(work) for work in works}

    def may_be_source(self, theirs: Wording) -> bool:
        """A quick test, for the far candidates."""
        ours = self._ours
        return len((ours.pairs & theirs.pairs) - ours.vocabulary.stock_pairs) >= FEWEST_PAIRS

    def overlap(self, theirs: Wording) -> Overlap:
        """No text is a rival of its own versions, so a second copy of a source hides nothing."""
        ours, rivals = self._ours, [work for work in self._cosines if not work.is_version_of(theirs)]
        crowding = sum(map(self._cosines.__getitem__, rivals)) / max(1, len(rivals))
        if len(rivals) < FEWEST_RIVALS or crowding < LEAST_CROWDING:
            rivals, crowding = [], 0
        setting, near = ("among rivals", rivals) if crowding >= WORDING_CROWDING else ("alone", [])
        alignments, found = align(ours, theirs), {}
        if not (ours.too_short or theirs.too_short):
            found[f"whole, {setting}"] = evidence(ours, theirs, alignments, near)
        firm = _best_stretch(alignments)
        part = replace(ours, sentences=list(dict.fromkeys(one.ours for one in firm)))
        if firm and not part.too_short:
            source = replace(theirs, sentences=list(dict.fromkeys(one.theirs for one in firm)))
            found[f"part, {setting}"] = evidence(part, source, firm, near)
        copies = [one for one in alignments if one.verbatim]
        long_enough = sum(len(one.ours.runs & one.theirs.runs) for one in copies) >= COPIED_RUNS
        return Overlap(alignments, rivals, crowding, found, information(ours, copies) if long_enough else 0)


def _best_stretch(alignments: Sequence[Alignment]) -> list[Alignment]:
    """Firm alignments that lie together in our text. Over a long text, chance ones would add up."""
    firm = [one for one in alignments if one.firm]
    starts = [one.ours.start for one in firm]
    stretches = (firm[i : bisect_right(starts, start + PART_LENGTH)] for i, start in enumerate(starts))
    return max(stretches, key=lambda stretch: sum(one.share**2 for one in stretch), default=[])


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
