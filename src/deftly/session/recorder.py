"""Turn what a session does into a recording: values become parameters, and passwords names."""

import re
from dataclasses import fields, replace
from urllib.parse import urlsplit

from deftly.contracts.policy import Describer, Mode
from deftly.data import actions
from deftly.data.actions import Action
from deftly.data.recordings import STEP_KINDS, Entry, Expect, Item, Move, Recording, Say
from deftly.data.results import Step
from deftly.data.screen import FIELD_ROLES, TOGGLE_ROLES, Screen
from deftly.data.text import literal, mentions
from deftly.session.guards.guard import Guard
from deftly.session.guards.hosts import same_site
from deftly.session.guards.redaction import Redactor
from deftly.session.tasks import is_handover, noted_in

SHORTEST_ECHO = 3
_KINDS = {mode: kind for kind, mode in STEP_KINDS.items() if kind != "optional"}


class Recorder:
    def __init__(self, describer: Describer, guard: Guard) -> None:
        self._describer, self._guard = describer, guard
        self._start, self._entries = "", list[Entry]()
        self._values: dict[str, str] = {}
        self._passwords: dict[str, str] = {}
        # The user's step and, within it, a planner's.
        self._open: list[Entry] = []
        self._as_words: dict[int, str] = {}

    def begin(self, words: str, mode: Mode, is_part: bool) -> None:
        self._open.append(Entry(_KINDS[mode] if not is_part else "part", words))

    def mark(self, what: str, about: str) -> None:
        if self._open and what == "look":
            self._open[-1].items.append(Say("", about))
        elif self._open:
            self._as_words[id(self._open[-1])] = about

    def end(self, done: bool) -> None:
        entry = self._open.pop()
        about = self._as_words.pop(id(entry), None)
        moves: list[Item] = [item for item in entry.items if not isinstance(item, Say)]
        if entry.kind == "part":
            looked = next((item.about for item in entry.items if isinstance(item, Say)), "")
            as_words = done and (about is not None or not moves)
            if self._open:
                self._open[-1].items += [Say(entry.words, about or looked)] if as_words else moves
        elif done:
            if is_handover(entry.words) or noted_in(entry.words) or all(item == Say() for item in entry.items):
                entry.items = []
            elif about is not None:
                entry.items = [Say(entry.words, about)] * bool(about)
            self._entries.append(self._parameterised(entry))

    def acted(self, action: Action, step: Step, before: Screen) -> None:
        if isinstance(action, actions.Navigate) and not (self._entries or self._open or self._start):
            self._start = action.url if "{" in action.url else self._guard.hosts.start or action.url
            return
        if is_bare := not self._open:
            self.begin(step.wording.replace("••••", "…"), "do", False)
        entry, refs = self._open[-1], [ref for name in ("ref", "onto") if (ref := getattr(action, name, ""))]
        if isinstance(action, actions.Raw):
            # A point can't be found again, so only a model can replay the step.
            self._as_words[id(self._open[0])] = ""
        elif step.changes or step.decider in ("user", "step model", "replay"):
            words = " ".join([*(each.words for each in self._open), *list(self._values.values())[-2:]])
            targets = tuple(
                self._describer.describe(before.elements[before.places[ref]], before, words) for ref in refs
            )
            entry.items += [
                Move(action.verb, targets, self._argument(action, before)),
                *self._expectations(step, before),
            ]
        if is_bare:
            self.end(True)

    def concluded(self, proof: str, answer: str | None, screen: Screen) -> None:
        """A model's answer is read from its element again, and never stored."""
        items = self._open[0].items if self._open else []
        if any(mentions(each.name, proof) for each in screen.elements):
            items.append(Expect("shows", proof))
        if answer is not None:
            shown = (each for each in screen.elements if each.role not in FIELD_ROLES and each.name == answer)
            if element := next(shown, None):
                items.append(Move("extract", (self._describer.describe(element, screen, proof),)))
            elif self._open:
                self._as_words[id(self._open[0])] = ""

    def recording(self) -> Recording:
        masks = Redactor()
        for name, password in self._passwords.items():
            masks.add(password, f"{{{name}}}")
        entries = self._guard.redact(masks(self._entries))
        start = self._guard.redact(self._start or self._guard.hosts.start)
        used = set(re.findall(r"(?<!\\)\{(\w+)\}", str(Recording(start, entries=entries))))
        values = {
            name: value for name, value in (self._guard.placeholders.given | self._values).items() if name in used
        }
        secrets = [name for name in (*self._guard.placeholders.secrets, *self._passwords) if name in used]
        return Recording(start, self._guard.redact(values), secrets, entries)

    def _argument(self, action: Action, before: Screen) -> str | None:
        text = next((getattr(action, each.name) for each in fields(action) if each.name not in ("ref", "onto")), None)
        if isinstance(action, actions.Navigate) and same_site(action.url, self._guard.hosts.start):
            # So that a replay on another host stays there.
            address = urlsplit(action.url)
            return address._replace(scheme="", netloc="").geturl() or "/" if address.netloc else action.url
        if not isinstance(action, actions.Type | actions.Select | actions.Upload) or not text or "{" in text:
            return text
        field = before.get(action.ref)
        if self._guard.redact(text) != text:
            return self._name(self._passwords, "PASSWORD", text)
        label = "_".join(literal(field.name)[:3]) if field and field.role not in TOGGLE_ROLES else ""
        return self._name(self._values, label if label.isidentifier() else "value", text)

    def _name(self, names: dict[str, str], stem: str, text: str) -> str:
        """One name for each field and value."""
        placeholders, name, number = self._guard.placeholders, stem, 1
        while names.get(name, text) != text or placeholders.is_defined(name):
            name = f"{stem}_{(number := number + 1)}"
        names[name] = text
        return f"{{{name}}}"

    def _expectations(self, step: Step, before: Screen) -> list[Expect]:
        if refusal := self._describer.refusal_in(step):
            return [Expect("error", refusal)]
        moved = [Expect("page", step.screen.title)] * (
            step.screen.url != before.url and step.screen.title != before.title
        )
        accepted = self._describer.was_accepted(step)
        return moved + [Expect("message", text) for _, text in step.messages[:1] if accepted]

    def _parameterised(self, entry: Entry) -> Entry:
        """A value that comes back in later words, rows and messages changes with its parameter."""
        own = {name for item in entry.items for name in re.findall(r"\{(\w+)\}", getattr(item, "argument", None) or "")}
        known = self._guard.placeholders.variables | self._values
        names = {value: name for name, value in known.items() if len(value) >= SHORTEST_ECHO}
        in_words = names | {known[name]: name for name in own if name in self._values}
        return Entry(entry.kind, _echoed(entry.words, in_words), [_echoed_item(item, names) for item in entry.items])


def _echoed(text: str, names: dict[str, str]) -> str:
    values = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    pattern = rf"\{{\w+\}}|(?<![\w@.-])({values})(?![\w@-]|\.\w)"
    return re.sub(pattern, lambda found: f"{{{names[found[1]]}}}" if found[1] else found[0], text) if names else text


def _echoed_item(item: Item, names: dict[str, str]) -> Item:
    match item:
        case Move():
            rows = (replace(each, row=_echoed(each.row, names)) for each in item.targets)
            targets = tuple(replace(each, name=_echoed(each.name, names)) if each.row else each for each in rows)
            return replace(item, targets=targets)
        case Expect():
            return replace(item, text=_echoed(item.text, names))
        case Say():
            return replace(item, words=_echoed(item.words, names), about=_echoed(item.about, names))
