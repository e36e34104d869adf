"""Carry out each action on a tab, with real input events wherever the browser takes them."""

import asyncio
import contextlib
import re
import time
from dataclasses import dataclass
from typing import Any

from deftly.contracts.device import NATIVE_LIST
from deftly.data import actions
from deftly.data.actions import Action
from deftly.data.errors import ActionFailed, BadInput
from deftly.data.keys import chord, modifiers
from deftly.devices.browser import pointer
from deftly.devices.browser.frames import Frame
from deftly.devices.browser.pointer import Point
from deftly.devices.browser.tab import Tab

NAVIGATION_SECONDS = 30
CHOOSER_SECONDS = 3
SEEK_SECONDS = 45
DRAG_MOVES = 6
LONGEST_KEYED_TEXT = 200
ASSIGNED_INPUTS = frozenset({"date", "time", "datetime-local", "month", "week", "color", "range"})
_NEEDS = {
    actions.Type: "typing",
    actions.Upload: "chooser",
    actions.Hover: "sight",
    actions.Reveal: "sight",
    actions.Scroll: "nothing",
    actions.Seek: "nothing",
}


def needs(action: Action) -> str:
    """What the action asks of its element."""
    return _NEEDS.get(type(action), "use")


@dataclass(frozen=True)
class Gesture:
    tab: Tab
    frame: Frame
    point: Point
    input_type: str

    async def make(self, action: Action) -> tuple[str, ...]:
        """Returns notes of what the screen won't show."""
        cdp = self.tab.cdp
        match action:
            case actions.Click() | actions.Check() | actions.Uncheck():
                await pointer.click(cdp, self.point)
            case actions.ClickAt(x, y, button, count, keys):
                await pointer.click(cdp, Point(x=int(x), y=int(y)), button, int(count), modifiers(keys))
                return (NATIVE_LIST,) if await self._call("hasOpenList") else ()
            case actions.HoverAt(x, y):
                await pointer.hover(cdp, Point(x=int(x), y=int(y)))
            case actions.MouseAt(_, _, state):
                await self.tab.page.mouse.move(*action.point)
                await (self.tab.page.mouse.down if state == "down" else self.tab.page.mouse.up)()
            case actions.Hold(keys, seconds):
                await self.tab.page.keyboard.press(chord(keys), delay=1000 * float(seconds))
            case actions.ScrollAt(x, y, across, down, keys):
                await pointer.wheel(cdp, Point(x=int(x), y=int(y)), int(across), int(down), modifiers(keys))
            case actions.DragAt(_, keys):
                await self._drag_along(action.points, modifiers(keys))
            case actions.Write(text, over):
                await self._write(text, bool(over))
            case actions.DoubleClick():
                await pointer.click(cdp, self.point, count=2)
            case actions.RightClick():
                await pointer.click(cdp, self.point, "right")
            case actions.Hover():
                await pointer.hover(cdp, self.point)
            case actions.Type(ref, text) if self.input_type in ASSIGNED_INPUTS:
                await self._call("assign", ref=ref, text=text)
            case actions.Type(ref, text):
                await self._type(ref, text)
            case actions.Press(keys, ref):
                pressed = [chord(each) for each in keys.split(", ")]
                if ref:
                    await self._call("focus", ref=ref)
                for each in pressed:
                    await self.tab.page.keyboard.press(each)
            case actions.Select(ref, option):
                await self._call("select", ref=ref, option=option)
            case actions.Upload(path, ref):
                await self._upload(path, ref)
            case actions.Scroll(direction, ref):
                moved = await self._call("scroll", ref=ref, direction=direction)
                return (f"scrolled {direction}" if moved else f"can't scroll {direction} any further",)
            case actions.Seek(ref, text):
                ending = await self._call("seek", ref=ref, words=text.split(), milliseconds=SEEK_SECONDS * 1000)
                if ending == "unfinished":
                    raise ActionFailed(f"the list's end was not reached in {SEEK_SECONDS} s. Filter it first")
                return ("found it" if ending == "found" else "reached the end without finding it",)
            case actions.Reveal():
                return ("it is in view",)
            case actions.Drag(_, onto):
                await self._drag(onto)
            case actions.Navigate(url):
                await self._navigate(url)
            case actions.Back() | actions.Forward():
                await travel(self.tab, -1 if isinstance(action, actions.Back) else 1)
            case actions.Reload():
                self.tab.expect_navigation()
                await cdp.send("Page.reload")
        return ()

    async def _call(self, command: str, **arguments: Any) -> Any:
        return await self.tab.call(self.frame, command, **arguments)

    async def _type(self, ref: str, text: str) -> None:
        keyboard = self.tab.page.keyboard
        await pointer.click(self.tab.cdp, self.point)
        await self._call("focus", ref=ref, selectAll=True)
        if not text:
            await keyboard.press("Delete")
            return
        # The last character is a keystroke, for fields that listen to keys. A line break would send the form.
        bulk, last = (text[:-1], text[-1]) if text[-1].isprintable() else (text, "")
        if bulk:
            await keyboard.insert_text(bulk)
        await keyboard.type(last)
        held = await self._call("value", ref=ref)
        if held not in (None, text) and text.isprintable() and len(text) <= LONGEST_KEYED_TEXT:
            # Input masks take one key at a time.
            await self._call("focus", ref=ref, selectAll=True)
            await keyboard.type(text)

    async def _write(self, text: str, is_over_all: bool) -> None:
        keyboard = self.tab.page.keyboard
        if is_over_all:
            await keyboard.press("ControlOrMeta+a")
        if is_over_all and not text:
            await keyboard.press("Delete")
        await (keyboard.type if len(text) <= LONGEST_KEYED_TEXT else keyboard.insert_text)(text)

    async def _drag_along(self, points: list[tuple[int, int]], keys: list[str]) -> None:
        mouse, keyboard = self.tab.page.mouse, self.tab.page.keyboard
        async with contextlib.AsyncExitStack() as held:
            for key in keys:
                await keyboard.down(key)
                held.push_async_callback(keyboard.up, key)
            await mouse.move(*points[0])
            await mouse.down()
            held.push_async_callback(mouse.up)
            for point in points[1:]:
                await mouse.move(*point, steps=DRAG_MOVES)

    async def _upload(self, path: str, ref: str) -> None:
        tab = self.tab
        if ref:
            tab.chooser = None
            if not await self._call("openChooser", ref=ref):
                await pointer.click(tab.cdp, self.point)
            await tab.news.until(lambda: tab.chooser, time.monotonic() + CHOOSER_SECONDS)
        chooser, tab.chooser = tab.chooser, None
        if chooser is None:
            raise ActionFailed("no file chooser opened")
        await chooser.set_files(path)

    async def _drag(self, onto: str) -> None:
        mouse, start, frame = self.tab.page.mouse, self.point, await self.tab.frame_of(onto)
        await self.tab.call(frame, "check", ref=onto)
        await mouse.move(start["x"], start["y"])
        await mouse.down()
        try:
            # A drag begins only after a few pixels, and must begin before the page scrolls to its end.
            await mouse.move(start["x"] + 6, start["y"] + 6, steps=2)
            end = await self.tab.point_in_viewport(frame, await self.tab.call(frame, "locate", ref=onto))
            for move in range(1, DRAG_MOVES + 2):
                share = min(move / DRAG_MOVES, 1)
                await mouse.move(
                    start["x"] + (end["x"] - start["x"]) * share, start["y"] + (end["y"] - start["y"]) * share
                )
                # Sortable lists ignore moves while their rows slide.
                await self._call("settle", milliseconds=1000)
        finally:
            await mouse.up()

    async def _navigate(self, url: str) -> None:
        try:
            async with asyncio.timeout(NAVIGATION_SECONDS):
                reply = await self.tab.cdp.send("Page.navigate", {"url": url})
        except TimeoutError:
            await self.tab.cdp.send("Page.stopLoading")
            raise _unreachable(url, "") from None
        # A download or a guard aborts a navigation, and an error status may come with no page.
        if reply.get("errorText", "") not in ("", "net::ERR_ABORTED", "net::ERR_HTTP_RESPONSE_CODE_FAILURE"):
            raise _unreachable(url, reply["errorText"])


async def travel(tab: Tab, distance: int) -> None:
    history = await tab.cdp.send("Page.getNavigationHistory")
    place = history["currentIndex"] + distance
    if not 0 <= place < len(history["entries"]) or history["entries"][place]["url"] == "about:blank":
        raise ActionFailed(f"there is no {'earlier' if distance < 0 else 'later'} page")
    tab.expect_navigation()
    await tab.cdp.send("Page.navigateToHistoryEntry", {"entryId": history["entries"][place]["id"]})


def _unreachable(url: str, reason: str) -> BadInput:
    code = re.search(r"net::(\w+)", reason)
    cause = code[1].removeprefix("ERR_").replace("_", " ").lower() if code else "no answer in time"
    return BadInput(f"Can't open {url}: {cause}. Check the address, and that its server is running.")
