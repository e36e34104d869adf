"""What is on a screen, whichever device it came from."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

from deftly.data.colours import Colour, colour_name
from deftly.data.text import quoted

PASSIVE_ROLES = frozenset({"text", "heading", "image"})
TYPED_ROLES = frozenset({"textbox", "combobox"})
TOGGLE_ROLES = frozenset({"checkbox", "switch", "radio"})
FIELD_ROLES = TYPED_ROLES | TOGGLE_ROLES | {"select", "slider", "file"}
ROLES = (*sorted(PASSIVE_ROLES | FIELD_ROLES), "link", "button", "item", "tab", "menuitem", "option")
# What a password field that holds anything shows.
MASK = "••••"
GROUP_KINDS = ("row", "cell", "header", "table", "list", "form", "dialog", "menu", "navigation", "section", "message")


class Box(NamedTuple):
    """A rectangle in screenshot pixels. Beyond the viewport, it lies outside the picture."""

    x0: int
    y0: int
    x1: int
    y1: int

    @property
    def width(self) -> int:
        return self.x1 - self.x0

    @property
    def height(self) -> int:
        return self.y1 - self.y0

    @property
    def area(self) -> int:
        return max(self.width, 0) * max(self.height, 0)

    @property
    def centre(self) -> tuple[int, int]:
        return (self.x0 + self.x1) // 2, (self.y0 + self.y1) // 2

    def holds(self, point: tuple[int, int]) -> bool:
        return self.x0 <= point[0] < self.x1 and self.y0 <= point[1] < self.y1

    def moved(self, across: int, down: int) -> "Box":
        return Box(self.x0 + across, self.y0 + down, self.x1 + across, self.y1 + down)

    def around(self, other: "Box") -> "Box":
        return Box(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))

    def within(self, other: "Box") -> "Box":
        return Box(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def overlap(self, other: "Box") -> float:
        """Intersection over union."""
        shared = self.within(other).area
        return shared / (self.area + other.area - shared or 1)


@dataclass(frozen=True, slots=True)
class Element:
    """A control, a picture or a run of text."""

    ref: str
    role: str
    name: str
    value: str = ""
    box: Box = Box(0, 0, 0, 0)  # noqa: RUF009
    states: frozenset[str] = frozenset()
    # Words that describe it but aren't its name: tooltip, placeholder, id, icon class.
    hint: str = ""
    options: tuple[str, ...] = ()
    # Equal for elements whose clicks do the same. For a link, its address.
    effect: str = ""
    # The origin of its frame, if it is in one.
    site: str = ""
    # It changes with the pointer, which makes the element no other.
    color: Colour | None = field(default=None, compare=False)

    @property
    def is_control(self) -> bool:
        return self.role not in PASSIVE_ROLES

    def __str__(self) -> str:
        name = self.name if len(self.name) <= 60 else f"{self.name[:59]}…"
        return f"{self.role} {quoted(name)}"

    def to_json(self) -> dict[str, Any]:
        always = {"ref": self.ref, "role": self.role, "name": self.name, "value": self.value, "box": list(self.box)}
        if_known = {"states": sorted(self.states), "hint": self.hint, "options": self.options, "color": self.color}
        if_known["color_name"] = self.color and colour_name(self.color)
        return always | {key: known for key, known in if_known.items() if known}


@dataclass(frozen=True, slots=True)
class Group:
    """The elements from `start` up to `end`, which belong together. Groups nest and never overlap."""

    kind: str
    start: int
    end: int
    # A message's tone, a cell's column or a section's label.
    name: str = ""
    # Rows of a very long list that were left unread.
    omitted: int = 0

    @property
    def span(self) -> range:
        return range(self.start, self.end)


class Region(NamedTuple):
    """Something that scrolls, known by an element in it. A virtual one draws only the rows near its viewport."""

    ref: str
    virtual: bool


@dataclass(frozen=True)
class Screen:
    """Elements in reading order. `str(screen)` is exactly what a language model is shown."""

    elements: tuple[Element, ...]
    # Inner groups come before the groups that hold them.
    groups: tuple[Group, ...] = ()
    title: str = ""
    url: str = ""
    size: tuple[int, int] = (0, 0)
    whole: bool = False
    # Notes of what lies out of sight, such as "2.5 screens below".
    beyond: tuple[str, ...] = ()
    # What a dialog or an open menu covers.
    covered: tuple[Element, ...] = ()
    regions: tuple[Region, ...] = ()
    # The titles of the tabs if there are several, and the number of this one.
    tabs: tuple[str, ...] = ()
    tab: int = 0
    # On a desktop the tabs are windows, and these say what kind of program each is.
    tab_hints: tuple[str, ...] = ()
    # Read only for a step that names it.
    clipboard: str | None = None
    # The kind of native dialog that this is, if it is one.
    prompt: str = ""
    language: str = ""
    # Whether a scan may find more: what lies beyond the edges of a screen that can't tell, or on a canvas.
    partial: bool = False

    @cached_property
    def places(self) -> dict[str, int]:
        return {element.ref: place for place, element in enumerate(self.elements)}

    @cached_property
    def paths(self) -> list[list[Group]]:
        """Each element's groups, innermost first."""
        paths: list[list[Group]] = [[] for _ in self.elements]
        for group in self.groups:
            for place in group.span:
                paths[place].append(group)
        return paths

    @property
    def rewards_scan(self) -> bool:
        """Whether a scan may tell more of it, also where it has icons that are unnamed or colours that are unknown."""
        return self.partial or any(each.color is None or "wordless" in each.states for each in self.elements)

    def is_shown_by(self, link: Element) -> bool:
        return bool(self.url) and link.effect == self.url

    def get(self, ref: str) -> Element | None:
        return self.elements[self.places[ref]] if ref in self.places else None

    def group_of(self, element: Element, *kinds: str) -> Group | None:
        return next((group for group in self.paths[self.places[element.ref]] if group.kind in kinds), None)

    def members(self, group: Group) -> tuple[Element, ...]:
        return self.elements[group.start : group.end]

    def text_of(self, group: Group) -> str:
        return " ".join(filter(None, (element.name for element in self.members(group))))

    def without(self, refs: set[str]) -> "Screen":
        places = [0, *accumulate(element.ref not in refs for element in self.elements)]
        groups = (replace(group, start=places[group.start], end=places[group.end]) for group in self.groups)
        kept = tuple(element for element in self.elements if element.ref not in refs)
        return replace(self, elements=kept, groups=tuple(group for group in groups if group.span))

    def only(self, groups: Iterable[Group]) -> "Screen":
        return self.without(self.places.keys() - {each.ref for group in groups for each in self.members(group)})

    def at(self, x: int, y: int) -> Element | None:
        """The smallest element at a point."""
        return min(
            (each for each in self.elements if each.box.holds((x, y))), key=lambda each: each.box.area, default=None
        )

    def __str__(self) -> str:
        from deftly.data.rendering import render

        return render(self)

    def to_json(self) -> dict[str, Any]:
        elements = [element.to_json() for element in self.elements]
        return {"title": self.title, "url": self.url, "size": self.size, "beyond": self.beyond, "elements": elements}
