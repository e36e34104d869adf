"""One action, from request to record: guard, act, settle, verify, record."""

import time
from dataclasses import replace

from deftly.contracts.changes import changes, new_messages
from deftly.contracts.device import Device, Effect, Scope
from deftly.data import actions
from deftly.data.actions import Action, ref_of
from deftly.data.errors import ActionFailed, Error, Unsure
from deftly.data.results import Step
from deftly.data.screen import Element, Screen
from deftly.session.guards.guard import Guard
from deftly.session.guards.placeholders import as_plain_text
from deftly.session.operating import Operator
from deftly.session.runlog import RunLog


class Actor:
    """The hands that a session lends to its policy."""

    def __init__(self, device: Device, log: RunLog, guard: Guard) -> None:
        self._operator, self._log, self._guard = Operator(device, guard), log, guard
        self.steps: list[Step] = []

    def begin(self, scope: Scope) -> None:
        self._operator.scope = scope

    def look(self) -> Screen:
        return self._guard.hide(self._operator.look())

    def await_change(self, seconds: float, *, only_if_busy: bool) -> bool:
        return self._operator.await_change(seconds, only_if_busy=only_if_busy)

    def expand(self, text: str) -> str:
        return self._guard.placeholders.expand(text)

    def as_plain_text(self, text: str) -> str:
        return as_plain_text(text)

    def act(self, action: Action, confidence: float = 1.0, reason: str = "") -> Step:
        began, element, guard = time.monotonic(), None, self._guard
        try:
            element = self._operator.element(ref_of(action))
            effect, answer = self._operator.make(guard.admit(action, element, self._operator.look), element)
        except Error as error:
            if isinstance(error, ActionFailed | Unsure):
                what = f"{action.verb.replace('_', '-')} {guard.redact(element) or ref_of(action)}"
                error.cause = f"Can't {what.strip()}: {error.cause}."
            record = {"action": str(action), "element": element and element.to_json(), "error": error.cause}
            self._log.write("action", guard.redact(record) | {"seconds": round(time.monotonic() - began, 3)})
            raise
        step = _step(guard.redact(action), guard.redact(element), guard.redact(effect))
        step = replace(step, seconds=time.monotonic() - began, answer=guard.redact(answer), reason=guard.redact(reason))
        self.steps.append(step)
        self._log.write("action", step.to_json() | {"confidence": round(confidence, 3)})
        return replace(step, screen=guard.hide(effect.after))


def _step(action: Action, element: Element | None, effect: Effect) -> Step:
    found = (*effect.notes, *changes(effect.before, effect.after)) or effect.signs
    if not found and isinstance(action, actions.Type | actions.Select):
        found = ("it holds that",)
    if not found and isinstance(action, actions.Upload):
        found = ("the file was given to the page",)
    fault = effect.fault or ("" if effect.settled else "the work that it started has not ended")
    messages = tuple(new_messages(effect.before, effect.after))
    return Step(action, element, found, 0, effect.after, messages=messages, fault=fault, files=effect.files)
