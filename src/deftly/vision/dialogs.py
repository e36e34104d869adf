"""Find a dialog by the dimmed screen around it."""

import cv2
import numpy as np

from deftly.data.screen import Box
from deftly.vision.arrays import Pixels

STRIDE = 4
BRIGHTEST_BACKDROP, DULLEST_DIALOG = 205, 225


def dialog_in(pixels: Pixels) -> Box | None:
    """A light rectangle across the middle, beside which nothing is as light, although something is drawn."""
    green = np.ascontiguousarray(pixels[::STRIDE, ::STRIDE, 1])
    height, width = green.shape
    is_light = (green > DULLEST_DIALOG).view(np.uint8)
    left, top, across, down = cv2.boundingRect(is_light)
    if not 0.02 < across * down / green.size < 0.85 or abs(left + across / 2 - width / 2) > 0.06 * width:
        return None
    outside = np.ones(green.shape, bool)
    outside[max(top - 2, 0) : top + down + 2, max(left - 2, 0) : left + across + 2] = False
    is_solid = is_light.sum() > 0.6 * across * down and down < 0.97 * height
    if not is_solid or not outside.any() or green[outside].max() > BRIGHTEST_BACKDROP:
        return None
    # Dimming leaves a white page grey. A white card on a coloured or dark page is no dialog.
    backdrop = np.median(pixels[::STRIDE, ::STRIDE][outside][::7], 0)
    is_dimmed = np.ptp(backdrop) < 30 and backdrop.mean() > 60 and green[outside].max() - backdrop[1] < 25
    return Box(left * STRIDE, top * STRIDE, (left + across) * STRIDE, (top + down) * STRIDE) if is_dimmed else None
