"""Find the elements in a picture, at the zoom that suits its text, and afterwards only where it has changed."""

from collections.abc import Iterator

import cv2
import numpy as np

from deftly.vision import crops
from deftly.vision.arrays import Floats, Pixels
from deftly.vision.maps import BLOCK, CELL, CHANNELS, Detection, detections
from deftly.vision.networks import network
from deftly.vision.outlines import with_whole_fields

# A line of small text is best about this high. The detector was trained around it.
BEST_LINE, LOWEST_LINE, HIGHEST_LINE = 17, 11, 25
LEAST_ZOOM, MOST_ZOOM = 0.2, 2
TILE, CONTEXT = 1536, 64
SAMPLE_WIDTH, SAMPLE_HEIGHT, SAMPLES = 640, 256, 4
FEWEST_LINES = 3
Area = tuple[int, int, int, int]


class Detector:
    """For one screen, whose last picture it keeps."""

    def __init__(self) -> None:
        self._shape: tuple[int, ...] = ()
        self._zoom: float | None = None
        self._last: Pixels | None = None
        self._maps: Floats = np.zeros(0, np.float32)

    def detect(self, pixels: Pixels) -> list[Detection]:
        if pixels.shape != self._shape:
            self._shape = pixels.shape
            self._zoom = _zoom_for(_sampled(pixels)) if pixels.size > 3 * TILE * TILE * 0.6 else None
        found = self._at(pixels, self._zoom or 1)
        if self._zoom is None and (zoom := _zoom_for(found)):
            self._zoom = min(zoom, max(TILE * 2 / max(pixels.shape), 1))
            return found if self._zoom == 1 else self._at(pixels, self._zoom)
        return found

    def _at(self, pixels: Pixels, zoom: float) -> list[Detection]:
        height, width = pixels.shape[:2]
        fitted = pixels if zoom == 1 else crops.resized(pixels, width * zoom, height * zoom)
        padded = _padded(fitted)
        if self._last is not None and self._last.shape == padded.shape:
            areas = _changed(self._last, padded)
        else:
            self._maps = np.empty((CHANNELS, padded.shape[0] // CELL, padded.shape[1] // CELL), np.float32)
            areas = [(0, 0, padded.shape[1], padded.shape[0])]
        self._last = None
        for area in areas:
            for tile in _tiles(area):
                self._fill(padded, tile)
        self._last = padded
        found = with_whole_fields(fitted, detections(self._maps))
        boxes = np.array([each.box for each in found]).reshape(-1, 4) * (
            [width / fitted.shape[1], height / fitted.shape[0]] * 2
        )
        clipped = zip(found, boxes.clip(0, [width, height] * 2).tolist(), strict=True)
        return [each._replace(box=(x0, y0, x1, y1)) for each, (x0, y0, x1, y1) in clipped if min(x1 - x0, y1 - y0) >= 2]

    def _fill(self, padded: Pixels, area: Area) -> None:
        left, top = max(area[0] - CONTEXT, 0), max(area[1] - CONTEXT, 0)
        maps = _maps(padded[top : area[3] + CONTEXT, left : area[2] + CONTEXT])
        x0, y0, x1, y1 = (edge // CELL for edge in area)
        self._maps[:, y0:y1, x0:x1] = maps[
            :, y0 - top // CELL : y1 - top // CELL, x0 - left // CELL : x1 - left // CELL
        ]


def _padded(pixels: Pixels) -> Pixels:
    down, across = -pixels.shape[0] % BLOCK, -pixels.shape[1] % BLOCK
    return np.asarray(cv2.copyMakeBorder(pixels, 0, down, 0, across, cv2.BORDER_REPLICATE), np.uint8)


def _maps(pixels: Pixels) -> Floats:
    given = cv2.dnn.blobFromImage(pixels, 1 / 127.5, mean=(127.5,) * 3)
    return np.asarray(network("detector").run(None, {"given": given})[0][0], np.float32)


def _tiles(area: Area) -> Iterator[Area]:
    for top in range(area[1], area[3], TILE):
        for left in range(area[0], area[2], TILE):
            yield left, top, min(left + TILE, area[2]), min(top + TILE, area[3])


def _changed(before: Pixels, after: Pixels) -> list[Area]:
    height, width = after.shape[:2]
    differs = cv2.absdiff(before, after).reshape(height // BLOCK, BLOCK, -1).max(1)
    blocks = cv2.dilate(differs.reshape(height // BLOCK, width // BLOCK, -1).max(2), np.ones((3, 3), np.uint8))
    rectangles = cv2.connectedComponentsWithStats(blocks)[2][1:, :4] * BLOCK
    areas = [(x, y, x + across, y + down) for x, y, across, down in rectangles.tolist()]
    cost = (rectangles[:, 2:] + 2 * CONTEXT).prod(1).sum()
    return areas if cost < 0.6 * width * height else [(0, 0, width, height)]


def _sampled(pixels: Pixels) -> list[Detection]:
    """What a few parts of a large picture hold. Those with the most flat ground between edges have the most text."""

    def wordiness(part: Pixels) -> float:
        steps = cv2.absdiff(part[::4, 1:, 1], part[::4, :-1, 1])
        return float(np.mean(steps > 32) * np.mean(steps < 2) ** 2)

    tops, lefts = (
        range(0, max(size - 64, 1), step)
        for size, step in zip(pixels.shape, (SAMPLE_HEIGHT, SAMPLE_WIDTH), strict=False)
    )
    parts = [pixels[top : top + SAMPLE_HEIGHT, left : left + SAMPLE_WIDTH] for top in tops for left in lefts]
    chosen = sorted((part for part in parts if part.shape[1] > 1), key=wordiness)[-SAMPLES:]
    return [found for part in chosen for found in detections(_maps(_padded(part)))]


def _zoom_for(found: list[Detection]) -> float | None:
    sizes = np.array(
        [(x1 - x0, y1 - y0) for kind, (x0, y0, x1, y1), score, _ in found if kind == "text" and score > 0.8]
    )
    if len(sizes) < FEWEST_LINES:
        return None
    line = float(np.quantile(sizes[:, 1], 0.3, weights=np.sqrt(sizes[:, 0] / sizes[:, 1]), method="inverted_cdf"))
    return 1 if LOWEST_LINE <= line <= HIGHEST_LINE else min(max(BEST_LINE / line, LEAST_ZOOM), MOST_ZOOM)
