"""The colour by which a person would call an element."""

import cv2
import numpy as np

from deftly.data.colours import Colour
from deftly.vision import crops
from deftly.vision.arrays import Pixels

SAMPLE_SIDE = 48
# Ink that fills this much of its box is a face, like that of a round button.
FILLED = 0.55


def face_colour(crop: Pixels) -> Colour:
    """The commonest colour, near shades counting as one."""
    sample = crop[:: 1 + crop.shape[0] // SAMPLE_SIDE, :: 1 + crop.shape[1] // SAMPLE_SIDE].reshape(-1, 3)
    shades = (sample >> 5).astype(np.intp) @ (64, 8, 1)
    common = sample[shades == np.bincount(shades).argmax()]
    red, green, blue = np.partition(common, len(common) // 2, 0)[len(common) // 2].tolist()
    return red, green, blue


def ink_colour(crop: Pixels) -> Colour:
    """Of the strokes' middles, since their edges blend into the ground."""
    contrast = crops.contrast(crop)
    peak = int(contrast.max())
    if cv2.countNonZero(cv2.compare(contrast, (peak // 4,), cv2.CMP_GT)) > FILLED * contrast.size:  # type: ignore[call-overload]
        return face_colour(crop)
    red, green, blue = map(round, cv2.mean(crop, (contrast >= 0.8 * peak).view(np.uint8))[:3])
    return red, green, blue


def tone_of(ink: Colour, ground: Colour, page: Colour) -> str | None:
    """The tone of a notice that is set off by its colours, which may be none in particular. None if it isn't one."""
    is_band = max(abs(ours - theirs) for ours, theirs in zip(ground, page, strict=True)) > 12
    for (red, green, blue), least in [(ground, 9)] * is_band + [(ink, 70)]:
        if red - max(green, blue) > least and abs(green - blue) < 0.5 * (red - min(green, blue)):
            return "error"
        if green - max(red, blue) > least * 0.7:
            return "success"
        if min(red, green) - blue > 2 * least:
            return "warning"
    return None
