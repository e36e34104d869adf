"""One action, from request to record: guard, act, settle, verify, record."""

import contextlib
import re
import time
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from deftly.contracts.changes import changes, new_messages
from deftly.contracts.device import Device, Effect, Scope
from deftly.contracts.policy import Mode, Policy
from deftly.data import actions
from deftly.data.actions import Action
from deftly.data.errors import ActionFailed, Cancelled, Error, Unsure
from deftly.data.results import Step, Usage
from deftly.data.screen import Element, Screen
from deftly.session.camera import Camera
from deftly.session.guards.guard import Guard
from deftly.session.guards.placeholders import as_plain_text
from deftly.session.operating import Operator
from deftly.session.planning import Planner
from deftly.session.runlog import RunLog
from deftly.session.tasks import is_handover, noted_in, search_terms

if TYPE_CHECKING:
    from PIL.Image import Image

    from deftly.session.recorder import Recorder


class Actor:
    """The hands that a session lends to its policy."""

    def __init__(self, device: Device, log: RunLog, guard: Guard, only_plans: bool) -> None:
        self._device, self._log, self._guard = device, log, guard
        self._operator = (Planner if only_plans else Operator)(device, guard)
        self.camera, self.traces = Camera(device, guard, log.folder), False
        self.recorder: Recorder | None = None
        self.recent: deque[Step] = deque(maxlen=3)
        self.total_usage = Usage()
        self.begin(Scope(), ())

    def begin(self, scope: Scope, task: Sequence[str]) -> None:
        self._operator.begin(scope)
        self._task, self._asked = task, ""
        self.steps: list[Step] = []
        self.usage, self._decider, self._number = Usage(), "user", 0

    @property
    def is_whole_task(self) -> bool:
        return len(self._task) == 1

    @property
    def names(self) -> Sequence[str]:
        return [*self._guard.placeholders.variables, *self._guard.placeholders.secrets]

    def look(self, *, scan: bool = False) -> Screen:
        return self._guard.hide(self._operator.look(scan=scan))

    def picture(self) -> tuple["Image", Screen]:
        return self.camera.picture()

    def await_change(self, seconds: float, *, only_if_busy: bool) -> bool:
        return self._operator.await_change(seconds, only_if_busy=only_if_busy)

    def seconds_left(self) -> float:
        return self._guard.seconds_left()

    def expand(self, text: str) -> str:
        return self._guard.placeholders.expand(text)

    def as_plain_text(self, text: str) -> str:
        return as_plain_text(text)

    def mark(self, what: str, about: str) -> None:
        if self.recorder:
            self.recorder.mark(what, about)

    @contextlib.contextmanager
    def deciding(self, decider: str) -> Iterator[None]:
        outer, self._decider = self._decider, decider
        try:
            yield
        finally:
            self._decider = outer

    def conceal(self, passwords: Sequence[str]) -> None:
        for text in passwords:
            self._guard.redact.add(self._guard.placeholders.literal_in(text))

    def require_approval(self, what: str) -> None:
        self._guard.require_approval(what)

    def redact(self, text: str) -> str:
        return self._guard.redact(text)

    def delegated(self) -> contextlib.AbstractContextManager[None]:
        task = self._guard.delegated
        return self._guard.delegating(self.expand("\n".join(self._task)) if task is None else task, self._device)

    def record(self, event: str, details: dict[str, Any]) -> None:
        self._log.write(event, self._guard.redact(details))

    def count_call(self, details: dict[str, Any], input_tokens: int, output_tokens: int, seconds: float) -> None:
        call = Usage(1, input_tokens, output_tokens, seconds)
        self.usage += call
        self.total_usage += call
        self.record("model", details | call.to_json())

    def conclude(self, proof: str, answer: str | None) -> None:
        self.record("proof", {"text": proof})
        if self.recorder:
            self.recorder.concluded(proof, answer, self.look())

    def step(self, number: int, text: str, mode: Mode) -> contextlib.AbstractContextManager[dict[str, Any]]:
        self._number = number
        return self._logging("step", text, "step model", mode)

    def part(self, text: str, decider: str) -> contextlib.AbstractContextManager[dict[str, Any]]:
        return self._logging("part", text, decider, "do")

    def carry_out(self, step: str, policy: Policy, mode: Mode = "do", following: Sequence[str] = ()) -> str | None:
        if is_handover(step):
            self._hand_over(step, policy)
            return None
        if noted := noted_in(step):
            answer = policy.carry_out(noted.question, "read", self, ()) or ""
            self._guard.placeholders.note(noted.name, answer)
            return answer
        return policy.carry_out(step, mode, self, following)

    def act(self, action: Action, confidence: float = 1.0, reason: str = "") -> Step:
        evidence = self.camera.evidence(action) if self.traces else {}
        before = self._guard.hide(self._operator.whole()) if self.recorder else None
        began, element, guard = time.monotonic(), None, self._guard
        try:
            element = self._operator.target_of(action)
            effect, answer = self._operator.make(guard.admit(action, element, self._operator.look), element)
        except Error as error:
            if isinstance(error, ActionFailed | Unsure):
                what = f"{action.verb.replace('_', '-')} {guard.redact(element) or actions.ref_of(action)}"
                error.cause = f"Can't {what.strip()}: {error.cause}."
            record = {"action": str(action), "element": element and element.to_json(), "error": error.cause} | evidence
            self.record("action", record | {"decider": self._decider, "seconds": round(time.monotonic() - began, 3)})
            raise
        step = replace(
            _step(guard.redact(action), guard.redact(element), guard.redact(effect)),
            seconds=time.monotonic() - began,
            answer=guard.redact(answer),
            reason=guard.redact(reason),
            decider=self._decider,
            confidence=confidence,
            asked=guard.redact(self._asked),
        )
        self.steps.append(step)
        if self._number and not reason:
            self.recent.append(step)
        self._log.write("action", step.to_json() | guard.redact(evidence))
        for_policy = replace(step, screen=guard.hide(effect.after))
        if self.recorder and before and not reason:
            self.recorder.acted(action, for_policy, before)
        return for_policy

    @contextlib.contextmanager
    def _logging(self, event: str, text: str, decider: str, mode: Mode) -> Iterator[dict[str, Any]]:
        """A step's words are logged last, when any password among them is known for one."""
        record: dict[str, Any] = {"number": self._number, "text": text, "status": "done"}
        began, outer = time.monotonic(), (self._decider, self._operator.scope)
        self._decider, self._operator.scope = decider, Scope(True, search_terms(self.expand(text)))
        self._asked = text
        if self.recorder:
            self.recorder.begin(text, mode, event == "part")
        try:
            yield record
        except BaseException as error:
            interrupted = isinstance(error, KeyboardInterrupt)
            record["status"] = "interrupted" if interrupted else getattr(error, "status", "failed")
            raise
        finally:
            self._decider, self._operator.scope = outer
            if self.recorder:
                self.recorder.end(record["status"] == "done")
            by = {"decider": decider} if event == "part" else {}
            self.record(event, record | by | {"seconds": round(time.monotonic() - began, 3)})

    def _hand_over(self, step: str, policy: Policy) -> None:
        """The person works in the window or, with none, gives steps."""
        question = f"Over to you: {step}\nType a step, or stop. Enter alone resumes:"
        while reply := self._guard.ask(question, "This step hands over to a person, and there is no terminal."):
            if reply.lower() == "stop":
                raise Cancelled("The person stopped the task.")
            self.conceal(re.findall(r"\w*\d{4}\w*", reply))
            try:
                with self._guard.delegating(None, self._device):
                    policy.carry_out(reply, "do", self, [])
                question = "Done. Another step, or Enter to resume:"
            except (Unsure, ActionFailed) as error:
                question = f"{error} Another step, or Enter to resume:"


def _step(action: Action, element: Element | None, effect: Effect) -> Step:
    found = (*effect.notes, *changes(effect.before, effect.after)) or effect.signs
    if not found and isinstance(action, actions.Type | actions.Select):
        found = ("it holds that",)
    if not found and isinstance(action, actions.Upload):
        found = ("the file was given to the page",)
    fault = effect.fault or ("" if effect.settled else "the work that it started has not ended")
    messages = tuple(new_messages(effect.before, effect.after))
    step = Step(action, element, found, 0, effect.after, messages=messages, fault=fault, files=effect.files)
    screen = effect.before
    if element and screen.get(element.ref) and screen.group_of(element, "cell"):
        row = screen.group_of(element, "row")
        cells = [each.name for each in (screen.members(row) if row else ()) if each.role in ("text", "link", "item")]
        return replace(step, row=" ".join(cells[:2])[:40] * (element.name not in cells[:1]))
    return step
