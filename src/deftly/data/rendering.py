"""The compact text of a screen. Brackets and bars are ours alone, so screen text can't pose as an element."""

import re
import sys
from collections.abc import Iterator
from typing import NamedTuple

from deftly.data.screen import Element, Group, Screen
from deftly.data.text import quoted

SHOWN_STATES = ("checked", "selected", "expanded", "collapsed", "disabled", "readonly", "required", "invalid")
SHOWN_OPTIONS = 6
SHOWN_URL = 80
# A label is said by its field; a concealed control shows only on hover.
_UNSAID = frozenset({"label", "concealed"})
_DISARM = str.maketrans("[]［］⟦⟧|｜", "()()()¦¦")


class Line(NamedTuple):
    text: str
    places: list[int]


def render(screen: Screen) -> str:
    return frame(screen, "\n".join(line.text for line in lines(screen)))


def lines(screen: Screen, longest: int = sys.maxsize) -> list[Line]:
    """A line ends at the first element that takes it past `longest` characters."""
    found: list[Line] = []
    for place, gap, text in _pieces(screen):
        if found and gap != "\n" and len(found[-1].text) < longest:
            found[-1].places.append(place)
            found[-1] = Line(found[-1].text + gap + text, found[-1].places)
        else:
            found.append(Line(text, [place]))
    return found


def frame(screen: Screen, body: str) -> str:
    """The body between the page's name and the note of what lies beyond."""
    url = screen.url.removeprefix("https://").removeprefix("http://")
    heading = f"[page {_quote(screen.title)} {_bare(url[:SHOWN_URL])}{'…' * (len(url) > SHOWN_URL)}]"
    heading = heading if url else f"[screen {_quote(screen.title)}]"
    notes = [*screen.beyond, *(f"{group.omitted} rows not read" for group in screen.groups if group.omitted)]
    body = body or "[blank]"
    if screen.tabs[1:]:
        tabs = ", ".join(f"{number} {_quote(title[:40])}" for number, title in enumerate(screen.tabs, 1))
        heading += f"\n[{'tab' if url else 'window'} {screen.tab} of: {tabs}]"
    return "\n".join([heading, body, *([f"[more: {'; '.join(notes).translate(_DISARM)}]"] if notes else [])])


def describe(element: Element) -> str:
    """One element. A link is the commonest control, so its role goes unsaid."""
    name, states = _bare(element.name), [state for state in SHOWN_STATES if state in element.states]
    if element.role == "image":
        return f"[image {_quote(name)}]" if name else "[image]"
    if not element.is_control:
        return f"# {name}" if element.role == "heading" else re.sub(r"^#(?= |$)", "№", name)
    if element.role == "link" and not states:
        return f"[{element.ref} {name}]"
    words = [f"{element.role}#{element.ref}", *([_quote(name)] if name else [])]
    if element.value:
        words.append(f"= {_quote(element.value)}")
    if others := [option for option in element.options if option and option != element.value]:
        more = f" +{len(others) - SHOWN_OPTIONS}" * (len(others) > SHOWN_OPTIONS)
        words.append(f"or {_quote(', '.join(others[:SHOWN_OPTIONS]))}{more}")
    return f"[{' '.join(words + states)}]"


def _bare(text: str) -> str:
    text = text.translate(_DISARM)
    return text if text.isprintable() else "".join(mark if mark.isprintable() else " " for mark in text)


def _quote(text: str) -> str:
    return quoted(text.translate(_DISARM))


def _pieces(screen: Screen) -> Iterator[tuple[int, str, str]]:
    """Each element's place, what parts it from the one before, and its text."""
    previous: Element | None = None
    line: Group | None = None
    for place, (element, path) in enumerate(zip(screen.elements, screen.paths, strict=True)):
        if element.states & _UNSAID:
            continue
        opening = [group for group in reversed(path) if group.start == place]
        row = _line_of(path)
        if row is not None and row is line:
            gap = " | " if any(group.kind == "cell" for group in opening) else " "
        else:
            gap = " " if previous and row is line and _side_by_side(previous, element) else "\n"
        notices = (group for group in opening if group.kind in ("dialog", "message"))
        marks = "".join(f"[{each.name if each.kind == 'message' and each.name else each.kind}:] " for each in notices)
        yield place, gap, marks + describe(element)
        previous, line = element, row


def _line_of(path: list[Group]) -> Group | None:
    """A table's row, or any other short row, stays on one line."""
    in_cell = False
    for group in path:
        in_cell |= group.kind == "cell"
        if group.kind in ("row", "header") and in_cell:
            return group
    return next((group for group in path if group.kind == "row" and 1 < len(group.span) <= 8), None)


def _side_by_side(first: Element, second: Element) -> bool:
    return second.box.y0 < first.box.y1 - 4 and first.box.y0 < second.box.y1 - 4
