"""Where the bars of a plot over the years lie."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from kg_search.profiles.results import Year

WIDTH, HEIGHT = 320, 96
MOST_BARS, FEWEST_BARS, MOST_LABELS = 40, 6, 6


class Bar(NamedTuple):
    first: int
    last: int
    """Above `first` where the years are too many for a bar each."""
    documents: int
    x: float
    width: float
    height: float
    labelled: bool

    @property
    def years(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first} to {self.last}"


def year_plot(years: Iterable[Year]) -> list[Bar]:
    """Years with no document get an empty bar."""
    counts = {each.year: each.documents for each in years if each.documents}
    if not counts:
        return []
    high = max(counts)
    low = min(*counts, high - FEWEST_BARS + 1)
    span = math.ceil((high - low + 1) / MOST_BARS)
    sums = dict.fromkeys(range(low, high + 1, span), 0)
    for year, count in counts.items():
        sums[year - (year - low) % span] += count
    width, tallest = WIDTH / len(sums), max(sums.values())
    every = math.ceil(len(sums) / MOST_LABELS)
    return [
        Bar(year, min(year + span - 1, high), n, i * width, width, HEIGHT * n / tallest, i % every == 0)
        for i, (year, n) in enumerate(sums.items())
    ]
