"""Make an action on something that is only seen, as actions at points."""

from collections.abc import Callable

from PIL.Image import Image

from deftly.contracts.device import NATIVE_LIST, Device, Effect, Scope
from deftly.data import actions
from deftly.data.actions import Action, ref_of
from deftly.data.colours import colour_name
from deftly.data.screen import MASK, Box, Element, Screen
from deftly.devices.eyes import Eyes
from deftly.devices.points import at_points, middle

FOCUS_RING = 8


class Aim:
    def __init__(self, device: Device, eyes: Eyes, scope: Scope, seconds: float | None) -> None:
        self._device, self._eyes, self._scope, self._seconds = device, eyes, scope, seconds

    def make(self, action: Action, before: Screen, see: Callable[[Screen], Screen]) -> Effect:
        eyes, target = self._eyes, before.get(ref_of(action))
        parts, earlier = at_points(action, target, before), before.get(eyes.focus)
        if target and eyes.has_native_list and isinstance(action, actions.Click):
            parts = [actions.Write(target.name), actions.Press("Enter")]
        elif target and isinstance(action, actions.Click | actions.DoubleClick):
            # What the pointer's arrival changes is no effect of the click.
            hovered = see(self._perform(actions.HoverAt(*middle(target))).after)
            before = hovered if hovered.get(target.ref) else before
        was, was_restless = eyes.picture, eyes.is_restless
        effects = [self._perform(part) for part in parts] or [self._perform(actions.Wait())]
        self._remember(action, before.at(*action.point) if isinstance(action, actions.ClickAt) else target)
        eyes.has_native_list = NATIVE_LIST in effects[-1].notes
        after = see(effects[-1].after)
        return Effect(
            before,
            after,
            notes=tuple(note for each in effects for note in each.notes if not note.startswith("new, out of view")),
            signs=() if was is None or was_restless or eyes.is_restless else self._signs(was, target, earlier, after),
            fault=next((each.fault for each in effects if each.fault), ""),
            typed=_typed(action, after),
            settled=effects[-1].settled,
            denial=next((each.denial for each in effects if each.denial), ""),
            files=tuple(file for each in effects for file in each.files),
        )

    def _perform(self, action: Action) -> Effect:
        return self._device.perform(action, self._scope, self._seconds)

    def _remember(self, action: Action, target: Element | None) -> None:
        eyes = self._eyes
        if isinstance(action, actions.Scroll | actions.Hover | actions.HoverAt | actions.Wait):
            return
        eyes.forget_unseen()
        if target or not isinstance(action, actions.Press | actions.Write) or "tab" in str(action).lower():
            eyes.focus = target.ref if target else ""
        if isinstance(action, actions.Type):
            eyes.typed[action.ref] = action.text
        elif isinstance(action, actions.Write) and eyes.focus:
            eyes.typed[eyes.focus] = action.text
        elif isinstance(action, actions.Press) and not str(action).endswith((" Tab", " Enter")):
            eyes.typed.pop(eyes.focus, None)

    def _signs(self, was: Image, target: Element | None, earlier: Element | None, after: Screen) -> tuple[str, ...]:
        now = after.get(target.ref) if target else None
        if target and now and target.color and now.color and colour_name(target.color) != colour_name(now.color):
            return (f"it is now {colour_name(now.color)}",)
        rings = [
            Box(*each.box.moved(-FOCUS_RING, -FOCUS_RING)[:2], *each.box.moved(FOCUS_RING, FOCUS_RING)[2:])
            for each in (target, earlier)
            if each
        ]
        return ("the picture changed",) * self._eyes.differs(was, rings)


def _typed(action: Action, after: Screen) -> str | None:
    """Dots are all that can be seen of a password."""
    if not isinstance(action, actions.Type) or (field := after.get(action.ref)) is None:
        return None
    return action.text if field.value == MASK else field.value
