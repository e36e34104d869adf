"""Screens and referring expressions from two public sets of Android screens."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from deftly.data.screen import Box, Element, Screen
from deftly.models.clauses import decode
from deftly.models.encoder import Encoder
from deftly.models.query import query_of
from deftly.models.words import split_words
from deftly.training.examples import Example

_ROLES = {
    **dict.fromkeys(("BUTTON", "TEXT_BUTTON", "IMAGE_BUTTON", "PICTOGRAM"), "button"),
    "TEXT_INPUT": "textbox",
    **dict.fromkeys(("CHECKBOX", "CHECK_BOX"), "checkbox"),
    **dict.fromkeys(("IMAGE", "IMAGE_VIEW"), "image"),
    **dict.fromkeys(("TEXT", "TEXT_VIEW", "LABEL"), "text"),
    "RADIO_BUTTON": "radio",
    "SWITCH": "switch",
    "LIST_ITEM": "item",
}


def _cases(folder: Path) -> Iterator[dict[str, Any]]:
    return map(json.loads, (folder / "cases.jsonl").read_text("utf-8").splitlines())


def _screen(case: dict[str, Any]) -> Screen:
    elements = []
    for number, saved in enumerate(case["elements"]):
        identifier = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", saved.get("id", "")).lower()
        name, role = saved["text"] or saved.get("desc") or identifier, _ROLES.get(saved["class"], "text")
        states = frozenset(
            {"icon"} if role in ("button", "image") and (not saved["text"] or saved["class"] == "PICTOGRAM") else ()
        )
        if name:
            elements.append(Element(f"e{number}", role, name, box=Box(*saved["box"]), states=states, hint=identifier))
    return Screen(tuple(elements), size=tuple(case["size"]), whole=True)


def annotated_screens(public: Path) -> list[Screen]:
    return [screen for screen in map(_screen, _cases(public / "screen-annotation")) if len(screen.elements) > 3]


def referring_expressions(public: Path, encoder: Encoder) -> Iterator[Example]:
    """Those whose target has text. The rest need pixels."""
    for case in _cases(public / "uibert-refexp"):
        place = case["target_element"]
        if place is not None and (case["elements"][place]["text"] or case["elements"][place]["desc"]):
            words = split_words(case["instruction"])
            clause = decode(case["instruction"], words, encoder.word_scores(words), ["click"])[0]
            yield Example(_screen(case), query_of(clause), (f"e{place}",))
