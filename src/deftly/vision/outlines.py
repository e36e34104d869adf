"""Confirm a field by its outline. The space between two rules of a table looks just like one, but has no ends."""

import numpy as np

from deftly.vision.arrays import Pixels
from deftly.vision.maps import Detection

SLACK, STEP = 5, 4


def with_whole_fields(pixels: Pixels, found: list[Detection]) -> list[Detection]:
    """A long field may be found in parts, which only together have an outline."""
    is_doubtful = [each.kind in ("field", "dropdown") and not is_outlined(pixels, each) for each in found]
    kept = [each for each, doubtful in zip(found, is_doubtful, strict=True) if not doubtful]
    parts = sorted(
        (each for each, doubtful in zip(found, is_doubtful, strict=True) if doubtful), key=lambda each: each.box
    )
    while parts:
        first = parts.pop(0)
        level = [each for each in parts if max(abs(each.box[edge] - first.box[edge]) for edge in (1, 3)) < SLACK]
        wholes = (
            last._replace(box=(*first.box[:2], *last.box[2:]), score=(first.score + last.score) / 2) for last in level
        )
        if whole := next((each for each in wholes if is_outlined(pixels, each)), None):
            parts = [each for each in parts if each not in level or each.box[0] > whole.box[2]]
            kept.append(whole)
    return kept


def is_outlined(pixels: Pixels, found: Detection) -> bool:
    """Whether it has an edge at each end, or an underline that stops there."""
    x0, y0, x1, y1 = map(round, found.box)
    middle, bottom = pixels[(3 * y0 + y1) // 4 : (y0 + 3 * y1) // 4 + 1], pixels[max(y1 - 3, 0) : y1 + 2]
    ends = [x for x in (x0, x1) if SLACK <= x <= pixels.shape[1] - SLACK]
    return all(_steps(middle, x).mean() > 0.6 for x in ends) or all(_steps(bottom, x).any() for x in ends)


def _steps(rows: Pixels, x: int) -> np.ndarray:
    """For each row, whether the colour changes near x."""
    return np.asarray(np.ptp(rows[:, x - SLACK : x + SLACK], 1).max(1) >= STEP)
