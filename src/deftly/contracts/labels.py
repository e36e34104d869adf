"""Name fields that the interface leaves unlabelled, from the text beside them."""

from collections.abc import Sequence
from dataclasses import replace

from deftly.data.screen import FIELD_ROLES, TOGGLE_ROLES, Element

LONGEST_LABEL = 60
LARGEST_TOOLBAR = 60
_WEAK_NAMES = frozenset({"unnamed", "placeholder"})


def label_fields(elements: Sequence[Element]) -> tuple[Element, ...]:
    labelled = list(elements)
    for place, field in enumerate(elements):
        if field.role not in FIELD_ROLES or not field.states & _WEAK_NAMES:
            continue
        before = [near for near in range(max(place - 2, 0), place) if elements[near].name != "*"][-1:]
        after = [place + 1] if field.role in TOGGLE_ROLES and place + 1 < len(elements) else []
        near = next((near for near in (*after, *before) if _labels(labelled[near], field)), None)
        if near is None and "multiline" in field.states:
            near = _above_toolbar(elements, place)
        if near is None:
            continue
        label = elements[near]
        name = label.name.rstrip(":* ")
        if "placeholder" in field.states and not label.name.endswith((":", "*")):
            labelled[place] = replace(field, hint="; ".join(filter(None, (name, field.hint))))
        else:
            hint = "; ".join(filter(None, (field.name, field.hint)))
            labelled[place] = replace(field, name=name, hint=hint, states=field.states - _WEAK_NAMES)
            labelled[near] = replace(label, states=label.states | {"label"})
    return tuple(labelled)


def _above_toolbar(elements: Sequence[Element], place: int) -> int | None:
    """An editor's label lies above its row of buttons."""
    field = elements[place]
    for near in reversed(range(max(place - LARGEST_TOOLBAR, 0), place)):
        if elements[near].role != "button":
            tools = elements[near + 1 : place]
            top = min((tool.box.y0 for tool in tools), default=0)
            fits = len(tools) > 2 and field.box.y0 - top < 120
            return (
                near if fits and _labels(elements[near], replace(field, box=field.box._replace(y0=top - 12))) else None
            )
    return None


def _labels(text: Element, field: Element) -> bool:
    if text.role != "text" or len(text.name) > LONGEST_LABEL or not any(map(str.isalpha, text.name)):
        return False
    a, b = text.box, field.box
    if a.y0 < b.y1 and b.y0 < a.y1:
        return max(b.x0 - a.x1, a.x0 - b.x1) < (40 if a.x0 > b.x0 else 320)
    return -4 <= b.y0 - a.y1 < 28 and a.x0 < b.x1 and b.x0 - 24 < a.x1
