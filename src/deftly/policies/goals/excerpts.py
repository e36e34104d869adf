"""As much of a screen as a budget of tokens allows."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from deftly.data.rendering import Line, frame, lines
from deftly.data.screen import FIELD_ROLES, TOGGLE_ROLES, Screen
from deftly.data.text import stems
from deftly.models import lexicon

LONG_TEXT = 400
# Each ref is also listed in the reply's schema.
REF_TOKENS = 3
GAP_TOKENS = 6
_PIECE = re.compile(r"[A-Z]?[a-z]{1,7}|[A-Z]{1,2}|\d|[!-/:-@\[-`{-~]{1,2}|\n|[^\x00-\x7f]")
_WIDE = re.compile(r"[^\x00-\u07ff]")


class Excerpt(NamedTuple):
    text: str
    refs: tuple[str, ...]
    # The line from which `more` goes on, or None if the end was shown.
    rest: int | None


def tokens(text: str) -> int:
    """An estimate that errs high, since the model's tokenizer isn't at hand."""
    return math.ceil(1.08 * (len(_PIECE.findall(text)) + len(_WIDE.findall(text))))


def clipped(text: str, budget: int) -> str:
    text = text[: budget * 8]
    while (cost := tokens(text)) > budget:
        text = text[: len(text) * budget // (cost + 1) - 1] + "…"
    return text


def glance(screen: Screen, about: str, budget: int, whole_within: int) -> Excerpt:
    """Messages, then lines that bear on the task, then the viewport, then forms, then the rest."""
    short = (
        replace(each, name=_short(each.name), value=_short(each.value))
        if len(each.name) + len(each.value) > LONG_TEXT
        else each
        for each in screen.elements
    )
    shortened = replace(screen, elements=tuple(short))
    # A page that nearly fits is sent whole, which costs less than a second request.
    if len(screen.elements) < whole_within and (whole := passage(screen, 0, whole_within)).rest is None:
        return whole
    found, budget = lines(shortened, LONG_TEXT), budget - tokens(frame(screen, ""))
    kinds = [{group.kind for group in screen.paths[line.places[0]]} for line in found]
    members = [[screen.elements[place] for place in line.places] for line in found]
    numbers = range(len(found))
    words = {word for word in lexicon.specific(about) if len(word) > 2 or word.isdigit()}
    hits = [words.intersection(stems(line.text)) for line in found]
    spread = {word: sum(word in each for each in hits) for word in words}
    bearing = sorted((n for n in numbers if hits[n]), key=lambda n: -sum(1 / spread[word] for word in hits[n]))
    in_view = [n for n in numbers if any("offscreen" not in each.states for each in members[n])]
    turns = [
        ((n for n in numbers if kinds[n] & {"message", "dialog"}), 0.5),
        ((n for n in numbers if "header" in kinds[n]), 0.15),
        (bearing, 0.3),
        ((n for n in numbers if any("submit" in each.states for each in members[n])), 0.1),
        ((n for n in in_view if "navigation" in kinds[n]), 0.2),
        ((n for n in in_view if "navigation" not in kinds[n]), 1),
        ((n for n in numbers if any(each.role in FIELD_ROLES | {"heading"} for each in members[n])), 1),
        (numbers, 1),
    ]
    chosen: dict[int, str] = {}
    left = budget
    for candidates, share in turns:
        left -= _take(screen, found, candidates, chosen, min(left, int(budget * share)), budget // 3)
    return _joined(screen, found, chosen, 0)


def passage(screen: Screen, start: int, budget: int) -> Excerpt:
    """The lines from `start` on, in full."""
    found, chosen = lines(screen, budget // 2), dict[int, str]()
    budget -= tokens(frame(screen, ""))
    _take(screen, found, range(start, len(found)), chosen, budget, budget - 20)
    end = max(chosen, default=len(found)) + 1
    return _joined(screen, found, chosen, end if end < len(found) else None)


def thinned(screen: Screen) -> Screen:
    """Without what a row says twice: the long name of its box, and the picture that draws that box."""
    elements, drawn = list(screen.elements), set()
    for place, element in enumerate(screen.elements):
        if element.role == "checkbox" and screen.group_of(element, "cell") and not screen.group_of(element, "header"):
            row = screen.group_of(element, "row")
            if row and row.start == place and len(row.span) > 2:
                elements[place] = replace(element, name="")
        if place and element.role == "image" and (box := screen.elements[place - 1]).role in TOGGLE_ROLES:
            drawn |= {element.ref} if box.box.x0 <= element.box.x0 and element.box.x1 <= box.box.x1 else set()
    return replace(screen, elements=tuple(elements)).without(drawn)


def _short(text: str) -> str:
    return text if len(text) <= LONG_TEXT else f"{text[:LONG_TEXT]}…"


def _refs(screen: Screen, line: Line, text: str) -> list[str]:
    controls = (screen.elements[place].ref for place in line.places if screen.elements[place].is_control)
    return [ref for ref in controls if text == line.text or re.search(rf"[\[#]{ref}[ \]]", text)]


def _take(
    screen: Screen, found: Sequence[Line], numbers: Iterable[int], chosen: dict[int, str], budget: int, widest: int
) -> int:
    spent = 0
    for number in numbers:
        if number not in chosen:
            text = clipped(found[number].text, widest)
            neighbours = (number - 1 in chosen or not number) + (number + 1 in chosen)
            cost = tokens(text) + 1 + REF_TOKENS * len(_refs(screen, found[number], text))
            cost += GAP_TOKENS * (1 - neighbours)
            if spent + cost > budget:
                break
            chosen[number], spent = text, spent + cost
    return spent


def _joined(screen: Screen, found: Sequence[Line], chosen: dict[int, str], rest: int | None) -> Excerpt:
    shown, refs, expected = [], list[str](), 0
    for number in [*sorted(chosen), len(found)]:
        if number > expected:
            shown.append(f"[{number - expected} lines left out]")
        if number in chosen:
            shown.append(chosen[number])
            refs += _refs(screen, found[number], chosen[number])
        expected = number + 1
    return Excerpt(frame(screen, "\n".join(shown)), tuple(dict.fromkeys(refs)), rest)
