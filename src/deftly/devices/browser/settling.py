"""Wait for all that an action started: navigations, the page's own work, new tabs and downloads."""

import contextlib
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from playwright.async_api import Error as PlaywrightError

from deftly.contracts.device import Scope
from deftly.data.errors import ActionFailed
from deftly.data.screen import Screen
from deftly.devices.browser import downloads, gestures
from deftly.devices.browser.connection import Connection, Options
from deftly.devices.browser.frames import DocumentGone, Frame
from deftly.devices.browser.gate import Gate
from deftly.devices.browser.reading import Reader
from deftly.devices.browser.tab import Interrupted, Tab
from deftly.devices.browser.tabs import Tabs

SETTLE_SECONDS = 15
# How long after its first sign a download is given to begin.
DOWNLOAD_SECONDS = 0.5


@dataclass
class Outcome:
    """`screen` is None while a native dialog is open."""

    screen: Screen | None = None
    notes: list[str] = field(default_factory=list)
    signs: list[str] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    fault: str = ""
    denial: str = ""
    typed: str | None = None
    settled: bool = True
    choosing: bool = False


class Settling:
    def __init__(self, tabs: Tabs, reader: Reader, gate: Gate, connection: Connection, options: Options) -> None:
        self._tabs, self._reader, self._gate, self._connection, self._options = tabs, reader, gate, connection, options

    async def settle(self, scope: Scope, frame: Frame | None = None, typed_ref: str = "") -> Outcome:
        outcome, deadline, origin = Outcome(), time.monotonic() + SETTLE_SECONDS, self._tabs.current
        while True:
            tab = self._tabs.current
            await tab.loaded(deadline)
            if tab.dialog:
                return outcome
            if tab.is_loading and tab.main.id in tab.navigating:
                await tab.cdp.send("Page.stopLoading")
                outcome.fault = f"the page did not answer within {SETTLE_SECONDS} s"
            try:
                if frame and frame.parent:
                    inner, frame = frame, None
                    self._take(await self._work_ended(tab, inner, deadline, field=typed_ref), outcome)
                    continue
                reply = await self._work_ended(
                    tab, tab.main, deadline, field=typed_ref, scope=self._reader.request(scope)
                )
                outcome.screen = await self._reader.read(tab, tab.main, scope, reply["screen"])
                if tab.is_loading and time.monotonic() < deadline:
                    continue
                self._take(reply, outcome)
                if not await self._moved_on(tab, origin, reply, outcome, deadline):
                    return outcome
            except (DocumentGone, Interrupted):
                outcome.screen = None
            except PlaywrightError:
                if not tab.page.is_closed():
                    raise

    async def _work_ended(self, tab: Tab, frame: Frame, deadline: float, **arguments: Any) -> Any:
        return await tab.call(frame, "settle", milliseconds=(deadline - time.monotonic()) * 1000, **arguments)

    def _take(self, reply: dict[str, Any], outcome: Outcome) -> None:
        outcome.notes += reply["notes"]
        outcome.signs += reply["signs"]
        outcome.fault = outcome.fault or reply["fault"]
        outcome.typed = outcome.typed if reply["typed"] is None else reply["typed"]
        outcome.choosing |= reply["choosing"]
        outcome.settled &= reply["settled"]

    async def _moved_on(self, tab: Tab, origin: Tab, reply: dict[str, Any], outcome: Outcome, deadline: float) -> bool:
        """Deal with what came of the action beyond its page. Returns whether another page is now in view."""
        tabs, denials = self._tabs, self._gate.denials
        if reply["isPdf"]:
            await tab.call(tab.main, "savePdf")
        announced = reply["isPdf"] or reply["downloading"] or tab.opens_window
        if announced or tab.left_nowhere:
            limit = deadline if announced else time.monotonic() + DOWNLOAD_SECONDS
            await tabs.news.until(lambda: tab.downloads or tabs.opened or any(each.frame_id for each in denials), limit)
        for denial in denials:
            if denial.frame_id == tab.main.id or (denial.frame_id and tab.opens_window):
                outcome.denial = denial.reason
            else:
                outcome.notes.append(f"blocked a request: {denial.reason}")
        denials.clear()
        tab.opens_window = tab.left_nowhere = False
        await self._save_downloads(tab, outcome)
        if reply["isPdf"]:
            return await self._leave(tab, origin)
        while tabs.opened:
            with contextlib.suppress(PlaywrightError):
                if outcome.denial:
                    await tabs.opened.pop(0).close()
                    continue
                new = await tabs.add(tabs.opened.pop(0))
                if self._options.borrowed:
                    await self._connection.prepare(new.page)
        return tabs.current is not tab

    async def _save_downloads(self, tab: Tab, outcome: Outcome) -> None:
        while tab.downloads:
            saved = await downloads.save(tab.downloads.pop(0), self._options.downloads)
            if isinstance(saved, Path):
                outcome.files.append(saved)
                outcome.notes.append(f"downloaded {saved.name} ({saved.stat().st_size:,} bytes) to {saved}")
            else:
                outcome.fault = saved

    async def _leave(self, tab: Tab, origin: Tab) -> bool:
        """Nothing can be done in a PDF viewer."""
        if tab is not origin:
            await tab.page.close()
            return True
        try:
            await gestures.travel(tab, -1)
        except ActionFailed:
            await tab.cdp.send("Page.navigate", {"url": "about:blank"})
        return True
