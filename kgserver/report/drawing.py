"""Where the concepts of two perimeters lie in their drawing: one outline, which both texts' panels share."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from kg_search.idea_evidence import Node, Perimeters

MOST_CONCEPTS = 48  # what one printed page holds
WIDTH, MARGIN, INDENT, ROW, LETTER = 370, 34, 13, 16, 6.2
DEEPEST = 12


class Point(NamedTuple):
    node: Node
    x: int
    y: int

    @property
    def label(self) -> str:
        room = int((WIDTH - self.x - 12) / LETTER)
        return self.node.label if len(self.node.label) <= room else self.node.label[: room - 1] + "…"


class Line(NamedTuple):
    start: Point
    end: Point
    relation: str | None
    path: str


@dataclass(frozen=True)
class Drawing:
    points: list[Point]
    lines: list[Line]
    left_out: int
    width: int
    height: int


def draw(perimeters: Perimeters) -> Drawing:
    """What the texts state is kept before what they imply, and what they share before the rest."""
    ranked = sorted(perimeters.nodes, key=_rank)
    nodes = {node.iri: node for node in ranked[:MOST_CONCEPTS]}
    parents = defaultdict(list)
    for edge in perimeters.edges:
        if edge.relation is None:
            parents[edge.source].append(edge.target)

    def above(iri: str) -> list[str]:
        """The nearest ancestors that are drawn."""
        found, level = [], parents[iri]
        while level:
            found += [parent for parent in level if parent in nodes]
            level = sorted({high for parent in level if parent not in nodes for high in parents[parent]})
        return list(dict.fromkeys(found))

    children = defaultdict(list)
    for iri in nodes:
        children[next(iter(above(iri)), None)].append(iri)
    points: dict[str, Point] = {}

    def place(parent: str | None, depth: int) -> None:
        for iri in children[parent]:
            points[iri] = Point(nodes[iri], MARGIN + INDENT * min(depth, DEEPEST), ROW * (len(points) + 1))
            place(iri, depth + 1)

    place(None, 0)
    lines = [_elbow(points[parent], point) for iri, point in points.items() for parent in above(iri)[:1]]
    lines += [_arc(point, points[other], None) for iri, point in points.items() for other in above(iri)[1:]]
    lines += [
        _arc(points[edge.source], points[edge.target], edge.relation)
        for edge in perimeters.edges
        if edge.relation and edge.source in points and edge.target in points
    ]
    return Drawing(list(points.values()), lines, len(ranked) - len(nodes), WIDTH, ROW * (len(points) + 1))


def _rank(node: Node) -> tuple[int, bool, str]:
    return -[node.ours, node.theirs].count("stated"), not (node.ours and node.theirs), node.label.casefold()


def _elbow(parent: Point, child: Point) -> Line:
    return Line(child, parent, None, f"M{parent.x} {parent.y}V{child.y}H{child.x}")


def _arc(a: Point, b: Point, relation: str | None) -> Line:
    bend = max(-6, min(a.x, b.x) - 14 - abs(a.y - b.y) // 6)
    return Line(a, b, relation, f"M{a.x} {a.y}C{bend} {a.y} {bend} {b.y} {b.x} {b.y}")
