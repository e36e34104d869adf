"""The browser as a device."""

import asyncio
import atexit
import base64
import contextlib
import io
import time
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Page

from deftly.contracts.device import Effect, Judge, Scope
from deftly.data import actions
from deftly.data.actions import Action, ref_of
from deftly.data.errors import ActionFailed, DeviceLost, StaleRef
from deftly.data.screen import Screen
from deftly.devices.browser import gestures
from deftly.devices.browser.connection import Connection, Options
from deftly.devices.browser.dialogs import Dialogs
from deftly.devices.browser.frames import DocumentGone, Frame
from deftly.devices.browser.gate import Gate
from deftly.devices.browser.reading import Reader
from deftly.devices.browser.settling import SETTLE_SECONDS, Outcome, Settling
from deftly.devices.browser.tab import Interrupted, Tab
from deftly.devices.browser.tabs import Tabs
from deftly.devices.owner import Owner, OwnThread, PageOwner

if TYPE_CHECKING:
    from PIL.Image import Image

T = TypeVar("T")
# Long enough for a large download.
ACTION_SECONDS = 600
ANSWER_SECONDS = 60
CLOSE_SECONDS = 15


class BrowserDevice:
    def __init__(self, options: Options = Options()) -> None:  # noqa: B008
        self._options = options
        self._owner: Owner = OwnThread() if options.page is None else PageOwner(options.page)
        self._connection, self._tabs = Connection(options), Tabs()
        self._reader, self._dialogs, self._gate = Reader(), Dialogs(), Gate(self._tabs.news)
        self._settling = Settling(self._tabs, self._reader, self._gate, self._connection, options)
        self._screen = Screen(())
        self._closed = False
        self._starting = self._owner.start(self._start())
        if options.page is None:
            atexit.register(self.close)

    def await_start(self) -> None:
        """The browser starts in the background. Raises SetupError if it can't."""
        self._starting.result()

    @property
    def version(self) -> str:
        return self._connection.browser.version if self._connection.browser else ""

    def observe(self, scope: Scope) -> Screen:
        return self._run(lambda: self._observe(scope))

    def perform(self, action: Action, scope: Scope, seconds: float | None = None) -> Effect:
        return self._run(lambda: self._perform(action, scope), seconds or ACTION_SECONDS)

    def screenshot(self) -> "Image":
        from PIL import Image

        return Image.open(io.BytesIO(self._run(self._screenshot))).convert("RGB")

    def await_change(self, seconds: float, *, only_if_busy: bool) -> bool:
        return self._run(lambda: self._await_change(seconds, only_if_busy), ANSWER_SECONDS + seconds)

    def confine(self, judge: Judge, *, every_request: bool) -> None:
        self._run(lambda: self._confine(judge, every_request))

    def with_page(self, use: Callable[[Page], Awaitable[T]]) -> T:
        """Call Playwright's async API on the current page, on the thread that owns it."""

        async def call() -> T:
            return await use(self._tabs.current.page)

        self.await_start()
        return self._owner.start(call()).result()

    def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        atexit.unregister(self.close)
        # A launch that is cut short would leave its browser behind.
        with contextlib.suppress(Exception):
            self._starting.result(CLOSE_SECONDS)
        try:
            with contextlib.suppress(TimeoutError):
                self._owner.start(self._stop()).result(CLOSE_SECONDS)
        finally:
            self._owner.stop()

    def _run(self, work: Callable[[], Coroutine[Any, Any, T]], seconds: float = ANSWER_SECONDS) -> T:
        if self._closed:
            raise DeviceLost("The session is closed.")
        self.await_start()

        async def in_time() -> T:
            return await asyncio.wait_for(work(), seconds)

        future = self._owner.start(in_time())
        try:
            return future.result()
        except TimeoutError:
            raise DeviceLost(f"The page did not answer within {seconds:.0f} s.") from None
        except PlaywrightError as error:
            if self._tabs.all and "closed" not in error.message:
                raise ActionFailed(error.message.splitlines()[0]) from None
            raise DeviceLost("The browser died or was closed.") from None
        finally:
            future.cancel()

    async def _start(self) -> None:
        await self._tabs.add(await self._connection.open())

    async def _stop(self) -> None:
        if self._options.borrowed:
            await self._tabs.release()
        elif self._options.profile:
            # Storage can't be read behind a dialog.
            for dialog in filter(None, (tab.dialog for tab in self._tabs.all)):
                await dialog.dismiss()
        await self._connection.close()

    async def _confine(self, judge: Judge, every_request: bool) -> None:
        browser, tab = self._connection.browser, self._tabs.current
        if browser is None or self._options.borrowed:
            # The user's other tabs are none of our business.
            self._tabs.on_each = lambda each: self._gate.hold(each.cdp, judge, every_request)
            for each in self._tabs.all:
                await self._tabs.on_each(each)
            return
        await self._gate.hold(await browser.new_browser_cdp_session(), judge, every_request)
        if every_request:
            await self._gate.hold_sockets(tab.page.context, judge)

    def _shown(self, screen: Screen | None) -> Screen:
        """The screen, or the dialog over it, with the tabs."""
        tab, tabs = self._tabs.current, self._tabs.all
        if screen:
            self._screen, tab.title = screen, screen.title or screen.url
        screen = self._dialogs.screen(tab.dialog, self._screen) if tab.dialog else self._screen
        return replace(screen, tabs=tuple(each.title for each in tabs), tab=tabs.index(tab) + 1) if tabs[1:] else screen

    async def _observe(self, scope: Scope) -> Screen:
        tab = self._tabs.current
        if not tab.is_loading:
            with contextlib.suppress(DocumentGone, Interrupted):
                return self._shown(await self._reader.read(tab, tab.main, scope))
        return self._shown((await self._settling.settle(scope)).screen)

    async def _screenshot(self) -> bytes:
        tab = self._tabs.current
        try:
            shot = await tab.unless_blocked(tab.cdp.send("Page.captureScreenshot", {"optimizeForSpeed": True}))
        except Interrupted:
            raise ActionFailed("No picture can be taken while a native dialog is open.") from None
        return base64.b64decode(shot["data"])

    async def _perform(self, action: Action, scope: Scope) -> Effect:
        tab = self._tabs.current
        if dialog := tab.dialog:
            before = self._shown(None)
            if not await self._dialogs.respond(dialog, action):
                return Effect(before, self._shown(None))
            await tab.news.until(lambda: tab.dialog is not dialog, time.monotonic() + SETTLE_SECONDS)
            return self._effect(before, await self._settling.settle(scope))
        try:
            before, gesture = await self._prepare(tab, action, scope)
        except (DocumentGone, Interrupted):
            if ref_of(action):
                raise StaleRef("the page has moved on") from None
            await self._observe(scope)
            return await self._perform(action, scope)
        notes: tuple[str, ...] = ()
        chooser = tab.chooser
        try:
            if isinstance(action, actions.SwitchTab):
                await self._tabs.switch(action.number)
            elif isinstance(action, actions.CloseTab):
                await self._tabs.close_current()
            else:
                notes = await tab.unless_blocked(gesture.make(action))
        except (DocumentGone, Interrupted):
            pass
        except PlaywrightError:
            if not tab.page.is_closed():
                raise
        outcome = await self._settling.settle(
            scope, gesture.frame, action.ref if isinstance(action, actions.Type) else ""
        )
        if outcome.choosing and not isinstance(action, actions.Upload):
            await tab.news.until(lambda: tab.chooser is not chooser, time.monotonic() + gestures.CHOOSER_SECONDS)
        outcome.notes[:0] = [*notes, *["a file chooser opened"] * (tab.chooser not in (None, chooser))]
        return self._effect(before, outcome)

    async def _prepare(self, tab: Tab, action: Action, scope: Scope) -> tuple[Screen, gestures.Gesture]:
        """Aim at the element, read the screen as it is just before, and start counting the work that follows."""
        frame: Frame = await tab.frame_of(ref_of(action))
        alone = not tab.main.children
        request = self._reader.request(scope) if alone else None
        ready = await tab.call(frame, "prepare", ref=ref_of(action), needs=gestures.needs(action), scope=request)
        point = ready["point"] and await tab.point_in_viewport(frame, ready["point"])
        before = self._shown(
            await self._reader.read(tab, tab.main, scope, ready["before"]) if ready["before"] or not alone else None
        )
        for other in tab.main.family():
            if other is not frame:
                with contextlib.suppress(DocumentGone):
                    await tab.call(other, "begin")
        tab.begin_action()
        return before, gestures.Gesture(tab, frame, point, ready["inputType"])

    def _effect(self, before: Screen, outcome: Outcome) -> Effect:
        after, notes, signs = self._shown(outcome.screen), tuple(dict.fromkeys(outcome.notes)), tuple(outcome.signs)
        return Effect(
            before,
            after,
            notes,
            signs,
            outcome.fault,
            outcome.typed,
            outcome.settled,
            outcome.denial,
            tuple(outcome.files),
        )

    async def _await_change(self, seconds: float, only_if_busy: bool) -> bool:
        tab = self._tabs.current
        blocked = tab.dialog is not None
        waits = [
            asyncio.ensure_future(tab.call(frame, "awaitChange", milliseconds=seconds * 1000, onlyIfBusy=only_if_busy))
            for frame in tab.main.family()
        ]
        try:
            for wait in asyncio.as_completed(waits):
                if await wait:
                    return True
        except DocumentGone:
            return True
        except Interrupted:
            return not blocked
        finally:
            for each in waits:
                each.cancel()
            await asyncio.gather(*waits, return_exceptions=True)
        return False
