"""A pointer and a keyboard, and how actions at points are played on them."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Protocol

from deftly.data import actions
from deftly.data.actions import Action
from deftly.data.errors import ActionFailed
from deftly.data.keys import chord, keys_in, modifiers
from deftly.data.screen import Box

# A turn of the wheel moves about this far.
NOTCH, MOST_NOTCHES = 100, 200
DRAG_MOVES = 8
# Toolkits take two clicks this close in time for a double one.
DOUBLE_CLICK_SECONDS = 0.45
_BACK = {actions.Back: "Alt+ArrowLeft", actions.Forward: "Alt+ArrowRight", actions.Reload: "F5"}


class Controls(Protocol):
    """Keys are named as in `deftly.data.keys`."""

    def move(self, x: int, y: int) -> None: ...

    def button(self, name: str, is_down: bool) -> None: ...

    def wheel(self, across: int, down: int) -> None: ...

    def key(self, name: str, is_down: bool) -> None: ...

    def write(self, text: str) -> None: ...


@dataclass(frozen=True)
class Transform:
    """The one way from a picture's pixels to the pointer's coordinates, whatever the monitor's place and density."""

    picture: tuple[int, int]
    monitor: Box

    def __call__(self, x: int, y: int) -> tuple[int, int]:
        (width, height), monitor = self.picture, self.monitor
        if not (0 <= x < width and 0 <= y < height):
            raise ActionFailed(f"the point {x}, {y} is outside the screen of {width}×{height}")
        return monitor.x0 + int((x + 0.5) * monitor.width / width), monitor.y0 + int(
            (y + 0.5) * monitor.height / height
        )


class Player:
    def __init__(self, controls: Controls, transform: Transform, let_work: Callable[[], object]) -> None:
        """`let_work` waits until the program has taken in the input so far."""
        self._controls, self._transform, self._let_work = controls, transform, let_work
        self._clicked = (0.0, (-100, -100))

    def play(self, action: Action) -> None:
        controls = self._controls
        match action:
            case actions.ClickAt(_, _, button, count, keys):
                self._reach(self._transform(*action.point))
                with self._holding(modifiers(keys)):
                    for is_down in (True, False) * int(count):
                        controls.button(button, is_down)
            case actions.HoverAt():
                controls.move(*self._transform(*action.point))
            case actions.MouseAt(_, _, state):
                controls.move(*self._transform(*action.point))
                controls.button("left", state == "down")
            case actions.ScrollAt(_, _, across, down, keys):
                controls.move(*self._transform(*action.point))
                with self._holding(modifiers(keys)):
                    controls.wheel(_notches(int(across)), _notches(int(down)))
            case actions.DragAt(_, keys):
                with self._holding(modifiers(keys)):
                    self._drag([self._transform(*point) for point in action.points])
            case actions.Write(text, over):
                self._write(text, bool(over))
            case actions.Press(keys):
                self._press([chord(each) for each in keys.split(", ")])
            case actions.Hold(keys, seconds):
                with self._holding(keys_in(chord(keys))):
                    time.sleep(float(seconds))
            case actions.Back() | actions.Forward() | actions.Reload():
                self._press([_BACK[type(action)]])
            case actions.Wait():
                pass
            case _:
                raise ActionFailed("a desktop doesn't take that action")

    def _reach(self, point: tuple[int, int]) -> None:
        """Two separate clicks on one spot must not merge into a double click."""
        when, where = self._clicked
        if max(abs(point[0] - where[0]), abs(point[1] - where[1])) < 6:
            time.sleep(max(when + DOUBLE_CLICK_SECONDS - time.monotonic(), 0))
        self._controls.move(*point)
        self._clicked = time.monotonic(), point

    def _drag(self, points: list[tuple[int, int]]) -> None:
        self._reach(points[0])
        self._controls.button("left", True)
        try:
            for (x0, y0), (x1, y1) in pairwise(points):
                for move in range(1, DRAG_MOVES + 1):
                    self._controls.move(x0 + (x1 - x0) * move // DRAG_MOVES, y0 + (y1 - y0) * move // DRAG_MOVES)
                    self._let_work()
        finally:
            self._controls.button("left", False)

    def _write(self, text: str, is_over_all: bool) -> None:
        if is_over_all:
            # Ctrl+A is Home in Tk. These select everything in every toolkit but Apple's.
            self._press(
                ["Meta+a"] if sys.platform == "darwin" else ["Control+End", "End", "Control+Shift+Home", "Shift+Home"]
            )
            self._press(["Backspace"] * (not text))
        self._controls.write(text.replace("\r\n", "\n"))

    def _press(self, chords: Sequence[str]) -> None:
        for each in chords:
            with self._holding(keys_in(each)):
                pass

    @contextlib.contextmanager
    def _holding(self, keys: Sequence[str]) -> Iterator[None]:
        with contextlib.ExitStack() as held:
            for key in keys:
                self._controls.key(key, True)
                held.callback(self._controls.key, key, False)
            yield


def _notches(pixels: int) -> int:
    return min(max(round(abs(pixels) / NOTCH), 1), MOST_NOTCHES) * ((pixels > 0) - (pixels < 0))
