"""The user's own desktop, by its pixels. It is used only when asked for by name."""

import contextlib
import os
import sys
import threading
import time
from collections.abc import Callable

import mss
from PIL import Image, ImageChops

from deftly.contracts.device import Effect, Judge, Scope
from deftly.data.actions import Action
from deftly.data.errors import BadInput, Cancelled, DeviceLost, SetupError
from deftly.data.screen import Box, Screen
from deftly.devices.desktop.controls import Controls, Player, Transform

PANIC_KEY = "Ctrl+Alt+Q"
QUIET_SECONDS, GLANCE_SECONDS, SETTLE_SECONDS, LATE_SECONDS = 0.15, 0.03, 3, 1.0


class Monitor:
    """Captures one monitor, in memory. 1 is the first."""

    def __init__(self, number: int = 1) -> None:
        if sys.platform == "linux" and (
            os.environ.get("XDG_SESSION_TYPE") == "wayland" or os.environ.get("WAYLAND_DISPLAY")
        ):
            raise SetupError(
                "Wayland lets no program see or drive the desktop. Use --app for a sandbox, or an X11 session."
            )
        if sys.platform == "darwin":
            from deftly.devices.desktop.portable import require_permission

            require_permission("Screen Recording")
        try:
            with mss.MSS() as screens:
                monitors = screens.monitors[1:]
        except mss.ScreenShotError as error:
            raise SetupError(f"The desktop can't be reached: {str(error).rstrip('.')}. Check DISPLAY.") from None
        if not 1 <= number <= len(monitors):
            sizes = ", ".join(f"{place}: {each['width']}×{each['height']}" for place, each in enumerate(monitors, 1))
            raise BadInput(f"There is no monitor {number}. The monitors are {sizes}.")
        self._area = area = monitors[number - 1]
        self.box = Box(0, 0, area["width"], area["height"]).moved(area["left"], area["top"])

    def capture(self) -> Image.Image:
        try:
            with mss.MSS() as screens:
                shot = screens.grab(self._area)
        except mss.ScreenShotError as error:
            raise DeviceLost(f"The screen can't be captured: {error}") from None
        return Image.frombuffer("RGB", shot.size, shot.bgra, "raw", "BGRX", 0, 1)


class HostDevice:
    """Its screens are empty until sight is added."""

    def __init__(self, monitor: int = 1) -> None:
        self._monitor, self._panic, self._closing = Monitor(monitor), threading.Event(), contextlib.ExitStack()
        self._screen, self._acted_at = Screen((), title=f"monitor {monitor}", size=self._monitor.capture().size), 0.0
        controls = _Stoppable(self._controls(), self._require_calm)
        self._player = Player(controls, Transform(self._screen.size, self._monitor.box), self._settle)

    def observe(self, scope: Scope) -> Screen:
        self._require_calm()
        return self._screen

    def perform(self, action: Action, scope: Scope, seconds: float | None = None) -> Effect:
        self._require_calm()
        self._player.play(action)
        self._settle()
        self._acted_at = time.monotonic()
        return Effect(self._screen, self._screen)

    def screenshot(self) -> Image.Image:
        return self._monitor.capture()

    def await_change(self, seconds: float, *, only_if_busy: bool) -> bool:
        return self._changes_within(
            min(seconds, self._acted_at + LATE_SECONDS - time.monotonic()) if only_if_busy else seconds
        )

    def confine(self, judge: Judge, *, every_request: bool) -> None:
        """Nothing confines the user's own desktop."""

    def close(self) -> None:
        self._closing.close()

    def _controls(self) -> Controls:
        if sys.platform == "linux":
            from deftly.devices.desktop.host_x11 import open_controls
        else:
            from deftly.devices.desktop.portable import open_controls
        return open_controls(self._closing, self._panic.set, self._settle)

    def _require_calm(self) -> None:
        if self._panic.is_set():
            raise Cancelled(f"{PANIC_KEY} was pressed, so this session makes no more input.")

    def _settle(self) -> None:
        deadline = time.monotonic() + SETTLE_SECONDS
        while self._changes_within(QUIET_SECONDS) and time.monotonic() < deadline:
            pass

    def _changes_within(self, seconds: float) -> bool:
        deadline, first = time.monotonic() + seconds, self.screenshot()
        while time.monotonic() < deadline and not self._panic.wait(GLANCE_SECONDS):
            changed = ImageChops.difference(first, self.screenshot()).getbbox()
            if changed and changed[2] - changed[0] > 4:
                return True
        return False


class _Stoppable:
    """After the panic key nothing more is pressed, even halfway through a text. What is held is still let go."""

    def __init__(self, controls: Controls, require_calm: Callable[[], None]) -> None:
        self._controls, self._require_calm = controls, require_calm

    def move(self, x: int, y: int) -> None:
        self._require_calm()
        self._controls.move(x, y)

    def button(self, name: str, is_down: bool) -> None:
        self._require_calm() if is_down else None
        self._controls.button(name, is_down)

    def wheel(self, across: int, down: int) -> None:
        self._controls.wheel(across, down)

    def key(self, name: str, is_down: bool) -> None:
        self._require_calm() if is_down else None
        self._controls.key(name, is_down)

    def write(self, text: str) -> None:
        for start in range(0, len(text), 16):
            self._require_calm()
            self._controls.write(text[start : start + 16])
