"""Add what can be seen to what a device's tree says, or go by sight alone."""

import time
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from deftly.contracts.device import Device, Effect, Scope, Wrapper
from deftly.data.actions import Action, Reveal, ref_of
from deftly.data.errors import SetupError, StaleRef, needing
from deftly.data.screen import Screen

if TYPE_CHECKING:
    from deftly.devices.eyes import Eyes

# Pictures are compared this often while something that the device can't announce is awaited.
GLANCE_SECONDS = 0.25


def open_eyes(detector: Path | None, alone: bool) -> "Eyes":
    with needing("vision"):
        from deftly.devices.eyes import Eyes
    return Eyes(detector, alone)


class Sighted(Wrapper):
    """Pixels are read only once a scan asks for them, and from then on until the page changes."""

    def __init__(self, device: Device, *, alone: bool = False, detector: Path | None = None) -> None:
        super().__init__(device)
        self._alone, self._detector = alone, detector
        self._eyes = open_eyes(detector, alone) if alone or detector else None
        self._scanned: tuple[str, str] | None = None
        self._last = Screen(())

    def observe(self, scope: Scope) -> Screen:
        screen = self.inner.observe(Scope() if self._alone else scope)
        if scope.scan and not self._alone and not screen.prompt:
            try:
                self._eyes = self._eyes or open_eyes(self._detector, False)
            except SetupError as error:
                return replace(
                    screen,
                    beyond=(*screen.beyond, *[f"a canvas has text not read. {error.cause}"] * screen.partial),
                    partial=False,
                )
            self._scanned = screen.url, screen.title
            hidden = [each for each in screen.elements if "opaque" in each.states]
            if hidden and all("offscreen" in each.states for each in hidden):
                screen = self.inner.perform(Reveal(hidden[0].ref), scope).after
        return self._seen(screen, scope)

    def perform(self, action: Action, scope: Scope, seconds: float | None = None) -> Effect:
        if self._eyes is None or not self._needs_eyes(self._last):
            effect = self.inner.perform(action, Scope() if self._alone else scope, seconds)
            return replace(effect, after=self._seen(effect.after, scope))
        from deftly.devices.aiming import Aim

        before, ref = self.observe(replace(scope, scan=False)), ref_of(action)
        target = before.get(ref)
        if ref and target is None and (self._alone or self._eyes.gave(ref)):
            raise StaleRef("it is no longer in view")
        tree_scope = Scope() if self._alone else scope
        if (target and "seen" in target.states) or (self._alone and not ref):
            aim = Aim(self.inner, self._eyes, tree_scope, seconds)
            return aim.make(action, before, lambda screen: self._seen(screen, scope))
        effect = self.inner.perform(action, tree_scope, seconds)
        return replace(effect, before=before, after=self._seen(effect.after, scope))

    def await_change(self, seconds: float, *, only_if_busy: bool) -> bool:
        if only_if_busy or self._eyes is None or not self._needs_eyes(self._last):
            return self.inner.await_change(seconds, only_if_busy=only_if_busy)
        deadline = time.monotonic() + seconds
        while not self._eyes.differs(self.screenshot()):
            if (left := deadline - time.monotonic()) <= 0:
                return False
            if self.inner.await_change(min(left, GLANCE_SECONDS), only_if_busy=False):
                break
        return True

    def _needs_eyes(self, screen: Screen) -> bool:
        is_blind = any("treeless" in each.states or "seen" in each.states for each in screen.elements[:60])
        return not screen.prompt and (self._alone or is_blind or self._scanned == (screen.url, screen.title))

    def _seen(self, screen: Screen, scope: Scope) -> Screen:
        if self._needs_eyes(screen):
            self._eyes = self._eyes or open_eyes(self._detector, False)
            screen = replace(self._eyes.see(screen, self.inner), whole=scope.whole)
        self._last = screen
        return screen
