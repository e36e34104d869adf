"""Carry out each action on a tab, with real input events wherever the browser takes them."""

from playwright.async_api import Error as PlaywrightError

from deftly.data import actions
from deftly.data.actions import Action
from deftly.data.errors import ActionFailed
from deftly.data.keys import chord
from deftly.devices.browser import pointer
from deftly.devices.browser.addresses import absolute, unreachable
from deftly.devices.browser.pointer import Point
from deftly.devices.browser.tab import Tab

NAVIGATION_MS = 30_000
DRAG_MOVES = 6
LONGEST_KEYED_TEXT = 200
ASSIGNED_INPUTS = frozenset({"date", "time", "datetime-local", "month", "week", "color", "range"})


def needs(action: Action) -> str:
    """What the action asks of its element."""
    if isinstance(action, actions.Type):
        return "typing"
    return "sight" if isinstance(action, actions.Hover | actions.Reveal | actions.Scroll) else "use"


async def make(tab: Tab, action: Action, point: Point, input_type: str) -> tuple[str, ...]:
    """Returns notes of what the screen won't show."""
    match action:
        case actions.Click() | actions.Check() | actions.Uncheck():
            await pointer.click(tab.cdp, point)
        case actions.DoubleClick():
            await pointer.click(tab.cdp, point, count=2)
        case actions.RightClick():
            await pointer.click(tab.cdp, point, "right")
        case actions.Hover():
            await pointer.hover(tab.cdp, point)
        case actions.Type(ref, text) if input_type in ASSIGNED_INPUTS:
            await tab.call("assign", ref=ref, text=text)
        case actions.Type(ref, text):
            await _type(tab, ref, text, point)
        case actions.Press(keys, ref):
            pressed = chord(keys)
            if ref:
                await tab.call("focus", ref=ref)
            await tab.page.keyboard.press(pressed)
        case actions.Select(ref, option):
            await tab.call("select", ref=ref, option=option)
        case actions.Scroll(direction, ref):
            moved = await tab.call("scroll", ref=ref, direction=direction)
            return (f"scrolled {direction}" if moved else f"can't scroll {direction} any further",)
        case actions.Reveal():
            return ("it is in view",)
        case actions.Drag(_, onto):
            await _drag(tab, point, onto)
        case actions.Navigate(url):
            await _navigate(tab, absolute(url, tab.page.url))
        case actions.Back() | actions.Forward():
            await _travel(tab, -1 if isinstance(action, actions.Back) else 1)
        case actions.Reload():
            await tab.page.reload(wait_until="commit", timeout=NAVIGATION_MS)
    return ()


async def _type(tab: Tab, ref: str, text: str, point: Point) -> None:
    keyboard = tab.page.keyboard
    await pointer.click(tab.cdp, point)
    await tab.call("focus", ref=ref, selectAll=True)
    if not text:
        await keyboard.press("Delete")
        return
    # The last character is a keystroke, for fields that listen to keys. A line break would send the form.
    bulk, last = (text[:-1], text[-1]) if text[-1].isprintable() else (text, "")
    if bulk:
        await keyboard.insert_text(bulk)
    await keyboard.type(last)
    held = await tab.call("value", ref=ref)
    if held not in (None, text) and text.isprintable() and len(text) <= LONGEST_KEYED_TEXT:
        # Input masks take one key at a time.
        await tab.call("focus", ref=ref, selectAll=True)
        await keyboard.type(text)


async def _drag(tab: Tab, start: Point, onto: str) -> None:
    mouse = tab.page.mouse
    await tab.call("check", ref=onto)
    await mouse.move(**start)
    await mouse.down()
    try:
        # A drag begins only after a few pixels, and must begin before the page scrolls to its end.
        await mouse.move(start["x"] + 6, start["y"] + 6, steps=2)
        end = await tab.call("locate", ref=onto)
        await mouse.move(**end, steps=DRAG_MOVES)
        await mouse.move(**end)
    finally:
        await mouse.up()


async def _navigate(tab: Tab, url: str) -> None:
    try:
        await tab.page.goto(url, wait_until="commit", timeout=NAVIGATION_MS)
    except PlaywrightError as error:
        if tab.page.is_closed():
            raise
        raise unreachable(url, error.message) from None


async def _travel(tab: Tab, distance: int) -> None:
    history = await tab.cdp.send("Page.getNavigationHistory")
    place = history["currentIndex"] + distance
    if not 0 <= place < len(history["entries"]) or history["entries"][place]["url"] == "about:blank":
        raise ActionFailed(f"there is no {'earlier' if distance < 0 else 'later'} page")
    await (tab.page.go_back if distance < 0 else tab.page.go_forward)(wait_until="commit", timeout=NAVIGATION_MS)
