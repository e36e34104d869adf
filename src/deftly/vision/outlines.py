"""Confirm a field by its outline. The space between two rules of a table looks just like one, but has no ends."""

import numpy as np

from deftly.vision.arrays import Pixels
from deftly.vision.maps import Detection

SLACK, STEP = 5, 4


def is_outlined(pixels: Pixels, found: Detection) -> bool:
    """Whether it has an edge at each end, or an underline that stops there."""
    x0, y0, x1, y1 = map(round, found.box)
    middle, bottom = pixels[(3 * y0 + y1) // 4 : (y0 + 3 * y1) // 4 + 1], pixels[max(y1 - 3, 0) : y1 + 2]
    ends = [x for x in (x0, x1) if SLACK <= x <= pixels.shape[1] - SLACK]
    return all(_steps(middle, x).mean() > 0.6 for x in ends) or all(_steps(bottom, x).any() for x in ends)


def _steps(rows: Pixels, x: int) -> np.ndarray:
    """For each row, whether the colour changes near x."""
    return np.asarray(np.ptp(rows[:, x - SLACK : x + SLACK], 1).max(1) >= STEP)
