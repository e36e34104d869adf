"""A session: one device, one policy and one log."""

import contextlib
import re
import threading
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Generic, Self, TypeVar, overload

from deftly.contracts.changes import quote
from deftly.contracts.device import Device, Scope
from deftly.contracts.policy import Mode, Policy
from deftly.data.actions import Action, parse_action
from deftly.data.errors import ActionFailed, BadInput, Cancelled, Error, NeedsPerson, Unsure
from deftly.data.results import Match, Result, Step
from deftly.data.screen import Screen
from deftly.session.actor import Actor
from deftly.session.guards.guard import Guard
from deftly.session.runlog import RunLog
from deftly.session.tasks import is_handover, search_terms, split_task

if TYPE_CHECKING:
    from pydantic import BaseModel

D = TypeVar("D", bound=Device)
M = TypeVar("M", bound="BaseModel")


class Session(Generic[D]):
    """Works from any thread. Calls run one at a time."""

    def __init__(self, device: D, policy: Policy, log: RunLog, guard: Guard) -> None:
        self.device = device
        self._policy, self._log, self._guard, self._redact = policy, log, guard, guard.redact
        self._actor = Actor(device, log, guard)
        self._turn = threading.RLock()
        self._status = "done"
        self._closed = False
        self._confined = bool(guard.hosts.allowed)
        if self._confined:
            device.confine(guard.hosts.judge, every_request=True)

    @property
    def log(self) -> Path:
        return self._log.path

    def do(self, task: str, *, last: bool = False) -> Result:
        """Carry out a sentence, or steps on separate lines. If nothing follows, no question may be left open."""
        return self._run(split_task(task), "do", last)

    def check(self, claim: str) -> Result:
        """Raise CheckFailed unless the screen bears the claim out. Acts on nothing."""
        return self._run(split_task(claim), "check")

    @overload
    def read(self, what: str) -> str: ...
    @overload
    def read(self, what: type[M]) -> M: ...
    def read(self, what: str | type[M]) -> str | M:
        """Answer a question, or fill a Pydantic model's fields from the screen. Acts on nothing."""
        if isinstance(what, str):
            return self._run(split_task(what), "read").answer or ""
        from deftly.session.structure import read_model

        return read_model(what, self.read, lambda: self.look(whole=True), self._policy)

    def look(self, *, whole: bool = False) -> Screen:
        """The viewport, or the whole page."""
        with self._call(Scope(whole)):
            return self._redact(self._actor.look())

    def find(self, text: str) -> list[Match]:
        """Rank the page's elements for a description or a step, best first. Acts on nothing."""
        if not text.strip():
            raise BadInput('The description is empty. Give one such as "the Save button".')
        with self._call(Scope(True, search_terms(text))):
            return self._redact(self._policy.rank(self._actor.expand(text), self._actor.look()))

    def act(self, action: str | Action) -> Step:
        """Make one exact action, such as `click b` or `type c "Ada"`."""
        with self._call(Scope()):
            self._actor.act(parse_action(action) if isinstance(action, str) else action)
            return self._actor.steps[-1]

    @contextlib.contextmanager
    def delegate(self, task: str) -> Iterator[None]:
        """Inside, steps and actions count as chosen by a model that pursues the user's `task`."""
        with self._turn:
            if not self._confined:
                self.device.confine(self._guard.hosts.judge, every_request=False)
                self._confined = True
            self._guard.limits.restart()
            outer, self._guard.delegated = self._guard.delegated, task
        try:
            yield
        finally:
            self._guard.delegated = outer

    def cancel(self) -> None:
        """From another thread: stop the running task before its next action."""
        self._guard.cancelled = True

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            try:
                self._log.write("end", {"status": self._status})
            finally:
                self.device.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self, steps: Sequence[str], mode: Mode, last: bool = False) -> Result:
        with self._call(Scope()):
            answer = self._carry_out(steps, mode)
            if last and (screen := self._actor.look()).prompt not in ("", "alert"):
                raise NeedsPerson(f'The page asks {quote(screen.elements[0].name)}. Add a step such as "Confirm".')
            return Result("done", self._redact(answer), tuple(self._actor.steps), self.log)

    def _carry_out(self, steps: Sequence[str], mode: Mode) -> str | None:
        answer, placeholders = None, self._guard.placeholders
        # A step that can't be done on any screen stops the task before its first action.
        for step in steps:
            with self._naming(step):
                for text in self._policy.private_values(step):
                    self._redact.add(placeholders.literal_in(text))
                placeholders.require_known(step)
                if not is_handover(step):
                    self._policy.preview(step, mode)
        for number, step in enumerate(steps, 1):
            self._actor.begin(Scope(True, search_terms(placeholders.expand(step))))
            following = [each for each in steps[number : number + 1] if not is_handover(each)]
            with self._recording(number, step) as record, self._naming(step):
                if is_handover(step):
                    self._hand_over(step)
                elif (found := self._policy.carry_out(step, mode, self._actor, following)) is not None:
                    answer = record["answer"] = found
        return answer

    def _hand_over(self, step: str) -> None:
        """The person works in the window or, with none, gives steps."""
        question = f"Over to you: {step}\nType a step, or stop. Enter alone resumes:"
        while reply := self._guard.ask(question, "This step hands over to a person, and there is no terminal."):
            if reply.lower() == "stop":
                raise Cancelled("The person stopped the task.")
            for code in re.findall(r"\w*\d{4}\w*", reply):
                self._redact.add(code)
            delegated, self._guard.delegated = self._guard.delegated, None
            try:
                self._policy.carry_out(reply, "do", self._actor, [])
                question = "Done. Another step, or Enter to resume:"
            except (Unsure, ActionFailed) as error:
                question = f"{error} Another step, or Enter to resume:"
            finally:
                self._guard.delegated = delegated

    @contextlib.contextmanager
    def _call(self, scope: Scope) -> Iterator[None]:
        with self._turn:
            self._actor.begin(scope)
            self._actor.steps, self._status, self._guard.cancelled = [], "failed", False
            if self._guard.delegated is None:
                self._guard.limits.restart()
            try:
                yield
                self._status = "done"
            except KeyboardInterrupt:
                self._status = "interrupted"
                raise
            except Error as error:
                self._status = error.status
                error.step, error.cause, error.candidates = self._redact((error.step, error.cause, error.candidates))
                error.args = (error.cause,)
                error.result = Result(error.status, None, tuple(self._actor.steps), self.log)
                self._log.write("error", {"status": error.status, "message": str(error)})
                raise error from None

    @contextlib.contextmanager
    def _naming(self, step: str) -> Iterator[None]:
        try:
            yield
        except Error as error:
            error.step = step
            raise

    @contextlib.contextmanager
    def _recording(self, number: int, step: str) -> Iterator[dict[str, object]]:
        """A step's words are logged last, when any password among them is known for one."""
        record: dict[str, object] = {"number": number, "text": step, "status": "done"}
        began = time.monotonic()
        try:
            yield record
        except BaseException as error:
            record["status"] = (
                "interrupted" if isinstance(error, KeyboardInterrupt) else getattr(error, "status", "failed")
            )
            raise
        finally:
            self._log.write("step", self._redact(record) | {"seconds": round(time.monotonic() - began, 3)})
