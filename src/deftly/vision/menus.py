"""Tell a desktop window's menus from its other text."""

import re
from dataclasses import replace

from deftly.data.screen import Element, Group, Screen

_SHORTCUT = re.compile(r"(?i)((ctrl|alt|shift|meta)\s?[+-].*|F\d\d?)")
FEWEST_MENUS = 3


def as_menu(screen: Screen) -> Screen:
    """Each line of an open menu is an entry, whatever it looks like. Its shortcut is left out."""
    named = (
        each
        for each in screen.elements
        if each.name and "icon" not in each.states and not _SHORTCUT.fullmatch(each.name)
    )
    entries = tuple(
        _entry(each, "checked" * ("checked" in each.states)) for each in named if "label" not in each.states
    )
    return replace(screen, elements=entries, groups=(Group("menu", 0, len(entries)),) * bool(entries))


def with_menu_bar(screen: Screen) -> Screen:
    """Single words along the very top."""
    top = [
        each
        for each in screen.elements
        if each.box.y0 < each.box.height < 30 and each.role != "textbox" and each.name.isalpha()
    ]
    bar = top if len(top) >= FEWEST_MENUS else []
    return replace(
        screen, elements=tuple(_entry(each, "collapsed") if each in bar else each for each in screen.elements)
    )


def _entry(element: Element, state: str) -> Element:
    return replace(element, role="menuitem", states=frozenset(filter(None, ("seen", state))))
