"""Desktop programs in a sandbox, as a device."""

import asyncio
import atexit
import contextlib
import os
import socket
import time
from collections.abc import Coroutine, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import xcffib
from PIL import Image

from deftly.contracts.changes import quote
from deftly.contracts.device import Effect, Judge, Scope
from deftly.contracts.tracking import Tracker
from deftly.data import actions
from deftly.data.actions import Action
from deftly.data.errors import ActionFailed, DeviceLost, SetupError
from deftly.data.screen import Box, Element, Screen
from deftly.devices.desktop import settling, windows
from deftly.devices.desktop.atspi import ANSWER_SECONDS, Trees
from deftly.devices.desktop.controls import Player, Transform
from deftly.devices.desktop.isolation import Access
from deftly.devices.desktop.programs import Program
from deftly.devices.desktop.sandbox import COOKIE_KIND, SIZE, Sandbox
from deftly.devices.desktop.viewer import Viewer
from deftly.devices.desktop.x11 import Window, XServer
from deftly.devices.desktop.xtest import XControls
from deftly.devices.owner import OwnThread
from deftly.devices.points import at_points, target_of

T = TypeVar("T")
VIEW = Box(0, 0, *SIZE)
WINDOW_SECONDS = 60
# A program that has done nothing for this long is not going to open a window.
IDLE_START_SECONDS = 10
# How long after an action a timer may still bring its result.
LATE_SECONDS = 1.0
GLANCE_SECONDS = 0.02
FOCUS_TRIES, CHOOSING_SECONDS = 2, 10


class DesktopDevice:
    def __init__(
        self, commands: Sequence[str], access: Access, *, show: bool = False, reads_trees: bool = True
    ) -> None:
        self._programs, self._home = [Program.of(command, access.shares) for command in commands], access.home
        self._reads_trees, self._tracker = reads_trees, Tracker()
        self._started: set[int] = set()
        self._open: list[Window | int] = []
        self._behind: dict[int, tuple[Element, ...]] = {}
        self._front, self._read_at, self._read_for, self._acted_at = windows.Front(Screen(()), []), 0.0, Scope(), 0.0
        self._closing = contextlib.ExitStack()
        atexit.register(self.close)
        try:
            self._build(access, show)
        except BaseException:
            self.close()
            raise
        self._launch(0)

    def await_start(self) -> None:
        """Raises SetupError unless the first program opens a window."""
        with self._watching():
            self._await_window(0)

    def observe(self, scope: Scope) -> Screen:
        with self._watching():
            self._server.listen()
            if self._server.painted >= self._read_at or scope.terms != self._read_for.terms:
                self._read_at, self._read_for = time.monotonic(), scope
                self._front = self._read(scope.terms or ())
            return replace(self._front.screen, whole=scope.whole)

    def perform(self, action: Action, scope: Scope, seconds: float | None = None) -> Effect:
        before, was_choosing, files = self.observe(scope), self._front.is_chooser, self._files()
        target = target_of(action, before)
        with self._watching():
            self._make(action, target, before, seconds)
            self._acted_at, self._read_at = time.monotonic(), 0
            if not isinstance(action, actions.Scroll):
                self._tracker.forget_unseen()
        after = self.observe(scope)
        is_choice = was_choosing and _chooses(action, target)
        # A chooser looks at the file first, and closes a little later.
        while (
            is_choice
            and self._front.is_chooser
            and after.title == before.title
            and self.await_change(LATE_SECONDS, only_if_busy=True)
        ):
            after = self.observe(scope)
            if time.monotonic() > self._acted_at + CHOOSING_SECONDS:
                break
        notes = ["a file chooser opened"] * (self._front.is_chooser and not was_choosing)
        if isinstance(action, actions.Press) and action.keys.lower().endswith(("+c", "+x")):
            notes.append(f"the clipboard holds {quote(self._server.clipboard())}")
        saved = tuple(file for file, stamp in self._files().items() if files.get(file) != stamp)
        notes += [f"saved {file.name}" for file in saved]
        is_refused = (
            is_choice
            and self._front.is_chooser
            and (_words(before) == _words(after) or isinstance(action, actions.Upload))
        )
        return Effect(
            before,
            after,
            tuple(notes),
            fault="the file chooser is still open" * is_refused,
            typed=_typed(action, target, after),
            files=saved,
        )

    def screenshot(self) -> Image.Image:
        return Image.frombuffer("RGB", SIZE, self._frame(), "raw", "BGRX", 0, 1)

    def await_change(self, seconds: float, *, only_if_busy: bool) -> bool:
        with self._watching():
            if only_if_busy and not self._sandbox.is_working():
                seconds = min(seconds, self._acted_at + LATE_SECONDS - time.monotonic())
            if changed := self._server.until(lambda: self._server.painted >= self._read_at, seconds):
                self._settle()
            return changed

    def confine(self, judge: Judge, *, every_request: bool) -> None:
        """The sandbox is the confinement."""

    def close(self) -> None:
        atexit.unregister(self.close)
        # A program may still be writing the file that the last action asked for.
        if self._acted_at and time.monotonic() < self._acted_at + LATE_SECONDS:
            with contextlib.suppress(DeviceLost), self._watching():
                self._settle(LATE_SECONDS, settling.PUT_OFF_SECONDS)
        self._acted_at = 0
        self._closing.close()

    def _build(self, access: Access, show: bool) -> None:
        async def start() -> Sandbox:
            return Sandbox(access, len(self._programs))

        closing, self._owner = self._closing, OwnThread()
        closing.callback(self._owner.stop)
        access.home.mkdir(exist_ok=True)
        self._sandbox = sandbox = self._owner.start(start()).result()
        closing.callback(sandbox.close)
        with socket.socket(socket.AF_UNIX) as line:
            line.connect(str(sandbox.path(f"/tmp/.X11-unix/X{sandbox.display}")))
            self._server = XServer(xcffib.Connection(fd=line.detach(), auth=COOKIE_KIND + b":" + sandbox.cookie))
        closing.callback(self._disconnect)
        self._pixels = closing.enter_context(sandbox.path(f"{sandbox.run}/Xvfb_screen0").open("rb"))
        self._settle = settling.Settler(self._server, sandbox.is_working, sandbox.is_asleep)
        self._player = Player(XControls(self._server.connection, self._settle), Transform(SIZE, VIEW), self._settle)
        self._trees = self._await(Trees.open(f"{sandbox.run}/session", sandbox.path))
        closing.callback(lambda: self._await(self._trees.close()))
        if show:
            closing.callback(Viewer(SIZE, self._frame).close)

    def _disconnect(self) -> None:
        with contextlib.suppress(xcffib.XcffibException):
            self._server.connection.disconnect()

    def _frame(self) -> bytes:
        """Xvfb keeps its screen in a file, as an XWD picture whose pixels come last."""
        count = SIZE[0] * SIZE[1] * 4
        return os.pread(self._pixels.fileno(), count, max(os.fstat(self._pixels.fileno()).st_size - count, 0)).ljust(
            count
        )

    def _await(self, work: Coroutine[Any, Any, T]) -> T:
        return self._owner.start(asyncio.wait_for(work, ANSWER_SECONDS)).result()

    @contextlib.contextmanager
    def _watching(self) -> Iterator[None]:
        if self._pixels.closed:
            raise DeviceLost("The session is closed.")
        try:
            yield
        except (settling.Hung, TimeoutError):
            number = self._owner_of(self._server.windows()[-1])
            raise DeviceLost(f"{self._programs[number].name} has stopped answering.{self._output(number)}") from None
        except (xcffib.ConnectionException, OSError, EOFError):
            raise DeviceLost("The sandbox's desktop has ended.") from None

    def _make(self, action: Action, target: Element | None, before: Screen, seconds: float | None) -> None:
        match action:
            case actions.SwitchTab(number):
                self._switch(number)
            case actions.CloseTab():
                self._server.ask_to_close(self._server.front())
            case actions.Upload(path):
                self._choose(path, target, before)
            case actions.Type(_, text) if target:
                self._type(target, text, before)
            case actions.Scroll(_, "") if self._front.scrollers:
                self._play(
                    action, Element("", "image", "", box=max(self._front.scrollers, key=lambda box: box.area)), before
                )
            case _:
                self._play(action, target, before)
        is_answer = target is not None and target.role == "button" and before.group_of(target, "dialog") is not None
        may_be_put_off = is_answer or isinstance(action, actions.Type | actions.Write | actions.Press | actions.Upload)
        self._settle(seconds, settling.PUT_OFF_SECONDS if may_be_put_off else settling.QUIET_SECONDS)

    def _play(self, action: Action, target: Element | None, screen: Screen) -> None:
        popups = self._server.popups() if target else []
        is_menu = any(group.kind == "menu" for group in screen.groups) or any(
            "treeless" in each.states for each in screen.elements
        )
        if target and popups and not is_menu and target.role != "option":
            # A list of suggestions would swallow the click.
            self._player.play(actions.Press("Escape"))
            self._settle()
        for place, part in enumerate(at_points(action, target, screen)):
            if place:
                self._settle()
            self._player.play(part)

    def _type(self, field: Element, text: str, screen: Screen) -> None:
        """Keys go only to a field that is seen to have the focus, since they would overwrite whatever else has it."""
        if not text.isprintable() and "multiline" not in field.states:
            raise ActionFailed("a line break or tab would leave this field")
        for _ in range(FOCUS_TRIES):
            self._play(at_points(actions.Type(field.ref, ""), field, screen)[0], field, screen)
            self._settle()
            self._read_at = 0
            screen = self.observe(self._read_for)
            if (field := screen.get(field.ref) or field) and "focused" in field.states:
                break
        else:
            raise ActionFailed("it did not take the focus, so nothing was typed")
        # In a cell, Delete drops what is suggested to complete the text, and Enter is how the cell takes it.
        entry: list[Action] = [actions.Write(text), actions.Press("Delete, Enter")] if text else []
        in_cell: list[Action] = [actions.Press("Delete"), *entry]
        for part in in_cell if "cell" in field.states else [actions.Write(text, "all")]:
            self._player.play(part)
            self._settle()

    def _choose(self, path: str, target: Element | None, screen: Screen) -> None:
        if target:
            self._play(actions.Click(target.ref), target, screen)
            self._settle()
            screen = self.observe(Scope())
        if not self._front.is_chooser:
            raise ActionFailed("no file chooser is open")
        fields = [
            each for each in screen.elements if each.role in ("textbox", "combobox") and "name" in each.name.lower()
        ]
        if fields:
            self._play(actions.Type("", path), fields[0], screen)
        else:
            self._player.play(actions.Press("Ctrl+L"))
            self._settle(quiet=settling.PUT_OFF_SECONDS)
            self._player.play(actions.Write(path))
        self._settle(quiet=settling.PUT_OFF_SECONDS)
        self._player.play(actions.Press("Enter"))

    def _switch(self, number: str) -> None:
        if not number.isdecimal() or not 0 < int(number) <= len(self._open):
            raise ActionFailed(f"there is no window {number}")
        if isinstance(chosen := self._open[int(number) - 1], Window):
            self._server.activate(chosen.id)
        else:
            self._launch(chosen)
            self._await_window(chosen)

    def _launch(self, number: int) -> None:
        self._sandbox.launch(number, self._programs[number].command)
        self._started.add(number)

    def _await_window(self, number: int) -> None:
        began = worked = time.monotonic()
        name = self._programs[number].name
        while not any(each.kind != "splash" and self._owner_of(each) == number for each in self._server.windows()):
            if status := self._sandbox.status_of(number):
                self._started.discard(number)
                raise SetupError(f"{name} ended with status {status} before it opened a window.{self._output(number)}")
            now = time.monotonic()
            worked = now if self._sandbox.is_working(number) else worked
            has_left = status == 0 and not self._sandbox.processes_of(number)
            if has_left or now - worked > IDLE_START_SECONDS or now - began > WINDOW_SECONDS:
                raise SetupError(f"{name} {'ended and ' * has_left}opened no window.{self._output(number)}")
            self._server.until(lambda: False, GLANCE_SECONDS)
        self._settle()
        self._acted_at = time.monotonic()

    def _owner_of(self, window: Window) -> int:
        """A window that names no process is taken for that of the program that was started last."""
        number = self._sandbox.program_of(window.pid)
        return number if number in self._started and number is not None else max(self._started, default=0)

    def _output(self, number: int) -> str:
        return f" It printed: {quote(said[-190:])}" if (said := self._sandbox.output_of(number)) else ""

    def _read(self, terms: Sequence[str]) -> windows.Front:
        stack = self._server.windows()
        for number in sorted(self._started):
            if status := self._sandbox.status_of(number):
                self._started.discard(number)
                raise DeviceLost(f"{self._programs[number].name} crashed with status {status}.{self._output(number)}")
        front, top = windows.Front(Screen(()), []), stack[-1] if stack else None
        if top and self._reads_trees:
            front = self._await(windows.read_front(self._trees, top, self._server.popups(), VIEW, terms))
        screen = front.screen
        if top:
            self._behind = {each.id: self._behind.get(each.id, ()) for each in stack} | {
                top.id: screen.elements + screen.covered
            }
            if top.parent or top.kind == "dialog":
                screen = windows.as_dialog(
                    screen, self._behind.get(top.parent or stack[max(len(stack) - 2, 0)].id, ()) * (len(stack) > 1)
                )
        mains = sorted(
            (each for each in stack if not each.parent and each.kind != "splash"),
            key=lambda each: (self._owner_of(each), each.id),
        )
        owners = [*map(self._owner_of, mains)]
        self._open = [*mains, *(number for number in range(len(self._programs)) if number not in owners)]
        programs = [
            self._programs[number] for number in (*owners, *(each for each in self._open if isinstance(each, int)))
        ]
        titles = [
            _titled(each.title if isinstance(each, Window) else "not open", program)
            for each, program in zip(self._open, programs, strict=True)
        ]
        current = next((each for each in reversed(stack) if each in mains), None)
        screen = replace(
            screen,
            title=top.title if top else "",
            size=SIZE,
            tabs=tuple(titles),
            tab=mains.index(current) + 1 if current else 0,
            tab_hints=tuple(program.about for program in programs),
            clipboard=self._server.clipboard() if "clipboard" in terms else None,
            partial=bool(front.scrollers),
        )
        return front._replace(screen=self._tracker.follow(screen))

    def _files(self) -> dict[Path, tuple[int, int]]:
        """What programs have saved in the private home."""
        found: dict[Path, tuple[int, int]] = {}
        for folder, folders, names in os.walk(self._home):
            folders[:] = [name for name in folders if not name.startswith(".")]
            for file in (Path(folder, name) for name in names if not name.startswith(".")):
                with contextlib.suppress(OSError):
                    found |= {} if file.is_symlink() else {file: (file.stat().st_mtime_ns, file.stat().st_size)}
        return found


def _chooses(action: Action, target: Element | None) -> bool:
    is_enter = isinstance(action, actions.Press) and action.keys.endswith("Enter")
    return (
        is_enter
        or isinstance(action, actions.DoubleClick | actions.Upload)
        or (target is not None and "submit" in target.states)
    )


def _words(screen: Screen) -> list[str]:
    return [each.name for each in screen.elements]


def _titled(title: str, program: Program) -> str:
    return title if program.name.lower() in title.lower() else f"{program.name}: {title}"


def _typed(action: Action, target: Element | None, after: Screen) -> str | None:
    """Of a password only the length can be read back, and of a formula only that it gives something."""
    if not isinstance(action, actions.Type) or not target:
        return None
    now = after.get(target.ref)
    if "cell" in target.states:
        return action.text if now and now.value and action.text.startswith("=") else now.value if now else ""
    if now and "password" in now.states:
        return action.text if now.effect == f"length {len(action.text)}" else ""
    return None
