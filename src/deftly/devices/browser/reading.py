"""Read a tab's documents, and join them into one screen."""

import asyncio
import contextlib
from dataclasses import asdict, replace
from functools import lru_cache
from typing import Any

from deftly.contracts.device import Scope
from deftly.contracts.labels import label_fields
from deftly.contracts.splicing import spliced
from deftly.data.colours import Colour
from deftly.data.errors import StaleRef
from deftly.data.screen import Box, Element, Group, Region, Screen
from deftly.devices.browser.frames import DocumentGone, Frame
from deftly.devices.browser.tab import Tab

FRAME_SECONDS = 3
SHADOW_DEPTH = 8
FRAME_TRIES = 3


class Reader:
    def __init__(self) -> None:
        # Refs are never reused, so one from another page, frame or tab can't land on this one.
        self._counters = {"control": 0, "text": 1}

    def request(self, scope: Scope) -> dict[str, Any]:
        return asdict(scope) | {"counters": self._counters}

    async def read(self, tab: Tab, frame: Frame, scope: Scope, report: dict[str, Any] | None = None) -> Screen:
        """`report` is a reading of this frame that another command has made already."""
        for _ in range(SHADOW_DEPTH):
            report = report or await tab.call(frame, "read", **self.request(scope))
            self._counters = report["counters"]
            latest, report = report, None
            if not latest["suspects"] or not await tab.unless_blocked(frame.adopt_closed_roots()):
                break
        screen = _screen(latest, scope.whole, framed=frame.parent is not None)
        if scope.whole:
            frame.children = {ref: child for ref, child in frame.children.items() if ref in latest["frames"]}
        for ref, place in latest["frames"].items():
            inner = await self._read_child(tab, frame, ref, scope)
            screen = _spliced(screen, ref, _moved(inner, place) if inner else None)
        return screen

    async def _read_child(self, tab: Tab, parent: Frame, ref: str, scope: Scope) -> Screen | None:
        with contextlib.suppress(TimeoutError, StaleRef):
            async with asyncio.timeout(3 * FRAME_SECONDS):
                for _ in range(FRAME_TRIES):
                    child = await tab.child(parent, ref)
                    try:
                        reply = await tab.call(
                            child, "settle", milliseconds=FRAME_SECONDS * 1000, scope=self.request(scope)
                        )
                        return await self.read(tab, child, scope, reply["screen"])
                    except DocumentGone:
                        tab.drop(child)
        return None


@lru_cache(maxsize=1024)
def _states(*names: str) -> frozenset[str]:
    return frozenset(names)


@lru_cache(maxsize=1024)
def _colour(packed: int) -> Colour:
    return packed >> 16, packed >> 8 & 255, packed & 255


def _screen(report: dict[str, Any], whole: bool, framed: bool) -> Screen:
    site = report["site"] if framed else ""

    def elements(rows: list[list[Any]]) -> list[Element]:
        return [
            Element(
                ref, role, name, value, Box(*box), _states(*states), hint, tuple(options), effect, site, _colour(colour)
            )
            for ref, role, name, value, box, states, hint, options, effect, colour in rows
        ]

    return Screen(
        elements=label_fields(elements(report["elements"])),
        groups=tuple(Group(*group) for group in report["groups"]),
        title=report["title"],
        url=report["url"],
        size=tuple(report["size"]),
        whole=whole,
        beyond=tuple(report["beyond"]),
        covered=tuple(elements(report["covered"])),
        regions=tuple(Region(*region) for region in report["regions"]),
        language=report["language"],
        partial=report["partial"],
    )


def _moved(inner: Screen, place: dict[str, Any]) -> Screen:
    """A frame's screen in its parent's coordinates, less what the parent's viewport cuts off."""
    x, y, scale, view = place["x"], place["y"], place["scale"], place["view"]

    def moved(element: Element) -> Element:
        box = Box(*(round(start + edge * scale) for start, edge in zip((x, y, x, y), element.box, strict=True)))
        seen = (
            view
            and box.x0 < view["right"]
            and box.x1 > view["left"]
            and box.y0 < view["bottom"]
            and box.y1 > view["top"]
        )
        return replace(element, box=box, states=element.states if seen else element.states | {"offscreen"})

    screen = replace(inner, elements=tuple(map(moved, inner.elements)), covered=tuple(map(moved, inner.covered)))
    return (
        screen if inner.whole else screen.without({each.ref for each in screen.elements if "offscreen" in each.states})
    )


def _spliced(outer: Screen, ref: str, inner: Screen | None) -> Screen:
    if ref not in outer.places:
        hidden = (*inner.elements, *inner.covered) if inner else ()
        return replace(outer, covered=(*(each for each in outer.covered if each.ref != ref), *hidden))
    if inner is None:
        return replace(outer.without({ref}), beyond=(*outer.beyond, "a frame could not be read"))
    return spliced(outer, ref, inner, "frame")
