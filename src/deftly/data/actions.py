"""The actions, each defined once. The text form `verb argument …` derives from these classes."""

import json
import re
from dataclasses import MISSING, dataclass, fields
from typing import ClassVar, get_args

from deftly.data.errors import BadInput

DIRECTIONS = ("up", "down", "left", "right", "top", "bottom")
LONGEST_HOLD = 30
BUTTONS = ("left", "right", "middle")
_ARGUMENT = re.compile(r'\s*("(?:[^"\\]|\\.)*"(?!\S)|\S+)', re.DOTALL)


@dataclass(frozen=True)
class _Base:
    verb: ClassVar[str]

    def __str__(self) -> str:
        given = list(fields(self))
        while given and getattr(self, given[-1].name) == given[-1].default:
            given.pop()
        return " ".join([self.verb, *(_written(each.name, getattr(self, each.name)) for each in given)])

    @classmethod
    def usage(cls) -> str:
        names = (f.name.upper() if f.default is MISSING else f"[{f.name.upper()}]" for f in fields(cls))
        return " ".join([cls.verb, *names])


@dataclass(frozen=True)
class Click(_Base):
    """Click an element."""

    verb = "click"
    ref: str


@dataclass(frozen=True)
class _At(_Base):
    x: str
    y: str

    def __post_init__(self) -> None:
        if not (self.x.isdecimal() and self.y.isdecimal()):
            raise BadInput(f"{self.verb} takes two whole numbers of pixels.")

    @property
    def point(self) -> tuple[int, int]:
        return int(self.x), int(self.y)


@dataclass(frozen=True)
class ClickAt(_At):
    """Click a point of the viewport, for what has no ref. `keys`, such as Shift+Alt, are held meanwhile."""

    verb = "click_at"
    button: str = "left"
    count: str = "1"
    keys: str = ""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.button not in BUTTONS or self.count not in ("1", "2", "3"):
            raise BadInput(f"click_at takes a button ({', '.join(BUTTONS)}) and a count of 1 to 3.")


@dataclass(frozen=True)
class HoverAt(_At):
    """Move the pointer to a point."""

    verb = "hover_at"


@dataclass(frozen=True)
class MouseAt(_At):
    """Put the left button down at a point, or let it up."""

    verb = "mouse_at"
    state: str

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.state not in ("down", "up"):
            raise BadInput("mouse_at takes down or up.")


@dataclass(frozen=True)
class Hold(_Base):
    """Hold keys down for some seconds."""

    verb = "hold"
    keys: str
    seconds: str

    def __post_init__(self) -> None:
        if not re.fullmatch(r"\d+(\.\d+)?", self.seconds) or float(self.seconds) > LONGEST_HOLD:
            raise BadInput(f"hold takes a number of seconds, up to {LONGEST_HOLD}.")


@dataclass(frozen=True)
class ScrollAt(_At):
    """Turn the wheel at a point, by so many pixels."""

    verb = "scroll_at"
    across: str
    down: str
    keys: str = ""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not all(re.fullmatch(r"-?\d{1,6}", distance) for distance in (self.across, self.down)):
            raise BadInput("scroll_at takes its distances as whole numbers of pixels.")


@dataclass(frozen=True)
class DragAt(_Base):
    """Drag along a path of points, such as "10,20 200,20"."""

    verb = "drag_at"
    path: str
    keys: str = ""

    def __post_init__(self) -> None:
        if not re.fullmatch(r"\d+,\d+( \d+,\d+)+", self.path):
            raise BadInput('drag_at takes a path of two or more points, such as "10,20 200,20".')

    @property
    def points(self) -> list[tuple[int, int]]:
        return [(int(x), int(y)) for x, y in (point.split(",") for point in self.path.split())]


@dataclass(frozen=True)
class Write(_Base):
    """Type wherever the focus is: after what is there or, with `over` as "all", in its place."""

    verb = "write"
    text: str
    over: str = ""


@dataclass(frozen=True)
class DoubleClick(_Base):
    """Double-click an element."""

    verb = "double_click"
    ref: str


@dataclass(frozen=True)
class RightClick(_Base):
    """Right-click an element."""

    verb = "right_click"
    ref: str


@dataclass(frozen=True)
class Hover(_Base):
    """Move the pointer over an element."""

    verb = "hover"
    ref: str


@dataclass(frozen=True)
class Type(_Base):
    """Replace a field's text."""

    verb = "type"
    ref: str
    text: str


@dataclass(frozen=True)
class Press(_Base):
    """Press keys, such as "Ctrl+A, Delete", in an element or wherever the focus is."""

    verb = "press"
    keys: str
    ref: str = ""


@dataclass(frozen=True)
class Select(_Base):
    """Choose an option of a dropdown or list."""

    verb = "select"
    ref: str
    option: str


@dataclass(frozen=True)
class Check(_Base):
    """Turn a checkbox, switch or radio button on, unless it is on."""

    verb = "check"
    ref: str


@dataclass(frozen=True)
class Uncheck(_Base):
    """Turn a checkbox or switch off, unless it is off."""

    verb = "uncheck"
    ref: str


@dataclass(frozen=True)
class Upload(_Base):
    """Give a file to a file field, to a control that asks for one, or to the chooser that is open."""

    verb = "upload"
    path: str
    ref: str = ""


@dataclass(frozen=True)
class Seek(_Base):
    """Scroll through the region that holds an element, until it shows all the words of a text."""

    verb = "seek"
    ref: str
    text: str


@dataclass(frozen=True)
class SwitchTab(_Base):
    """Go to a tab. The first is 1."""

    verb = "tab"
    number: str


@dataclass(frozen=True)
class CloseTab(_Base):
    """Close this tab, and return to the one used before it."""

    verb = "close_tab"


@dataclass(frozen=True)
class Scroll(_Base):
    """Scroll the page, or the region that holds an element: up, down, left, right, top or bottom."""

    verb = "scroll"
    direction: str
    ref: str = ""

    def __post_init__(self) -> None:
        if self.direction not in DIRECTIONS:
            raise BadInput(f"Can't scroll {self.direction!r}: use one of {', '.join(DIRECTIONS)}.")


@dataclass(frozen=True)
class Reveal(_Base):
    """Scroll until an element is in view."""

    verb = "reveal"
    ref: str


@dataclass(frozen=True)
class Drag(_Base):
    """Drag one element onto another."""

    verb = "drag"
    ref: str
    onto: str


@dataclass(frozen=True)
class Navigate(_Base):
    """Open an address."""

    verb = "navigate"
    url: str


@dataclass(frozen=True)
class Back(_Base):
    """Go back a page."""

    verb = "back"


@dataclass(frozen=True)
class Forward(_Base):
    """Go forward a page."""

    verb = "forward"


@dataclass(frozen=True)
class Reload(_Base):
    """Load the page again."""

    verb = "reload"


@dataclass(frozen=True)
class Wait(_Base):
    """Wait for a text to appear or, with none, for the screen to finish its work."""

    verb = "wait"
    text: str = ""


@dataclass(frozen=True)
class Extract(_Base):
    """Read an element's value or text or, with none, all the text of the page."""

    verb = "extract"
    ref: str = ""


# These name no element, so they can't be found again on another screen.
Raw = ClickAt | HoverAt | MouseAt | ScrollAt | DragAt | Write | Hold
Action = (Click | DoubleClick | RightClick | Hover | Type | Press | Select | Check | Uncheck | Upload | Raw) | (
    Scroll | Seek | SwitchTab | CloseTab | Reveal | Drag | Navigate | Back | Forward | Reload | Wait | Extract
)
ACTIONS: dict[str, type[Action]] = {kind.verb: kind for kind in get_args(Action)}


def ref_of(action: Action) -> str:
    return getattr(action, "ref", "")


def parse_action(text: str) -> Action:
    """Arguments are single words or JSON strings. A last argument of free text needs no quotes."""
    verb, rest = [*text.split(maxsplit=1), "", ""][:2]
    if (kind := ACTIONS.get(verb.lower())) is None:
        raise BadInput(f"Unknown action {verb!r}. The actions are: {', '.join(ACTIONS)}.")
    arguments = []
    for field in fields(kind):
        found = _ARGUMENT.match(rest)
        if found is None:
            if field.default is MISSING:
                raise BadInput(f"The action lacks its {field.name}. Write: {kind.usage()}")
            break
        argument, after = found[1], rest[found.end() :]
        if field.name in ("text", "option") and after.strip() and (field is fields(kind)[-1] or argument[0] != '"'):
            arguments.append(rest.strip())
            after = ""
        else:
            arguments.append(_unquoted(argument))
        rest = after
    if rest.strip():
        raise BadInput(f"The action has too many arguments. Write: {kind.usage()}")
    return kind(*arguments)


def _written(name: str, argument: str) -> str:
    bare = name not in ("text", "option") and re.fullmatch(r'[^\s"]+', argument)
    return argument if bare else json.dumps(argument, ensure_ascii=False)


def _unquoted(argument: str) -> str:
    if len(argument) < 2 or argument[0] != '"' or argument[-1] != '"':
        return argument
    try:
        return str(json.loads(argument, strict=False))
    except json.JSONDecodeError:
        raise BadInput("A quoted argument is a JSON string: write \\\\ for a backslash.") from None
