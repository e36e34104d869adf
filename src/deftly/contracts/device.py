"""What the session needs of a screen and its input."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from deftly.data.actions import Action
from deftly.data.screen import Screen

if TYPE_CHECKING:
    from PIL.Image import Image

# A note: the browser has opened a list of its own, which shows in pictures and takes only keys.
NATIVE_LIST = "the browser's own list opened: choose from it by typing, then Enter"
# Why an address may not be opened, or None if it may.
Judge = Callable[[str], str | None]


@dataclass(frozen=True)
class Scope:
    """How much to read. With `terms`, a very long list is cut to its ends and the rows that hold them."""

    whole: bool = False
    terms: tuple[str, ...] | None = None
    # Also read what takes longer: canvases, icons and colours, and what only scrolling shows.
    scan: bool = False


@dataclass(frozen=True)
class Effect:
    """The screen just before an action, and once the work that it started has ended."""

    before: Screen
    after: Screen
    # What happened that the screens don't show.
    notes: tuple[str, ...] = ()
    # Weaker signs of an effect, worth saying only if there is no other.
    signs: tuple[str, ...] = ()
    # A request or page load that the action started and that failed.
    fault: str = ""
    # What the field really holds after typing, even where the screen masks it.
    typed: str | None = None
    settled: bool = True
    # Why the judge refused the page that the action led to.
    denial: str = ""
    files: tuple[Path, ...] = ()


class Device(Protocol):
    def observe(self, scope: Scope) -> Screen: ...

    def perform(self, action: Action, scope: Scope, seconds: float | None = None) -> Effect:
        """Act and wait for the work that this starts. Raises ActionFailed, with nothing done, if it can't."""

    def screenshot(self) -> "Image":
        """The viewport, in RGB."""

    def await_change(self, seconds: float, *, only_if_busy: bool) -> bool:
        """Whether the screen changed since it was last read, or within this time."""

    def confine(self, judge: Judge, *, every_request: bool) -> None:
        """From now on ask the judge before opening any document, or before any request at all."""

    def close(self) -> None: ...


class Wrapper:
    """A device that adds to another's way of seeing, and leaves the rest to it."""

    def __init__(self, inner: Device) -> None:
        self.inner = inner

    def screenshot(self) -> "Image":
        return self.inner.screenshot()

    def await_change(self, seconds: float, *, only_if_busy: bool) -> bool:
        return self.inner.await_change(seconds, only_if_busy=only_if_busy)

    def confine(self, judge: Judge, *, every_request: bool) -> None:
        self.inner.confine(judge, every_request=every_request)

    def close(self) -> None:
        self.inner.close()
