"""Wait for the work that some input started: until the program has taken it in, and nothing is painted any more."""

import time
from collections.abc import Callable

from deftly.devices.desktop.x11 import XServer

# With nothing running, this much stillness is enough. Programs put off their answer to keys and dialogs with a timer.
QUIET_SECONDS, PUT_OFF_SECONDS = 0.03, 0.2
GLANCE_SECONDS = 0.01
# Something that is never still is an animation, once it has gone on this long. Later waits are then short.
ANIMATION_SECONDS, ANIMATED_SECONDS = 4, 0.4
HANG_SECONDS = 30


class Hung(Exception):
    pass


class Settler:
    def __init__(self, server: XServer, is_working: Callable[[], bool], is_asleep: Callable[[], bool]) -> None:
        self._server, self._is_working, self._is_asleep = server, is_working, is_asleep
        self._is_animated = False

    def __call__(self, seconds: float | None = None, quiet: float = QUIET_SECONDS) -> None:
        server, began = self._server, time.monotonic()
        self._await_answer(seconds)
        deadline, idle_glances = time.monotonic() + (ANIMATED_SECONDS if self._is_animated else ANIMATION_SECONDS), 0
        while (now := time.monotonic()) < deadline:
            if idle_glances >= 2 and now >= max(server.painted, began) + quiet:
                # A toolkit may start the work only after it has answered, when it has nothing else to do.
                self._await_answer(seconds)
                if (waited := time.monotonic() - now) < quiet and server.painted < now:
                    break
                began, deadline = time.monotonic(), deadline + waited
            server.until(lambda: False, GLANCE_SECONDS)
            idle_glances = 0 if self._is_working() else idle_glances + 1
        self._is_animated = now >= deadline and now - server.painted < ANIMATED_SECONDS

    def _await_answer(self, seconds: float | None) -> None:
        server, deadline = self._server, time.monotonic() + min(seconds or HANG_SECONDS, HANG_SECONDS)
        has_answered = (window := server.front()) and server.ping(window)
        # Tk can't be pinged, so its process is looked at.
        while not (server.until(has_answered, GLANCE_SECONDS * 10) if has_answered else not self._is_asleep()):
            if time.monotonic() > deadline:
                raise Hung
            server.until(lambda: False, GLANCE_SECONDS)
