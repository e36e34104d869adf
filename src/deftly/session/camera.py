"""Screenshots for a model, and for a run's report."""

import contextlib
import itertools
from pathlib import Path
from typing import TYPE_CHECKING, Any

from deftly.contracts.device import Device, Scope
from deftly.data.actions import Action, Reveal, Scroll, Seek, ref_of
from deftly.data.errors import Error
from deftly.data.screen import Screen
from deftly.session.guards.guard import Guard

if TYPE_CHECKING:
    from PIL.Image import Image


class Camera:
    def __init__(self, device: Device, guard: Guard, folder: Path) -> None:
        self._device, self._guard, self._folder = device, guard, folder
        self._numbers = itertools.count(1)

    def picture(self) -> tuple["Image", Screen]:
        """The viewport, with secrets blacked out wherever they were just before and just after."""
        from deftly.contracts.pictures import masked

        before, shot, screen = self._device.observe(Scope()), self._device.screenshot(), self._device.observe(Scope())
        every = (each for one in (before, screen) for each in (*one.elements, *one.covered))
        secret = [each.box for each in every if self._guard.redact(said := (each.name, each.value)) != said]
        return masked(shot, screen.size, secret), self._guard.hide(screen)

    def evidence(self, action: Action | None = None) -> dict[str, Any]:
        """Keys for the log: the screen's text and picture, and the box of the action's target."""
        ref = ref_of(action) if action and not isinstance(action, Scroll | Seek) else ""
        found: dict[str, Any] = {}
        with contextlib.suppress(Error, OSError):
            screen = self._device.observe(Scope())
            if screen.url == "about:blank":
                return found
            found["screen"] = str(self._guard.redact(screen))
            if ref and not screen.get(ref):
                self._device.perform(Reveal(ref), Scope())
            picture, screen = self.picture()
            name = f"screen-{next(self._numbers)}.jpg"
            picture.save(self._folder / name, quality=70)
            found = {"screen": str(self._guard.redact(screen)), "shot": name, "size": screen.size}
            found |= {"box": list(target.box)} if (target := screen.get(ref)) else {}
        return found
