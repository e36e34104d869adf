"""Join pieces into elements: a face with the words and icons on it, a line with its links, lines into paragraphs."""

import re
from collections.abc import Iterator
from dataclasses import replace
from statistics import median

from deftly.contracts.geometry import Boxes
from deftly.data.colours import Colour
from deftly.data.screen import MASK, Box, Element
from deftly.vision import colours, links
from deftly.vision.pieces import LINE_MARGIN, Piece

UNREAD = "(unreadable text)"
FACES = {"button": "button", "field": "textbox", "dropdown": "select"}
TOGGLES = ("checkbox", "radio", "switch")
SURE_MARK, SURE_LINK, SURE_LONE_CHARACTER = 0.45, 0.5, 0.9
FAINT_INK = 152
HEADING_HEIGHT = 1.22
LONGEST_CHOICE = 60
WRAPPED_LENGTH = 32
# Beside words, these do something of their own.
_INDEPENDENT = frozenset({"back", "previous", "menu", "close", "delete", "edit", "more options", "next", "forward"})
_VERDICTS = {"done": "yes", "close": "no"}
_DOTS = re.compile(r"[•·●*.∙°o0e… ]*")


def assemble(pieces: list[Piece], page: Colour, bottom: int) -> list[Element]:
    """In no order, and without refs. A notice has its tone among its states, as `tone:error`."""

    def of(*kinds: str) -> list[Piece]:
        return [each for each in pieces if each.kind in kinds]

    toggles = [each for each in of(*TOGGLES) if each.score > 0.4]
    icons = [each for each in of("icon") if each.score > (0.35 if each.icon.name else SURE_MARK)]
    marks = Boxes([each.box for each in toggles + icons])
    lines = [each for each in of("text") if _is_text(each, marks)]
    line_height = median([each.box.height for each in lines] or [16])
    # Half a line, at the picture's edge, reads as nonsense.
    lines = [
        each for each in lines if each.box.height > 0.7 * line_height or 1 < each.box.y0 < each.box.y1 < bottom - 1
    ]
    contents = [*lines, *icons]
    places, taken, elements = Boxes([each.box for each in contents]), set[Piece](), []
    for face in sorted(of(*FACES), key=lambda each: each.box.area):
        inside = [contents[at] for at in places.centred_in(face.box) if contents[at] not in taken]
        if _is_face(face, inside, line_height):
            element, used = _with_face(face, inside, line_height, page)
            elements.append(element)
            taken.update(used)
    pressed, lines = of("link", "tab"), [each for each in lines if each not in taken]
    spots = Boxes([each.box for each in pressed])
    texts = [
        text for line in lines for text in _with_links(line, [pressed[at] for at in spots.centred_in(line.box)], page)
    ]
    texts = [_as_heading(each, line_height) for each in _paragraphs(texts)]
    elements += _with_icons(texts, [each for each in icons if each not in taken])
    elements += [_element(each.kind, "", each, "unnamed", *["checked"] * (each.flag > 0.5)) for each in toggles]
    pictures = (
        each for each in of("image") if each.score > SURE_MARK and min(each.box.width, each.box.height) > line_height
    )
    return elements + [_element("image", "", each) for each in pictures]


def _element(role: str, name: str, piece: Piece, *states: str, value: str = "", hint: str = "") -> Element:
    return Element("", role, name, value, piece.box, frozenset({"seen", *states}), hint, color=piece.colour)


def _is_text(line: Piece, marks: Boxes) -> bool:
    """An icon is easily read as a letter."""
    if len(line.text) > 2 or (len(line.text) == 2 and line.text.isalnum() and line.line.reading.weakest > 0.9):
        return True
    is_sure = (
        line.line.reading.confidence > SURE_LONE_CHARACTER / len(line.text or " ") ** 0.5 and line.score > SURE_MARK
    )
    is_unread = bool(line.line.fault) and line.score > 0.75
    return (is_sure or is_unread or (line.box.width > 2 * line.box.height and line.score > 0.8)) and not (
        line.box.width < 1.6 * line.box.height and marks.holding(line.box.centre)
    )


def _said(lines: list[Piece]) -> str:
    ordered = sorted(lines, key=lambda each: (round((each.box.y0 - lines[0].box.y0) / each.box.height), each.box.x0))
    return " ".join(filter(None, (each.text or UNREAD * bool(each.line.fault) for each in ordered)))


def _is_placeholder(line: Piece) -> bool:
    contrast = abs(sum(line.colour) - sum(line.ground)) / 3
    return contrast < FAINT_INK + 50 * (line.flag - 0.6) and len(line.text) > 2


def _is_face(face: Piece, inside: list[Piece], line_height: float) -> bool:
    if face.box.height < 0.8 * line_height or face.score < 0.35:
        return False
    lines = [each.box for each in inside if each.kind == "text"]
    is_spilling = any(box.within(face.box).width < 0.8 * box.width for box in lines)
    # A bar of several entries is not one control.
    is_bar = (
        sum(abs(box.y0 - lines[0].y0) < 3 for box in lines) > 1 + (face.kind == "field")
        and face.box.height < 3.6 * line_height
    )
    if is_bar or is_spilling:
        return False
    if face.kind == "button":
        return bool(inside) or face.score > 0.85
    return face.box.width > 1.2 * line_height and (face.score > 0.55 or face.box.width > 5 * line_height)


def _with_face(face: Piece, inside: list[Piece], line_height: float, page: Colour) -> tuple[Element, list[Piece]]:
    """The element, and the pieces that it stands for."""
    box, lines = face.box, [each for each in inside if each.kind == "text"]
    icons = [each for each in inside if each.kind == "icon"]
    unread = ["unread"] * any(each.line.fault for each in lines)
    is_filled = face.kind == "dropdown" and abs(sum(face.colour) - sum(page)) > 3 * 90
    if face.kind == "button" or (is_filled and lines):
        name, hint = next(((each.icon.name, each.icon.hint) for each in icons if each.icon.name), ("", ""))
        if lines:
            return _element("button", _said(lines), face, *unread, hint=name), inside
        return _element("button", name, face, "icon", hint=hint), inside
    arrows = [each for each in icons if each.icon.name in ("expand", "collapse") and each.box.x0 > box.centre[0]]
    leading = [each for each in icons if each.box.x1 < box.centre[0] and each.icon.name not in _INDEPENDENT]
    is_tall = box.height > 3.6 * line_height
    # A small label floats at the top, above the value.
    top = min(lines, key=lambda each: each.box.y0, default=None)
    floats = (
        top and not is_tall and top.box.centre[1] < box.y0 + 0.38 * box.height and box.height > 2.2 * top.box.height
    )
    rest = [each for each in lines if not (floats and each is top)]
    faint = [each for each in rest if _is_placeholder(each) and not floats]
    name, value = _said([top] if top and floats else faint), _said([each for each in rest if each not in faint])
    states = [*unread, *["multiline"] * is_tall, *([] if floats else ["placeholder" if name else "unnamed"])]
    if (
        face.kind == "field"
        and any(each not in faint for each in rest)
        and _DOTS.fullmatch(value)
        and not value.isdigit()
    ):
        value, states = MASK, [*states, "password"]
    states += ["search"] * any(each.icon.name == "search" for each in icons)
    role = "combobox" if arrows and face.kind == "field" else FACES[face.kind]
    hint = "; ".join(each.icon.name for each in leading if each.icon.name)
    return _element(role, name.rstrip("* "), face, *states, value=value, hint=hint), [*lines, *arrows]


def _with_links(line: Piece, spots: list[Piece], page: Colour) -> Iterator[Element]:
    """The line, cut between words where a link begins or ends."""
    reading, box, words = line.line.reading, line.box, line.words
    if line.line.fault:
        yield _element("text", UNREAD, line, "unread", hint=line.line.fault)
        return
    left, width = box.x0 - LINE_MARGIN * box.height, box.width + 2 * LINE_MARGIN * box.height
    held = [
        next((each for each in spots if each.box.x0 <= left + word.place * width <= each.box.x1), None)
        for word in words
    ]
    roles = [spot.kind if spot else "text" for spot in held]
    # A link that is only faintly seen doesn't cut a line up.
    if len(set(roles)) > 1 and not all(spot.score > SURE_LINK for spot in held if spot):
        roles = [max(roles, key=roles.count)] * len(roles)
    # Two links that follow each other.
    words = [
        word._replace(is_apart=True)
        if spot and other and other.box.x0 - spot.box.x1 > 0.2 * box.height and not word.runs_on
        else word
        for word, spot, other in zip(words, held, [*held[1:], None], strict=False)
    ]
    runs, tone = links.runs(reading.text, words, roles), colours.tone_of(line.colour, line.ground, page)
    states = [f"tone:{tone}"] * (tone is not None and len(reading.text.split()) > 2)
    is_choice = all(role == "text" for role, *_ in runs)
    for place, (role, start, end) in enumerate(runs):
        text, pad = reading.text[start:end], 0.25 * box.height
        x0 = round(left + reading.places[start] * width - pad) if place and reading.places else box.x0
        x1 = round(left + reading.places[end - 1] * width + pad) if place < len(runs) - 1 and reading.places else box.x1
        if len(runs) == 1 or any(map(str.isalnum, text)):
            may_be_pressed = ["clickable"] * (is_choice and len(text) <= LONGEST_CHOICE)
            yield _element(role, text, replace(line, box=box._replace(x0=x0, x1=x1)), *states, *may_be_pressed)


def _paragraphs(texts: list[Element]) -> list[Element]:
    """A long line goes on in the one close beneath it."""
    joined: list[Element] = []
    open_lines: list[tuple[int, Box]] = []
    for text in sorted(texts, key=lambda each: each.box.y0):
        box = text.box
        open_lines = [(at, last) for at, last in open_lines if box.y0 - last.y1 < 0.36 * last.height]
        above = next(((at, last) for at, last in open_lines if _goes_on(joined[at], last, text)), None)
        if above:
            open_lines.remove(above)
            at, first = above[0], joined[above[0]]
            states = first.states - {"clickable"}
            joined[at] = replace(first, name=f"{first.name} {text.name}", box=first.box.around(box), states=states)
        else:
            at = len(joined)
            joined.append(replace(text, states=text.states | {f"line:{box.height}"}))
        if len(text.name) >= WRAPPED_LENGTH:
            open_lines.append((at, box))
    return joined


def _goes_on(paragraph: Element, last: Box, text: Element) -> bool:
    box, slack = text.box, 0.3 * last.height
    is_aligned = abs(box.x0 - last.x0) < slack or abs(box.centre[0] - last.centre[0]) < slack
    is_alike = abs(box.height - last.height) <= 0.12 * last.height and box.y0 > last.centre[1]
    shades = zip(paragraph.color or (), text.color or (), strict=True)
    is_aligned &= not text.name[:1].isupper() or len(paragraph.name) > 2 * WRAPPED_LENGTH
    is_same_ink = max(abs(ours - theirs) for ours, theirs in shades) < 40
    return (
        paragraph.role == text.role == "text"
        and is_aligned
        and is_alike
        and is_same_ink
        and box.width < 1.25 * last.width
    )


def _as_heading(text: Element, line_height: float) -> Element:
    (note,) = (state for state in text.states if state.startswith("line:"))
    is_large = int(note.removeprefix("line:")) > HEADING_HEIGHT * line_height and any(map(str.isalpha, text.name))
    return replace(text, role="heading" if is_large and text.role == "text" else text.role, states=text.states - {note})


def _with_icons(texts: list[Element], icons: list[Piece]) -> list[Element]:
    """An icon just before or above some words goes with them. Any other is a button, or a cell's yes or no."""
    texts, places, marks, alone = (
        list(texts),
        Boxes([each.box for each in texts]),
        Boxes([each.box for each in icons]),
        [],
    )
    for icon in icons:
        box, name, side = icon.box, icon.icon.name, max(icon.box.width, icon.box.height)
        column = [
            icons[at].icon.name for at in marks.centred_in(Box(box.x0, box.y0 - 7 * side, box.x1, box.y1 + 7 * side))
        ]
        # In a list, a column of icons stands further from its words.
        reach = Box(
            box.x1,
            box.centre[1] - side // 4,
            box.x1 + round(side * (2.2 if len(column) > 2 else 1.3)),
            box.centre[1] + 1,
        )
        beside = [at for at in places.meeting(reach) if _is_named_by(icon, texts[at]) and not marks.meeting(reach)]
        under = places.centred_in(Box(box.centre[0] - 4, box.y1, box.centre[0] + 5, box.y1 + round(0.5 * side) + 14))
        if near := [at for at in (*beside, *under * (len(column) < 3)) if len(texts[at].name) < 40]:
            text = texts[near[0]]
            # One that is much larger than its words is also a picture.
            alone += [_element("image", name, icon)] * (side > 1.4 * text.box.height)
            role = "item" if text.role == "text" and not text.name[:1].isdigit() else text.role
            hint = "; ".join(filter(None, (name, icon.icon.hint)))
            texts[near[0]] = replace(text, role=role, hint=hint)
        elif name == "expand" and (
            near := [at for at in places.holding((box.x0 - 14, box.centre[1])) if texts[at].role == "text"]
        ):
            text = texts[near[0]]
            states = frozenset({"seen", "unnamed"})
            texts[near[0]] = replace(
                text, role="select", name="", value=text.name, box=text.box.around(box), states=states
            )
        elif len(column) > 2 and name in _VERDICTS and (_VERDICTS.keys() <= set(column) or name == "done"):
            alone.append(_element("image", _VERDICTS[name], icon))
        else:
            alone.append(_element("button", name, icon, "icon", hint=icon.icon.hint))
    return texts + alone


def _is_named_by(icon: Piece, text: Element) -> bool:
    box, side = icon.box, max(icon.box.width, icon.box.height)
    if text.box.x0 < box.x1 - 2 or text.box.height < 0.55 * side:
        return False
    is_close = text.box.x0 - box.x1 < 0.8 * text.box.height and text.role != "heading"
    return (
        icon.icon.name not in _INDEPENDENT or icon.icon.name in text.name.lower() or (is_close and text.role == "link")
    )
