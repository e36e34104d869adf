"""The tabs of a session: the first, and those that it opens."""

import contextlib
from collections.abc import Awaitable, Callable

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Page

from deftly.data.errors import ActionFailed, DeviceLost
from deftly.devices.browser.tab import News, Tab


class Tabs:
    def __init__(self) -> None:
        self.news = News()
        self.opened: list[Page] = []
        self.on_each: Callable[[Tab], Awaitable[None]] | None = None
        self._all: list[Tab] = []
        # The tab in use is last.
        self._by_use: list[Tab] = []

    @property
    def all(self) -> list[Tab]:
        self._all = [tab for tab in self._all if not tab.page.is_closed()]
        return self._all

    @property
    def current(self) -> Tab:
        self._by_use = [tab for tab in self._by_use if not tab.page.is_closed()]
        if not self._by_use:
            raise DeviceLost("The browser died or was closed.")
        return self._by_use[-1]

    async def add(self, page: Page) -> Tab:
        page.on("popup", self._popped_up)
        tab = await Tab.of(page, self.news)
        self._all.append(tab)
        self._by_use.append(tab)
        if self.on_each:
            await self.on_each(tab)
        return tab

    async def switch(self, number: str) -> None:
        if not number.isdecimal() or not 1 <= int(number) <= len(self.all):
            raise ActionFailed(f"the tabs are numbered 1 to {len(self.all)}")
        tab = self.all[int(number) - 1]
        self._by_use = [*(other for other in self._by_use if other is not tab), tab]
        await tab.page.bring_to_front()

    async def close_current(self) -> None:
        if len(self.all) == 1:
            raise ActionFailed("it is the only tab")
        await self.current.page.close()

    async def release(self) -> None:
        for tab in self.all:
            tab.page.remove_listener("popup", self._popped_up)
            with contextlib.suppress(PlaywrightError):
                await tab.release()

    def _popped_up(self, page: Page) -> None:
        self.opened.append(page)
        self.news.tell()
