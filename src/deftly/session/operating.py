"""Make one admitted action, work the widget behind it, and read the result back."""

import time
from collections.abc import Callable
from dataclasses import replace
from datetime import date

from deftly.contracts.changes import quote
from deftly.contracts.device import Device, Effect, Scope
from deftly.data import actions, quantities
from deftly.data.actions import Action, ref_of
from deftly.data.errors import ActionFailed, Blocked, Covered, DeviceLost, StaleRef
from deftly.data.results import Step
from deftly.data.screen import FIELD_ROLES, TOGGLE_ROLES, TYPED_ROLES, Element, Screen
from deftly.data.text import mentions
from deftly.session.guards.guard import Guard
from deftly.session.verification import successor, verify
from deftly.session.widgets import calendars, dropdowns, sliders

WAIT_SECONDS = 30
LONGEST_ACTION_SECONDS = 600
WHOLE, SAMPLED = Scope(whole=True), Scope(whole=True, terms=())
_ROLES_FOR = {
    actions.Type: TYPED_ROLES | {"slider"},
    actions.Select: {"select", "combobox"},
    actions.Check: TOGGLE_ROLES,
    actions.Uncheck: TOGGLE_ROLES - {"radio"},
}


def require_role(action: Action, element: Element | None) -> None:
    if element and element.role not in _ROLES_FOR.get(type(action), {element.role}):
        raise ActionFailed(f"a {element.role} doesn't take that action")


class Operator:
    """Its screens are unmasked, so nothing here may reach a policy or a user but through the Actor."""

    def __init__(self, device: Device, guard: Guard) -> None:
        self._device, self._guard = device, guard
        self.screen: Screen | None = None
        self.begin(Scope())

    def begin(self, scope: Scope) -> None:
        self.scope = scope

    def look(self, *, scan: bool = False) -> Screen:
        self.screen = self._device.observe(replace(self.scope, scan=scan))
        self._guard.hosts.visit(self.screen.url)
        return self.screen

    def whole(self) -> Screen:
        return self.screen if self.screen and self.screen.whole else self._device.observe(WHOLE)

    def await_change(self, seconds: float, *, only_if_busy: bool) -> bool:
        changed = self._device.await_change(min(seconds, self._guard.seconds_left()), only_if_busy=only_if_busy)
        self._guard.seconds_left()
        return changed

    def target_of(self, action: Action) -> Element | None:
        if isinstance(action, actions.ClickAt | actions.MouseAt | actions.DragAt):
            point = action.points[-1] if isinstance(action, actions.DragAt) else action.point
            return self._device.observe(Scope()).at(*point)
        if not (ref := ref_of(action)):
            return None
        return (self.screen and self.screen.get(ref)) or self._current(ref)

    def make(self, action: Action, element: Element | None) -> tuple[Effect, str | None]:
        """What happened, and the answer if the action reads something."""
        require_role(action, element)
        match action:
            case actions.Extract(ref):
                text = self._text_of(ref)
                return self._unchanged(f"read {quote(text)}"), text
            case actions.Wait(text) if text:
                self._wait_for(text)
                return self._unchanged(f"{quote(text)} is shown"), None
            case actions.Check(ref) | actions.Uncheck(ref):
                if ("checked" in self._current(ref).states) == isinstance(action, actions.Check):
                    return self._unchanged(f"it was already {action.verb}ed"), None
            case actions.Select(ref, value) if element and "native" in element.states:
                action = actions.Select(ref, element.options[dropdowns.one_option(value, element.options)])
            case actions.Select(ref, value):
                return self._in_steps(lambda before: self._choose(self._current(ref), value, before)), None
            case actions.Type(ref, text) if element:
                return self._enter(element, text), None
        return self._perform(action, element), None

    def _perform(self, action: Action, element: Element | None) -> Effect:
        try:
            effect = self._device.perform(action, self.scope, min(self._guard.seconds_left(), LONGEST_ACTION_SECONDS))
        except DeviceLost:
            self._guard.seconds_left()
            raise
        self.screen = effect.after
        self._guard.hosts.visit(effect.after.url)
        if effect.denial:
            raise Blocked(f"The page that it leads to was not opened: {effect.denial}.")
        verify(action, element, effect)
        return effect

    def _part(self, action: Action) -> Step:
        """One of the actions by which a widget is worked."""
        effect = self._perform(action, self.target_of(action))
        return Step(
            action,
            None,
            effect.notes + ("changed",) * (effect.before.elements != effect.after.elements),
            0,
            effect.after,
        )

    def _in_steps(self, work: Callable[[Screen], str]) -> Effect:
        """A widget's parts may lie beyond the viewport, so it is worked on the whole page."""
        scope, first = self.scope, self.look()
        self.scope = scope if scope.whole else SAMPLED
        try:
            sign = work(first if scope.whole else self.look())
        finally:
            self.scope = scope
        return Effect(first, self.look(), signs=(sign,))

    def _unchanged(self, note: str) -> Effect:
        screen = self.look()
        return Effect(screen, screen, (note,))

    def _current(self, ref: str) -> Element:
        for scope in (self.scope, SAMPLED, WHOLE):
            screen = self._device.observe(scope)
            if element := screen.get(ref):
                return element
            if covered := next((each for each in screen.covered if each.ref == ref), None):
                raise Covered(
                    f"{covered} is covered by {quote(' '.join(each.name for each in screen.elements[:4]))}", []
                )
        raise StaleRef(f"no element has the ref {ref!r} now. Look again")

    def _enter(self, field: Element, text: str) -> Effect:
        language = self.screen.language if self.screen else ""
        if kinds := field.states & quantities.NATIVE_KINDS:
            return self._perform(actions.Type(field.ref, quantities.native_value(text, min(kinds), language)), field)
        if field.role == "slider":
            wanted = float(quantities.number_in(text, language))
            return self._in_steps(lambda _: sliders.slide(self._current(field.ref), wanted, self._part))
        if not {"multiline", "password", "disabled", "search"} & field.states and quantities.readings(text):
            return self._in_steps(lambda before: self._enter_date(field, text, before))
        return self._perform(actions.Type(field.ref, text), field)

    def _enter_date(self, field: Element, text: str, before: Screen) -> str:
        """A calendar that opens is used, since it knows the field's format. Typed text must outlast the focus."""
        wanted: date | None = None
        screen = self._part(actions.Click(field.ref)).screen
        if (
            calendars.is_open(screen, before)
            and ":" not in text
            and (wanted := quantities.date_in(text, before.language))
        ):
            if wanted not in quantities.readings(field.value) or len(quantities.readings(field.value)) > 1:
                screen = calendars.pick(wanted, screen, before, self._part)
        else:
            self._part(actions.Type(field.ref, text))
            screen = self._part(actions.Press("Tab")).screen
        if calendars.is_open(screen, before):
            screen = self._part(actions.Press("Escape")).screen
        now = successor(field, before, screen)
        held = now.value if now else ""
        if held != text and not quantities.readings(held) & ({wanted} if wanted else quantities.readings(text)):
            raise ActionFailed(f"it holds {quote(held)}, not {quote(text)}")
        return f"it holds {quote(held)}"

    def _choose(self, field: Element, value: str, before: Screen) -> str:
        option = dropdowns.choose(field, value, before, self._part)
        after = self.look()
        now = successor(field, before, after)
        # The choice shows in the field, or beside it as a label or a chip.
        place = after.places[now.ref] if now else 0
        near = after.elements[max(place - 4, 0) : place + 3] if now else after.elements
        in_short = now and mentions(option, now.value or "\0") and mentions(now.value, value)
        if not in_short and not any(mentions(f"{each.name} {each.value}", option) for each in near):
            raise ActionFailed(f"the screen doesn't show {quote(option)} as chosen")
        return f"it holds {quote(option)}"

    def _text_of(self, ref: str) -> str:
        if not ref:
            return "\n".join(f"{each.name} {each.value}".strip() for each in self._device.observe(WHOLE).elements)
        element = self._current(ref)
        return element.value if element.role in FIELD_ROLES - TOGGLE_ROLES else element.name

    def _wait_for(self, text: str) -> None:
        deadline, scope = time.monotonic() + WAIT_SECONDS, replace(SAMPLED, terms=tuple(text.lower().split()))
        while not mentions(" ".join(element.name for element in self._device.observe(scope).elements), text):
            left = deadline - time.monotonic()
            if left <= 0 or not self.await_change(left, only_if_busy=False):
                raise ActionFailed(f"{quote(text)} did not appear within {WAIT_SECONDS} s")
