"""The actions, each defined once. The text form `verb argument …` derives from these classes."""

import json
import re
from dataclasses import MISSING, dataclass, fields
from typing import ClassVar, get_args

from deftly.data.errors import BadInput

DIRECTIONS = ("up", "down", "left", "right", "top", "bottom")
_ARGUMENT = re.compile(r'\s*("(?:[^"\\]|\\.)*"(?!\S)|\S+)', re.DOTALL)


@dataclass(frozen=True)
class _Base:
    verb: ClassVar[str]

    def __str__(self) -> str:
        given = [(f.name, getattr(self, f.name)) for f in fields(self) if getattr(self, f.name) != f.default]
        return " ".join([self.verb, *(_written(name, argument) for name, argument in given)])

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
class ClickAt(_Base):
    """Click a point of the viewport, for what has no ref."""

    verb = "click_at"
    x: str
    y: str

    def __post_init__(self) -> None:
        if not (self.x.isdecimal() and self.y.isdecimal()):
            raise BadInput("click_at takes two whole numbers of pixels.")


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


Action = (Click | ClickAt | DoubleClick | RightClick | Hover | Type | Press | Select | Check | Uncheck | Upload) | (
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
        if field.name in ("text", "option") and after.strip():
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
