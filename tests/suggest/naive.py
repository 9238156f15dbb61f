"""USI's algorithm 1 as the thesis first states it. It is written so that numba can compile it too."""

import numpy as np


def select(similarity, neighbours, start, costs, most):
    starts, subjects = neighbours

    def objective(chosen):
        total = 0.0
        for neighbour in range(len(starts) - 1):
            theirs = subjects[starts[neighbour] : starts[neighbour + 1]]
            for one, other in ((chosen, theirs), (theirs, chosen)):
                matches = 0.0
                for a in one:
                    best = 0.0
                    for b in other:
                        best = max(best, float(similarity[a, b]))
                    matches += best
                total += matches / len(one) / 2
        return total / (len(starts) - 1) - costs[chosen].astype(np.float64).sum()

    kept = start.copy()
    chosen = np.flatnonzero(kept).astype(np.int32)
    while len(chosen) > 1:
        best, dropped = -np.inf, 0
        for concept in chosen:
            score = objective(chosen[chosen != concept])
            if score > best + 1e-9:
                best, dropped = score, concept
        if best <= objective(chosen) + 1e-9 and len(chosen) <= most:
            break
        kept[dropped] = False
        chosen = chosen[chosen != dropped]
    return kept
