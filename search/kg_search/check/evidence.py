"""What two texts share, as the numbers that the fitted blends weigh."""

import math
from collections import Counter
from collections.abc import Sequence

from kg_search.check.passages import Alignment
from kg_search.check.wording import Wording

Evidence = dict[str, float]


def evidence(
    ours: Wording, theirs: Wording, alignments: Sequence[Alignment], rivals: Sequence[Wording]
) -> Evidence:
    """`rivals` are other documents on the topic. What they have too is the topic, and not this text."""
    seen = Counter(stem for rival in rivals for stem in rival.counts.keys() & ours.counts.keys())
    own = {stem: rarity / (1 + seen[stem]) for stem, rarity in ours.rarities.items()}
    shared = {stem: weight for stem, weight in own.items() if stem in theirs.counts}
    missing = {stem: weight for stem, weight in own.items() if stem not in shared}
    pairs = (ours.pairs & theirs.pairs).difference(ours.vocabulary.stock_pairs, *(r.pairs for r in rivals))
    runs = (ours.runs & theirs.runs).difference(*(rival.runs for rival in rivals))
    ending = list(theirs.counts)[len(theirs.counts) // 2 :]
    return {
        "cosine": ours.cosine(theirs),
        "crowding": sum(map(ours.cosine, rivals)) / max(1, len(rivals)),
        "length": _log(sum(ours.rarities.values())),
        "words": sum(shared.values()) / (1 + sum(own.values())),
        "single_words": _log(sum(w for s, w in shared.items() if ours.counts[s] == theirs.counts[s] == 1)),
        "ending_words": _log(sum(shared.get(stem, 0) for stem in ending)),
        "missing_keywords": _log(sum(w for s, w in missing.items() if ours.counts[s] > 1 and not seen[s])),
        "numbers": _log(sum(ours.rarities[stem] for stem in shared if stem[0].isdigit())),
        "missing_numbers": _log(sum(ours.rarities[stem] for stem in missing if stem[0].isdigit())),
        "pairs": len(pairs) / (5 + len(ours.pairs)),
        "runs": len(runs) / (5 + len(ours.runs)),
        "run_count": math.log1p(len(runs)),
        "aligned": math.log1p(len(alignments)),
        "best_aligned": max((one.share for one in alignments), default=0),
    }


def _log(weight: float) -> float:
    return math.log1p(weight / 5)
