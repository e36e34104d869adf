"""The detector's output, and how it becomes boxes.

For each layer, every cell says whether it lies in the core of an element, of which kind, and how far the four edges
are. Connected core cells are one element, and each edge is taken from the cells nearest to it. So an element of any
size is exact, and layers may overlap: a button, the icon on it and its words.
"""

from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import cv2
import numpy as np

from deftly.vision.arrays import Floats

CELL = 4
# Pictures are padded to a multiple of this.
BLOCK = 32
# Pixels over which a cell's say on an edge falls by a factor of e.
NEARNESS = 8


@dataclass(frozen=True)
class Layer:
    kinds: tuple[str, ...]
    # Its channels: core, four edges, flag, and one for each kind.
    start: int

    @property
    def edges(self) -> slice:
        return slice(self.start + 1, self.start + 5)

    @property
    def flag(self) -> int:
        return self.start + 5

    @property
    def classes(self) -> slice:
        return slice(self.start + 6, self.start + 6 + len(self.kinds))


_KINDS = [
    ("text",),
    ("link", "tab"),
    ("button", "field", "dropdown"),
    ("icon", "checkbox", "radio", "switch"),
    ("image",),
]
*_STARTS, CHANNELS = accumulate((6 + len(kinds) for kinds in _KINDS), initial=0)
LAYERS = tuple(map(Layer, _KINDS, _STARTS))
KINDS = tuple(kind for kinds in _KINDS for kind in kinds)


class Detection(NamedTuple):
    kind: str
    box: tuple[float, float, float, float]
    score: float
    # The chance that a box is checked, or that a text is a placeholder.
    flag: float = 0.0


def detections(maps: Floats, threshold: float = 0.38) -> list[Detection]:
    """`maps` is channels, rows and columns."""
    texts, *others = (_in_layer(maps, layer, threshold) for layer in LAYERS)
    return [*_mended(texts), *(found for layer in others for found in layer)]


def _mended(lines: list[Detection]) -> list[Detection]:
    """Where a line's core has a gap, its two parts overlap."""
    boxes = np.array([line.box for line in lines]).reshape(-1, 4)
    mended: dict[int, Detection] = {}
    heads = list(range(len(lines)))
    for at in boxes[:, 0].argsort().tolist():
        x0, y0, x1, y1 = lines[at].box
        slack = 0.25 * (y1 - y0)
        level = (abs(boxes[:, 1] - y0) < slack) & (abs(boxes[:, 3] - y1) < slack)
        earlier = np.flatnonzero(level & (boxes[:, 0] < x0) & (boxes[:, 2] > x0 - slack / 2))
        head = heads[at] = heads[earlier[0]] if len(earlier) else at
        first = mended.get(head, lines[at])
        box = (first.box[0], min(first.box[1], y0), max(first.box[2], x1), max(first.box[3], y1))
        mended[head] = first._replace(box=box, score=max(first.score, lines[at].score))
    return [*mended.values()]


def _in_layer(maps: Floats, layer: Layer, threshold: float) -> list[Detection]:
    is_core = maps[layer.start] > np.log(threshold / (1 - threshold))
    count, regions = cv2.connectedComponents(is_core.view(np.uint8), connectivity=4)
    if count == 1:
        return []
    rows, columns = np.nonzero(is_core)
    owner, cells = regions[rows, columns] - 1, maps[layer.start : layer.classes.stop, rows, columns].astype(np.float64)

    def mean(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return np.asarray(np.bincount(owner, values * weights) / np.bincount(owner, weights))

    core = 1 / (1 + np.exp(-cells[0]))
    distances = CELL * np.expm1(cells[1:5].clip(0, 5))
    centres = (np.stack([columns, rows, columns, rows]) + 0.5) * CELL
    outward = np.array([[-1], [-1], [1], [1]])
    # How far a cell lies behind its region's outermost cell, which needs no trust in the cell's own guess.
    reach = np.full((4, count - 1), -np.inf)
    for side in range(4):
        np.maximum.at(reach[side], owner, outward[side] * centres[side])
    says = core * np.exp((outward * centres - reach[:, owner]) / NEARNESS - distances / (4 * NEARNESS))
    boxes = np.stack([mean(edge, say) for edge, say in zip(centres + outward * distances, says, strict=True)], 1)
    odds = np.exp(cells[6:] - cells[6:].max(0))
    chances = np.stack([mean(chance, core) for chance in odds / odds.sum(0)], 1)
    scores, flags = mean(core, core**4) * chances.max(1), mean(1 / (1 + np.exp(-cells[5])), core)
    return [
        Detection(layer.kinds[kind], tuple(box), score, flag)
        for kind, box, score, flag in zip(
            chances.argmax(1), boxes.tolist(), scores.tolist(), flags.tolist(), strict=True
        )
    ]
