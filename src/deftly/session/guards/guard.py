"""All the checks that an action passes before it is made."""

import contextlib
import re
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote, urlsplit

from deftly.contracts.changes import quote
from deftly.contracts.device import Device
from deftly.data import actions
from deftly.data.actions import Action
from deftly.data.errors import BadInput, Blocked, Cancelled, NeedsPerson
from deftly.data.screen import TYPED_ROLES, Element, Screen
from deftly.session.addresses import absolute
from deftly.session.guards.hosts import HostGuard
from deftly.session.guards.limits import Limits
from deftly.session.guards.placeholders import Placeholders
from deftly.session.guards.redaction import Redactor

# Puts a question to a person. None means that nobody is there.
Person = Callable[[str], str | None]


def at_the_terminal(question: str) -> str | None:
    if not (sys.stdin and sys.stdin.isatty()):
        return None
    print(question, end=" ", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip()


class Guard:
    def __init__(self, hosts: HostGuard, placeholders: Placeholders, limits: Limits, person: Person) -> None:
        self.hosts, self.placeholders, self.limits, self._person = hosts, placeholders, limits, person
        # The user's task, while the steps come from a model.
        self.delegated: str | None = None
        self.cancelled = self._confined = False
        # Folders from which a model or a recording may upload a file that the user didn't name.
        self.upload_folders: tuple[Path, ...] = ()
        self.replays = self.only_plans = False
        # `hide` masks named secrets, which no policy may see. `redact` also masks passwords written in steps.
        self.hide, self.redact = Redactor(), Redactor()
        for name, secret in placeholders.secrets.items():
            for redactor in (self.hide, self.redact):
                redactor.add(secret, f"{{{name}}}")

    def confine(self, device: Device) -> None:
        if not self._confined:
            device.confine(self.hosts.judge, every_request=bool(self.hosts.allowed))
            self._confined = True

    @contextlib.contextmanager
    def delegating(self, task: str | None, device: Device) -> Iterator[None]:
        """With a task, actions count as a model's. With None, as the user's own."""
        if task is not None:
            self.confine(device)
        outer, self.delegated = self.delegated, task
        try:
            yield
        finally:
            self.delegated = outer

    def seconds_left(self) -> float:
        if self.cancelled:
            raise Cancelled("The task was cancelled.")
        return self.limits.seconds_left()

    def admit(self, action: Action, element: Element | None, look: Callable[[], Screen]) -> Action:
        """The action with its placeholders filled in, or an error that says why it may not be made."""
        self.seconds_left()
        self.limits.count_action()
        self.hosts.model_acts_on = None
        if self.delegated is not None:
            screen = look()
            self.hosts.model_acts_on = screen.url
            self.limits.notice_loop(action, element, screen)
            self._require_consent(action, element, screen, self.delegated)
            if element and element.role == "link" and element.effect.startswith(("file:", "chrome", "view-source:")):
                self._require_reachable(element.effect)
        fill = self.placeholders.for_other_use
        if isinstance(action, actions.Write):
            element = next(
                (each for each in look().elements if each.role in TYPED_ROLES and "focused" in each.states), None
            )
        match action:
            case actions.Type(_, text) | actions.Write(text) if element:
                site = (element.site or look().url) if "{" in text else ""
                text = self.placeholders.for_typing(text, site, self.hosts.start)
                if "password" in element.states:
                    self.redact.add(text)
                return replace(action, text=text)
            case actions.Navigate(url):
                url = fill(url, in_address=True)
                url = absolute(url, "" if "://" in url else look().url)
                if password := urlsplit(url).password:
                    self.redact.add(unquote(password))
                if not self.hosts.start and self.delegated is None and not self.hosts.allowed:
                    self.hosts.start = url
                self._require_reachable(url)
                return actions.Navigate(url)
            case actions.Upload(path):
                return replace(action, path=str(self._named_file(fill(path))))
            case actions.Select(_, option):
                return replace(action, option=fill(option))
            case actions.Write(text):
                return replace(action, text=fill(text))
            case actions.Wait(text):
                return actions.Wait(fill(text))
        return action

    def ask(self, question: str, without_person: str) -> str:
        """A person's time doesn't count against the task's."""
        began = time.monotonic()
        reply = self._person(self.redact(question))
        self.limits.allow_more(time.monotonic() - began)
        if reply is None:
            raise NeedsPerson(without_person)
        return reply

    def _require_reachable(self, url: str) -> None:
        if reason := self.hosts.judge(url):
            raise Blocked(f"Can't open {url}: {reason}.")

    def _require_consent(self, action: Action, element: Element | None, screen: Screen, task: str) -> None:
        from deftly.session.guards.consent import is_asked, risk_of

        risk = risk_of(action, element, screen)
        if risk is None or is_asked(risk, task) or self.only_plans:
            return
        what = f"A model chose {quote(risk.label)}{f' in {quote(risk.row)}' * bool(risk.row)}, which is hard to undo"
        unasked = ", and the task didn't ask for it" * bool(task)
        self.require_approval(what, unasked)

    def require_approval(self, what: str, more: str = "") -> None:
        reply = self.ask(f"{what}. Allow it? [y/N]", f"{what}{more}. It needs a person's approval.")
        if reply.lower() not in ("y", "yes"):
            raise Cancelled(f"{what}, and it was not approved.")

    def _named_file(self, written: str) -> Path:
        path = Path(written).expanduser().resolve()
        if (self.delegated is not None or self.replays) and not self._may_upload(path):
            if self.delegated is None:
                raise Blocked(
                    f"A recording may upload only from its own folder or this one. Give {written} with --var."
                )
            raise Blocked(f"A model may upload only a file that the task names, and it doesn't name {written}.")
        if not path.is_file():
            raise BadInput(f"There is no file {path} to upload. Check its name and folder.")
        return path

    def _may_upload(self, path: Path) -> bool:
        from deftly.models.words import split_words

        inside = (path.relative_to(folder) for folder in self.upload_folders if path.is_relative_to(folder))
        if any(not any(part.startswith(".") for part in each.parts) for each in inside):
            return True
        words = [word.text for word in split_words(self.placeholders.expand(self.delegated or ""))]
        named = (text for text in (*words, *self.placeholders.given.values()) if not re.match(r"~[^/]|.*\0", text))
        return any(len(text) < 1000 and Path(text).expanduser().resolve() == path for text in named)
