"""Notices on the screen, and their tone."""

import re
from typing import NamedTuple

from deftly.data.screen import Screen
from deftly.data.text import literal
from deftly.models.step_model import StepModel


class Message(NamedTuple):
    tone: str
    text: str


def tone_of(model: StepModel, styled: str, text: str) -> str:
    """Styling and wording must agree, unless there is no styling and the wording is plain."""
    chances = model.tones(text)
    if styled == "error":
        return "error" if chances["error"] > 0.1 or chances["neutral"] < 0.6 else "neutral"
    if styled == "success":
        return "success" if chances["error"] < 0.9 else "error"
    return next((tone for tone in ("success", "error") if chances[tone] > 0.6), styled or "neutral")


def reports_done(text: str, label: str) -> bool:
    """ "Bob was locked" sounds like an error, unless Lock was pressed."""
    stem = re.escape("".join(literal(label)[:1]).removesuffix("e"))
    return bool(stem and re.fullmatch(rf"(?i)[^.!]* (was|were|has been|have been) {stem}\w?ed[.!]?", text))


def messages_on(screen: Screen, model: StepModel) -> list[Message]:
    styles: dict[str, str] = {}
    for group in screen.groups:
        if group.kind == "message":
            text = " ".join(element.name for element in screen.members(group) if element.role != "button")
            styles[text] = styles.get(text) or group.name
    return [Message(tone_of(model, styled, text), text) for text, styled in styles.items() if text]


def wanted_tones(model: StepModel, phrase: str) -> tuple[str, ...]:
    """The tones that a phrase such as "the success message" asks for, if it asks for a message at all."""
    chances = model.tones(phrase) if phrase else {}
    wants = {
        "wants-success": ("success",),
        "wants-error": ("error", "warning"),
        "wants-message": ("success", "error", "warning", "neutral"),
    }
    if sum(chances.get(want, 0) for want in wants) < 0.5:
        return ()
    return wants[max(wants, key=chances.__getitem__)]
