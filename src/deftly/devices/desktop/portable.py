"""Input and the panic key on macOS and Windows, through pynput."""

import contextlib
import ctypes
import re
import sys
from collections.abc import Callable

from pynput import keyboard, mouse

from deftly.data.errors import SetupError
from deftly.devices.desktop.controls import Controls

_KEYS = {"Control": "ctrl", "Meta": "cmd", "Escape": "esc", "ContextMenu": "menu"}
_CHECKS = {"Screen Recording": "CGPreflightScreenCaptureAccess", "Accessibility": "AXIsProcessTrusted"}


def require_permission(name: str) -> None:
    """Without it, macOS shows only the wallpaper and drops input, and says nothing."""
    check = ctypes.CDLL("/System/Library/Frameworks/ApplicationServices.framework/ApplicationServices")[_CHECKS[name]]
    check.restype = ctypes.c_bool
    if not check():
        raise SetupError(f"Allow your terminal in System Settings > Privacy & Security > {name}, and start it again.")


def open_controls(closing: contextlib.ExitStack, panic: Callable[[], None], let_work: Callable[[], None]) -> Controls:
    if sys.platform == "darwin":
        require_permission("Accessibility")
    closing.enter_context(keyboard.GlobalHotKeys({"<ctrl>+<alt>+q": panic}))
    return PortableControls()


class PortableControls:
    def __init__(self) -> None:
        self._mouse, self._keyboard = mouse.Controller(), keyboard.Controller()

    def move(self, x: int, y: int) -> None:
        self._mouse.position = x, y

    def button(self, name: str, is_down: bool) -> None:
        (self._mouse.press if is_down else self._mouse.release)(mouse.Button[name])

    def wheel(self, across: int, down: int) -> None:
        self._mouse.scroll(across, -down)

    def key(self, name: str, is_down: bool) -> None:
        theirs = _KEYS.get(name) or re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name.removeprefix("Arrow")).lower()
        self._keyboard.touch(name if len(name) == 1 else keyboard.Key[theirs], is_down)

    def write(self, text: str) -> None:
        self._keyboard.type(text)
