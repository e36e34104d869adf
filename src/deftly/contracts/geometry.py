"""Ask which of many boxes lie somewhere."""

from collections.abc import Sequence

import numpy as np

from deftly.data.screen import Box


class Boxes:
    """Each answer is a list of places in the boxes given."""

    def __init__(self, boxes: Sequence[Box]) -> None:
        self.x0, self.y0, self.x1, self.y1 = np.array(boxes, int).reshape(-1, 4).T
        self.x, self.y = (self.x0 + self.x1) // 2, (self.y0 + self.y1) // 2

    def centred_in(self, box: Box) -> list[int]:
        return _places((box.x0 <= self.x) & (self.x < box.x1) & (box.y0 <= self.y) & (self.y < box.y1))

    def holding(self, point: tuple[float, float]) -> list[int]:
        x, y = point
        return _places((self.x0 <= x) & (x < self.x1) & (self.y0 <= y) & (y < self.y1))

    def meeting(self, box: Box) -> list[int]:
        return _places((self.x0 < box.x1) & (box.x0 < self.x1) & (self.y0 < box.y1) & (box.y0 < self.y1))


def _places(chosen: np.ndarray) -> list[int]:
    return list(np.flatnonzero(chosen).tolist())
