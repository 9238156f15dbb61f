"""What can be asked of an index, whatever its engine. `entries.py` lists the fields."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from kg_ontologies.arrays import Floats, Ints


@dataclass(frozen=True)
class Terms:
    """Any of these terms, scored by the weighted sum of their BM25."""

    field: str
    weights: Mapping[str, float]


@dataclass(frozen=True)
class Phrase:
    field: str
    words: Sequence[str]


@dataclass(frozen=True)
class OneOf:
    """Any of these exact values, unscored."""

    field: str
    values: Sequence[str] | Sequence[int]


@dataclass(frozen=True)
class Between:
    """Both ends count, and None leaves one open."""

    field: str
    low: int | None
    high: int | None


@dataclass(frozen=True)
class Boolean:
    """`should` only adds score beside a `must`; alone, one has to match. No clause matches everything."""

    must: Sequence["Query"] = ()
    should: Sequence["Query"] = ()
    must_not: Sequence["Query"] = ()
    filter: Sequence["Query"] = ()
    """These have to match too, and add no score."""


Query: TypeAlias = Terms | Phrase | OneOf | Between | Boolean

EVERYTHING = Boolean()


class Hits(NamedTuple):
    """Document numbers, the best first."""

    numbers: Ints
    scores: Floats
