"""The window in front as a screen: from its tree if it has one, or else as a region for sight to fill."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from deftly.data.screen import Box, Element, Group, Screen
from deftly.devices.desktop.atspi import Node, Role, Trees
from deftly.devices.desktop.elements import Reading, under_menus
from deftly.devices.desktop.x11 import Window


class Front(NamedTuple):
    screen: Screen
    scrollers: list[Box]
    is_chooser: bool = False


async def read_front(trees: Trees, window: Window, popups: list[Window], view: Box, terms: Sequence[str]) -> Front:
    tops = await trees.windows(window.pid)
    fits = {top.address: top.box.overlap(window.box) + (top.name == window.title) for top in tops}
    frame = max(tops, key=lambda top: fits[top.address], default=None)
    others = [top for top in tops if top is not frame and any(top.box.overlap(popup.box) > 0.5 for popup in popups)]
    whole, *loose = await asyncio.gather(*(trees.read(top, view, terms) for top in (frame, *others) if top)) or [None]
    if whole is None or frame is None or fits[frame.address] < 0.5:
        return _by_sight(window, popups, view)
    reading = Reading(whole, view)
    if not reading.screen.elements:
        return _by_sight(window, popups, view)
    screen, menus = reading.screen, reading.menus
    for popup in filter(None, loose):
        menus = _distinct([*menus, *_offered(popup, view)])
    if popups and (menus := [each for each in menus if any(popup.box.holds(each.box.centre) for popup in popups)]):
        # Suggestions under a field that is being typed in cover nothing.
        if all(each.role == "option" for each in menus) and any(
            each.role in ("textbox", "combobox") and "focused" in each.states for each in screen.elements
        ):
            return Front(replace(screen, elements=(*screen.elements, *menus)), [], _is_chooser(whole))
        return Front(under_menus(screen, menus), [])
    return Front(screen, reading.scrollers, _is_chooser(whole))


def as_dialog(screen: Screen, behind: Sequence[Element]) -> Screen:
    return replace(
        screen, groups=(*screen.groups, Group("dialog", 0, len(screen.elements))), covered=(*screen.covered, *behind)
    )


def _offered(popup: Node, view: Box) -> list[Element]:
    reading = Reading(popup, view)
    choices = [
        replace(each, role="option") if each.role in ("item", "text") else each for each in reading.screen.elements
    ]
    return [*reading.menus, *choices]


def _distinct(elements: list[Element]) -> list[Element]:
    """A list may be both its combo box's child and a window of its own."""
    found: dict[tuple[str, Box], Element] = {}
    for element in elements:
        found.setdefault((element.name, element.box), element)
    return [*found.values()]


def _is_chooser(window: Node) -> bool:
    return any(node.role == Role.FILE_CHOOSER or node.name.replace("&", "") == "File name:" for node in window.family())


def _by_sight(window: Window, popups: list[Window], view: Box) -> Front:
    states = frozenset({"opaque", "treeless"})
    regions = [Element("", "image", "menu", box=each.box.within(view), states=states | {"menu"}) for each in popups]
    return Front(
        Screen(tuple(regions) or (Element("", "image", "window", box=window.box.within(view), states=states),)), []
    )
