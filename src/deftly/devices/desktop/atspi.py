"""Read accessibility trees over D-Bus: only what is showing, and all of a level at once."""

import asyncio
import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, IntFlag
from pathlib import Path
from typing import Any

from dbus_fast import Message, MessageType
from dbus_fast.aio import MessageBus

from deftly.data.screen import Box

Address = tuple[str, str]
ANSWER_SECONDS = 10
# Asking a larger container for its children hangs some programs. A spreadsheet claims two thousand million.
MOST_CHILDREN = 600
# More would fill the socket, which the library takes for a broken one.
MOST_IN_FLIGHT = 100
LONGEST_TEXT = 200_000
MOST_ROWS, MOST_COLUMNS = 80, 40
LABELLED_BY = 2
_ROOT = ("org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root")
_NOTHING = "/org/a11y/atspi/null"


class Role(IntEnum):
    """AT-SPI's numbers, for the roles that matter here."""

    ALERT, CANVAS, CHECK_BOX, CHECK_MENU_ITEM, COLUMN_HEADER, COMBO_BOX, DIALOG, DRAWING_AREA = (
        2,
        6,
        7,
        8,
        10,
        11,
        16,
        18,
    )
    FILE_CHOOSER, FILLER, FRAME, ICON, IMAGE, LABEL, LIST, LIST_ITEM, MENU, MENU_BAR = (
        19,
        20,
        23,
        26,
        27,
        29,
        31,
        32,
        33,
        34,
    )
    MENU_ITEM, PAGE_TAB, PANEL, PASSWORD, POPUP_MENU, BUTTON, RADIO, RADIO_MENU_ITEM = 35, 37, 39, 40, 41, 43, 44, 45
    ROW_HEADER, SCROLL_BAR, SCROLL_PANE, SEPARATOR, SLIDER, SPIN_BUTTON, STATUS_BAR, TABLE = (
        47,
        48,
        49,
        50,
        51,
        52,
        54,
        55,
    )
    CELL, TABLE_COLUMN_HEADER, TERMINAL, TEXT, TOGGLE_BUTTON, TOOL_BAR, TOOL_TIP, TREE = 56, 57, 60, 61, 62, 63, 64, 65
    TREE_TABLE, WINDOW, PARAGRAPH, ENTRY, HEADING, LINK, TREE_ITEM, NOTIFICATION = 66, 69, 73, 79, 83, 88, 91, 101
    INFO_BAR, STATIC, MENU_BUTTON, SWITCH, ROOT_PANE = 102, 116, 129, 130, 46


class State(IntFlag):
    ACTIVE, CHECKED, EDITABLE, EXPANDABLE, EXPANDED, FOCUSED, MULTI_LINE = (
        1 << bit for bit in (1, 4, 7, 9, 10, 12, 17)
    )
    PRESSED, SELECTED, SENSITIVE, SHOWING, VERTICAL, MANAGES_DESCENDANTS = (
        1 << bit for bit in (20, 23, 24, 25, 29, 31)
    )
    INVALID, IS_DEFAULT = 1 << 36, 1 << 39


TABLES = frozenset({Role.TABLE, Role.TREE_TABLE, Role.TREE})
TYPED = frozenset({Role.TEXT, Role.ENTRY, Role.PASSWORD, Role.SPIN_BUTTON, Role.PARAGRAPH, Role.TERMINAL})
_LABELLED = TYPED | {Role.COMBO_BOX, Role.SLIDER, Role.SWITCH}


@dataclass
class Node:
    address: Address
    role: int
    states: int
    box: Box
    name: str = ""
    description: str = ""
    # Its text, value or choice.
    text: str = ""
    label: str = ""
    # A cell's row and column.
    place: tuple[int, int] | None = None
    children: list["Node"] = field(default_factory=list)

    def family(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.family()


def cell_name(row: int, column: int) -> str:
    letters = ""
    while column >= 0:
        letters, column = chr(ord("A") + column % 26) + letters, column // 26 - 1
    return f"{letters}{row + 1}"


class Gone(Exception):
    """The object has no such interface, or no longer exists."""


class Trees:
    def __init__(self, bus: MessageBus) -> None:
        self._bus, self._room = bus, asyncio.Semaphore(MOST_IN_FLIGHT)
        self._terms: Sequence[str] = ()

    @staticmethod
    async def open(session_socket: str, outside: Callable[[str], Path]) -> "Trees":
        """`outside` says where a path of the sandbox can be reached."""
        session = await MessageBus(f"unix:path={outside(session_socket)}").connect()
        try:
            (address,) = await Trees(session).call(("org.a11y.Bus", "/org/a11y/bus"), "org.a11y.Bus.GetAddress")
        finally:
            session.disconnect()
        path = address.removeprefix("unix:path=").partition(",")[0]
        return Trees(await MessageBus(f"unix:path={outside(path)}").connect())

    async def close(self) -> None:
        self._bus.disconnect()
        with contextlib.suppress(Exception):
            await self._bus.wait_for_disconnect()

    async def call(self, address: Address, method: str, signature: str = "", *arguments: object) -> list[Any]:
        interface, _, member = (method if method.startswith("org.") else f"org.a11y.atspi.{method}").rpartition(".")
        async with self._room:
            reply = await self._bus.call(
                Message(*address, interface, member, signature=signature, body=[*arguments], validate=False)
            )
        if reply is None or reply.message_type is MessageType.ERROR:
            raise Gone
        return reply.body

    async def windows(self, pid: int) -> list[Node]:
        """The showing top levels of a process, without their contents."""
        found: list[Node] = []
        for program in await self._children(_ROOT):
            with contextlib.suppress(Gone):
                daemon = ("org.freedesktop.DBus", "/org/freedesktop/DBus")
                if await self.call(daemon, "org.freedesktop.DBus.GetConnectionUnixProcessID", "s", program[0]) == [pid]:
                    found += await self._nodes(await self._children(program), None)
        return found

    async def read(self, window: Node, view: Box, terms: Sequence[str]) -> Node | None:
        """A spreadsheet's cell gets its name if it holds something, or `terms` ask for it."""
        self._terms = terms
        return next(iter(await self._nodes([window.address], view)), None)

    async def _nodes(self, addresses: Sequence[Address], view: Box | None) -> list[Node]:
        return [*filter(None, await asyncio.gather(*(self._node(address, view) for address in addresses)))]

    async def _node(self, address: Address, view: Box | None) -> Node | None:
        """With no view, only the node itself."""
        try:
            ((low, high),) = await self.call(address, "Accessible.GetState")
            if not low & State.SHOWING:
                return None
            (role,), box, name, count = await asyncio.gather(
                self.call(address, "Accessible.GetRole"), self._box(address),
                self._property(address, "Accessible.Name"), self._property(address, "Accessible.ChildCount"),
            )  # fmt: skip
            node = Node(address, role, low | high << 32, box, name)
            # A bar with no height is a hidden copy, with hundreds of entries.
            if view is not None and (box.height or role != Role.MENU_BAR):
                await asyncio.gather(self._describe(node), self._descend(node, count, view))
        except Gone:
            return None
        return node

    async def _describe(self, node: Node) -> None:
        address = node.address
        with contextlib.suppress(Gone):
            if node.role in TYPED or (node.role in (Role.LABEL, Role.STATIC, Role.CELL) and not node.name):
                node.text = await self._text(address)
            elif node.role == Role.SLIDER:
                node.text = f"{await self._property(address, 'Value.CurrentValue'):g}"
            elif node.role == Role.SCROLL_BAR:
                node.text = str(await self._property(address, "Value.MaximumValue"))
            elif node.role == Role.COMBO_BOX:
                (chosen,) = await self.call(address, "Selection.GetSelectedChild", "i", 0)
                node.text = await self._property(chosen, "Accessible.Name")
        with contextlib.suppress(Gone):
            if node.role in _LABELLED or (node.role in (Role.BUTTON, Role.TOGGLE_BUTTON) and len(node.name) < 2):
                node.description = await self._property(address, "Accessible.Description")
                (relations,) = await self.call(address, "Accessible.GetRelationSet")
                for label in [targets[0] for kind, targets in relations if kind == LABELLED_BY and targets][:1]:
                    node.label = await self._property(label, "Accessible.Name")

    async def _descend(self, node: Node, count: int, view: Box) -> None:
        if node.role in TABLES:
            with contextlib.suppress(Gone):
                node.children = await self._cells(node, node.box.within(view))
                return
        if 0 < count <= MOST_CHILDREN:
            node.children = await self._nodes(await self._children(node.address), view)

    async def _cells(self, table: Node, view: Box) -> list[Node]:
        """Only those in view, found from the first of them. The row of a header is -1."""
        at = table.address
        rows, columns = await asyncio.gather(self._property(at, "Table.NRows"), self._property(at, "Table.NColumns"))
        first_row, first_column = await self._corner(table, view) if rows > MOST_ROWS else (0, 0)

        async def cell(row: int, column: int) -> Address:
            asked = ("Table.GetColumnHeader", "i", column) if row < 0 else ("Table.GetAccessibleAt", "ii", row, column)
            return tuple((await self.call(at, *asked))[0])

        async def in_view(places: list[tuple[int, int]]) -> dict[tuple[int, int], Box]:
            async def box_of(place: tuple[int, int]) -> Box:
                return await self._box(await cell(*place))

            boxes = zip(places, await asyncio.gather(*map(box_of, places), return_exceptions=True), strict=True)
            return {place: box for place, box in boxes if isinstance(box, Box) and box.area > 0}

        down = await in_view([(row, first_column) for row in range(first_row, min(first_row + MOST_ROWS, rows))])
        shown = [row for (row, _), box in down.items() if view.y0 <= box.centre[1] < view.y1]
        wanted = range(first_column, min(first_column + MOST_COLUMNS, columns))
        is_sheet = columns > MOST_COLUMNS
        if not is_sheet and not shown and not down:
            # Its first column is hidden.
            shown = list(range(first_row, min(first_row + MOST_ROWS, rows)))
        across = await in_view([(shown[0], column) for column in wanted]) if is_sheet and shown else {}

        async def read(row: int, column: int) -> Node | None:
            with contextlib.suppress(Gone):
                if (address := await cell(row, column))[1] == _NOTHING:
                    return None
                if is_sheet:
                    # Few calls for each cell, since its box follows from its row and column.
                    x, y, text = across[shown[0], column], down[row, first_column], await self._text(address)
                    is_wanted = text or cell_name(row, column).lower() in self._terms
                    focus = (await self.call(address, "Accessible.GetState"))[0][0] & State.FOCUSED if is_wanted else 0
                    states, box = State.EDITABLE | State.SENSITIVE | focus, Box(x.x0, y.y0, x.x1, y.y1)
                    return Node(
                        address,
                        Role.CELL,
                        states,
                        box,
                        cell_name(row, column) * bool(is_wanted),
                        text=text,
                        place=(row, column),
                    )
                if node := await self._node(address, view):
                    node.place = row, column
                return node
            return None

        kept = (
            [column for (_, column), box in across.items() if view.x0 <= box.centre[0] < view.x1]
            if is_sheet
            else wanted
        )
        return [
            *filter(
                None,
                await asyncio.gather(
                    *(read(row, column) for row in [*[-1] * (not is_sheet), *shown] for column in kept)
                ),
            )
        ]

    async def _corner(self, table: Node, view: Box) -> tuple[int, int]:
        """The first cell in view. A header may lie above it."""
        for y in range(view.y0 + 3, min(view.y0 + 90, view.y1), 14):
            with contextlib.suppress(Gone):
                (found,) = await self.call(table.address, "Component.GetAccessibleAtPoint", "iiu", view.x0 + 5, y, 0)
                row, column = await self._place(table.address, tuple(found))
                if row >= 0:
                    return max(row - 2, 0), max(column, 0)
        return 0, 0

    async def _place(self, table: Address, cell: Address) -> tuple[int, int]:
        (index,) = await self.call(cell, "Accessible.GetIndexInParent")
        (row,), (column,) = [
            await self.call(table, f"Table.Get{part}AtIndex", "i", index) for part in ("Row", "Column")
        ]
        return row, column

    async def _children(self, address: Address) -> list[Address]:
        return [
            (name, path) for name, path in (await self.call(address, "Accessible.GetChildren"))[0] if path != _NOTHING
        ]

    async def _box(self, address: Address) -> Box:
        ((x, y, width, height),) = await self.call(address, "Component.GetExtents", "u", 0)
        return Box(x, y, x + width, y + height)

    async def _text(self, address: Address) -> str:
        return str((await self.call(address, "Text.GetText", "ii", 0, -1))[0][:LONGEST_TEXT])

    async def _property(self, address: Sequence[str], name: str) -> Any:
        interface, _, member = f"org.a11y.atspi.{name}".rpartition(".")
        return (
            await self.call((address[0], address[1]), "org.freedesktop.DBus.Properties.Get", "ss", interface, member)
        )[0].value
