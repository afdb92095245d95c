"""Where the parts of a Hasse diagram stand. The template draws them as SVG."""

import textwrap
from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean

from queries.neighbourhood import Edge, Neighbourhood, Node

BOX_WIDTH, BOX_HEIGHT = 172, 84
_COLUMN, _ROW = BOX_WIDTH + 14, BOX_HEIGHT + 72
_LINE_LENGTH, _LINES = 22, 3
_LABEL_WIDTH, _LABEL_HEIGHT = 38, 18
_LABEL_PLACES = (0.75, 0.5, 0.25, 0.62, 0.38, 0.85)  # along an edge, from its broader end


@dataclass(frozen=True)
class Box:
    node: Node
    x: float  # of its middle
    y: float  # of its top
    lines: list[str]


@dataclass(frozen=True)
class Line:
    edge: Edge
    start: tuple[float, float]
    end: tuple[float, float]
    label: tuple[float, float]


@dataclass(frozen=True)
class Diagram:
    width: float
    height: float
    boxes: list[Box]
    lines: list[Line]
    box: tuple[int, int] = (BOX_WIDTH, BOX_HEIGHT)


def hasse_diagram(around: Neighbourhood) -> Diagram:
    rows = _rows(around)
    width = _COLUMN * max(map(len, rows.values()))
    boxes: dict[str, Box] = {}

    def pull(node: Node) -> float:
        """Towards the concepts already placed that it is joined to, so that few edges cross."""
        joined = ({edge.broader, edge.narrower} for edge in around.edges)
        return fmean([boxes[id_].x for ends in joined if node.concept in ends for id_ in ends & boxes.keys()] or [0])

    for level in sorted(rows, key=abs):
        for place, node in enumerate(sorted(rows[level], key=pull)):
            x = width / 2 + (place - (len(rows[level]) - 1) / 2) * _COLUMN
            boxes[node.concept] = Box(node, x, (level - min(rows)) * _ROW + 2, _lines(node, around.focus))
    lines: list[Line] = []
    for edge in around.edges:
        lines.append(_line(edge, boxes[edge.broader], boxes[edge.narrower], lines))
    in_reading_order = sorted(boxes.values(), key=lambda box: (box.y, box.x))
    return Diagram(width, (len(rows) - 1) * _ROW + BOX_HEIGHT + 4, in_reading_order, lines)


def _rows(around: Neighbourhood) -> dict[int, list[Node]]:
    """By the longest way from the focus, so that every edge runs downwards."""
    size = len(around.focus.intent)
    level = {around.focus.concept: 0}
    rows = defaultdict(list, {0: [around.focus]})
    for node in sorted(around.nodes, key=lambda node: abs(len(node.intent) - size))[1:]:
        if len(node.intent) > size:
            level[node.concept] = 1 + max(level.get(e.broader, 0) for e in around.edges if e.narrower == node.concept)
        else:
            level[node.concept] = min(level.get(e.narrower, 0) for e in around.edges if e.broader == node.concept) - 1
        rows[level[node.concept]].append(node)
    return rows


def _lines(node: Node, focus: Node) -> list[str]:
    """Below the focus, only what a concept adds to it."""
    added = [label for topic, label in node.intent.items() if topic not in focus.intent]
    labels = added or list(node.intent.values()) or [node.label]
    topics = [f"+ {label}" if place or (added and focus.intent) else label for place, label in enumerate(labels)]
    whole = [line for topic in topics for line in textwrap.wrap(topic, _LINE_LENGTH)]
    if len(whole) <= _LINES:
        return whole
    lines = [line for topic in topics for line in _wrapped(topic, max(_LINES // len(topics), 1))]
    return lines if len(lines) <= _LINES else [*lines[: _LINES - 1], f"+ {len(lines) - _LINES + 1} more"]


def _wrapped(text: str, most: int) -> list[str]:
    lines = textwrap.wrap(text, _LINE_LENGTH)
    if len(lines) <= most:
        return lines
    return [*lines[: most - 1], " ".join(lines[most - 1 :])[: _LINE_LENGTH - 1] + "…"]


def _line(edge: Edge, above: Box, below: Box, drawn: list[Line]) -> Line:
    (x1, y1), (x2, y2) = start, end = (above.x, above.y + BOX_HEIGHT), (below.x, below.y)
    places = [(round(x1 + (x2 - x1) * share), round(y1 + (y2 - y1) * share)) for share in _LABEL_PLACES]

    def clashes(place: tuple[float, float]) -> int:
        gaps = ((abs(place[0] - line.label[0]), abs(place[1] - line.label[1])) for line in drawn)
        return sum(across < _LABEL_WIDTH and down < _LABEL_HEIGHT for across, down in gaps)

    return Line(edge, start, end, min(places, key=clashes))
