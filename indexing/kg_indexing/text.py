"""A text as its words, without markup or boilerplate, and the way back to the text that is shown."""

import re
from bisect import bisect_left, bisect_right
from typing import NamedTuple

from kg_indexing.boilerplate import boilerplate
from kg_indexing.markup import markup

SENTENCE_END = re.compile(r"""[.!?]["'”’»)\]]*\s+|\n\s*\n\s*""")
ABBREVIATION = re.compile(
    r"(?:^|[\s(\[])(?:(?:[^\W\d]\.)+[^\W\d]|al|vs|cf|ca|approx|resp|[Ff]igs?|[Ee]qs?|[Rr]efs?|[Vv]ol|Nos?|pp"
    r"|Dr|Prof|Mrs?|St|spp?|bzw|vgl|sog|Nr|Sra?|Mme|ej)$"
)


class Cleaned(NamedTuple):
    text: str
    starts: tuple[int, ...] = ()
    """Where each replacement starts in `text`."""
    edits: tuple[tuple[int, int, int], ...] = ()
    """Where each replacement ends in `text`, and the start and end of what it replaced."""

    def original(self, start: int, end: int) -> tuple[int, int]:
        """The stretch of the uncleaned text that `text[start:end]` stands for."""
        if not self.starts:
            return start, end
        first, last = bisect_right(self.starts, start), bisect_left(self.starts, end)
        if first:
            stop, old_start, old_end = self.edits[first - 1]
            start = old_start if start < stop else old_end + start - stop
        if last:
            stop, _, old_end = self.edits[last - 1]
            end = old_end + max(end - stop, 0)
        return start, max(start, end)


def clean(text: str) -> Cleaned:
    r"""Read markup as the text that it stands for, and leave out what the authors did not write.

    >>> cleaned = clean(r"METHODS: We time $\gamma$-ray bursts.")
    >>> cleaned.text, cleaned.original(8, 13)
    ('We time γ-ray bursts.', (17, 29))
    """
    found = [*boilerplate(text), *markup(text)] if text else []
    if not found:
        return Cleaned(text)
    found.sort(key=lambda edit: (edit[0], -edit[1]))
    parts, starts, edits = [], [], []
    read = written = 0
    for start, end, replacement in found:
        if start >= read:
            parts += [text[read:start], replacement]
            written += start - read
            starts.append(written)
            written += len(replacement)
            edits.append((written, start, end))
            read = end
    return Cleaned("".join(parts) + text[read:], tuple(starts), tuple(edits))


def sentences(text: str) -> list[tuple[int, int]]:
    """The start and end of each sentence, without the space around it."""
    caseless = text.islower()
    cuts = [0]
    for mark in SENTENCE_END.finditer(text):
        start, end = mark.span()
        continues = text[end : end + 1].islower() and not caseless and text[end : end + 3].islower()
        abbreviated = text[start] == "." and ABBREVIATION.search(text[max(start - 8, 0) : start])
        if mark[0].count("\n") > 1 or not (continues or abbreviated):
            cuts.append(end)
    spans = []
    for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True):
        piece = text[start:end]
        if piece.strip():
            spans.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
    return spans
