"""Train the icon namer on open icon sets, whose file names are its labels."""

import contextlib
import json
import random
import re
import sys
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np
import torch
from playwright.async_api import Page
from torch import Tensor
from torch.nn import functional

from deftly.devices.browser.device import BrowserDevice
from deftly.training.vision import network
from deftly.training.vision.noise import worn
from deftly.vision import crops, icons
from deftly.vision.arrays import Floats, Pixels

# Never trained on, so that the namer can be measured on it.
HELD_OUT_SET = "iconoir"
DRAWN_SIDE, SHEET_SIDE = 48, 40
UNNAMED_FROM_A_SET = 350
UNNAMED_SHARE = 0.15
BATCH = 96
_STYLE = re.compile(r"^bxs?-|(-(outline|outlined|border|sharp|fill|filled|line|bold|light|solid|\d+))+$")


def train(sets_file: Path, updates: int, work: Path, out: Path) -> None:
    torch.manual_seed(0)
    chosen = _labelled(json.loads(sets_file.read_text("utf-8")))
    shapes: dict[int, list[Pixels]] = defaultdict(list)
    unseen = []
    for (name, label, _), shape in zip(chosen, _drawn([file for *_, file in chosen]), strict=True):
        if shape.any():
            unseen.append((label, shape)) if name == HELD_OUT_SET else shapes[label].append(shape)
    namer = network.classifier(len(icons.ICONS), (16, 32, 64, 128))

    def scores(examples: list[tuple[int, Pixels]], rng: random.Random) -> Tensor:
        return network.run(namer, torch.from_numpy(np.stack([_painted(shape, rng) for _, shape in examples]))[:, None])

    def loss_at(update: int) -> Tensor:
        rng = random.Random(update)
        labels = [0 if rng.random() < UNNAMED_SHARE else rng.choice(sorted(shapes)) for _ in range(BATCH)]
        found = scores([(label, rng.choice(shapes[label])) for label in labels], rng).float()
        return functional.cross_entropy(found, torch.tensor(labels, device=found.device), label_smoothing=0.05)

    network.fit(namer, loss_at, updates, work / "icons.pt")
    named = [each for each in unseen if each[0]]
    guesses = scores(named, random.Random(0)).argmax(1).cpu() == torch.tensor([label for label, _ in named])
    print(f"{HELD_OUT_SET}: {guesses.float().mean():.1%} of {len(named)} icons named rightly", file=sys.stderr)
    network.export(namer, torch.zeros(1, 1, icons.SIDE, icons.SIDE), {0: "batch"}, out / "icons.onnx")


def _labelled(sets: dict[str, list[str]]) -> list[tuple[str, int, Path]]:
    labels = {alias: label for label, icon in enumerate(icons.ICONS) for alias in icon.aliases}
    # "house-heart" is neither a house nor a fair example of something else.
    near = {alias.split("-")[0] for alias in labels}
    chosen = []
    for name, files in sets.items():
        stems = {Path(file): _STYLE.sub("", Path(file).stem.replace("_", "-")) for file in files}
        others = [file for file, stem in stems.items() if near.isdisjoint(stem.split("-"))]
        chosen += [(name, labels[stem], file) for file, stem in stems.items() if stem in labels and name != "brands"]
        chosen += [(name, 0, file) for file in random.Random(name).sample(others, min(len(others), UNNAMED_FROM_A_SET))]
    return chosen


def _drawn(files: list[Path]) -> list[Pixels]:
    """Each icon's ink, trimmed."""
    side = DRAWN_SIDE * SHEET_SIDE

    async def draw(page: Page, some: list[Path]) -> bytes:
        style = (
            f"body{{margin:0}} div{{float:left}} div,svg{{display:block;width:{DRAWN_SIDE}px;height:{DRAWN_SIDE}px}}"
        )
        drawings = "".join(f"<div>{file.read_text('utf-8')}</div>" for file in some)
        await page.set_viewport_size({"width": side, "height": side})
        await page.set_content(f"<style>{style}</style>{drawings}")
        return await page.screenshot()

    shapes = []
    with contextlib.closing(BrowserDevice()) as device:
        for start in range(0, len(files), SHEET_SIDE**2):
            some = files[start : start + SHEET_SIDE**2]
            png = device.with_page(lambda page: draw(page, some))  # noqa: B023
            sheet = 255 - np.asarray(cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_GRAYSCALE), np.uint8)
            cells = sheet.reshape(SHEET_SIDE, DRAWN_SIDE, SHEET_SIDE, DRAWN_SIDE).swapaxes(1, 2)
            for cell in cells.reshape(-1, DRAWN_SIDE, DRAWN_SIDE)[: len(some)]:
                left, top, width, height = cv2.boundingRect(cell)
                shapes.append(cell[top : top + height, left : left + width])
    return shapes


def _painted(shape: Pixels, rng: random.Random) -> Floats:
    """At some size, weight and colour, perhaps on a disc, and cut out as loosely as the detector would."""
    shape = np.pad(shape, 2)
    if rng.random() < 0.3:
        shape = np.asarray(rng.choice([cv2.dilate, cv2.erode])(shape, np.ones((2, 2), np.uint8)), np.uint8)
    if rng.random() < 0.15:
        side = round(max(shape.shape) * rng.uniform(1.5, 2.8))
        disc = cv2.circle(np.zeros((side, side), np.uint8), (side // 2, side // 2), side // 2, (255,), -1, cv2.LINE_AA)
        top, left = (side - shape.shape[0]) // 2, (side - shape.shape[1]) // 2
        disc[top : top + shape.shape[0], left : left + shape.shape[1]] = 255 - shape
        shape = np.asarray(disc, np.uint8)
    zoom = rng.uniform(0.3, 0.9)
    shape = crops.resized(shape, shape.shape[1] * zoom * rng.uniform(0.9, 1.1), shape.shape[0] * zoom)
    cover = np.pad(shape, [(rng.randint(0, 3), rng.randint(0, 3)) for _ in range(2)])[..., None] / 255
    light, dark = (np.array([rng.randint(low, low + 100) for _ in range(3)]) for low in (155, 0))
    return icons.prepared(worn((light + cover * (dark - light)).astype(np.uint8), rng))
