"""The browser as a device."""

import atexit
import contextlib
import time
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import asdict
from typing import Any, TypeVar

from playwright.async_api import Browser, Page, Playwright, ViewportSize, async_playwright
from playwright.async_api import Error as PlaywrightError

from deftly.contracts.device import Effect, Scope
from deftly.data import actions
from deftly.data.actions import Action, ref_of
from deftly.data.errors import ActionFailed, DeviceLost, StaleRef
from deftly.data.screen import Screen
from deftly.devices.browser import gestures, screens
from deftly.devices.browser.launch import launch
from deftly.devices.browser.owner import Owner
from deftly.devices.browser.tab import DocumentGone, Interrupted, Tab, script

T = TypeVar("T")
VIEWPORT = ViewportSize(width=1280, height=720)
SETTLE_SECONDS = 15
ANSWER_SECONDS = 90
CLOSE_SECONDS = 15


class BrowserDevice:
    def __init__(self, *, show: bool = False) -> None:
        self._owner = Owner()
        self._playwright: Playwright | None = None
        self._browser: Browser | None = None
        self._tabs: list[Tab] = []
        self._opened: list[Page] = []
        self._screen = Screen(())
        # Refs are never reused, so one from an earlier page can't land on this one.
        self._counters = {"control": 0, "text": 1}
        self._dialog_answer = ""
        self._closed = False
        atexit.register(self.close)
        self._starting = self._owner.start(self._start(show))

    def await_start(self) -> None:
        """The browser starts in the background. Raises SetupError if it can't."""
        self._starting.result()

    @property
    def version(self) -> str:
        return self._browser.version if self._browser else ""

    def observe(self, scope: Scope) -> Screen:
        return self._run(self._observe(scope))

    def perform(self, action: Action, scope: Scope) -> Effect:
        return self._run(self._perform(action, scope))

    def await_change(self, seconds: float, *, only_if_busy: bool) -> bool:
        return self._run(self._await_change(seconds, only_if_busy), ANSWER_SECONDS + seconds)

    def with_page(self, use: Callable[[Page], Awaitable[T]]) -> T:
        """Call Playwright's async API on the current page, on the thread that owns it."""

        async def call() -> T:
            return await use(self._tab.page)

        self.await_start()
        return self._owner.run(call(), None)

    def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        atexit.unregister(self.close)
        # A launch that is cut short would leave its browser behind.
        with contextlib.suppress(Exception):
            self._starting.result(CLOSE_SECONDS)
        with contextlib.suppress(TimeoutError):
            self._owner.run(self._stop(), CLOSE_SECONDS)
        self._owner.stop()

    def _run(self, work: Coroutine[Any, Any, T], seconds: float = ANSWER_SECONDS) -> T:
        if self._closed:
            work.close()
            raise DeviceLost("The session is closed.")
        try:
            self.await_start()
            return self._owner.run(work, seconds)
        except TimeoutError:
            raise DeviceLost(f"The page did not answer within {seconds:.0f} s.") from None
        except PlaywrightError as error:
            if self._browser and self._browser.is_connected() and "closed" not in error.message:
                raise ActionFailed(error.message.splitlines()[0]) from None
            raise DeviceLost("The browser died or was closed.") from None

    @property
    def _tab(self) -> Tab:
        self._tabs = [tab for tab in self._tabs if not tab.page.is_closed()]
        if not self._tabs:
            raise DeviceLost("The browser died or was closed.")
        return self._tabs[-1]

    async def _start(self, show: bool) -> None:
        self._playwright = await async_playwright().start()
        self._browser = await launch(self._playwright, show)
        context = await self._browser.new_context(viewport=VIEWPORT)
        await context.add_init_script(script("work"))
        self._tabs.append(await Tab.of(await context.new_page()))
        context.on("page", lambda page: self._opened.append(page))

    async def _stop(self) -> None:
        with contextlib.suppress(Exception):
            if self._browser:
                await self._browser.close()
        if self._playwright:
            await self._playwright.stop()

    def _request(self, scope: Scope) -> dict[str, Any]:
        return asdict(scope) | {"counters": self._counters}

    def _accept(self, report: dict[str, Any], scope: Scope) -> Screen:
        self._counters = report["counters"]
        self._screen = screens.from_report(report, scope.whole)
        return self._screen

    def _dialog_screen(self) -> Screen:
        dialog = self._tab.dialog
        assert dialog is not None
        return screens.from_dialog(dialog, self._dialog_answer or dialog.default_value, self._screen)

    async def _observe(self, scope: Scope) -> Screen:
        if not self._tab.is_loading:
            with contextlib.suppress(DocumentGone, Interrupted):
                return self._accept(await self._tab.call("read", **self._request(scope)), scope)
        return (await self._settle(self._screen, scope)).after

    async def _perform(self, action: Action, scope: Scope) -> Effect:
        tab = self._tab
        if tab.dialog:
            return await self._answer_dialog(tab, action, scope)
        try:
            ready = await tab.call(
                "prepare", ref=ref_of(action), needs=gestures.needs(action), scope=self._request(scope)
            )
        except (DocumentGone, Interrupted):
            if ref_of(action):
                raise StaleRef("the page has moved on") from None
            await self._observe(scope)
            return await self._perform(action, scope)
        before = self._accept(ready["before"], scope) if ready["before"] else self._screen
        notes: tuple[str, ...] = ()
        tab.begin_action()
        try:
            notes = await tab.unless_blocked(gestures.make(tab, action, ready["point"], ready["inputType"]))
        except (DocumentGone, Interrupted):
            pass
        except PlaywrightError:
            if not tab.page.is_closed():
                raise
        return await self._settle(before, scope, notes, action.ref if isinstance(action, actions.Type) else "")

    async def _answer_dialog(self, tab: Tab, action: Action, scope: Scope) -> Effect:
        before, dialog = self._dialog_screen(), tab.dialog
        assert dialog is not None
        match action:
            case actions.Type(screens.ANSWER, text):
                self._dialog_answer = text
                return Effect(before, self._dialog_screen(), typed=text)
            case actions.Click(screens.ACCEPT) | actions.Press("Enter"):
                await dialog.accept(self._dialog_answer or dialog.default_value)
            case actions.Click(screens.DISMISS) | actions.Press("Escape"):
                await dialog.dismiss()
            case _:
                raise ActionFailed(f'a dialog waits for an answer: "{before.elements[0].name}"')
        self._dialog_answer = ""
        await tab.until(lambda: tab.dialog is not dialog, time.monotonic() + SETTLE_SECONDS)
        return await self._settle(before, scope)

    async def _settle(self, before: Screen, scope: Scope, notes: tuple[str, ...] = (), field: str = "") -> Effect:
        deadline = time.monotonic() + SETTLE_SECONDS
        while True:
            tab = self._tab
            await tab.loaded(deadline)
            if tab.dialog:
                return Effect(before, self._dialog_screen(), notes)
            left = deadline - time.monotonic()
            try:
                reply = await tab.call("settle", milliseconds=left * 1000, scope=self._request(scope), field=field)
            except (DocumentGone, Interrupted):
                continue
            except PlaywrightError:
                if tab.page.is_closed():
                    continue
                raise
            after = self._accept(reply["screen"], scope)
            if not tab.is_loading or left <= 0:
                notes, signs = (*notes, *reply["notes"]), tuple(reply["signs"])
                settled = reply["settled"] and not tab.is_loading
                return Effect(before, after, notes, signs, reply["fault"], reply["typed"], settled)

    async def _await_change(self, seconds: float, only_if_busy: bool) -> bool:
        try:
            changed = await self._tab.call("awaitChange", milliseconds=seconds * 1000, onlyIfBusy=only_if_busy)
        except DocumentGone:
            return True
        except Interrupted:
            return False
        return bool(changed)
