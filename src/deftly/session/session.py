"""A session: one device, one policy and one log."""

import contextlib
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Generic, Self, TypeVar, overload

from deftly.contracts.device import Device, Scope
from deftly.contracts.policy import Mode, Policy
from deftly.data.actions import Action, parse_action
from deftly.data.errors import BadInput, Error
from deftly.data.results import Match, Result, Step
from deftly.data.screen import Screen
from deftly.session.actor import Actor
from deftly.session.runlog import RunLog
from deftly.session.secrets import Redactor
from deftly.session.tasks import search_terms, split_task

if TYPE_CHECKING:
    from pydantic import BaseModel

D = TypeVar("D", bound=Device)
M = TypeVar("M", bound="BaseModel")


class Session(Generic[D]):
    """Works from any thread. Calls run one at a time."""

    def __init__(self, device: D, policy: Policy, log: RunLog) -> None:
        self.device = device
        self._policy, self._log, self._redact = policy, log, Redactor()
        self._actor = Actor(device, log, self._redact)
        self._turn = threading.RLock()
        self._status = "done"
        self._closed = False

    @property
    def log(self) -> Path:
        return self._log.path

    def do(self, task: str) -> Result:
        """Carry out a sentence, or steps on separate lines."""
        return self._run(split_task(task), "do")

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
            return self._actor.look()

    def find(self, text: str) -> list[Match]:
        """Rank the page's elements for a description or a step, best first. Acts on nothing."""
        if not text.strip():
            raise BadInput('The description is empty. Give one such as "the Save button".')
        with self._call(Scope(True, search_terms(text))):
            return self._policy.rank(text, self._actor.look())

    def act(self, action: str | Action) -> Step:
        """Make one exact action, such as `click b` or `type c "Ada"`."""
        with self._call(Scope()):
            return self._actor.act(parse_action(action) if isinstance(action, str) else action)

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

    def _run(self, steps: Sequence[str], mode: Mode) -> Result:
        answer = None
        with self._call(Scope()):
            # A step that can't be done on any screen stops the task before its first action.
            for step in steps:
                with self._naming(step):
                    for text in self._policy.private_values(step):
                        self._redact.add(text)
                    self._policy.preview(step, mode)
            for number, step in enumerate(steps, 1):
                self._actor.scope = Scope(True, search_terms(step))
                with self._recording(number, step) as record, self._naming(step):
                    found = self._policy.carry_out(step, mode, self._actor, steps[number : number + 1])
                    if found is not None:
                        answer = record["answer"] = found
            return Result("done", self._redact(answer), tuple(self._actor.steps), self.log)

    @contextlib.contextmanager
    def _call(self, scope: Scope) -> Iterator[None]:
        with self._turn:
            self._actor.scope, self._actor.steps, self._status = scope, [], "failed"
            try:
                yield
                self._status = "done"
            except KeyboardInterrupt:
                self._status = "interrupted"
                raise
            except Error as error:
                self._status = error.status
                error.step, error.cause = self._redact(error.step), self._redact(error.cause)
                error.args = (error.cause,)
                error.candidates = tuple(map(self._redact_match, error.candidates))
                error.result = Result(error.status, None, tuple(self._actor.steps), self.log)
                self._log.write("error", {"status": error.status, "message": str(error)})
                raise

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

    def _redact_match(self, match: Match) -> Match:
        element = replace(match.element, name=self._redact(match.element.name), value=self._redact(match.element.value))
        return Match(element, match.confidence, self._redact(match.row))
