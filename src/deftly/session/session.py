"""A session: one device, one policy and one log."""

import contextlib
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar, overload

from deftly.contracts.changes import quote
from deftly.contracts.device import Device, Scope
from deftly.contracts.policy import Mode, Policy
from deftly.data.actions import Action, parse_action
from deftly.data.errors import BadInput, Cancelled, DeviceLost, Error, NeedsPerson, TimeLimit
from deftly.data.recordings import Recording
from deftly.data.results import PLANNED, Match, Result, Step, Usage
from deftly.data.screen import Screen
from deftly.models.step_model import SURE
from deftly.policies.steps.policy import StepPolicy
from deftly.policies.steps.replay import ReplayPolicy
from deftly.session import tapes
from deftly.session.actor import Actor
from deftly.session.guards.guard import Guard
from deftly.session.guards.hosts import is_private
from deftly.session.recorder import Recorder
from deftly.session.runlog import RunLog
from deftly.session.tapes import Tape
from deftly.session.tasks import is_handover, noted_in, search_terms, split_task

if TYPE_CHECKING:
    from PIL.Image import Image
    from pydantic import BaseModel

D = TypeVar("D", bound=Device)
M = TypeVar("M", bound="BaseModel")


class Session(Generic[D]):
    """Works from any thread. Calls run one at a time."""

    def __init__(
        self, device: D, driver: Device, steps: StepPolicy, policy: Policy, log: RunLog, guard: Guard, trace: bool
    ) -> None:
        """`driver` is the device with whatever sight has been added to it."""
        self.device, self._steps, self._understood = device, steps, ""
        self._policy, self._log, self._guard, self._redact = policy, log, guard, guard.redact
        self._actor = Actor(driver, log, guard, guard.only_plans)
        self._actor.traces = trace
        self._record_to: Path | None = None
        self._turn = threading.RLock()
        self._status = "done"
        self._closed = False
        self._began = 0.0
        if guard.hosts.allowed:
            guard.confine(device)

    @property
    def log(self) -> Path:
        return self._log.path

    @property
    def usage(self) -> Usage:
        """What the whole session has spent on language models."""
        return self._actor.total_usage

    @property
    def has_seen_public_site(self) -> bool:
        return not all(map(is_private, self._guard.hosts.visited - {""}))

    def do(self, task: str, *, last: bool = False) -> Result:
        """Carry out a sentence, or steps on separate lines. If nothing follows, no question may be left open."""
        return self._run(split_task(task), "do", last)

    def do_shown(self, *, last: bool = False) -> Result:
        """Find the task that is written on the screen, and carry it out. Its actions count as a model's."""
        with self._turn, self.delegate(""):
            with self._call(Scope(whole=True)):
                shown, before = self._policy.task_on(self._actor, self._guard.only_plans), self._actor.usage
                self._actor.record("understood", {"text": shown.text, "steps": shown.steps})
            result = self._run(shown.steps, "do", last, self._redact(shown.text))
            return replace(result, usage=before + result.usage)

    def check(self, claim: str) -> Result:
        """Raise CheckFailed unless the screen bears the claim out. Acts on nothing."""
        return self._run(split_task(claim), "check")

    @overload
    def read(self, what: str) -> str: ...
    @overload
    def read(self, what: type[M]) -> M: ...
    @overload
    def read(self, what: Mapping[str, Any]) -> Any: ...
    def read(self, what: str | type[M] | Mapping[str, Any]) -> Any:
        """Answer a question, or fill a Pydantic model or JSON Schema. A list is followed through its pages."""
        if isinstance(what, str):
            return self._run(split_task(what), "read").answer or ""
        from deftly.session import paging, structure

        shape, actor, policy = structure.shape_of(what), self._actor, self._policy

        def ask(question: str) -> str:
            with actor.part(question, "step model") as record:
                record["answer"] = answer = policy.carry_out(question, "read", actor, ()) or ""
            return self._redact(answer)

        def rows(title: str, names: Sequence[str]) -> list[list[str]]:
            return self._redact(paging.collect(title, names, policy, actor))

        with self._call(Scope(whole=True)):
            screen = actor.look()
            screen = actor.look(scan=True) if screen.partial else screen
            return structure.read_structure(what, shape, structure.Source(ask, rows, screen.language))

    def look(self, *, whole: bool = False) -> Screen:
        """The viewport, or the whole page."""
        with self._call(Scope(whole)):
            screen = self._actor.look()
            return self._redact(self._actor.look(scan=True) if whole and screen.partial else screen)

    def find(self, text: str) -> list[Match]:
        """Rank the page's elements for a description or a step, best first. Acts on nothing."""
        if not text.strip():
            raise BadInput('The description is empty. Give one such as "the Save button".')
        with self._call(Scope(True, search_terms(text))):
            text, screen = self._actor.expand(text), self._actor.look()
            matches = self._policy.rank(text, screen)
            if screen.rewards_scan and not (matches and matches[0].confidence >= SURE):
                matches = self._policy.rank(text, self._actor.look(scan=True))
            return self._redact(matches)

    def act(self, action: str | Action) -> Step:
        """Make one exact action, such as `click b` or `type c "Ada"`."""
        with self._call(Scope()):
            self._actor.act(parse_action(action) if isinstance(action, str) else action)
            return self._actor.steps[-1]

    @contextlib.contextmanager
    def delegate(self, task: str) -> Iterator[None]:
        """Inside, steps and actions count as chosen by a model that pursues the user's `task`."""
        self._guard.limits.restart()
        with self._guard.delegating(task, self.device):
            yield

    def record(self, file: str | Path | None = None) -> None:
        """Record from here on. The file, if one is named, is written at the end of a session that succeeds."""
        self._record_to = None if file is None else Path(file).expanduser().absolute()
        if self._record_to:
            tapes.require_recordable(self._record_to)
        self._actor.recorder = Recorder(self._steps, self._guard)

    @property
    def recording(self) -> Recording:
        return self._actor.recorder.recording() if self._actor.recorder else Recording()

    def replay(self, file: str | Path | Tape, *, update: bool = False) -> Result:
        """Carry out a recording from the current screen. `diff` has the repairs, which only `update` saves."""
        tape = file if isinstance(file, Tape) else Tape.load(file)
        if unset := [name for name in tape.recording.secrets if not self._guard.placeholders.is_defined(name)]:
            raise BadInput(
                f"The recording needs the secret {unset[0]}. Set that variable, and give --secret {unset[0]}."
            )
        with self.following(tape) as policy:
            result = self._run([policy.words(entry, self._actor) for entry in tape.recording.entries], "do")
        if update and policy.repairs:
            tape.update(policy.repairs)
        return replace(result, diff=tape.diff(policy.repairs))

    @contextlib.contextmanager
    def following(self, tape: Tape) -> Iterator[ReplayPolicy]:
        """Inside, a step that the recording holds is replayed."""
        guard, live, folders = self._guard, self._policy, self._guard.upload_folders
        self._policy = policy = ReplayPolicy(tape.recording, self._steps, live)
        # A home folder or the root would open far too much to a recording from elsewhere.
        near = (folder for folder in (Path.cwd(), tape.path.resolve().parent) if not Path.home().is_relative_to(folder))
        guard.replays, guard.upload_folders = True, (*folders, *near)
        try:
            yield policy
        finally:
            self._policy, guard.replays, guard.upload_folders = live, False, folders

    def picture(self) -> "Image":
        """The viewport, with secrets blacked out."""
        with self._call(Scope()):
            return self._actor.picture()[0]

    def cancel(self) -> None:
        """From another thread: stop the running task before its next action."""
        self._guard.cancelled = True

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            try:
                self._log.write("end", {"status": self._status})
                if self._record_to and self._status == "done" and (recording := self.recording).entries:
                    tapes.write(self._record_to, str(recording))
            finally:
                self.device.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, raised: object, *_: object) -> None:
        if raised:
            self._record_to = None
        self.close()

    def _run(self, steps: Sequence[str], mode: Mode, last: bool = False, understood: str = "") -> Result:
        with self._call(Scope(), steps):
            self._understood = understood
            answer = self._carry_out(steps, mode)
            if last and (screen := self._actor.look()).prompt not in ("", "alert"):
                raise NeedsPerson(f'The page asks {quote(screen.elements[0].name)}. Add a step such as "Confirm".')
            is_plan = self._guard.only_plans and any(step.answer is None for step in self._actor.steps)
            return self._result(PLANNED if is_plan else "done", self._redact(answer))

    def _carry_out(self, steps: Sequence[str], mode: Mode) -> str | None:
        self._preview(steps, mode)
        answer = None
        for number, step in enumerate(steps, 1):
            following = [each for each in steps[number : number + 1] if not (is_handover(each) or noted_in(each))]
            with self._actor.step(number, step, mode) as record, _naming(step):
                if (found := self._actor.carry_out(step, self._policy, mode, following)) is not None:
                    answer = record["answer"] = found
        return answer

    def _preview(self, steps: Sequence[str], mode: Mode) -> None:
        """A step that can't be done on any screen stops the task before its first action."""
        names = set()
        for step in steps:
            with _naming(step):
                self._actor.conceal(self._policy.private_values(step))
                if noted := noted_in(step):
                    names.add(noted.name)
                self._guard.placeholders.require_known(step, names)
                if not is_handover(step):
                    self._policy.preview(noted.question if noted else step, "read" if noted else mode)

    def _result(self, status: str, answer: str | None) -> Result:
        actor = self._actor
        seconds = time.monotonic() - self._began
        return Result(status, answer, tuple(actor.steps), self.log, actor.usage, seconds, understood=self._understood)

    @contextlib.contextmanager
    def _call(self, scope: Scope, task: Sequence[str] = ()) -> Iterator[None]:
        with self._turn:
            self._actor.begin(scope, task)
            self._understood = ""
            self._status, self._guard.cancelled, self._began = "failed", False, time.monotonic()
            if self._guard.delegated is None:
                self._guard.limits.restart()
            try:
                yield
                self._status = PLANNED if any(step.is_planned for step in self._actor.steps) else "done"
            except KeyboardInterrupt:
                self._status = "interrupted"
                raise
            except Error as error:
                self._status = error.status
                error.step, error.cause, error.candidates = self._redact((error.step, error.cause, error.candidates))
                error.args = (error.cause,)
                error.result = self._result(error.status, None)
                is_seen = not isinstance(error, DeviceLost | TimeLimit | BadInput | Cancelled)
                evidence = self._actor.camera.evidence() if is_seen else {}
                self._log.write("error", {"status": error.status, "message": str(error)} | evidence)
                raise error from None


@contextlib.contextmanager
def _naming(step: str) -> Iterator[None]:
    try:
        yield
    except Error as error:
        error.step = step
        raise
