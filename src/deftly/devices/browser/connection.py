"""Get a page to work on: start a browser, attach to a running one, or borrow a Playwright page."""

import contextlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playwright.async_api import Browser, Page, Playwright, ViewportSize, async_playwright
from playwright.async_api import Error as PlaywrightError

from deftly.data.errors import BadInput
from deftly.devices.browser import profiles
from deftly.devices.browser.borrowed import borrow
from deftly.devices.browser.frames import script
from deftly.devices.browser.launch import launch

VIEWPORT = ViewportSize(width=1280, height=720)


@dataclass(frozen=True)
class Options:
    show: bool = False
    downloads: Path = Path("downloads")
    profile: Path | None = None
    cdp: str | None = None
    # With `cdp`: open a tab, so as not to navigate away from one of the user's.
    new_tab: bool = False
    page: Any = None
    # If given, no other host name resolves.
    hosts: tuple[str, ...] = ()

    @property
    def borrowed(self) -> bool:
        return self.page is not None or self.cdp is not None


class Connection:
    def __init__(self, options: Options) -> None:
        self._options = options
        self._playwright: Playwright | None = None
        self._page: Page | None = None
        self.browser: Browser | None = None

    async def open(self) -> Page:
        options = self._options
        if options.page is not None:
            page = borrow(options.page)
        else:
            state = profiles.load(options.profile) if options.profile else None
            self._playwright = await async_playwright().start()
            if options.cdp is not None:
                page = await self._attach(self._playwright, options.cdp)
            else:
                self.browser = await launch(self._playwright, options.show, options.hosts)
                page = await (await self.browser.new_context(viewport=VIEWPORT, storage_state=state)).new_page()
        self._page = page
        await (self.prepare(page) if options.borrowed else page.context.add_init_script(script("work", "listeners")))
        return page

    async def prepare(self, page: Page) -> None:
        """Start counting the work of a page that is open already, in a browser that isn't ours."""
        await page.add_init_script(script("work", "listeners"))
        for frame in page.frames:
            with contextlib.suppress(PlaywrightError):
                await frame.evaluate(f"() => {{ {script('work', 'listeners')} }}")

    async def _attach(self, playwright: Playwright, address: str) -> Page:
        try:
            self.browser = await playwright.chromium.connect_over_cdp(
                address if "://" in address else f"http://{address}", timeout=10_000
            )
        except PlaywrightError:
            raise BadInput(
                f"No browser answers at {address}. Start Chrome with --remote-debugging-port=9222 and a --user-data-dir"
                " of its own: since version 136 it ignores the port on its default profile."
            ) from None
        context = self.browser.contexts[0]
        pages = [page for page in context.pages if not page.url.startswith(("chrome", "devtools"))]
        if self._options.new_tab or not pages:
            return await context.new_page()
        shown = [page for page in pages if await page.evaluate("document.visibilityState") == "visible"]
        return (shown or pages)[-1]

    async def close(self) -> None:
        """A browser that isn't ours is only let go of."""
        try:
            with contextlib.suppress(PlaywrightError):
                if self._options.profile and self._page:
                    profiles.save(self._options.profile, await self._page.context.storage_state(indexed_db=True))
        finally:
            with contextlib.suppress(Exception):
                if self.browser and not self._options.borrowed:
                    await self.browser.close()
            if self._playwright:
                await self._playwright.stop()
