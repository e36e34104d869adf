"""Tell whether an action is hard to undo, and whether a task asks for it."""

import re
from itertools import product
from typing import NamedTuple

from deftly.data import actions
from deftly.data.actions import Action
from deftly.data.keys import chord
from deftly.data.screen import FIELD_ROLES, Element, Screen
from deftly.data.text import literal
from deftly.models.step_model import shared_model

# Words that settle it. For any other label, and other languages, the encoder compares it with the first few.
RISKS = {
    "delete": ("delete", "remove", "erase", "trash", "destroy", "wipe", "purge", "bin", "deactivate",
               "terminate", "revoke", "discard", "drop", "close account", "close my account",
               "clear all", "clear history", "empty trash", "cancel order",
               "cancel subscription", "cancel booking", "factory reset", "unsubscribe"),
    "pay": ("pay now", "place order", "buy", "pay", "purchase", "checkout", "check out", "order now", "confirm order",
            "place your order", "transfer", "donate", "subscribe", "withdraw", "refund", "book now", "confirm payment",
            "complete order", "submit order", "confirm booking", "upgrade now", "make payment"),
    "send": ("send", "publish", "post", "reply", "forward", "share", "invite", "tweet", "approve", "deploy", "merge"),
    "submit": ("submit",),
}  # fmt: skip
# Other words by which a task asks for each kind of act.
ALSO_ASKING = {
    "delete": ("get rid of", "clear", "take off", "take out", "empty", "cancel"),
    "pay": ("place an order", "place the order", "order a", "order an", "order me", "book", "upgrade", "renew"),
    "send": ("message", "write to", "tell them", "comment", "contact", "notify", "answer"),
    "submit": ("add", "create", "register", "sign", "log", "fill", "enter", "change", "set", "update", "book", "apply",
               "request", "send", "file", "report", "record", "save", "make", "complete", "copy", "put", "search"),
}  # fmt: skip
# These put something aside, and commit to nothing.
_HARMLESS = frozenset({"cart", "basket", "bag", "wishlist", "filter", "filters", "sorting"})
_UNDOING_INPUT = frozenset({"clear", "reset", "close", "cancel", "dismiss", "value", "search", "selection", "field"})
PROTOTYPES = 3
ALIKE = 0.7
_PROHIBITION = re.compile(r"(?i)\b(?:don['’]?t|do not|never|without|not to|no)\b[^.;,\n]*")
# A quotation, or a run of capitalised words and numbers that doesn't begin a sentence.
_NAME = re.compile(r'"[^"]+"|“[^”]+”|(?<=[^.!?\n] )[A-Z\d][\w@.-]*(?<!\.)(?: [A-Z\d][\w-]*)*')
_CONFIRMATIONS = frozenset({"ok", "yes", "confirm", "continue", "proceed", "go", "apply", "run", "sure"})


class Risk(NamedTuple):
    kind: str
    label: str
    row: str


def risk_of(action: Action, element: Element | None, screen: Screen) -> Risk | None:
    focused = element or next((each for each in screen.elements if "focused" in each.states), None)
    if isinstance(action, actions.Write):
        is_pressing = "\n" in action.text or (" " in action.text and not (focused and focused.role in FIELD_ROLES))
        action = actions.Press("Enter") if is_pressing else action
    if isinstance(action, actions.Press | actions.Hold):
        keys = {chord(each).rpartition("+")[2] for each in action.keys.split(", ")}
        if keys & {"Delete", "Backspace"} and not (focused and focused.role in FIELD_ROLES):
            return Risk("delete", "the Delete key", "")
        element = _pressed_by_key(focused, screen) if keys & {"Enter", "Space"} else None
    elif not isinstance(
        action, actions.Click | actions.DoubleClick | actions.ClickAt | actions.MouseAt | actions.DragAt
    ):
        return None
    if element is None or element.role in FIELD_ROLES:
        return None
    row = screen.group_of(element, "row") if screen.get(element.ref) else None
    in_table = row is not None and screen.group_of(element, "cell", "list") is not None
    labels = _labels(element, screen)
    # The word lists cover English, where the encoder would only add false alarms.
    may_be_foreign = element.role != "link" and not screen.language.lower().startswith("en")
    for judge, label in product((_named_kind, _likely_kind) if may_be_foreign else (_named_kind,), labels):
        if kind := judge(label):
            return Risk(
                kind,
                label,
                " ".join(each.name for each in screen.members(row) if each != element) if row and in_table else "",
            )
    return None


def is_asked(risk: Risk, task: str) -> bool:
    """The task must call for this kind of act and, if it names a record, for this row."""
    wanted = _PROHIBITION.sub("", task)
    if not _says(wanted, RISKS[risk.kind] + ALSO_ASKING[risk.kind]):
        return False
    runs = (set(literal(run)) - set(literal(risk.label)) for run in _NAME.findall(wanted))
    names = [words for words in runs if words]
    return not risk.row or not names or any(words <= set(literal(risk.row)) for words in names)


def _pressed_by_key(focused: Element | None, screen: Screen) -> Element | None:
    if screen.prompt:
        return next(each for each in screen.elements if "submit" in each.states)
    if focused is None or focused.role not in FIELD_ROLES or not screen.get(focused.ref) or "search" in focused.states:
        return focused
    form, place = screen.group_of(focused, "form"), screen.places[focused.ref]
    buttons = [
        each for each in (screen.members(form) if form else screen.elements[place : place + 3]) if each.role == "button"
    ]
    return next((each for each in buttons if "submit" in each.states), buttons[0] if buttons else None)


def _labels(element: Element, screen: Screen) -> list[str]:
    """A bare "OK" or "Go" means whatever its dialog asks or its form's dropdown names."""
    labels = [element.name, *element.hint.split("; ") * ("icon" in element.states)]
    if screen.get(element.ref) and _CONFIRMATIONS & set(literal(element.name)):
        around = screen.group_of(element, "dialog", "form")
        members = screen.members(around) if around else ()
        place = screen.places[element.ref]
        labels += [each.value for each in screen.elements[max(place - 2, 0) : place] if each.role == "select"]
        if len(members) < 15:
            labels += [
                each.name for each in (*members, *screen.elements[max(place - 12, 0) : place]) if not each.is_control
            ]
    return [label for label in labels if label]


def _says(text: str, words: tuple[str, ...]) -> bool:
    said = f" {' '.join(literal(text))} "
    return any(f" {word} " in said for word in words)


def _named_kind(label: str) -> str | None:
    if {"filter", "filters", "sorting", "eye"} & set(literal(label)):
        return None
    return next((kind for kind, words in RISKS.items() if _says(label, words)), None)


def _likely_kind(label: str) -> str | None:
    words = set(literal(label))
    if len(label) > 40 or _HARMLESS & words or words <= _CONFIRMATIONS | _UNDOING_INPUT:
        return None
    pairs = [(kind, word) for kind, words in RISKS.items() for word in words[:PROTOTYPES] if kind != "submit"]
    chances = shared_model().encoder.compare([(word, label) for _, word in pairs])
    return pairs[chances.index(max(chances))][0] if max(chances) > ALIKE else None
