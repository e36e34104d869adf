"""Cut a box out of a picture, and tell its ink from its ground."""

from collections.abc import Sequence

import cv2
import numpy as np

from deftly.vision.arrays import Floats, Pixels


def cut(pixels: Pixels, box: Sequence[float], across: float = 0, down: float = 0) -> Pixels:
    """Never empty. The margins are in pixels, and end at the picture's edge."""
    height, width = pixels.shape[:2]
    left, top = min(max(round(box[0] - across), 0), width - 1), min(max(round(box[1] - down), 0), height - 1)
    return pixels[top : max(round(box[3] + down), top + 1), left : max(round(box[2] + across), left + 1)]


def ground(crop: Pixels) -> Pixels:
    """The colour around the rim."""
    rim = np.concatenate([crop[0], crop[-1], crop[:, 0], crop[:, -1]])
    return np.asarray(np.partition(rim, len(rim) // 2, 0)[len(rim) // 2], np.uint8)


def contrast(crop: Pixels) -> Pixels:
    """How far each pixel is from the ground."""
    return np.asarray(cv2.cvtColor(cv2.absdiff(crop, (*ground(crop).tolist(), 0)), cv2.COLOR_RGB2GRAY), np.uint8)  # type: ignore[call-overload]


def resized(pixels: Pixels, width: float, height: float) -> Pixels:
    size = (max(round(width), 1), max(round(height), 1))
    method = cv2.INTER_AREA if size[1] < pixels.shape[0] else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(pixels, size, interpolation=method), np.uint8)


def ink(crop: Pixels, width: float, height: float) -> Floats:
    """From 0 for the ground to 1, whatever the colours."""
    found = resized(contrast(crop), width, height)
    return np.asarray(np.divide(found, max(int(found.max()), 8), dtype=np.float32))


def trimmed(crop: Pixels, margin: int) -> Pixels:
    """Down to its ink, leaving out any frame around the rim."""
    inner = cut(crop, (0, 0, crop.shape[1], crop.shape[0]), *[-min(crop.shape[:2]) // 10] * 2)
    found = contrast(inner)
    left, top, width, height = cv2.boundingRect((found > max(int(found.max()) // 4, 8)).view(np.uint8))
    is_cut_off = width >= inner.shape[1] - 1 or height >= inner.shape[0] - 1
    return crop if is_cut_off or not width else cut(inner, (left, top, left + width, top + height), margin, margin)
