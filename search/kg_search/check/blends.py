"""Logistic blends, fitted by benchmarks/fit_reuse.py and kept as plain coefficients."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files


@dataclass(frozen=True)
class Blend:
    """The intercept holds the threshold: the answer is yes from a margin of 0."""

    intercept: float
    weights: Mapping[str, float]

    def margin(self, evidence: Mapping[str, float]) -> float:
        return self.intercept + sum(weight * evidence[name] for name, weight in self.weights.items())


@cache
def shipped() -> Mapping[str, Blend]:
    stored = json.loads((files("kg_search.check") / "blends.json").read_text("utf-8"))
    return {name: Blend(**blend) for name, blend in stored.items()}


def to_score(margin: float) -> float:
    """From 0 to 1, with the threshold at 0.5."""
    return round((1 + math.tanh(margin / 4)) / 2, 4)
