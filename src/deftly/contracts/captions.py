"""Tie fields to their labels by where they lie, for screens that have no order to go by."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from deftly.contracts.geometry import Boxes
from deftly.data.screen import FIELD_ROLES, MASK, TOGGLE_ROLES, Box, Element

LONGEST_LABEL = 70
_WEAK_NAMES = frozenset({"unnamed", "placeholder"})
_SECRET = re.compile(r"(?i)pass(word|code|phrase|wort)|\bpin\b|пароль|密码")


def captioned(elements: Sequence[Element]) -> list[Element]:
    """The nearest pairs are tied first, and each text labels one field."""
    found, places = list(elements), Boxes([each.box for each in elements])
    fields = [at for at, each in enumerate(elements) if each.role in FIELD_ROLES and each.states & _WEAK_NAMES]
    tied: set[int] = set()
    offers = sorted((cost, at, near) for at in fields for cost, near in _offers(at, elements, places))
    for _, at, near in offers:
        if at in tied or near in tied:
            continue
        tied |= {at, near}
        field, label = found[at], found[near]
        hint = "; ".join(filter(None, (field.name, field.hint)))
        found[at] = replace(field, name=label.name.strip(":：* "), hint=hint, states=field.states - _WEAK_NAMES)
        found[near] = replace(label, role="text", states=label.states - {"clickable"} | {"label"})
    for at in fields:
        box = found[at].box
        beside = places.meeting(Box(box.x0 - box.height, box.centre[1], box.x1 + box.height, box.centre[1] + 1))
        if (
            at not in tied
            and found[at].role == "textbox"
            and any(found[near].name.lower() == "search" for near in beside)
        ):
            found[at] = replace(found[at], name=found[at].name or "search", states=found[at].states | {"search"})
    editors = [at for at in fields if "multiline" in found[at].states and not found[at].name]
    for at in fields:
        # Words in a field that has no label may be its label.
        if (
            "seen" in found[at].states
            and not found[at].name
            and found[at].value != MASK
            and "multiline" not in found[at].states
        ):
            found[at] = replace(
                found[at], name=found[at].value[:LONGEST_LABEL].rstrip("* ") * found[at].value[:1].isalpha()
            )
    if len(editors) == 1:
        editor = found[editors[0]]
        found[editors[0]] = replace(
            editor, name="document", hint="text editor; text", states=editor.states - _WEAK_NAMES
        )
    return [_with_secrecy(each) for each in found]


def _with_secrecy(field: Element) -> Element:
    if "seen" in field.states and field.role == "textbox" and _SECRET.search(field.name):
        return replace(field, value=field.value and MASK, states=field.states | {"password"})
    return field


def _offers(at: int, elements: Sequence[Element], places: Boxes) -> Iterator[tuple[float, int]]:
    """Each text that may label the field, and how many lines away it is."""
    field = elements[at]
    box, is_toggle = field.box, field.role in TOGGLE_ROLES
    band = Box(-(10**6), box.y0 + 2, 10**6, box.y1 - 2)
    level = [near for near in places.meeting(band) if near != at and elements[near].role != "image"]
    lefts = [near for near in level if elements[near].box.x1 <= box.x0 + 4]
    rights = [near for near in level if elements[near].box.x0 >= box.x1 - 4]
    # Only the nearest on each side, and what shares its column, since a label doesn't reach across things.
    left_edge = max((elements[near].box.x0 for near in lefts), default=0)
    right_edge = min((elements[near].box.x1 for near in rights), default=0)
    if _is_in_table(field, elements, places, lefts, rights):
        return
    for near in (*lefts, *rights, *places.meeting(Box(box.x0, box.y0 - 3 * min(box.height, 24), box.x1, box.y0 + 6))):
        text = elements[near]
        if not _may_label(text, field):
            continue
        other, line = text.box, max(min(text.box.height, box.height), 8)
        bonus = 2 * text.name.endswith((":", "：", "*")) - 0.5 * (text.role != "text")
        drop = (other.y0 - box.y0) / line / 4
        if near in rights:
            if is_toggle and other.x0 < right_edge and (gap := (other.x0 - box.x1) / line) < 2.6:
                yield gap / 2 + drop - 1 + 3 * text.name.endswith(":"), near
        elif near in lefts:
            gap = (box.x0 - other.x1) / line
            is_far_link = text.role != "text" and bonus < 0 and (gap > 4 or "placeholder" in field.states)
            if other.x1 > left_edge and not is_far_link and (gap < 14 or (is_toggle and not rights)):
                yield 1.2 + gap / 8 + drop - bonus + 2 * ("placeholder" in field.states and not bonus), near
        elif not is_toggle and -2 * line < other.x0 - box.x0 < 1.5 * line and (gap := (box.y0 - other.y1) / line) < 1.5:
            # Above an editor, one of a row of words is a menu.
            is_menu = "multiline" in field.states and len(places.centred_in(other._replace(x0=box.x0, x1=box.x1))) > 2
            if is_menu:
                continue
            if "placeholder" not in field.states or (text.role == "text" and gap < 1):
                yield gap - bonus / 2, near


def _may_label(text: Element, field: Element) -> bool:
    # A label is often taken for a link.
    roles = ("text", "link", "item", *["heading"] * (field.role in TOGGLE_ROLES))
    if "label" in text.states:
        return False
    is_sentence = text.name.endswith(".") and len(text.name) > 30 and field.role not in TOGGLE_ROLES
    is_notice = is_sentence or (any(state.startswith("tone:") for state in text.states) and not text.name.endswith(":"))
    return text.role in roles and len(text.name) <= LONGEST_LABEL and any(map(str.isalpha, text.name)) and not is_notice


def _is_in_table(
    field: Element, elements: Sequence[Element], places: Boxes, lefts: list[int], rights: list[int]
) -> bool:
    """One of a column of like fields, in a row of several cells, has no label of its own."""
    box = field.box
    cells = [
        near for near in (*rights, *lefts * (field.role not in TOGGLE_ROLES)) if elements[near].role not in FIELD_ROLES
    ]
    column = [elements[near] for near in places.centred_in(Box(box.x0, box.y0 - 70, box.x1, box.y1 + 70))]
    if sum(each.role == field.role and abs(each.box.x0 - box.x0) < 4 for each in column) < 2:
        return False
    gap = min((elements[near].box.x0 - box.x1 for near in rights), default=0)
    if field.role in TOGGLE_ROLES:
        return field.role == "checkbox" and len(cells) > 1 and gap > 0.9 * box.height
    return len(cells) > 3 and not any(elements[near].name.endswith(":") for near in lefts)
