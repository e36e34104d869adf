"""Build screens from the page script's reports and from native dialogs."""

from functools import lru_cache
from typing import Any

from playwright.async_api import Dialog

from deftly.contracts.labels import label_fields
from deftly.data.screen import Box, Element, Group, Screen

ACCEPT, DISMISS, ANSWER = "ok", "cancel", "answer"


@lru_cache(maxsize=1024)
def _states(*names: str) -> frozenset[str]:
    return frozenset(names)


def _elements(rows: list[list[Any]]) -> list[Element]:
    return [
        Element(ref, role, name, value, Box(*box), _states(*states), hint, tuple(options), effect)
        for ref, role, name, value, box, states, hint, options, effect in rows
    ]


def from_report(report: dict[str, Any], whole: bool) -> Screen:
    return Screen(
        elements=label_fields(_elements(report["elements"])),
        groups=tuple(Group(*group) for group in report["groups"]),
        title=report["title"],
        url=report["url"],
        size=tuple(report["size"]),
        whole=whole,
        beyond=tuple(report["beyond"]),
        covered=tuple(_elements(report["covered"])),
    )


def from_dialog(dialog: Dialog, answer: str, behind: Screen) -> Screen:
    message = " ".join(dialog.message.split()) or "Leave this page?"
    elements = [Element("t0", "text", message)]
    if dialog.type == "prompt":
        elements.append(Element(ANSWER, "textbox", message, answer, states=_states("focused")))
    elements.append(Element(ACCEPT, "button", "OK", hint="confirm; accept; yes", states=_states("submit")))
    if dialog.type != "alert":
        elements.append(Element(DISMISS, "button", "Cancel", hint="dismiss; no"))
    group = Group("dialog", 0, len(elements), dialog.type)
    return Screen(tuple(elements), (group,), behind.title, behind.url, behind.size, behind.whole)
