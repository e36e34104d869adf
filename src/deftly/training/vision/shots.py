"""Screenshots with their labels: how they are stored, and how loose labels are fitted to the pixels."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from deftly.vision.arrays import Pixels

# These are never trained on, so that the detector can be measured on them.
HELD_OUT = ("roundup", "django-unfold", "govuk", "spectre", "gentelella", "sketch-bulma")
TOGGLES = ("checkbox", "radio")
INK = 24


@dataclass(frozen=True)
class Label:
    """Besides the detector's classes, the kind may be `ignore`, or `unread` where only the text is unknown."""

    kind: str
    box: tuple[float, float, float, float]
    checked: bool = False
    placeholder: bool = False
    text: str = ""
    loose: bool = False


@dataclass(frozen=True)
class Shot:
    file: Path
    # Pixels of the picture for each pixel of the layout.
    scale: float
    labels: tuple[Label, ...]

    @property
    def app(self) -> str:
        return self.file.parent.name

    def pixels(self) -> Pixels:
        return np.asarray(cv2.imread(str(self.file), cv2.IMREAD_COLOR_RGB), np.uint8)

    def save(self) -> None:
        self.file.with_suffix(".json").write_text(json.dumps([self.scale, [asdict(label) for label in self.labels]]))


def load(folder: Path, *, held_out: bool) -> list[Shot]:
    shots = []
    for file in sorted(folder.glob("*/*.json")):
        if (file.parent.name in HELD_OUT) == held_out:
            scale, labels = json.loads(file.read_text())
            shots.append(Shot(file.with_suffix(".png"), scale, tuple(Label(**label) for label in labels)))
    return shots


def fitted(labels: Iterable[Label], pixels: Pixels, scale: float) -> tuple[Label, ...]:
    """In the picture's pixels, trimmed if loose, and without what left no ink."""
    kept = []
    for label in labels:
        x0, y0, x1, y1 = (edge * scale for edge in label.box)
        crop = pixels[round(y0) : round(y1), round(x0) : round(x1)].astype(np.int16)
        if not crop.size or (label.kind in ("text", "link", "tab", "icon") and np.ptp(crop, (0, 1)).max() < INK):
            continue
        kind = label.kind
        if label.loose:
            ground = np.median(np.concatenate([crop[0], crop[-1], crop[:, 0], crop[:, -1]]), 0)
            left, top, width, height = cv2.boundingRect((abs(crop - ground).max(2) > INK / 2).astype(np.uint8))
            if min(width, height) < 3 or (kind in TOGGLES and not 9 < height / scale < 46):
                kind = "ignore"
            else:
                x0, y0 = round(x0) + left, round(y0) + top
                x1, y1 = x0 + width, y0 + height
        if kind in TOGGLES and x1 - x0 > 1.4 * (y1 - y0):
            kind = "switch" if x1 - x0 < 3.2 * (y1 - y0) else "ignore"
        box = (round(x0, 1), round(y0, 1), round(x1, 1), round(y1, 1))
        kept.append(replace(label, kind=kind, box=box, loose=False))
    return tuple(kept)
