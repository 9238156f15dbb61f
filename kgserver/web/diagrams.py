"""Where a task ontology's classes and relations lie in its diagram."""

import math
from collections import Counter
from typing import NamedTuple

from kg_search.profiles.results import ClassInfo, TaskInfo

WIDTH, HEIGHT = 520, 300
BOX_WIDTH, BOX_HEIGHT = 104, 42


class Box(NamedTuple):
    kind: ClassInfo
    x: float
    y: float


class Arrow(NamedTuple):
    label: str
    x1: float
    y1: float
    x2: float
    y2: float


def task_diagram(task: TaskInfo) -> tuple[list[Box], list[Arrow]]:
    """The class with most relations in the middle, and the others around it."""
    labels: dict[tuple[str, str], list[str]] = {}
    for relation in task.relations:
        if relation.range and relation.range != relation.domain:
            labels.setdefault((relation.domain, relation.range), []).append(relation.label)
    degrees = Counter(iri for pair in labels for iri in pair)
    hub = max(task.classes, key=lambda kind: degrees[kind.iri])
    neighbours = {iri for pair in labels if hub.iri not in pair for iri in pair}
    ring = sorted((kind for kind in task.classes if kind is not hub), key=lambda k: k.iri not in neighbours)
    boxes = {hub.iri: Box(hub, 0, 0)}
    for i, kind in enumerate(ring):
        angle = 2 * math.pi * (i - 1) / len(ring)
        x, y = math.sin(angle) * (WIDTH - BOX_WIDTH - 4), -math.cos(angle) * (HEIGHT - BOX_HEIGHT - 4)
        boxes[kind.iri] = Box(kind, round(x / 2), round(y / 2))
    return list(boxes.values()), [
        _arrow(", ".join(names), boxes[a], boxes[b]) for (a, b), names in labels.items()
    ]


def _arrow(label: str, start: Box, end: Box) -> Arrow:
    """From the edge of one box to the edge of the other."""
    dx, dy = end.x - start.x, end.y - start.y
    inside = 1 / max(abs(dx) / (BOX_WIDTH / 2 + 3), abs(dy) / (BOX_HEIGHT / 2 + 3), 2)
    x, y = round(dx * inside), round(dy * inside)
    return Arrow(label, start.x + x, start.y + y, end.x - x, end.y - y)
