"""One action, from request to record."""

import time
from dataclasses import replace

from deftly.contracts.changes import changes, new_messages, quote
from deftly.contracts.device import Device, Effect, Scope
from deftly.data import actions
from deftly.data.actions import Action, ref_of
from deftly.data.errors import ActionFailed, Error, StaleRef, Unsure
from deftly.data.results import Step
from deftly.data.screen import FIELD_ROLES, TOGGLE_ROLES, TYPED_ROLES, Element, Screen
from deftly.data.text import mentions
from deftly.session import dropdowns
from deftly.session.runlog import RunLog
from deftly.session.secrets import Redactor
from deftly.session.verification import successor, verify

WAIT_SECONDS = 30
WHOLE = Scope(whole=True)
_ROLES_FOR = {
    actions.Type: TYPED_ROLES | {"slider"},
    actions.Select: {"select", "combobox"},
    actions.Check: TOGGLE_ROLES,
    actions.Uncheck: TOGGLE_ROLES - {"radio"},
}


class Actor:
    """The hands that a session lends to its policy."""

    def __init__(self, device: Device, log: RunLog, redact: Redactor) -> None:
        self._device, self._log, self._redact = device, log, redact
        self._screen: Screen | None = None
        self.scope = Scope()
        self.steps: list[Step] = []

    def look(self) -> Screen:
        self._screen = self._device.observe(self.scope)
        return self._screen

    def await_change(self, seconds: float, *, only_if_busy: bool) -> bool:
        return self._device.await_change(seconds, only_if_busy=only_if_busy)

    def act(self, action: Action, confidence: float = 1.0) -> Step:
        element = self._element(ref_of(action))
        if isinstance(action, actions.Type) and element and "password" in element.states:
            self._redact.add(action.text)
        began = time.monotonic()
        try:
            step = self._make(action, element)
        except Error as error:
            if isinstance(error, ActionFailed | Unsure):
                error.cause = f"Can't {action.verb.replace('_', '-')}{f' {element}' if element else ''}: {error.cause}."
            record = {"action": str(action), "element": element and element.to_json(), "error": error.cause}
            self._log.write("action", self._redact(record | {"seconds": round(time.monotonic() - began, 3)}))
            raise
        shown = replace(action, text=self._redact(action.text)) if isinstance(action, actions.Type) else action
        step = replace(step, action=shown, changes=self._redact(step.changes), seconds=time.monotonic() - began)
        self.steps.append(step)
        self._log.write("action", self._redact(step.to_json() | {"confidence": round(confidence, 3)}))
        return step

    def _element(self, ref: str) -> Element | None:
        if not ref:
            return None
        if self._screen and (element := self._screen.get(ref)):
            return element
        screen = self._device.observe(Scope(whole=True, terms=()))
        if element := screen.get(ref) or self._device.observe(WHOLE).get(ref):
            return element
        if covered := next((each for each in screen.covered if each.ref == ref), None):
            over = " ".join(each.name for each in screen.elements[:4])
            raise ActionFailed(f"Can't use {covered}: it is covered by {quote(over)}.")
        raise StaleRef(f"No element has the ref {ref!r} now. Look again.")

    def _make(self, action: Action, element: Element | None) -> Step:
        if element and element.role not in _ROLES_FOR.get(type(action), {element.role}):
            raise ActionFailed(f"a {element.role} doesn't take that action")
        match action:
            case actions.Extract(ref):
                return self._extract(action, ref)
            case actions.Wait(text) if text:
                return self._wait_for(action, text)
            case actions.Check(ref) | actions.Uncheck(ref):
                now = self._current(ref)
                if ("checked" in now.states) == isinstance(action, actions.Check):
                    return Step(action, now, (f"it was already {action.verb}ed",), 0, self._screen or self.look())
            case actions.Select(ref, value) if element and "native" in element.states:
                action = actions.Select(ref, element.options[dropdowns.one_option(value, element.options)])
            case actions.Select(ref, value):
                return self._choose(action, self._current(ref), value)
        effect = self._device.perform(action, self.scope)
        self._screen = effect.after
        verify(action, element, effect)
        return _step(action, element, effect)

    def _current(self, ref: str) -> Element:
        if element := self.look().get(ref) or self._device.observe(WHOLE).get(ref):
            return element
        raise StaleRef("it is no longer on the page")

    def _choose(self, action: Action, field: Element, value: str) -> Step:
        scope, self.scope = self.scope, self.scope if self.scope.whole else Scope(whole=True, terms=())
        try:
            before = self.look()
            option = dropdowns.choose(field, value, before, lambda part: self._make(part, self._element(ref_of(part))))
            after = self.look()
        finally:
            self.scope = scope
        now = successor(field, before, after)
        # The choice shows in the field, or beside it as a label or a chip.
        place = after.places[now.ref] if now else 0
        near = after.elements[max(place - 4, 0) : place + 3] if now else after.elements
        if not any(
            mentions(f"{each.name} {each.value}", option) or mentions(option, each.value or "\0") for each in near
        ):
            raise ActionFailed(f"the screen doesn't show {quote(option)} as chosen")
        step = _step(action, field, Effect(before, after, signs=(f"it holds {quote(option)}",)))
        return step if scope.whole else replace(step, screen=self.look())

    def _extract(self, action: Action, ref: str) -> Step:
        if ref:
            element = self._current(ref)
            text = element.value if element.role in FIELD_ROLES - TOGGLE_ROLES else element.name
            return Step(action, element, (f"read {quote(text)}",), 0, self._screen or self.look(), text)
        text = "\n".join(f"{each.name} {each.value}".strip() for each in self._device.observe(WHOLE).elements)
        return Step(action, None, (f"read {len(text)} characters",), 0, self.look(), text)

    def _wait_for(self, action: Action, text: str) -> Step:
        deadline = time.monotonic() + WAIT_SECONDS
        while not mentions(" ".join(element.name for element in self._device.observe(WHOLE).elements), text):
            left = deadline - time.monotonic()
            if left <= 0 or not self.await_change(left, only_if_busy=False):
                raise ActionFailed(f"{quote(text)} did not appear within {WAIT_SECONDS} s")
        return Step(action, None, (f"{quote(text)} is shown",), 0, self.look())


def _step(action: Action, element: Element | None, effect: Effect) -> Step:
    found = (*effect.notes, *changes(effect.before, effect.after)) or effect.signs
    if not found and isinstance(action, actions.Type | actions.Select):
        found = ("it holds that already" if element and "password" not in element.states else "it was typed",)
    fault = effect.fault or ("" if effect.settled else "the work that it started has not ended")
    messages = tuple(new_messages(effect.before, effect.after))
    return Step(action, element, found, 0, effect.after, messages=messages, fault=fault)
