"""An accessibility tree as a screen."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from deftly.contracts.arranging import arranged
from deftly.contracts.captions import captioned
from deftly.contracts.splicing import spliced
from deftly.data.screen import FIELD_ROLES, MASK, Box, Element, Group, Screen
from deftly.devices.desktop.atspi import TABLES, TYPED, Node, Role, State

SMALLEST_CANVAS = 60
_ROLES: dict[int, str] = {
    **dict.fromkeys((Role.BUTTON, Role.TOGGLE_BUTTON, Role.MENU_BUTTON), "button"),
    **dict.fromkeys((Role.MENU, Role.MENU_ITEM, Role.CHECK_MENU_ITEM, Role.RADIO_MENU_ITEM), "menuitem"),
    **dict.fromkeys((Role.LIST_ITEM, Role.TREE_ITEM, Role.CELL), "item"),
    **dict.fromkeys((Role.LABEL, Role.STATIC, Role.STATUS_BAR), "text"),
    **{Role.CHECK_BOX: "checkbox", Role.RADIO: "radio", Role.SWITCH: "switch", Role.SLIDER: "slider"},
    **{Role.PAGE_TAB: "tab", Role.LINK: "link", Role.HEADING: "heading"},
}
_STATES = {
    State.CHECKED: "checked",
    State.FOCUSED: "focused",
    State.EXPANDED: "expanded",
    State.INVALID: "invalid",
    State.IS_DEFAULT: "submit",
}
_NOTICES = (Role.ALERT, Role.INFO_BAR, Role.NOTIFICATION)
_MENUS = (Role.MENU, Role.POPUP_MENU)


class Reading:
    """One window's elements."""

    def __init__(self, window: Node, view: Box) -> None:
        _realign(window)
        self._tables: dict[str, Screen] = {}
        self.menus: list[Element] = []
        # Boxes that scroll, and so may hold more.
        self.scrollers: list[Box] = []
        ordered, groups = arranged(captioned(_with_labels_said_once([*self._elements(window, view, "")])))
        self.screen = Screen(ordered, groups)
        for ref, table in self._tables.items():
            self.screen = spliced(self.screen, ref, table, "table")

    def _elements(self, node: Node, view: Box, tone: str) -> Iterator[Element]:
        role, box = node.role, node.box.within(view)
        if role in (Role.TOOL_TIP, Role.SEPARATOR, Role.SCROLL_BAR):
            return
        if role in _MENUS or role == Role.COMBO_BOX or (role == Role.MENU_ITEM and node.children):
            self._open_menu(node, "option" if role == Role.COMBO_BOX else "menuitem")
        if role in TABLES and any(child.place for child in node.children):
            self._tables[ref := f"table{len(self._tables)}"] = self._table(node, box)
            yield Element(ref, "image", "", box=box)
        elif box.area and (element := _element(node, box, tone)):
            yield element
            if role == Role.PAGE_TAB or (role == Role.TOGGLE_BUTTON and node.states & State.EXPANDED):
                yield from (each for child in node.children for each in self._elements(child, view, tone))
        elif (
            role in (Role.CANVAS, Role.DRAWING_AREA)
            and not node.children
            and min(box.width, box.height) > SMALLEST_CANVAS
        ):
            yield Element("", "image", node.name or "canvas", box=box, states=frozenset({"opaque"}))
        elif role not in _MENUS:
            is_scrolled = any(
                each.role == Role.SCROLL_BAR and each.states & State.VERTICAL and float(each.text or 0) > 0
                for each in node.children
            )
            self.scrollers += [box] * (
                is_scrolled
                and not any(_is_sheet(each) or (each.role in TYPED and each in node.children) for each in node.family())
            )
            tone = tone or _tone(node)
            for child in node.children:
                yield from self._elements(child, box if role == Role.SCROLL_PANE else view, tone)

    def _open_menu(self, node: Node, role: str) -> None:
        """An open menu lies outside its window, and outside the item that opened it."""
        for child in node.children:
            if child.role in (*_MENUS, Role.LIST) and (
                not child.name or child.box.height > 2 * node.box.height or role == "option"
            ):
                self._open_menu(child, role)
            elif (
                child.role not in TYPED
                and _ROLES.get(child.role) in ("menuitem", "item")
                and child.box.area
                and child.name
            ):
                states = _states(child) | ({"expanded"} if child.children else set())
                self.menus.append(Element("", role, _tidy(child.name), box=child.box, states=states - {"selected"}))
                self._open_menu(child, role)

    def _table(self, table: Node, view: Box) -> Screen:
        cells = [
            each
            for each in table.children
            if each.place and view.holds(each.box.within(view).centre) and each.box.within(view).area
        ]
        rows = [[*row] for _, row in groupby(cells, lambda cell: cell.place and cell.place[0])]
        if is_sheet := _is_sheet(table):
            self.scrollers += [view] * bool(
                rows and (rows[0][0].place != (0, 0) or any(cell.text for cell in rows[-1]))
            )
            rows = [kept for row in rows if (kept := [cell for cell in row if cell.name])]
        heads = (
            rows[0]
            if rows and (_is_header(rows[0], rows[1:]) if is_sheet else rows[0][0].place and rows[0][0].place[0] < 0)
            else []
        )
        columns = {cell.place[1]: _tidy(cell.text or cell.name) for cell in heads if cell.place}
        elements: list[Element] = []
        groups: list[Group] = []
        for row in rows:
            first = len(elements)
            for cell in row:
                start = len(elements)
                elements += _in_cell(cell, view, is_sheet, row is heads)
                name = columns.get(cell.place[1], "") if cell.place and row is not heads else ""
                groups += [Group("cell", start, len(elements), name)] * (
                    len(elements) > start and (bool(columns) or len(row) > 1)
                )
            elements[first:] = elements[first:] if is_sheet or row is heads else _as_record(elements[first:])
            groups += [Group("header" if row is heads else "row", first, len(elements))] * (len(elements) > first)
        if is_sheet and not elements:
            elements = [Element("", "text", "(empty sheet)", box=view)]
        return Screen(tuple(elements), (*groups, Group("table" if columns else "list", 0, len(elements))))


def _realign(node: Node) -> None:
    """A pane as large as its parent lies where its parent does. LibreOffice leaves its menu bar's height out."""
    for child in node.children:
        if child.role == Role.ROOT_PANE and (child.box.width, child.box.height) == (node.box.width, node.box.height):
            across, down = node.box.x0 - child.box.x0, node.box.y0 - child.box.y0
            for each in child.family():
                each.box = each.box.moved(across, down)
        _realign(child)


def _with_labels_said_once(elements: list[Element]) -> list[Element]:
    names = {each.name for each in elements if each.role in FIELD_ROLES}
    return [
        replace(each, states=each.states | {"label"})
        if each.role == "text" and each.name.rstrip(": ") in names
        else each
        for each in elements
    ]


def _is_sheet(node: Node) -> bool:
    return (
        node.role in TABLES
        and bool(node.children)
        and bool(node.children[0].states & State.EDITABLE)
        and not node.children[0].states & State.SHOWING
    )


def _is_header(row: list[Node], others: list[list[Node]]) -> bool:
    return bool(others) and len(row) > 1 and all(cell.text[:1].isalpha() for cell in row)


def _in_cell(cell: Node, view: Box, is_sheet: bool, is_head: bool) -> Iterator[Element]:
    # Drawn in, so that neighbours stay apart when only their boxes are known.
    box = cell.box.within(view)
    box = box._replace(x0=box.x0 + min(7, box.width // 4), x1=box.x1 - min(7, box.width // 4))
    if is_sheet:
        yield Element("", "textbox", cell.name, cell.text, box, frozenset({"cell"}) | _states(cell), "cell")
    elif words := " ".join(dict.fromkeys(filter(None, (_tidy(each.name or each.text) for each in cell.family())))):
        yield Element("", "button" if is_head else "item", words, box=box, states=_states(cell) - {"disabled"})
    elif any(each.states & State.CHECKED for each in cell.family()):
        yield Element("", "checkbox", "", box=box, states=frozenset({"checked"}))


def _as_record(cells: list[Element]) -> list[Element]:
    """A click on any of its cells does the same, so a row is offered through its first."""
    words = [each for each in cells if each.role == "item"]
    effect = f"row at {words[0].box.x0}, {words[0].box.y0}" if words else ""
    plain = {each: replace(each, role="text", states=frozenset({"clickable"})) for each in words[1:]}
    return [replace(plain.get(each, each), effect=effect) if each in words else each for each in cells]


def _tidy(name: str) -> str:
    """Without its shortcut, or the markup that Qt allows in a tooltip."""
    return " ".join((re.sub(r"<[^>]*>", " ", name) if name.startswith("<p") else name).partition("\t")[0].split())


def _tone(node: Node) -> str:
    """A message box says what kind it is in its own name, or in its icon's."""
    if node.role not in _NOTICES:
        return ""
    said = " ".join(each.name.lower() for each in node.family() if each is node or each.role in (Role.ICON, Role.IMAGE))
    return "" if "question" in said else next((tone for tone in ("error", "warning") if tone in said), "neutral")


def _states(node: Node) -> frozenset[str]:
    found = {name for state, name in _STATES.items() if node.states & state}
    found |= {"disabled"} if not node.states & State.SENSITIVE else set()
    found |= (
        {"selected"}
        if node.states & State.SELECTED or (node.role == Role.PAGE_TAB and node.states & State.FOCUSED)
        else set()
    )
    found |= (
        {"collapsed"}
        if node.states & State.EXPANDABLE and not node.states & State.EXPANDED and node.role != Role.COMBO_BOX
        else set()
    )
    return frozenset(found)


def _element(node: Node, box: Box, tone: str) -> Element | None:
    """None for what only holds other things."""
    name, states, hint = _tidy(node.name), _states(node), _tidy(node.description)
    if node.role in TYPED or node.role == Role.COMBO_BOX:
        return _field(node, box)
    if (role := _ROLES.get(node.role)) is None or (node.role == Role.MENU and not name):
        return None
    if role == "text":
        text = " ".join((node.name or node.text).split())
        notice = frozenset({f"tone:{tone}"} if tone else ())
        return Element("", role, text, box=box, states=notice) if text and not node.children else None
    labels = [_tidy(each.name) for each in node.family() if each.role == Role.LABEL and each.name]
    if role == "item" and (
        not (name or labels)
        or any(each.role in TYPED or _ROLES.get(each.role) in ("checkbox", "switch") for each in node.family())
    ):
        return None
    name = name or " ".join(labels) or _tidy(node.label)
    if node.role == Role.TOGGLE_BUTTON and node.states & State.EXPANDABLE:
        # An expander spans what it holds, and only its title takes a click.
        box = box.within(Box(0, 0, 60, 20).moved(box.x0, box.y0))
    if node.role == Role.TOGGLE_BUTTON and states & {"checked"}:
        states = states - {"checked"} | {"selected"}
    if node.role in (Role.MENU, Role.MENU_ITEM):
        states = states - {"selected", "collapsed"} | {
            "expanded" if any(each.box.area for each in node.children) else "collapsed"
        }
    if not name and role == "button":
        drawn = " ".join(
            re.sub(r"-symbolic|[-_]", " ", each.name).strip()
            for each in node.family()
            if each.role in (Role.ICON, Role.IMAGE)
        )
        name, hint, states = (
            hint or drawn.strip(),
            "",
            states | {"icon"} | (set() if hint or drawn.strip() else {"wordless"}),
        )
    return Element("", role, name, node.text, box, states | (set() if name else {"unnamed"}), hint)


def _field(node: Node, box: Box) -> Element | None:
    entry = next((each for each in node.family() if each.role in TYPED and each.states & State.EDITABLE), None)
    label, name = (_tidy(text).rstrip(": ") for text in (node.label, node.name))
    if node.role == Role.COMBO_BOX:
        # Some toolkits give the choice as the name.
        value = entry.text if entry else node.text or name
        role, name = "textbox" if entry else "select", label or name * (name != value)
    elif entry or node.states & State.SENSITIVE == 0:
        role, value, name = "textbox", node.text, label or name * (name != _tidy(node.text))
    else:
        return Element("", "text", " ".join(node.text.split()), box=box) if node.text.strip() else None
    states = set(_states(node) - {"selected"} | (_states(entry) & {"focused"} if entry else set()))
    states |= {"multiline"} if node.states & State.MULTI_LINE else set()
    states |= set() if name else {"unnamed"}
    hint = _tidy(node.description)
    if node.role == Role.PASSWORD:
        return Element(
            "", role, name, value and MASK, box, frozenset({*states, "password"}), hint, effect=f"length {len(value)}"
        )
    return Element("", role, name, value, box, frozenset(states), hint)


def under_menus(screen: Screen, menus: list[Element]) -> Screen:
    """While a menu is open, a click anywhere else only closes it."""
    bar = [each for each in screen.elements if each.role == "menuitem"]
    covered = tuple(each for each in screen.elements if each.role != "menuitem")
    groups = (Group("menu", len(bar), len(bar) + len(menus)),)
    return replace(screen, elements=(*bar, *menus), groups=groups, covered=covered)
