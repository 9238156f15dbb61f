"""The thesis's map (Fiorini 2015, section 2.5.1): a person points at where a document belongs."""

from dataclasses import dataclass

import numpy as np

from kg_indexing.snapshot import Snapshot
from kg_indexing.themes import Theme
from kg_ontologies.arrays import Flags, Floats, Ints, Rows
from kg_ontologies.errors import InputError
from kg_ontologies.measures import Measure
from kg_ontologies.ontology import Concept
from kg_search.suggestion import usi

MAPPED = 100
MOST_TILES = 24
ALIKE = 0.95


@dataclass(frozen=True)
class Dot:
    id: str
    title: str
    x: float
    y: float


@dataclass(frozen=True)
class Tile:
    x: float
    y: float
    """Its centre."""
    subjects: list[Concept]
    """What USI gives for the centre."""
    alike: list[int]
    """The positions of the other tiles whose subjects are nearly the same."""


@dataclass(frozen=True)
class Map:
    ontology: str
    documents: list[Dot]
    tiles: list[Tile]
    """Row by row, over a square about the origin that holds all the documents."""
    tile_size: float


def coordinates(measure: Measure, subjects: Rows) -> Floats:
    """Classical scaling (Torgerson 1952) of `1 - BMA` to two dimensions."""
    squares = (1 - _likeness(measure, subjects).astype(np.float64)) ** 2
    centring = np.eye(subjects.size) - 1 / subjects.size
    values, vectors = np.linalg.eigh(-centring @ squares @ centring / 2)
    axes = (vectors * np.sqrt(np.maximum(values, 0)))[:, :-3:-1]
    points = np.zeros((subjects.size, 2), np.float32)
    for i, axis in enumerate(axes.T):
        points[:, i] = axis * np.sign(axis[np.abs(axis).argmax()])  # an eigenvector's sign is arbitrary
    return points


def nearest(points: Floats, point: tuple[float, float]) -> Ints:
    distances = np.linalg.norm(points - np.array(point), axis=1)
    return np.argsort(distances, kind="stable")[: usi.NEIGHBOURS].astype(np.int32)


def draw(
    snapshot: Snapshot,
    theme: Theme,
    measure: Measure,
    numbers: Ints,
    side: int,
    most: int,
    mu: float,
    allowed: Flags | None,
) -> Map:
    if not 1 <= side <= MOST_TILES:
        raise InputError(f"Give from 1 to {MOST_TILES} tiles a side.")
    if not len(numbers):
        return Map(theme.ontology.name, [], [], 0)
    points = coordinates(measure, theme.subjects(numbers))
    size = 2 * float(np.abs(points).max()) / side
    steps = [(step - (side - 1) / 2) * size for step in range(side)]
    centres = [(x, y) for y in steps for x in steps]
    annotations = Rows.of(
        usi.annotation(measure, theme.subjects(numbers[nearest(points, centre)]), most, mu, allowed)
        for centre in centres
    )
    alike = (_likeness(measure, annotations) > ALIKE) & ~np.eye(len(centres), dtype=np.bool_)
    tiles = [
        Tile(x, y, [*map(theme.ontology.concept, annotations.row(i))], np.flatnonzero(alike[i]).tolist())
        for i, (x, y) in enumerate(centres)
    ]
    placed = zip(snapshot.records(numbers), points.tolist(), strict=True)
    return Map(theme.ontology.name, [Dot(r.id or "", r.title, x, y) for r, (x, y) in placed], tiles, size)


def _likeness(measure: Measure, sets: Rows) -> Floats:
    return np.array([measure.sets(sets.row(i), sets) for i in range(sets.size)])
