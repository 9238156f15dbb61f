"""Which of many texts a typed one may be, but for slips of the keyboard."""

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist

from kg_ontologies.arrays import Floats

SLIP = 0.6


class Spellings:
    def __init__(self, texts: list[str]) -> None:
        self._texts, self._letters = np.array(texts, object), _letters(texts)
        self.lengths = np.array([len(text) for text in texts], np.float32)

    def likeness(self, typed: str, cut: int | None = None) -> Floats:
        """`SLIP` to the power of the letters added, dropped, changed or swapped; 0 beyond those allowed.

        With `cut`, the texts count up to that length. Only those of about the right length are compared,
        and that lack no more of the typed letters than slips are allowed.
        """
        allowed = 0 if len(typed) < 4 else 1 if len(typed) < 8 else 2
        lengths = self.lengths if cut is None else np.minimum(self.lengths, cut)
        lacking = np.bitwise_count(_letters([typed]) & ~self._letters)
        near = np.flatnonzero((lacking <= allowed) & (np.abs(lengths - len(typed)) <= allowed))
        texts = [text[:cut] for text in self._texts[near].tolist()]
        slips = cdist([typed], texts, scorer=OSA.distance, score_cutoff=allowed, dtype=np.uint8)[0]
        likeness = np.zeros(len(lengths), np.float32)
        likeness[near] = np.where(slips <= allowed, SLIP**slips, 0)
        return likeness


def _letters(texts: list[str]) -> NDArray[np.uint32]:
    """For each text, a bit for each letter that it has. Some letters share one, and all have the space."""
    codes = np.frombuffer(" ".join([*texts, ""]).encode("utf-32-le"), np.uint32)
    sizes = np.array([len(text) + 1 for text in texts], np.int64)
    return np.asarray(np.bitwise_or.reduceat(np.uint32(1) << codes % 32, np.cumsum(sizes) - sizes))
