"""Make an action on something that is only seen, as actions at points."""

from collections.abc import Callable
from dataclasses import replace

from PIL.Image import Image

from deftly.contracts.device import NATIVE_LIST, Device, Effect, Scope
from deftly.data import actions
from deftly.data.actions import Action, ref_of
from deftly.data.colours import colour_name
from deftly.data.errors import ActionFailed, StaleRef
from deftly.data.screen import FIELD_ROLES, Box, Element, Screen
from deftly.devices.eyes import MASK, Eyes

# Of the screen, so that a part stays in view and shows how far it moved.
SCROLL_SHARE = 0.7
FOCUS_RING = 8
_WAYS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0), "top": (0, -40), "bottom": (0, 40)}


class Aim:
    def __init__(self, device: Device, eyes: Eyes, scope: Scope, seconds: float | None) -> None:
        self._device, self._eyes, self._scope, self._seconds = device, eyes, scope, seconds

    def make(self, action: Action, before: Screen, see: Callable[[Screen], Screen]) -> Effect:
        eyes, target = self._eyes, before.get(ref_of(action))
        parts, earlier = _parts(action, target, before), before.get(eyes.focus)
        if target and eyes.has_native_list and isinstance(action, actions.Click):
            parts = [actions.Write(target.name), actions.Press("Enter")]
        elif target and isinstance(action, actions.Click | actions.DoubleClick):
            # What the pointer's arrival changes is no effect of the click.
            hovered = see(self._perform(actions.HoverAt(*_at(target))).after)
            before = hovered if hovered.get(target.ref) else before
        was, was_restless = eyes.picture, eyes.is_restless
        effects = [self._perform(part) for part in parts] or [self._perform(actions.Wait())]
        self._remember(action, target)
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
        if isinstance(action, actions.Scroll | actions.Hover | actions.Wait):
            return
        eyes.forget_unseen()
        if target or not isinstance(action, actions.Press | actions.Write) or "tab" in str(action).lower():
            eyes.focus = target.ref if target else ""
        if isinstance(action, actions.Type):
            eyes.typed[action.ref] = action.text
        elif isinstance(action, actions.Press | actions.Write) and not str(action).endswith((" Tab", " Enter")):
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


def _at(element: Element) -> tuple[str, str]:
    x, y = element.box.centre
    return str(x), str(y)


def _parts(action: Action, target: Element | None, screen: Screen) -> list[Action]:
    if isinstance(action, actions.Scroll):
        (x, y), (across, down) = _scroll_point(screen, target), _WAYS[action.direction]
        distances = (round(way * SCROLL_SHARE * size) for way, size in zip((across, down), screen.size, strict=True))
        return [actions.ScrollAt(str(x), str(y), *map(str, distances))]
    if target is None:
        return [action]
    x, y = _at(target)
    match action:
        case actions.Click() | actions.Check() | actions.Uncheck():
            return [actions.ClickAt(x, y)]
        case actions.DoubleClick():
            return [actions.ClickAt(x, y, count="2")]
        case actions.RightClick():
            return [actions.ClickAt(x, y, "right")]
        case actions.Hover():
            return [actions.HoverAt(x, y)]
        case actions.Type(_, text):
            if not text.isprintable() and "multiline" not in target.states:
                raise ActionFailed("a line break or tab would leave this field")
            # The left part is free of the buttons that some fields hold.
            return [actions.ClickAt(str(target.box.x0 + target.box.width // 3), y), actions.Write(text, "all")]
        case actions.Press(keys):
            return [*[actions.ClickAt(x, y)] * ("focused" not in target.states), actions.Press(keys)]
        case actions.Drag(_, onto):
            if (end := screen.get(onto)) is None:
                raise StaleRef("what it is to be dropped on is not in view")
            return [actions.DragAt(f"{x},{y} {','.join(_at(end))}")]
        case actions.Upload(path):
            return [actions.ClickAt(x, y), actions.Upload(path)]
    return []


def _scroll_point(screen: Screen, target: Element | None) -> tuple[int, int]:
    """Near the middle, and clear of fields, since the wheel may change their values."""
    if target:
        return target.box.centre
    width, height = screen.size
    fields = [each.box for each in screen.elements if each.role in FIELD_ROLES | {"tab"}]
    points = [
        (round(width * across), round(height * down))
        for across in (0.5, 0.62, 0.38)
        for down in (0.5, 0.44, 0.56, 0.38, 0.62)
    ]
    return next((point for point in points if not any(box.holds(point) for box in fields)), points[0])


def _typed(action: Action, after: Screen) -> str | None:
    """Dots are all that can be seen of a password."""
    if not isinstance(action, actions.Type) or (field := after.get(action.ref)) is None:
        return None
    return action.text if field.value == MASK else field.value
