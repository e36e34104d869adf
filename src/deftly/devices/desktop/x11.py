"""An X server's windows, its repaints and its clipboard."""

import contextlib
import select
import struct
import time
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import xcffib
import xcffib.damage
from xcffib import xproto

from deftly.data.screen import Box

# A repaint no wider than this is a caret's.
CARET_WIDTH = 4
LONGEST_PROPERTY = 1 << 20
CLIPBOARD_SECONDS = 2
_TO_MANAGER = xproto.EventMask.SubstructureRedirect | xproto.EventMask.SubstructureNotify


class Window(NamedTuple):
    id: int
    title: str
    box: Box
    pid: int
    # The window that it is a dialog of, or 0.
    parent: int
    kind: str


class XServer:
    def __init__(self, connection: Any) -> None:
        self.connection, self.core = connection, connection.core
        self.root = connection.get_setup().roots[connection.pref_screen].root
        self.atom = cache(lambda name: int(self.core.InternAtom(False, len(name), name).reply().atom))
        self.painted = 0.0
        self._pings, self._answered, self._has_selection = 0, 0, False
        damage = connection(xcffib.damage.key)
        damage.QueryVersion(1, 1).reply()
        damage.Create(connection.generate_id(), self.root, xcffib.damage.ReportLevel.RawRectangles)
        # Toolkits answer a ping to one mask or the other.
        answers = xproto.EventMask.SubstructureNotify | xproto.EventMask.StructureNotify
        self.core.ChangeWindowAttributes(self.root, xproto.CW.EventMask, [answers])
        connection.flush()

    def listen(self, seconds: float = 0) -> None:
        """Take in what has happened, waiting this long at most if nothing has."""
        self.connection.flush()
        if not self._drain() and seconds > 0:
            select.select([self.connection.get_file_descriptor()], [], [], seconds)
            self._drain()

    def until(self, is_so: Callable[[], object], seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        self.listen()
        while not is_so():
            if (left := deadline - time.monotonic()) <= 0:
                return False
            self.listen(left)
        return True

    def windows(self) -> list[Window]:
        """From the bottom of the stack."""
        return [*filter(None, map(self._window, self._numbers(self.root, "_NET_CLIENT_LIST_STACKING")))]

    def front(self) -> int:
        return [0, *self._numbers(self.root, "_NET_CLIENT_LIST_STACKING")][-1]

    def popups(self) -> list[Window]:
        """Open menus and lists, which the window manager doesn't manage."""
        children = list(self.core.QueryTree(self.root).reply().children)
        shown = []
        for child, asked in zip(children, [*map(self.core.GetWindowAttributes, children)], strict=True):
            with contextlib.suppress(xcffib.Error):
                state = asked.reply()
                is_drawn = (
                    state.map_state == xproto.MapState.Viewable and state._class == xproto.WindowClass.InputOutput
                )
                shown += [child] * (is_drawn and state.override_redirect)
        frames = {self._frame_of(window) for window in self._numbers(self.root, "_NET_CLIENT_LIST_STACKING")}
        found = filter(None, (self._window(child) for child in shown if child not in frames))
        return [
            each
            for each in found
            if each.kind != "tooltip" and min(each.box.width, each.box.height) > 8 and each.box.x1 > 0
        ]

    def activate(self, window: int) -> None:
        self._send(self.root, _TO_MANAGER, window, "_NET_ACTIVE_WINDOW", 2)

    def ask_to_close(self, window: int) -> None:
        self._send(self.root, _TO_MANAGER, window, "_NET_CLOSE_WINDOW", 0, 2)

    def ping(self, window: int) -> Callable[[], bool] | None:
        """A program answers once it has dealt with the input before. Returns whether it has, or None if it can't."""
        if self.atom("_NET_WM_PING") not in self._numbers(window, "WM_PROTOCOLS"):
            return None
        number = self._pings = self._pings + 1
        self._send(window, 0, window, "WM_PROTOCOLS", self.atom("_NET_WM_PING"), number, window)
        return lambda: self._answered >= number or window not in self._numbers(self.root, "_NET_CLIENT_LIST_STACKING")

    def clipboard(self) -> str:
        taker, self._has_selection = self.connection.generate_id(), False
        self.core.CreateWindow(0, taker, self.root, 0, 0, 1, 1, 0, xproto.WindowClass.InputOnly, 0, 0, [])
        self.core.ConvertSelection(taker, self.atom("CLIPBOARD"), self.atom("UTF8_STRING"), self.atom("CLIPBOARD"), 0)
        self.until(lambda: self._has_selection, CLIPBOARD_SECONDS)
        text = self._bytes(taker, "CLIPBOARD").decode(errors="replace")
        self.core.DestroyWindow(taker)
        return text

    def _drain(self) -> bool:
        has_heard = False
        while True:
            try:
                if (event := self.connection.poll_for_event()) is None:
                    return has_heard
            except xcffib.Error:
                # A window went away under a request.
                continue
            has_heard = True
            if isinstance(event, xcffib.damage.NotifyEvent) and event.area.width > CARET_WIDTH:
                self.painted = time.monotonic()
            elif isinstance(event, xproto.ClientMessageEvent) and event.data.data32[0] == self.atom("_NET_WM_PING"):
                self._answered = max(self._answered, event.data.data32[1] * (event.data.data32[1] <= self._pings))
            self._has_selection |= isinstance(event, xproto.SelectionNotifyEvent)

    def _window(self, window: int) -> Window | None:
        try:
            size, corner = (
                self.core.GetGeometry(window).reply(),
                self.core.TranslateCoordinates(window, self.root, 0, 0).reply(),
            )
        except xcffib.Error:
            return None
        title = self._bytes(window, "_NET_WM_NAME").decode(errors="replace") or self._bytes(window, "WM_NAME").decode(
            "latin-1"
        )
        pid, parent, kind = (
            next(iter(self._numbers(window, name)), 0)
            for name in ("_NET_WM_PID", "WM_TRANSIENT_FOR", "_NET_WM_WINDOW_TYPE")
        )
        named = next(
            (
                name
                for name in ("dialog", "tooltip", "splash")
                if kind == self.atom(f"_NET_WM_WINDOW_TYPE_{name.upper()}")
            ),
            "",
        )
        return Window(
            window, title, Box(0, 0, size.width, size.height).moved(corner.dst_x, corner.dst_y), pid, parent, named
        )

    def _frame_of(self, window: int) -> int:
        with contextlib.suppress(xcffib.Error):
            while (parent := self.core.QueryTree(window).reply().parent) not in (self.root, 0):
                window = parent
        return window

    def _bytes(self, window: int, name: str) -> bytes:
        try:
            return bytes(
                self.core.GetProperty(False, window, self.atom(name), 0, 0, LONGEST_PROPERTY).reply().value.buf()
            )
        except xcffib.Error:
            return b""

    def _numbers(self, window: int, name: str) -> list[int]:
        held = self._bytes(window, name)
        return list(struct.unpack_from(f"={len(held) // 4}I", held))

    def _send(self, to: int, mask: int, window: int, kind: str, *numbers: int) -> None:
        client_message, padded = 33, (*numbers, 0, 0, 0, 0, 0)[:5]
        self.core.SendEvent(
            False, to, mask, struct.pack("=BBHII5I", client_message, 32, 0, window, self.atom(kind), *padded)
        )
        self.connection.flush()
