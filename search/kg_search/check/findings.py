"""The wording and the idea of one pair of texts, and the verdict that follows from them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from kg_search.check.authors import shared_authors
from kg_search.check.blends import Blend, to_score
from kg_search.check.evidence import Evidence
from kg_search.check.results import FLAGGED, REUSED, VERDICTS, AlignedPassage, Match, Paper, Verdict
from kg_search.check.reuse import UNRELATED, Overlap
from kg_search.check.texts import Text
from kg_search.ideas import Idea

CROWDED = ("source_length", "own_phrases", "own_loose_phrases")
"""The evidence that tells whether a source stands out from the others on its topic."""


@dataclass(frozen=True)
class Finding:
    ours: Text
    theirs: Text
    overlap: Overlap
    idea: Idea

    @cached_property
    def idea_evidence(self) -> dict[str, Evidence]:
        """By blend. The zones can decide by themselves, so two texts need no word in common.

        Among rivals a source may stand out from them, or have all the key terms, however many others do.
        """
        ours, theirs, rivals = self.ours.wording, self.theirs.wording, self.overlap.rivals
        if ours.too_short or theirs.too_short:
            return {}
        context, contribution = self.idea.zones.context or 0, self.idea.zones.contribution or 0
        found = self.ours.key_terms.evidence(theirs, rivals)
        found |= {"context": context, "contribution": contribution, "perimeter": self.idea.perimeter}
        zones = {"zones": {"lesser_zone": min(context, contribution)}}
        if not rivals:
            return zones | {"idea, alone": found}
        return zones | {
            "idea, standing out": found | {"crowding": self.overlap.crowding},
            "idea, complete": {name: value for name, value in found.items() if name not in CROWDED},
        }

    def verdict(self, blends: Mapping[str, Blend]) -> Verdict:
        if self.overlap.margin(blends) >= 0:
            return "copied" if self.overlap.verbatim else "reworded"
        if self.ours.wording.too_short or self.theirs.wording.too_short:
            return "inconclusive"
        return "same_idea" if self._idea_margin(blends) >= 0 else "clear"

    def gravity(self, blends: Mapping[str, Blend]) -> tuple[int, float]:
        """Sorts the gravest first. A source that is only a title is no graver than a clear one."""
        verdict = self.verdict(blends)
        if verdict in FLAGGED:
            margin = self.overlap.margin(blends) if verdict in REUSED else self._idea_margin(blends)
            return VERDICTS.index(verdict), -margin
        return len(VERDICTS), -self.idea.similarity - to_score(self.overlap.margin(blends))

    def _idea_margin(self, blends: Mapping[str, Blend]) -> float:
        return max((blends[n].margin(found) for n, found in self.idea_evidence.items()), default=UNRELATED)

    def match(self, blends: Mapping[str, Blend]) -> Match:
        """Loose likenesses between sentences are shown only where the text as a whole was reused."""
        verdict = self.verdict(blends)
        shown = [one for one in self.overlap.alignments if verdict in REUSED or one.verbatim]
        marked = sum(len(sentence.words) for sentence in {one.ours for one in shown})
        return Match(
            **vars(Paper.of(self.theirs.record, self.theirs.position)),
            **vars(self.idea),
            verdict=verdict,
            reuse=to_score(self.overlap.margin(blends)),
            reused_share=round(marked / max(1, sum(len(s.words) for s in self.ours.wording.sentences)), 3),
            passages=[
                AlignedPassage(
                    "copied" if one.verbatim else "reworded",
                    round(one.share, 3),
                    self.ours.passage(one.ours),
                    self.theirs.passage(one.theirs),
                )
                for one in shown
            ],
            shared_authors=shared_authors(self.ours.record.authors, self.theirs.record.authors),
        )
