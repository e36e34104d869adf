"""Screens and referring expressions from two public sets of Android screens."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from deftly.contracts.arranging import arranged
from deftly.contracts.captions import captioned
from deftly.data.screen import TOGGLE_ROLES, Box, Element, Screen
from deftly.models.clauses import decode
from deftly.models.encoder import Encoder
from deftly.models.query import query_of
from deftly.models.words import split_words
from deftly.training.examples import Example
from deftly.vision.icons import ICONS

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
_CAPTIONS = {
    **dict.fromkeys(("arrow backward", "pointing to the left", "pointing left"), "back"),
    **dict.fromkeys(("pointing to the right", "pointing right"), "next"),
    **dict.fromkeys(("pointing down", "arrow downward"), "expand"),
    **dict.fromkeys(("three white lines", "three black lines", "list"), "menu"),
    **dict.fromkeys(("three white dots", "three black dots", "three gray dots"), "more options"),
    **{"take photo": "camera", "a cross": "close", "plus sign": "add", "check mark": "done"},
}
# Where the system's buttons begin, as a share of the height.
NAVIGATION_BAR, TITLE_HEIGHT = 0.93, 62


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


def annotated_screens(public: Path) -> dict[str, Screen]:
    """By names such as `phone/812`. Every other one is as a tree would give it, and the rest as sight would."""
    screens = {f"phone/{case['rico_id']}": _annotated(case) for case in _cases(public / "screen-annotation")}
    return {name: screen for name, screen in screens.items() if len(screen.elements) > 3}


def _annotated(case: dict[str, Any]) -> Screen:
    is_tree, bottom = int(case["rico_id"]) % 2, case["size"][1] * NAVIGATION_BAR
    saved = [(f"e{at}", each["class"], each["text"], Box(*each["box"])) for at, each in enumerate(case["elements"])]
    rows, inputs = ([box for _, kind, _, box in saved if kind == wanted] for wanted in ("LIST_ITEM", "TEXT_INPUT"))
    words = [(text, box) for _, kind, text, box in saved if kind in ("TEXT", "LABEL")]
    elements = []
    for ref, kind, text, box in saved:
        role, states, hint = _ROLES.get(kind), set[str](), ""
        if (
            role in (None, "item")
            or box.y0 > bottom
            or (role == "text" and any(each.holds(box.centre) for each in inputs))
        ):
            continue
        if kind == "PICTOGRAM":
            (text, hint), states = _icon_in(text), {"icon"}
        elif role == "textbox":
            text = text or " ".join(said for said, where in words if box.holds(where.centre))
            states = {"placeholder" if text else "unnamed"}
        elif role in TOGGLE_ROLES:
            text, states = "", {"unnamed"}
        elif role == "text":
            row = next((each for each in rows if each.holds(box.centre)), None)
            leads = row and box == next(where for _, where in words if row.holds(where.centre))
            role = (
                "item"
                if is_tree and leads
                else "heading"
                if not is_tree and box.height > TITLE_HEIGHT and len(text) < 20
                else role
            )
            states = {"clickable"} if role != "item" and (row if is_tree else len(text) <= 60) else set()
        elements.append(Element(ref, str(role), text * (role != "image"), box=box, states=frozenset(states), hint=hint))
    ordered, groups = arranged(captioned(elements))
    return Screen(ordered, groups, size=tuple(case["size"]), whole=True)


def _icon_in(caption: str) -> tuple[str, str]:
    """The name that our icon namer would give what a caption describes."""
    said = f" {_CAPTIONS.get(caption, caption).replace('-', ' ')} "
    said = next((f" {name} " for words, name in _CAPTIONS.items() if f" {words} " in said and " " in words), said)
    for icon in ICONS[1:]:
        names = (icon.name, *(alias.replace("-", " ") for alias in icon.aliases))
        if any(said.strip() == name or (len(name) > 4 and f" {name} " in said) for name in names):
            return icon.name, icon.hint
    return caption * (len(caption) < 20), ""


def referring_expressions(public: Path, encoder: Encoder) -> Iterator[Example]:
    """Those whose target has text. The rest need pixels."""
    for case in _cases(public / "uibert-refexp"):
        place = case["target_element"]
        if place is not None and (case["elements"][place]["text"] or case["elements"][place]["desc"]):
            words = split_words(case["instruction"])
            clause = decode(case["instruction"], words, encoder.word_scores(words), ["click"])[0]
            yield Example(_screen(case), query_of(clause), (f"e{place}",))
