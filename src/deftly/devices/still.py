"""A saved picture as a device. Nothing can be done to it."""

from dataclasses import replace
from pathlib import Path

from PIL.Image import Image

from deftly.contracts.device import Effect, Judge, Scope
from deftly.contracts.tracking import Tracker
from deftly.data.actions import Action
from deftly.data.errors import ActionFailed
from deftly.data.screen import Screen
from deftly.vision.files import Source, open_picture
from deftly.vision.parser import Parser


class StillDevice:
    def __init__(self, source: Source, detector: Path | None = None) -> None:
        self._picture = open_picture(source)
        title = Path(source).name if isinstance(source, str | Path) else ""
        self._screen = replace(Tracker().follow(Parser(detector).parse(self._picture)), title=title)

    def observe(self, scope: Scope) -> Screen:
        return replace(self._screen, whole=scope.whole)

    def perform(self, action: Action, scope: Scope, seconds: float | None = None) -> Effect:
        raise ActionFailed("a picture can't be acted on")

    def screenshot(self) -> Image:
        return self._picture

    def await_change(self, seconds: float, *, only_if_busy: bool) -> bool:
        return False

    def confine(self, judge: Judge, *, every_request: bool) -> None:
        """It reaches nothing."""

    def close(self) -> None:
        """It holds nothing."""
