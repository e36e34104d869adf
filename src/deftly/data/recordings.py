"""A recording, and its text: one line for each step, action and expectation. It is data, and runs no code."""

import json
import re
from dataclasses import MISSING, dataclass, field, fields, replace
from typing import Literal

from deftly.data.actions import ACTIONS, Action, Raw
from deftly.data.errors import BadInput
from deftly.data.screen import ROLES
from deftly.data.text import quoted

HEADER, VERSION = "deftly-recording", 1
LONGEST_RECORDING = 10_000_000
STEP_KINDS: dict[str, Literal["do", "read", "check"]] = {
    "step": "do",
    "optional": "do",
    "read": "read",
    "verify": "check",
}
EXPECTATIONS = ("page", "message", "error", "shows")
_WORD = re.compile(r'\s*(?:([a-z]+)=)?("(?:[^"\\]|\\.)*"|[^\s"=#]+)(?=\s|$)')


@dataclass(frozen=True)
class Target:
    """An element, described so that it can be found again on a page that has changed."""

    role: str
    name: str
    # The cells that tell its row from the others, parted by " | ".
    row: str = ""
    section: str = ""
    frame: str = ""
    # Its name in the markup, or a link's path. These often outlast a change of label.
    key: str = ""
    # "2/3" for the second of three that nothing else tells apart.
    nth: str = ""
    # Lookalikes that were beside it, and so are not it under a new name.
    unlike: str = ""

    def __str__(self) -> str:
        details = (f"{each.name}={quoted(text)}" for each in fields(self)[2:] if (text := getattr(self, each.name)))
        return " ".join([self.role, quoted(self.name), *details])


@dataclass(frozen=True)
class Move:
    """An action whose refs are still targets. `argument` is its text, keys, address, direction or path."""

    verb: str
    targets: tuple[Target, ...] = ()
    argument: str | None = None
    line: int = field(default=0, compare=False)

    def action(self, refs: list[str], argument: str) -> Action:
        kind, left = ACTIONS[self.verb], iter(refs)
        return kind(*(next(left, "") if each.name in ("ref", "onto") else argument for each in fields(kind)))

    def __str__(self) -> str:
        value = [] if self.argument is None else [f"value={quoted(self.argument)}"]
        return " ".join(filter(None, [self.verb, " onto ".join(map(str, self.targets)), *value]))


@dataclass(frozen=True)
class Expect:
    """What should follow the action before it."""

    kind: str
    text: str
    line: int = field(default=0, compare=False)

    def __str__(self) -> str:
        return f"expect {self.kind} {quoted(self.text)}"


@dataclass(frozen=True)
class Say:
    """Words for the step model. With none, the step's own next check or question. `about` is what "it" means."""

    words: str = ""
    about: str = ""
    line: int = field(default=0, compare=False)

    def __str__(self) -> str:
        about = f" about={quoted(self.about)}" * bool(self.about)
        return (f"say {quoted(self.words)}" if self.words else "look") + about


Item = Move | Expect | Say


@dataclass
class Entry:
    """One of the user's lines. With no items, the step model carries out its words."""

    kind: str
    words: str
    items: list[Item] = field(default_factory=list)


@dataclass
class Recording:
    start: str = ""
    values: dict[str, str] = field(default_factory=dict)
    secrets: list[str] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)

    def __str__(self) -> str:
        lines = [f"{HEADER} {VERSION}", *[f"start {quoted(self.start)}"] * bool(self.start)]
        lines += [f"value {name} {quoted(value)}" for name, value in self.values.items()]
        lines += [f"secret {name}" for name in self.secrets]
        for entry in self.entries:
            lines += ["", f"{entry.kind} {entry.words}", *(f"  {item}" for item in entry.items)]
        return "\n".join([*lines, "", "end", ""])


def parse_recording(text: str, name: str) -> Recording:
    if len(text) > LONGEST_RECORDING:
        raise BadInput(f"{name} is longer than {LONGEST_RECORDING:,} characters. Split it into several recordings.")
    numbered = ((number, line.strip()) for number, line in enumerate(text.split("\n"), 1))
    lines = [(number, line) for number, line in numbered if line and not line.startswith("#")] or [(1, "")]
    recording, number = Recording(), lines[0][0]
    try:
        _require_header(lines[0][1])
        for number, line in lines[1:]:
            if (number, line) != (lines[-1][0], "end"):
                _add(recording, line, number)
        if lines[-1][1] != "end" or not recording.entries:
            raise ValueError(
                "the last line isn't `end`, so the file may be cut short" if recording.entries else "there are no steps"
            )
    except (ValueError, BadInput) as error:
        raise BadInput(f"{name}, line {number}: {str(error).rstrip('.')}.") from None
    return recording


def _require_header(line: str) -> None:
    if not (found := re.fullmatch(rf"{HEADER}\s+(\d+)", line)):
        raise ValueError(f"this is not a recording, which begins with `{HEADER} {VERSION}`")
    if int(found[1]) > VERSION:
        raise ValueError(f"version {found[1]} is from a later Deftly. Upgrade to replay it")


def _add(recording: Recording, line: str, number: int) -> None:
    keyword, rest = [*line.split(maxsplit=1), ""][:2]
    if keyword in STEP_KINDS:
        if not rest:
            raise ValueError("the step has no words")
        recording.entries.append(Entry(keyword, rest.replace("\xa0", " ")))
        return
    match keyword, _words(rest):
        case "start", [("", url)]:
            recording.start = url
        case "value", [("", name), ("", value)] if name.isidentifier() and name not in recording.values:
            recording.values[name] = value
        case "secret", [("", name)] if name.isidentifier():
            recording.secrets.append(name)
        case "start" | "value" | "secret", _:
            raise ValueError('write start "URL", value NAME "TEXT" or secret NAME, and each name once')
        case _, words:
            item = replace(_item(keyword, words), line=number)
            if not recording.entries:
                raise ValueError("an action must follow a step")
            recording.entries[-1].items.append(item)


def _item(keyword: str, words: list[tuple[str, str]]) -> Item:
    match keyword, words:
        case "expect", [("", kind), ("", text)] if kind in EXPECTATIONS:
            return Expect(kind, text)
        case "expect", _:
            raise ValueError(f'write expect KIND "TEXT", with one of: {", ".join(EXPECTATIONS)}')
        case ("look", [] | [("about", _)]) | ("say", [("", _)] | [("", _), ("about", _)]):
            return Say(dict(words).get("", ""), dict(words).get("about", ""))
    if keyword not in ACTIONS or issubclass(ACTIONS[keyword], Raw):
        raise ValueError(f"{keyword[:30]!r} is not a step, an action or an expectation")
    argument = dict(words).get("value")
    words = [word for word in words if word[0] != "value"]
    split = words.index(("", "onto"), 2) if ("", "onto") in words[2:] else len(words)
    move = Move(keyword, tuple(_target(part) for part in (words[:split], words[split + 1 :]) if part), argument)
    slots = [each for each in fields(ACTIONS[keyword]) if each.name in ("ref", "onto")]
    if not sum(each.default is MISSING for each in slots) <= len(move.targets) <= len(slots):
        raise ValueError(f"{keyword} takes {('no target', 'one target', 'two targets, joined by onto')[len(slots)]}")
    others = [each for each in fields(ACTIONS[keyword]) if each not in slots]
    if (argument is None and any(each.default is MISSING for each in others)) or (argument is not None and not others):
        raise ValueError(f'{keyword} takes {"a" if others else "no"} value="TEXT"')
    move.action(["ref"] * len(slots), argument or "")
    return move


def _target(words: list[tuple[str, str]]) -> Target:
    details = dict(words[2:])
    if len(words) < 2 or words[0][0] or words[1][0] or words[0][1] not in ROLES:
        raise ValueError('a target is a role and a quoted name, such as button "Save"')
    if unknown := details.keys() - {each.name for each in fields(Target)[2:]}:
        raise ValueError(f"a target has no {min(unknown) or 'second name'}")
    if not re.fullmatch(r"([1-9]\d*/\d+)?", details.get("nth", "")):
        raise ValueError('nth is written as "2/3"')
    return Target(words[0][1], words[1][1], **details)


def _words(text: str) -> list[tuple[str, str]]:
    words, at = [], 0
    while (rest := text[at:].lstrip()) and not rest.startswith("#"):
        found = _WORD.match(text, at)
        if found is None or found[2].startswith(("“", "‘", "'")):
            raise ValueError(f"{rest[:30]!r} can't be read. Put text in straight double quotation marks")
        try:
            words.append((found[1] or "", json.loads(found[2], strict=False) if found[2][0] == '"' else found[2]))
        except json.JSONDecodeError:
            raise ValueError("quoted text is a JSON string: write \\\\ for a backslash") from None
        at = found.end()
    return words
