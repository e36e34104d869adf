"""A user's own YOLO11 export in place of our detector. Ours still finds the lines of text."""

import ast
import re
from pathlib import Path

import cv2
import numpy as np

from deftly.data.errors import BadInput
from deftly.models.runtime import cores, load_network
from deftly.vision import crops
from deftly.vision.arrays import Pixels
from deftly.vision.detector import Detector
from deftly.vision.maps import Detection

# The exporter's own defaults.
CONFIDENCE, OVERLAP, PADDING, SIDE = 0.25, 0.7, 114, 640
# Any other class is taken for a button.
_KIND_OF_NAME = {
    "radio": "radio",
    "switch|toggle": "switch",
    "check": "checkbox",
    "dropdown|select|combo|spinner": "dropdown",
    "field|input|textbox|textarea|edit": "field",
    "button": "button",
    "link": "link",
    r"tabs?\b": "tab",
    "icon": "icon",
    "image|img|picture|photo|frame": "image",
    "text|label|heading|title|paragraph": "text",
}


class YoloDetector(Detector):
    def __init__(self, file: Path) -> None:
        super().__init__()
        try:
            self._network = load_network(file, cores())
            about = self._network.get_modelmeta().custom_metadata_map
            self._names = [str(name).lower() for name in ast.literal_eval(about["names"]).values()]
            self._size = ast.literal_eval(about.get("imgsz", f"[{SIDE}, {SIDE}]"))
        # ONNX Runtime's errors share no narrower base.
        except Exception as error:
            cause = "it names no classes" if isinstance(error, KeyError) else str(error).rpartition(":")[2].strip()
            raise BadInput(f"{file} is not a YOLO11 detector exported as ONNX: {cause}") from None
        if self._network.get_outputs()[0].shape[1] != 4 + len(self._names):
            raise BadInput(f"{file} doesn't give boxes as YOLO11 does. Export a detection model, without NMS.")

    def detect(self, pixels: Pixels) -> list[Detection]:
        ours = super().detect(pixels)
        return [each for each in ours if each.kind == "text"] + [
            each for each in self._own(pixels) if each.kind != "text"
        ]

    def _own(self, pixels: Pixels) -> list[Detection]:
        (height, width), (rows, columns) = self._size, pixels.shape[:2]
        zoom = min(height / rows, width / columns)
        fitted, sheet = (
            crops.resized(pixels, columns * zoom, rows * zoom),
            np.full((height, width, 3), PADDING, np.uint8),
        )
        top, left = (height - fitted.shape[0]) // 2, (width - fitted.shape[1]) // 2
        sheet[top : top + fitted.shape[0], left : left + fitted.shape[1]] = fitted
        found = self._network.run(None, {self._network.get_inputs()[0].name: cv2.dnn.blobFromImage(sheet, 1 / 255)})[0][
            0
        ].T
        corners, sizes = (found[:, :2] - found[:, 2:4] / 2 - (left, top)) / zoom, found[:, 2:4] / zoom
        scores, classes = found[:, 4:].max(1), found[:, 4:].argmax(1)
        boxes = np.hstack([corners, corners + sizes]).clip(0, [columns, rows] * 2)
        kept = cv2.dnn.NMSBoxes(np.hstack([corners, sizes]).tolist(), scores.tolist(), CONFIDENCE, OVERLAP)
        return [_detection(self._names[classes[at]], tuple(boxes[at].tolist()), float(scores[at])) for at in kept]


def _detection(name: str, box: tuple[float, float, float, float], score: float) -> Detection:
    name = name.replace("_", " ")
    kind = next((kind for pattern, kind in _KIND_OF_NAME.items() if re.search(pattern, name)), "button")
    return Detection(kind, box, score, float(bool(re.search(r"\b(checked|on|selected)\b", name))))
