"""A window on the user's own display that mirrors the sandbox. It takes no input, so it can't disturb a run."""

import contextlib
import threading
from collections.abc import Callable
from typing import Any

import xcffib
from xcffib import xproto

from deftly.data.errors import SetupError

FRAME_SECONDS = 0.08
BAND = 40
TITLE = b"Deftly sandbox"


class Viewer:
    def __init__(self, size: tuple[int, int], frame: Callable[[], bytes]) -> None:
        try:
            self._connection: Any = xcffib.connect()
        except xcffib.ConnectionException:
            raise SetupError("There is no display to show it on: set DISPLAY, or leave out --show.") from None
        self._size, self._frame, self._stopped = size, frame, threading.Event()
        self._thread = threading.Thread(target=self._mirror, name="deftly-viewer", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._stopped.set()
        self._thread.join()
        self._connection.disconnect()

    def _mirror(self) -> None:
        connection, core, (width, height) = self._connection, self._connection.core, self._size
        screen, window, pen = (
            connection.get_setup().roots[connection.pref_screen],
            connection.generate_id(),
            connection.generate_id(),
        )
        core.CreateWindow(
            0, window, screen.root, 0, 0, width, height, 0, 0, 0, xproto.CW.EventMask, [xproto.EventMask.Exposure]
        )
        core.ChangeProperty(0, window, xproto.Atom.WM_NAME, xproto.Atom.STRING, 8, len(TITLE), TITLE)
        core.CreateGC(pen, window, 0, [])
        core.MapWindow(window)
        shown = b""
        # The user may close the window. The run goes on.
        with contextlib.suppress(xcffib.XcffibException):
            while not self._stopped.wait(FRAME_SECONDS):
                while connection.poll_for_event():
                    shown = b""
                frame = self._frame()
                for top in range(0, height, BAND):
                    rows = slice(top * width * 4, (top + BAND) * width * 4)
                    if (band := frame[rows]) != shown[rows]:
                        core.PutImage(
                            xproto.ImageFormat.ZPixmap,
                            window,
                            pen,
                            width,
                            len(band) // (width * 4),
                            0,
                            top,
                            0,
                            screen.root_depth,
                            len(band),
                            band,
                        )
                connection.flush()
                shown = frame
