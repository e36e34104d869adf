"""One page: its frames, and what it is waiting for."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar, cast

from playwright.async_api import CDPSession, Dialog, Download, FileChooser, Page, Request
from playwright.async_api import Error as PlaywrightError

from deftly.data.errors import DeviceLost, StaleRef
from deftly.devices.browser.frames import DocumentGone, Frame
from deftly.devices.browser.pointer import Point

T = TypeVar("T")


class Interrupted(Exception):
    """A native dialog opened, and the page answers nothing until it closes."""


class News:
    """Lets a coroutine wait for a condition that events bring about."""

    def __init__(self) -> None:
        self._event = asyncio.Event()

    def tell(self, _: object = None) -> None:
        self._event.set()

    async def until(self, condition: Callable[[], object], deadline: float) -> bool:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(deadline - time.monotonic()):
                while not condition():
                    self._event.clear()
                    await self._event.wait()
        return bool(condition())


class Tab:
    def __init__(self, page: Page, cdp: CDPSession, frame_id: str, news: News) -> None:
        self.page, self.cdp, self.news = page, cdp, news
        self.main = Frame(cdp, frame_id)
        self.title = ""
        self.dialog: Dialog | None = None
        self.chooser: FileChooser | None = None
        self.downloads: list[Download] = []
        # A new window or a download is announced before it can be had.
        self.opens_window = self.left_nowhere = self.crashed = False
        self._sessions: dict[object, tuple[CDPSession, str]] = {}
        self.navigating: set[str] = set()
        self._loading_code: set[Request] = set()
        self._blocked: asyncio.Future[None] = asyncio.Future()
        self._listeners: dict[Any, Callable[[Any], None]] = {
            "request": self._request_began,
            "requestfinished": self._request_ended,
            "requestfailed": self._request_ended,
            "dialog": self._dialog_opened,
            "filechooser": self._chooser_opened,
            "download": self._download_began,
            "crash": self._crashed,
            "close": news.tell,
            "framenavigated": news.tell,
        }
        for event, listener in self._listeners.items():
            page.on(event, listener)
        self._follow(cdp)
        cdp.on("Page.javascriptDialogClosed", self._dialog_closed)

    @classmethod
    async def of(cls, page: Page, news: News) -> "Tab":
        cdp = await page.context.new_cdp_session(page)
        return cls(page, cdp, await _root_frame(cdp), news)

    async def release(self) -> None:
        """Leave the page to its owner."""
        for event, listener in self._listeners.items():
            self.page.remove_listener(event, listener)
        for cdp in (self.cdp, *(cdp for cdp, _ in self._sessions.values())):
            with contextlib.suppress(PlaywrightError):
                await cdp.detach()

    @property
    def is_loading(self) -> bool:
        return bool(self.navigating or self._loading_code) and not self.page.is_closed()

    def begin_action(self) -> None:
        self._loading_code.clear()
        self.navigating &= {self.main.id}
        self.opens_window = self.left_nowhere = False

    def expect_navigation(self) -> None:
        self.navigating.add(self.main.id)

    async def loaded(self, deadline: float) -> None:
        """Wait until a new document, and any code that the page is fetching, have come."""
        await self.news.until(lambda: not self.is_loading or self.dialog or self.crashed, deadline)

    async def unless_blocked(self, work: Awaitable[T]) -> T:
        task: asyncio.Future[Any] = asyncio.ensure_future(work)
        try:
            await asyncio.wait([task, self._blocked], return_when=asyncio.FIRST_COMPLETED)
            if self.crashed:
                raise DeviceLost("The page crashed.")
            if not task.done():
                raise Interrupted
            return cast(T, task.result())
        finally:
            task.cancel()

    async def call(self, frame: Frame, command: str, **arguments: Any) -> Any:
        return await self.unless_blocked(frame.call(command, arguments))

    async def frame_of(self, ref: str) -> Frame:
        for frame in self.main.family()[1:] if ref else ():
            with contextlib.suppress(DocumentGone):
                if await self.call(frame, "has", ref=ref):
                    return frame
        return self.main

    async def point_in_viewport(self, frame: Frame, point: Point) -> Point:
        while frame.parent:
            point = await self.call(frame.parent, "through", ref=frame.ref, point=point)
            frame = frame.parent
        return point

    async def child(self, parent: Frame, ref: str) -> Frame:
        """The document in an iframe. Another site's runs in its own process, with its own session."""
        if ref not in parent.children:
            if (frame_id := await parent.id_of_child(ref)) is None:
                raise StaleRef("its frame is gone")
            self._sessions = {frame: self._sessions[frame] for frame in self.page.frames if frame in self._sessions}
            for frame in self.page.frames[1:]:
                if frame not in self._sessions:
                    with contextlib.suppress(PlaywrightError):
                        cdp = await self.page.context.new_cdp_session(frame)
                        self._sessions[frame] = cdp, await _root_frame(cdp)
                        self._follow(cdp)
            cdp = next((cdp for cdp, root in self._sessions.values() if root == frame_id), parent.cdp)
            parent.children[ref] = Frame(cdp, frame_id, parent, ref)
        return parent.children[ref]

    def drop(self, frame: Frame) -> None:
        """Forget a frame that is gone, or has moved to another process."""
        if frame.parent:
            frame.parent.children.pop(frame.ref, None)
        self.navigating.discard(frame.id)
        self._sessions = {key: found for key, found in self._sessions.items() if found[1] != frame.id}

    def _follow(self, cdp: CDPSession) -> None:
        for event in ("frameRequestedNavigation", "frameStartedNavigating"):
            cdp.on(f"Page.{event}", self._navigation_began)
        for event in ("navigatedWithinDocument", "frameDetached"):
            cdp.on(f"Page.{event}", self._navigation_ended)
        cdp.on("Page.frameStoppedLoading", self._stopped)
        cdp.on("Page.frameNavigated", self._committed)
        cdp.on("Page.windowOpen", self._window_opens)
        cdp.on("close", lambda _: self._session_closed(cdp))

    def _navigation_began(self, event: dict[str, Any]) -> None:
        known = any(frame.id == event["frameId"] for frame in self.main.family())
        loads = event["url"].startswith(("http", "file", "about", "data", "blob"))
        if known and loads and event.get("disposition", "currentTab") == "currentTab":
            self.navigating.add(event["frameId"])

    def _navigation_ended(self, event: dict[str, Any]) -> None:
        self.navigating.discard(event["frameId"])
        self.news.tell()

    def _stopped(self, event: dict[str, Any]) -> None:
        self.left_nowhere |= event["frameId"] in self.navigating
        self._navigation_ended(event)

    def _committed(self, event: dict[str, Any]) -> None:
        for frame in self.main.family():
            if frame.id == event["frame"]["id"]:
                self.navigating -= {each.id for each in frame.family()}
                frame.forget_document()
        if event["frame"]["id"] == self.main.id:
            self.chooser = None
            self._loading_code.clear()
        self.news.tell()

    def _session_closed(self, cdp: CDPSession) -> None:
        for frame in self.main.family()[1:]:
            if frame.cdp is cdp:
                self.drop(frame)
        self.news.tell()

    def _window_opens(self, _: object) -> None:
        self.opens_window = True

    def _request_began(self, request: Request) -> None:
        if request.resource_type == "script" and self.main.world is not None:
            self._loading_code.add(request)

    def _request_ended(self, request: Request) -> None:
        self._loading_code.discard(request)
        self.news.tell()

    def _chooser_opened(self, chooser: FileChooser) -> None:
        self.chooser = chooser
        self.news.tell()

    def _download_began(self, download: Download) -> None:
        self.downloads.append(download)
        self._navigation_ended({"frameId": self.main.id})

    def _dialog_opened(self, dialog: Dialog) -> None:
        self.dialog = dialog
        self._block()

    def _dialog_closed(self, _: object) -> None:
        self.dialog = None
        self._blocked = asyncio.Future()
        self.news.tell()

    def _crashed(self, _: Page) -> None:
        self.crashed = True
        self._block()

    def _block(self) -> None:
        if not self._blocked.done():
            self._blocked.set_result(None)
        self.news.tell()


async def _root_frame(cdp: CDPSession) -> str:
    await cdp.send("Page.enable")
    return str((await cdp.send("Page.getFrameTree"))["frameTree"]["frame"]["id"])
