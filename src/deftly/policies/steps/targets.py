"""Describe an element durably, and find it again. A lookalike is never taken for it."""

import re
from dataclasses import replace
from urllib.parse import urlsplit

from deftly.data.errors import Unsure
from deftly.data.recordings import Target
from deftly.data.screen import FIELD_ROLES, TOGGLE_ROLES, Element, Group, Screen
from deftly.data.text import literal, mentions, stems
from deftly.models import lexicon
from deftly.models.layout import Layout
from deftly.models.query import Query
from deftly.models.step_model import StepModel
from deftly.policies.steps.scene import NAMED_CANDIDATES, Scene

SAME_MEANING = 0.6
LOOKALIKE, MOST_LOOKALIKES = 0.3, 6
LONGEST_CELL = 80
FIRST_CELL = "first cell"
_PRESSED = frozenset({"button", "link", "item", "menuitem", "tab"})


def describe(model: StepModel, element: Element, screen: Screen, words: str) -> Target:
    """`words` are the user's, and show which of a row's cells names it."""
    layout, place = Layout(screen), screen.places[element.ref]
    target = Target(
        element.role,
        element.name,
        _row_name(layout, place, words),
        _section(layout, place),
        _frame(screen, element),
        _key(element),
    )
    if target.row not in ("", element.name) and _leads_row(layout, place):
        target = replace(target, key=FIRST_CELL)
    twins = sorted(_distinct(layout, _named(target, layout)))
    nth = f"{twins.index(place) + 1}/{len(twins)}" if len(twins) > 1 and place in twins else ""
    others = {layout.elements[at].name for at in _peers(target, layout)} - {element.name}
    alike = sorted(
        (-score, name) for name, score in _likeness(model, element.name, others).items() if score > LOOKALIKE
    )
    return replace(target, nth=nth, unlike=" | ".join(name for _, name in alike[:MOST_LOOKALIKES]))


def relocate(scene: Scene, target: Target) -> tuple[Element, bool]:
    """The element, and whether it is just as described."""
    query = Query("field" if target.role in FIELD_ROLES else "click", target.name, context=target.row, text=target.name)

    def exact() -> Element | None:
        return _one(target, scene.layout, _named(target, scene.layout))

    element = exact()
    if element is None and scene.screen.covered:
        element = exact() if scene.uncover(query, until=exact) else None
    if element is None and scene.scan():
        element = exact()
    if element is None and scene.seek(target.row.replace(" | ", " ") or target.name):
        element = exact()
    if element := element or scene.patiently(exact):
        return element, True
    if element := _renamed(scene.model, target, scene.layout):
        return element, False
    place = f' in "{target.row or target.section}"' * bool(target.row or target.section)
    several = len(_named(target, scene.layout)) > 1
    cause = "More than one thing is" if several else "Nothing on the screen is surely"
    nearest = scene.rank(query).matches[:NAMED_CANDIDATES]
    raise Unsure(f'{cause} the recorded {target.role} "{target.name}"{place}.', nearest)


def _same(text: str, other: str) -> bool:
    return text.casefold() == other.casefold()


def _section(layout: Layout, place: int) -> str:
    heading = layout.headings[place]
    return layout.elements[heading].name[:LONGEST_CELL] if heading >= 0 else ""


def _frame(screen: Screen, element: Element) -> str:
    """The titles of the sections around a framed element, which include those of its frames."""
    path = reversed(screen.paths[screen.places[element.ref]])
    framed = (group for group in path if group.kind == "section" and all(each.site for each in screen.members(group)))
    return (" > ".join(filter(None, (group.name for group in framed))) or "untitled") if element.site else ""


def _key(element: Element) -> str:
    """A path with a number in it may be another record's on another day."""
    if element.role == "link" and "://" in element.effect:
        address = urlsplit(element.effect)
        key = f"{address.path}#{address.fragment}".rstrip("#") * (not address.query and address.scheme != "file")
    else:
        key = element.hint if element.role in FIELD_ROLES else ""
    is_generic = set(literal(key)) <= {"email", "password", "search", "tel", "url", "date", "time"}
    return "" if is_generic or len(key) < 3 or re.search(r"\d", key) else key


def _cells(layout: Layout, row: Group) -> list[str]:
    members = layout.screen.members(row)
    return [each.name[:LONGEST_CELL] for each in members if each.role in ("text", "link", "item", "heading")]


def _row_name(layout: Layout, place: int, words: str) -> str:
    element, row = layout.elements[place], layout.rows[place]
    if row is None or "navigation" in layout.kinds[place]:
        return ""
    fellows = [set(_cells(layout, other)) for other in layout.series.get(row, ()) if other != row]
    cells = [cell for cell in _cells(layout, row) if literal(cell) and " | " not in cell]
    has_twins = len(layout.twins[element.role, layout.names[place]]) > 1
    is_record = element.role == "button" and any(row in rows for rows in layout.lists)
    if not (any(layout.columns[row.start : row.end]) or has_twins or is_record):
        return ""
    own = [cell for cell in cells if not any(cell in other for other in fellows)]
    said = set(lexicon.specific(words)) - set(layout.names[place])
    named = [cell for cell in own if said & set(stems(cell))] or [cell for cell in own if mentions(words, cell)]
    return " | ".join((named or own)[:1] or cells[:3])


def _in_row(target: Target, layout: Layout, place: int) -> bool:
    row = layout.rows[place]
    cells = {cell.casefold() for cell in _cells(layout, row)} if row and target.row else set()
    return all(cell.casefold() in cells for cell in target.row.split(" | ") if cell)


def _peers(target: Target, layout: Layout) -> list[int]:
    """Controls of the target's kind in its row and frame."""
    kin = next(
        (kin for kin in (_PRESSED, TOGGLE_ROLES, FIELD_ROLES - TOGGLE_ROLES) if target.role in kin), {target.role}
    )
    places = (place for place, each in enumerate(layout.elements) if each.role in kin)
    return [
        place
        for place in places
        if bool(layout.elements[place].site) == bool(target.frame)
        and (_in_row(target, layout, place) if target.row else not _is_in_table(layout, place))
    ]


def _is_in_table(layout: Layout, place: int) -> bool:
    return bool(layout.rows[place] and layout.columns[place]) and "navigation" not in layout.kinds[place]


def _named(target: Target, layout: Layout) -> list[int]:
    elements = enumerate(layout.elements)
    places = [at for at, each in elements if each.role == target.role and _same(each.name, target.name)]
    places = [at for at in places if _in_row(target, layout, at)]
    places = [at for at in places if _same(_frame(layout.screen, layout.elements[at]), target.frame)]
    return [at for at in places if _same(_section(layout, at), target.section)]


def _distinct(layout: Layout, places: list[int]) -> list[int]:
    return list({layout.elements[at].effect or at: at for at in reversed(places)}.values())[::-1]


def _one(target: Target, layout: Layout, places: list[int]) -> Element | None:
    places = sorted(_distinct(layout, places))
    nth, count = map(int, (target.nth or "1/1").split("/"))
    return layout.elements[places[nth - 1]] if len(places) == count >= nth else None


def _likeness(model: StepModel, name: str, others: set[str]) -> dict[str, float]:
    """The weaker of the two directions counts too: "Save and close" means "Save", but not the other way."""
    names = sorted(others, key=lambda other: -float(model.encoder.sketch(other) @ model.encoder.sketch(name)))[:40]
    there, back = (model.encoder.compare(pairs) for pairs in ([(name, n) for n in names], [(n, name) for n in names]))
    return {other: (max(both) + 2 * min(both)) / 3 for other, *both in zip(names, there, back, strict=True)}


def _renamed(model: StepModel, target: Target, layout: Layout) -> Element | None:
    """The same control under another name, role or heading."""
    if len(_named(target, layout)) > 1 or target.nth:
        return None
    places, unlike = _peers(target, layout), {name.casefold() for name in target.unlike.split(" | ")}
    if target.key:
        places += [at for at, each in enumerate(layout.elements) if each.role == "link" and _key(each) == target.key]
    # While its section stands, what lies in another one is not the target.
    controls = (at for at, each in enumerate(layout.elements) if each.is_control)
    if target.section and any(_same(_section(layout, at), target.section) for at in controls):
        places = [at for at in places if _same(_section(layout, at), target.section)]
    places = [at for at in places if not lexicon.are_opposed(target.name, layout.elements[at].name)]
    places = [at for at in dict.fromkeys(places) if layout.elements[at].name.casefold() not in unlike - {""}]

    def fitting(element: Element, scores: dict[str, float]) -> tuple[bool, ...]:
        key = _key(element)
        leads_elsewhere = target.role == element.role == "link" and bool(key and target.key) and key != target.key
        return (
            _same(element.name, target.name) and not leads_elsewhere,
            (bool(key) and key == target.key) or _keeps_name_in_markup(element, target),
            scores.get(element.name, 0) > SAME_MEANING
            and _numbers(element.name) == _numbers(target.name)
            and not leads_elsewhere,
        )

    scores = _likeness(model, target.name, {layout.elements[at].name for at in places})
    verdicts = {at: fitting(layout.elements[at], scores) for at in places}
    for test in range(3):
        if found := _distinct(layout, [at for at in places if verdicts[at][test]]):
            return layout.elements[found[0]] if len(found) == 1 else None
    return _record_link(target, layout, places)


def _keeps_name_in_markup(element: Element, target: Target) -> bool:
    return element.role in FIELD_ROLES and literal(target.name) in map(literal, element.hint.split("; "))


def _numbers(name: str) -> list[str]:
    """A count in brackets may change."""
    return re.findall(r"\d+", re.sub(r"\(\d+\)", "", name))


def _record_link(target: Target, layout: Layout, places: list[int]) -> Element | None:
    """A row that is known by another cell is opened by its first cell, whatever that says."""
    first = [at for at in places if _leads_row(layout, at) and layout.elements[at].role == target.role]
    return layout.elements[first[0]] if target.key == FIRST_CELL and len(first) == 1 else None


def _leads_row(layout: Layout, place: int) -> bool:
    row = layout.rows[place]
    return row is not None and _cells(layout, row)[:1] == [layout.elements[place].name]
