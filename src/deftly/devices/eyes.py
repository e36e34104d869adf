"""Read a live screen's pixels, and remember enough to tell what has changed."""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from PIL.Image import Image
from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from deftly.contracts.device import Device
from deftly.contracts.splicing import spliced
from deftly.contracts.tracking import Tracker, as_seen
from deftly.data.screen import MASK, Box, Element, Screen
from deftly.vision.menus import as_menu, with_menu_bar
from deftly.vision.parser import Parser, with_looks

STILL_SECONDS = 1.5
# A caret covers fewer pixels than this.
NOTICEABLE = 90
SMALLEST_REGION = 40
# Said in place of a near miss, which could give a secret away.
NEAR_MISS = "(nearly the text typed)"


class Eyes:
    def __init__(self, detector: Path | None, alone: bool) -> None:
        self._detector, self._alone = detector, alone
        self._regions = {"": (Parser(detector), Tracker("" if alone else "a"))}
        self.picture: Image | None = None
        self.is_restless = self.has_native_list = False
        self.focus = ""
        self.typed: dict[str, str] = {}
        self._given: set[str] = set()

    def gave(self, ref: str) -> bool:
        return ref in self._given

    def forget_unseen(self) -> None:
        for _, tracker in self._regions.values():
            tracker.forget_unseen()

    def differs(self, picture: Image, but: Sequence[Box] = ()) -> bool:
        """From the last picture, outside some boxes."""
        if self.picture is None or self.picture.size != picture.size:
            return True
        changed = cv2.cvtColor(cv2.absdiff(np.asarray(self.picture), np.asarray(picture)), cv2.COLOR_RGB2GRAY) > 8
        for box in but:
            changed[max(box.y0, 0) : box.y1, max(box.x0, 0) : box.x1] = False
        return int(np.count_nonzero(changed)) > NOTICEABLE

    def see(self, screen: Screen, device: Device) -> Screen:
        picture = self._when_still(device)
        picture = picture if picture.size == screen.size else picture.resize(screen.size)
        if self._alone:
            seen = self._read("", picture, Box(0, 0, *screen.size))
            faults = tuple(note for note in screen.beyond if note.startswith("the server answered"))
            beyond = seen.beyond + faults
            return replace(
                screen,
                elements=seen.elements,
                groups=seen.groups,
                covered=seen.covered,
                beyond=beyond,
                regions=(),
                partial=True,
            )
        screen = with_looks(screen, picture)
        for region in [each for each in screen.elements if "opaque" in each.states and "offscreen" not in each.states]:
            box = region.box.within(Box(0, 0, *screen.size))
            if (
                min(box.width, box.height) >= SMALLEST_REGION
                and (inner := self._read(region.ref, picture, box, region.states)).elements
            ):
                screen = spliced(screen, region.ref, inner, "picture")
        self._regions = dict(list(self._regions.items())[-8:])
        # A page's tree reaches beyond the viewport, so its canvases were all that it lacked.
        return replace(screen, partial=screen.partial and not screen.url)

    def _when_still(self, device: Device) -> Image:
        deadline = time.monotonic() + STILL_SECONDS * (0.1 if self.is_restless else 1)
        while (moved := self.differs(picture := device.screenshot())) and time.monotonic() < deadline:
            self.picture = picture
        self.picture, self.is_restless = picture, moved
        return picture

    def _read(self, region: str, picture: Image, box: Box, kind: frozenset[str] = frozenset()) -> Screen:
        if region not in self._regions:
            self._regions[region] = Parser(self._detector), Tracker(f"{region}a")
        parser, tracker = self._regions[region]
        screen = parser.parse(picture.crop(box))
        screen = tracker.follow(
            as_menu(screen) if "menu" in kind else with_menu_bar(screen) if "treeless" in kind else screen
        )
        self._given.update(screen.places)

        def placed(element: Element) -> Element:
            states = element.states | {"focused"} if element.ref == self.focus else element.states
            return replace(element, box=element.box.moved(box.x0, box.y0), value=self._value(element), states=states)

        return replace(screen, elements=tuple(map(placed, screen.elements)), covered=tuple(map(placed, screen.covered)))

    def _value(self, field: Element) -> str:
        """What was typed, if that is what the field is seen to hold."""
        if not (typed := self.typed.get(field.ref)) or not field.value or field.value == MASK:
            return field.value
        seen, meant = as_seen(field.value), as_seen(typed)
        slips = Levenshtein.distance(seen, meant)
        has_caret = meant in (seen.removesuffix("l"), seen.removeprefix("l"))
        is_misread = len(seen) >= len(meant) and slips <= len(meant) // 8
        is_full = len(field.value) * 0.42 * min(field.box.height, 28) > 0.8 * field.box.width
        likeness = fuzz.partial_ratio(seen, meant)
        if has_caret or is_misread or (is_full and len(seen) < len(meant) and likeness > 85):
            return typed
        return NEAR_MISS if likeness > 60 and len(seen) > 5 else field.value
