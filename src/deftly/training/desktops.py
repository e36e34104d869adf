"""Wander through real desktop programs in the sandbox, for the screens that their menus and dialogs give."""

import contextlib
import random
import re
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from PIL.Image import Image

from deftly.contracts.device import Scope
from deftly.data.actions import Click, Press
from deftly.data.errors import ActionFailed, DeviceLost
from deftly.data.screen import Screen
from deftly.devices.desktop.device import DesktopDevice
from deftly.devices.desktop.isolation import Access
from deftly.training import captures

# Each opens a copy of a file that its package installs. Calc, Geany and IDLE are kept for evaluation.
PROGRAMS = {
    "mousepad": ("mousepad", "/usr/share/common-licenses/BSD"),
    "featherpad": ("featherpad", "/usr/share/common-licenses/BSD"),
    "homebank": ("homebank", "/usr/share/homebank/datas/example.xhb"),
}
VISITS = 14
_LEAVING = re.compile(r"(?i)quit|exit|close|online|contents|report a|translat|print|window|help|terminal|root|full")


def capture(out: Path) -> None:
    for name in PROGRAMS:
        screens = {frozenset(each.name for each in screen.elements): screen for screen, _ in wander(name)}
        captures.save(
            [replace(screen, covered=()) for screen in screens.values() if screen.elements[2:]],
            out / f"{name}.jsonl.gz",
        )


def wander(name: str) -> Iterator[tuple[Screen, Image]]:
    program, sample = PROGRAMS[name]
    rng = random.Random(name)
    with tempfile.TemporaryDirectory() as scratch:
        opened = f" {shutil.copy(sample, scratch)}"
        for _ in range(2):
            device = DesktopDevice([program + opened], Access(Path(scratch, "home"), (Path(scratch),)))
            with contextlib.closing(device), contextlib.suppress(DeviceLost):
                device.await_start()
                for _ in range(VISITS):
                    with contextlib.suppress(ActionFailed):
                        yield from _visit(device, rng)


def _visit(device: DesktopDevice, rng: random.Random) -> Iterator[tuple[Screen, Image]]:
    """Go a few clicks deep, and come back."""
    screen = device.observe(Scope())
    for depth in range(4):
        yield screen, device.screenshot()
        controls = [
            each for each in screen.elements if "disabled" not in each.states and not _LEAVING.search(each.name)
        ]
        entries = [each for each in controls if screen.group_of(each, "menu")]
        openers = [each for each in entries if each.name.endswith(("...", "…"))] or entries
        others = [
            each
            for each in controls
            if each.role in (("tab", "item", "select") if depth else ("menuitem", "tab", "radio"))
        ]
        if not (choices := openers or others):
            break
        screen = device.perform(Click(rng.choice(choices).ref), Scope()).after
    for _ in range(3):
        screen = device.perform(Press("Escape"), Scope()).after if screen.covered else screen
