"""Real mouse events. They are sent together, since a lone move waits for the next frame."""

import asyncio
from typing import Any, TypedDict

from playwright.async_api import CDPSession


class Point(TypedDict):
    x: float
    y: float


async def click(cdp: CDPSession, point: Point, button: str = "left", count: int = 1) -> None:
    events: list[dict[str, Any]] = [{"type": "mouseMoved"}]
    for number in range(1, count + 1):
        press = {"button": button, "clickCount": number}
        events += [{"type": "mousePressed", "buttons": 1 if button == "left" else 2, **press}]
        events += [{"type": "mouseReleased", **press}]
    await asyncio.gather(*(cdp.send("Input.dispatchMouseEvent", event | point) for event in events))


async def hover(cdp: CDPSession, point: Point) -> None:
    await cdp.send("Input.dispatchMouseEvent", {"type": "mouseMoved", **point})
