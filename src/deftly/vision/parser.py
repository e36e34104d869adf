"""A picture as a screen."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL.Image import Image

from deftly.contracts.arranging import arranged
from deftly.contracts.captions import captioned
from deftly.data.screen import Box, Element, Group, Screen
from deftly.vision import colours, crops, icons
from deftly.vision.assembly import assemble
from deftly.vision.detector import Detector
from deftly.vision.dialogs import dialog_in
from deftly.vision.ocr import ILLEGIBLE
from deftly.vision.pieces import PieceReader
from deftly.vision.yolo import YoloDetector

_TIME = re.compile(r"\d{1,2}[:.]\d\d\b")


class Parser:
    """For one screen. What has not changed since its last picture is not read again."""

    def __init__(self, detector: Path | None = None) -> None:
        self._detector = YoloDetector(detector) if detector else Detector()
        self._reader = PieceReader()

    def parse(self, picture: Image) -> Screen:
        """Its elements have no refs yet."""
        pixels = np.asarray(picture)
        pieces, dialog = self._reader.read(pixels, self._detector.detect(pixels)), dialog_in(pixels)
        elements = assemble(
            pieces, colours.face_colour(crops.cut(pixels, dialog) if dialog else pixels), picture.height
        )
        elements = _below_status_bar(elements, picture.size)
        covered = tuple(each for each in elements if dialog and not dialog.holds(each.box.centre))
        elements = [each for each in elements if not dialog or dialog.holds(each.box.centre)]
        ordered, groups = arranged(captioned(elements))
        faults = Counter(each.hint for each in elements if "unread" in each.states)
        return Screen(
            ordered,
            (*groups, *[Group("dialog", 0, len(ordered))] * bool(dialog and ordered)),
            size=picture.size,
            beyond=tuple(
                f"{count} line{'s' * (count > 1)} of text not read: {why or ILLEGIBLE}" for why, count in faults.items()
            ),
            covered=covered,
        )


def _below_status_bar(elements: list[Element], size: tuple[int, int]) -> list[Element]:
    """A phone's top strip, known by the time that it shows, holds nothing to press."""
    width, height = size
    clock = next((each for each in elements if each.box.y1 < 0.06 * height and _TIME.match(each.name)), None)
    is_phone = clock and 1.5 * width < height < 2.5 * width and clock.box.y0 < 2 * clock.box.height
    return [each for each in elements if each.box.centre[1] > clock.box.y1] if clock and is_phone else elements


def with_looks(screen: Screen, picture: Image) -> Screen:
    """A tree's screen, with the colour of each element in view and a name for each unlabelled icon."""
    pixels, view = np.asarray(picture), Box(0, 0, *picture.size)

    def looked_at(element: Element) -> Element:
        if "offscreen" in element.states or not view.holds(element.box.centre):
            return element
        crop = crops.cut(pixels, element.box)
        if element.color is None:
            has_face = element.role == "image" or (element.is_control and element.role != "link" and bool(element.name))
            element = replace(element, color=(colours.face_colour if has_face else colours.ink_colour)(crop))
        if is_wordless(element) and (icon := icons.name_icons([crops.trimmed(crop, icons.MARGIN)])[0]).name:
            hint = "; ".join(filter(None, (icon.hint, element.name, element.hint)))
            return replace(element, name=icon.name, hint=hint, states=element.states - {"wordless"} | {"icon"})
        return element

    return replace(screen, elements=tuple(map(looked_at, screen.elements)))


def is_wordless(element: Element) -> bool:
    box, is_unnamed = element.box, not element.name or "wordless" in element.states
    return element.role in ("button", "link", "item", "image") and is_unnamed and box.width < 3 * box.height
