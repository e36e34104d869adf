"""Tell which script a line is written in, since a recogniser reads any script as one that it knows."""

from collections.abc import Sequence

import numpy as np

from deftly.vision import crops
from deftly.vision.arrays import Floats, Pixels
from deftly.vision.networks import chances

# The first is Latin, Chinese, Japanese or figures.
SCRIPTS = ("built-in", "Cyrillic", "Arabic", "other")
HEIGHT, WINDOW = 20, 112


def windows(line: Pixels) -> list[Floats]:
    """A short line is repeated to fill its window."""
    strip = crops.ink(line, line.shape[1] * HEIGHT / line.shape[0], HEIGHT)
    if strip.shape[1] < WINDOW:
        strip = np.tile(strip, (1, -(-WINDOW // strip.shape[1])))[:, :WINDOW]
    starts = np.linspace(0, strip.shape[1] - WINDOW, round(strip.shape[1] / WINDOW)).astype(int)
    return [strip[:, start : start + WINDOW] for start in starts]


def script_chances(lines: Sequence[Pixels]) -> list[Floats]:
    """For each line, each script's chance in the window that looks least like a built-in one."""
    if not lines:
        return []
    parts = [windows(line) for line in lines]
    found = chances("scripts", [window for each in parts for window in each])
    return [each[each[:, 0].argmin()] for each in np.split(found, np.cumsum([len(each) for each in parts])[:-1])]
