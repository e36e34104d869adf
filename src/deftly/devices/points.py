"""From an action on an element to actions at points, for devices that take only a pointer and keys."""

from deftly.data import actions
from deftly.data.actions import Action, ref_of
from deftly.data.errors import ActionFailed, Covered, StaleRef
from deftly.data.screen import FIELD_ROLES, Element, Screen

# Of the screen, so that a part stays in view and shows how far it moved.
SCROLL_SHARE = 0.7
_WAYS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0), "top": (0, -40), "bottom": (0, 40)}


def target_of(action: Action, screen: Screen) -> Element | None:
    if not (ref := ref_of(action)):
        return None
    if (target := screen.get(ref)) is None:
        if any(each.ref == ref for each in screen.covered):
            raise Covered("a menu or dialog is over it", [])
        raise StaleRef("it is no longer on the screen")
    if "disabled" in target.states and not isinstance(action, actions.Hover | actions.Scroll):
        raise ActionFailed("it is disabled")
    return target


def middle(element: Element) -> tuple[str, str]:
    x, y = element.box.centre
    return str(x), str(y)


def at_points(action: Action, target: Element | None, screen: Screen) -> list[Action]:
    if isinstance(action, actions.Scroll):
        point, (across, down) = _scroll_point(screen, target), _WAYS[action.direction]
        distances = (round(way * SCROLL_SHARE * size) for way, size in zip((across, down), screen.size, strict=True))
        return [actions.ScrollAt(*map(str, (*point, *distances)))]
    if target is None or isinstance(action, actions.Raw):
        return [action]
    x, y = middle(target)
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
            return [actions.DragAt(f"{x},{y} {','.join(middle(end))}")]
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
