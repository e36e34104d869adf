"""One page: calls into its script, and knowledge of when it is between documents."""

import asyncio
import contextlib
import json
import time
from collections.abc import Awaitable, Callable
from functools import cache
from importlib.resources import files
from typing import Any, TypeVar, cast

from playwright.async_api import CDPSession, Dialog, Page, Request
from playwright.async_api import Error as PlaywrightError

from deftly.data.errors import ActionFailed, DeviceLost, StaleRef

T = TypeVar("T")
READER_SCRIPTS = ("names", "groups", "walk", "activity", "reader", "hands")
_LOST_DOCUMENT = ("Cannot find context", "context was destroyed", "navigated or closed", "Promise was collected")


class DocumentGone(Exception):
    """The page moved on during a call."""


class Interrupted(Exception):
    """A native dialog opened, and the page answers nothing until it closes."""


@cache
def script(name: str) -> str:
    return (files(__package__) / "page" / f"{name}.js").read_text("utf-8")


class Tab:
    def __init__(self, page: Page, cdp: CDPSession, frame_id: str) -> None:
        self.page, self.cdp, self._frame_id = page, cdp, frame_id
        self.dialog: Dialog | None = None
        self.crashed = False
        self._world: int | None = None
        self._navigating = False
        self._loading_code: set[Request] = set()
        self._news = asyncio.Event()
        self._blocked: asyncio.Future[None] = asyncio.Future()
        for event in ("frameRequestedNavigation", "frameStartedNavigating"):
            cdp.on(f"Page.{event}", self._navigation_began)
        for event in ("frameStoppedLoading", "navigatedWithinDocument", "downloadWillBegin"):
            cdp.on(f"Page.{event}", self._navigation_ended)
        cdp.on("Page.frameNavigated", self._committed)
        cdp.on("Page.javascriptDialogClosed", self._dialog_closed)
        page.on("request", self._request_began)
        page.on("requestfinished", self._request_ended)
        page.on("requestfailed", self._request_ended)
        page.on("dialog", self._dialog_opened)
        page.on("crash", self._crashed)
        page.on("close", lambda _: self._news.set())

    @classmethod
    async def of(cls, page: Page) -> "Tab":
        cdp = await page.context.new_cdp_session(page)
        await cdp.send("Page.enable")
        tree = await cdp.send("Page.getFrameTree")
        return cls(page, cdp, tree["frameTree"]["frame"]["id"])

    @property
    def is_loading(self) -> bool:
        return (self._navigating or bool(self._loading_code)) and not self.page.is_closed()

    def begin_action(self) -> None:
        self._loading_code.clear()

    async def loaded(self, deadline: float) -> None:
        """Wait until a new document, and any code that the page is fetching, have come."""
        await self.until(lambda: not self.is_loading or self.dialog is not None, deadline)

    async def until(self, condition: Callable[[], bool], deadline: float) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(deadline - time.monotonic()):
                while not condition():
                    self._news.clear()
                    await self._news.wait()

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

    async def call(self, command: str, **arguments: Any) -> Any:
        """Run a command of page/hands.js."""
        try:
            reply = await self.unless_blocked(self._evaluate(f"deftly({json.dumps(command)},{json.dumps(arguments)})"))
        except PlaywrightError as error:
            if any(sign in error.message for sign in _LOST_DOCUMENT) and not self.page.is_closed():
                self._world = None
                raise DocumentGone from None
            raise
        if "refusal" in reply:
            raise (StaleRef if reply["refusal"] == "stale" else ActionFailed)(reply["reason"])
        return reply["result"]

    async def _evaluate(self, expression: str) -> Any:
        if self._world is None:
            made = await self.cdp.send("Page.createIsolatedWorld", {"frameId": self._frame_id, "worldName": "deftly"})
            self._world = made["executionContextId"]
            source = "\n".join(map(script, READER_SCRIPTS))
            expression = f"if (typeof deftly !== 'function') (() => {{ {source} }})(); {expression}"
        request = {"expression": expression, "contextId": self._world, "awaitPromise": True, "returnByValue": True}
        reply = await self.cdp.send("Runtime.evaluate", request)
        if details := reply.get("exceptionDetails"):
            description = details.get("exception", {}).get("description", details["text"])
            if "deftly is not defined" in description:
                self._world = None
                raise DocumentGone
            raise ActionFailed(f"the page script failed: {description}")
        return json.loads(reply["result"]["value"])

    def _navigation_began(self, event: dict[str, Any]) -> None:
        if event["frameId"] == self._frame_id and event.get("disposition", "currentTab") == "currentTab":
            self._navigating = event["url"].startswith(("http", "file", "about", "data", "blob"))

    def _navigation_ended(self, event: dict[str, Any]) -> None:
        if event["frameId"] == self._frame_id:
            self._navigating = False
            self._news.set()

    def _committed(self, event: dict[str, Any]) -> None:
        if event["frame"]["id"] == self._frame_id:
            self._world = None
            self._navigation_ended({"frameId": self._frame_id})

    def _request_began(self, request: Request) -> None:
        if request.resource_type == "script" and self._world is not None:
            self._loading_code.add(request)

    def _request_ended(self, request: Request) -> None:
        self._loading_code.discard(request)
        self._news.set()

    def _dialog_opened(self, dialog: Dialog) -> None:
        self.dialog = dialog
        self._block()

    def _dialog_closed(self, _: object) -> None:
        self.dialog = None
        self._blocked = asyncio.Future()
        self._news.set()

    def _crashed(self, _: Page) -> None:
        self.crashed = True
        self._block()

    def _block(self) -> None:
        if not self._blocked.done():
            self._blocked.set_result(None)
        self._news.set()
