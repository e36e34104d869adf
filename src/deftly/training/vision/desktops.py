"""Labelled desktop screenshots. The toolkit places the controls, and the detector so far the text and icons."""

import contextlib
import json
import shlex
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL.Image import Image

from deftly.contracts.device import Scope
from deftly.data.actions import Press
from deftly.data.screen import Box
from deftly.devices.desktop.device import DesktopDevice
from deftly.devices.desktop.isolation import Access
from deftly.training.desktops import PROGRAMS, wander
from deftly.training.vision.shots import Label, Shot, fitted
from deftly.vision.detector import Detector
from deftly.vision.maps import Detection
from deftly.vision.outlines import is_outlined

TK_FORMS = 260
_KINDS = {"textbox": "field", "combobox": "dropdown", "select": "dropdown", "button": "button", "tab": "tab"}
_KINDS |= {kind: kind for kind in ("checkbox", "radio", "switch")}


def shoot(forms: Path, words: Path, out: Path) -> None:
    _save(out / "tk", _tk_forms(forms.resolve(), words.resolve()))
    for name in PROGRAMS:
        _save(out / name, _program(name))


def _program(name: str) -> Iterator[tuple[list[Label], Image]]:
    for screen, picture in {str(screen): (screen, picture) for screen, picture in wander(name)}.values():
        controls = [each for each in screen.elements if each.role in _KINDS and not screen.group_of(each, "cell")]
        labels = [Label(_KINDS[each.role], each.box, "checked" in each.states) for each in controls]
        if not screen.covered:
            yield labels, picture
        elif screen.groups and screen.groups[-1].kind == "dialog":
            # What shows of the window behind has no labels, so it is painted out.
            box, alone = screen.elements[0].box, picture.point(lambda _: 60)
            for each in screen.elements:
                box = box.around(each.box)
            box = Box(box.x0 - 6, box.y0 - 6, box.x1 + 6, box.y1 + 6)
            alone.paste(picture.crop(box), box[:2])
            yield labels, alone


def _tk_forms(forms: Path, words: Path) -> Iterator[tuple[list[Label], Image]]:
    with tempfile.TemporaryDirectory() as scratch:
        told = Path(scratch, "labels.json")
        command = shlex.join(["/usr/bin/python3", str(forms), str(told), str(words)])
        access = Access(Path(scratch, "home"), (Path(scratch), forms.parent, words.parent))
        with contextlib.closing(DesktopDevice([command], access, reads_trees=False)) as device:
            device.await_start()
            for _ in range(TK_FORMS):
                device.perform(Press("F5"), Scope())
                yield [Label(**label) for label in json.loads(told.read_text())], device.screenshot()


def _save(folder: Path, shots: Iterable[tuple[list[Label], Image]]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for number, (labels, picture) in enumerate(shots):
        pixels = np.asarray(picture)
        seen = Detector().detect(pixels)
        texts = [each for each in seen if each.kind == "text"]
        drawn = [each for label in labels for each in _as_drawn(label, texts, pixels)]
        toggles = [Box(*map(round, each.box)) for each in drawn if each.loose]
        marks = [
            each
            for each in seen
            if each.kind in ("text", "icon")
            and not any(box.holds(Box(*map(round, each.box)).centre) for box in toggles)
        ]
        picture.save(folder / f"{number}.png", compress_level=1)
        Shot(
            folder / f"{number}.png", 1, fitted([*drawn, *(Label(each.kind, each.box) for each in marks)], pixels, 1)
        ).save()


def _as_drawn(label: Label, texts: list[Detection], pixels: np.ndarray) -> list[Label]:
    """A toolkit's box for a checkbox takes in its words, and a toolbar's button has no face."""
    box = Box(*map(round, label.box))
    inside = [each.box for each in texts if box.holds(Box(*map(round, each.box)).centre) and each.box[0] > box.x0 + 9]
    if label.kind in ("checkbox", "radio"):
        end = min((each[0] - 1 for each in inside), default=box.x1)
        return [replace(label, box=(max(box.x0 - 1, end - 26), box.y0 + 1, end, box.y1 - 1), loose=True)]
    if label.kind == "tab":
        return [replace(label, box=each) for each in inside[:1]]
    return [label] * (label.kind == "switch" or is_outlined(pixels, Detection(label.kind, label.box, 1)))
