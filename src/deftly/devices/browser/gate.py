"""Hold each request until the session's guard has judged it. Playwright's routes would miss redirects."""

import asyncio
import contextlib
from typing import Any, NamedTuple

from playwright.async_api import BrowserContext, CDPSession, WebSocketRoute
from playwright.async_api import Error as PlaywrightError

from deftly.contracts.device import Judge
from deftly.devices.browser.tab import News


class Denial(NamedTuple):
    reason: str
    # The frame that was to show it, if it was a document.
    frame_id: str


class Gate:
    def __init__(self, news: News) -> None:
        self.denials: list[Denial] = []
        self._news = news
        self._deciding: set[asyncio.Task[None]] = set()

    async def hold(self, cdp: CDPSession, judge: Judge, every_request: bool) -> None:
        def paused(event: dict[str, Any]) -> None:
            task = asyncio.create_task(self._decide(cdp, judge, event))
            self._deciding.add(task)
            task.add_done_callback(self._deciding.discard)

        cdp.on("Fetch.requestPaused", paused)
        pattern = {"urlPattern": "*"} | ({} if every_request else {"resourceType": "Document"})
        await cdp.send("Fetch.enable", {"patterns": [pattern]})

    async def hold_sockets(self, context: BrowserContext, judge: Judge) -> None:
        async def refuse(socket: WebSocketRoute) -> None:
            self._deny(judge(socket.url) or "", "")
            await socket.close()

        await context.route_web_socket(lambda url: judge(url) is not None, refuse)

    async def _decide(self, cdp: CDPSession, judge: Judge, event: dict[str, Any]) -> None:
        request = {"requestId": event["requestId"]}
        with contextlib.suppress(PlaywrightError):
            # Judging may look a name up.
            if reason := await asyncio.to_thread(judge, event["request"]["url"]):
                self._deny(reason, event["frameId"] if event["resourceType"] == "Document" else "")
                # An aborted navigation leaves the page as it was.
                await cdp.send("Fetch.failRequest", request | {"errorReason": "Aborted"})
            else:
                await cdp.send("Fetch.continueRequest", request)

    def _deny(self, reason: str, frame_id: str) -> None:
        if (denial := Denial(reason, frame_id)) not in self.denials:
            self.denials.append(denial)
        self._news.tell()
