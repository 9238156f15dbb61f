"""Words that an ontology's own labels use for one another.

When many concepts have two labels that differ only in "renal" and "kidney", either word may stand for the
other in any label of several words.
"""

from collections import Counter

import numpy as np

from kg_ontologies.arrays import Ints, Offsets

LEAST_CONCEPTS = 3
LEAST_SHARE = 0.2
"""Of the concepts whose labels have the rarer word."""
MOST_ALTERNATIVES = 8


def word_synonyms(roots: Offsets, words: Offsets, labels: Offsets, concepts: Ints) -> Offsets:
    """For each root, the root that stands for it.

    `words` are positions in `roots`, `labels` gives the label of each, and `concepts` that of each label.
    """
    totals = np.zeros(len(concepts), np.int64)
    np.add.at(totals, labels, roots[words])
    rests = totals[labels] - roots[words]
    words, owners, rests = words[rests != 0], concepts[labels[rests != 0]].astype(np.int64), rests[rests != 0]
    uses = Counter((np.unique(owners * len(roots) + words) % max(len(roots), 1)).tolist())
    swaps = _swaps(rests + owners, words, owners)
    codes, settled = np.arange(len(roots)), set()
    for pair in sorted(swaps, key=lambda pair: (-swaps[pair], pair)):
        rare, common = sorted(pair, key=uses.__getitem__)
        if swaps[pair] >= max(LEAST_CONCEPTS, LEAST_SHARE * uses[rare]) and rare not in settled:
            codes[rare] = codes[common]
            settled.update(pair)
    return roots[codes]


def _swaps(frames: Offsets, words: Offsets, owners: Offsets) -> Counter[tuple[int, int]]:
    """In how many concepts two words fill the same frame: a label of the concept, less one word."""
    order = np.lexsort((words, frames))
    distinct = order[(np.diff(frames[order], prepend=-1) != 0) | (np.diff(words[order], prepend=-1) != 0)]
    frames, words, owners = frames[distinct], words[distinct], owners[distinct]
    found: set[tuple[int, int, int]] = set()
    for step in range(1, MOST_ALTERNATIVES):
        at = np.flatnonzero(frames[step:] == frames[:-step])
        found.update(zip(words[at].tolist(), words[at + step].tolist(), owners[at].tolist(), strict=True))
    return Counter((one, other) for one, other, _ in found)
