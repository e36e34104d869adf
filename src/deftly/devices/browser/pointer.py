"""Real mouse events. They are sent together, since a lone move waits for the next frame."""

import asyncio
from collections.abc import Sequence
from typing import Any, TypedDict

from playwright.async_api import CDPSession

_BUTTONS = {"left": 1, "right": 2, "middle": 4}
_MODIFIERS = {"Alt": 1, "Control": 2, "Meta": 4, "Shift": 8}


class Point(TypedDict):
    x: float
    y: float


async def click(cdp: CDPSession, point: Point, button: str = "left", count: int = 1, keys: Sequence[str] = ()) -> None:
    events: list[dict[str, Any]] = [{"type": "mouseMoved"}]
    for number in range(1, count + 1):
        press = {"button": button, "clickCount": number}
        events += [{"type": "mousePressed", "buttons": _BUTTONS[button], **press}]
        events += [{"type": "mouseReleased", **press}]
    await asyncio.gather(*(cdp.send("Input.dispatchMouseEvent", {**event, **point, **_held(keys)}) for event in events))


async def wheel(cdp: CDPSession, point: Point, across: int, down: int, keys: Sequence[str]) -> None:
    turn = {"type": "mouseWheel", "deltaX": across, "deltaY": down}
    await cdp.send("Input.dispatchMouseEvent", {**turn, **point, **_held(keys)})


def _held(keys: Sequence[str]) -> dict[str, int]:
    return {"modifiers": sum(_MODIFIERS.get(key, 0) for key in keys)}


async def hover(cdp: CDPSession, point: Point) -> None:
    await cdp.send("Input.dispatchMouseEvent", {"type": "mouseMoved", **point})
