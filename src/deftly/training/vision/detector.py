"""Train the element detector on crops of labelled screenshots."""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from deftly.training.vision import network
from deftly.training.vision.noise import worn
from deftly.training.vision.shots import Label, Shot
from deftly.vision.arrays import Floats, Pixels
from deftly.vision.maps import CELL, LAYERS

WIDTH, HEIGHT = 448, 256
SHOTS_IN_A_BATCH, CROPS_OF_A_SHOT = 5, 2
# How often a crop is centred on each kind, to make up for the rare ones.
FOCUS = {"text": 0.3, "link": 0.6, "icon": 1, "button": 1.5, "ignore": 0.01, "unread": 0.01}
RARE_FOCUS = 3


class Lesson(NamedTuple):
    """For each layer and cell."""

    core: Floats
    known: Floats
    # Shares out each element's weight among its cells.
    weight: Floats
    kind: Floats
    flag: Floats
    distances: Floats


def train(shots: Sequence[Shot], updates: int, work: Path, out: Path) -> None:
    torch.manual_seed(0)
    cv2.setNumThreads(1)
    detector = network.DetectorNetwork()
    # Real apps are fewer than sketches, and teach more.
    weights = [1 if shot.app.startswith("sketch") else 2 for shot in shots]

    def loss_at(update: int) -> Tensor:
        rng = random.Random(update)
        crops = [crop for shot in rng.choices(shots, weights, k=SHOTS_IN_A_BATCH) for crop in _crops(shot, rng)]
        pictures = torch.from_numpy(np.stack([pixels for pixels, _ in crops])).permute(0, 3, 1, 2)
        return _loss(network.run(detector, pictures / 127.5 - 1), [_lesson(labels) for _, labels in crops])

    network.fit(detector, loss_at, updates, work / "detector.pt")
    network.export(detector, torch.zeros(1, 3, HEIGHT, WIDTH), {2: "height", 3: "width"}, out / "detector.onnx")


def _crops(shot: Shot, rng: random.Random) -> Iterator[tuple[Pixels, list[Label]]]:
    whole = shot.pixels()
    for _ in range(CROPS_OF_A_SHOT):
        zoom = (1 if rng.random() < 0.5 else math.exp(rng.uniform(-0.25, 0.42))) / shot.scale
        width, height = round(WIDTH / zoom), round(HEIGHT / zoom)
        x, y = rng.random() * whole.shape[1], rng.random() * whole.shape[0]
        if shot.labels and rng.random() < 0.85:
            x, y = rng.choices(shot.labels, [FOCUS.get(label.kind, RARE_FOCUS) for label in shot.labels])[0].box[:2]
        left = max(min(round(x - width * rng.uniform(0, 0.8)), whole.shape[1] - width), 0)
        top = max(min(round(y - height * rng.uniform(0, 0.9)), whole.shape[0] - height), 0)
        part = whole[top : top + height, left : left + width]
        part = np.pad(part, ((0, height - part.shape[0]), (0, width - part.shape[1]), (0, 0)), "edge")
        pixels = cv2.resize(part, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC)
        origin, factor = np.array([left, top] * 2), np.array([WIDTH / width, HEIGHT / height] * 2)
        near = (label for label in shot.labels if label.box[3] > top and label.box[1] < top + height)
        labels = [replace(label, box=tuple(((label.box - origin) * factor).tolist())) for label in near]
        yield worn(np.asarray(pixels, np.uint8), rng), labels


def _lesson(labels: list[Label]) -> Lesson:
    shape = (len(LAYERS), HEIGHT // CELL, WIDTH // CELL)
    core, weight, kind, flag = np.zeros((4, *shape), np.float32)
    known, distances = np.ones(shape, np.float32), np.zeros((shape[0], 4, *shape[1:]), np.float32)
    for label in sorted(labels, key=lambda each: (each.box[0] - each.box[2]) * (each.box[3] - each.box[1])):
        x0, y0, x1, y1 = np.clip(label.box, 0, [WIDTH, HEIGHT] * 2).tolist()
        if x1 - x0 < 1 or y1 - y0 < 1:
            continue
        area = np.s_[int(y0 / CELL) : math.ceil(y1 / CELL), int(x0 / CELL) : math.ceil(x1 / CELL)]
        place = next((place for place, layer in enumerate(LAYERS) if label.kind in layer.kinds), None)
        side = min(label.box[2] - label.box[0], label.box[3] - label.box[1])
        if place is None or min(x1 - x0, y1 - y0) < min(0.7 * side, 24):
            known[(slice(None) if place is None else place, *area)] = 0
            continue
        inset = min(0.3 * side, 10)
        down = _cover(y0, y1, inset, area[0])
        across = _cover(x0, x1, inset * (0.6 if label.kind in ("text", "link", "tab") else 1), area[1])
        cover = np.outer(down, across)
        here, inside = (place, *area), cover > 0.15
        core[here] = np.maximum(core[here], cover)
        weight[here][inside] = (cover / cover.sum() ** 0.75)[inside]
        kind[here][inside] = LAYERS[place].kinds.index(label.kind)
        flag[here][inside] = label.checked or label.placeholder
        ys, xs = (np.mgrid[area] + 0.5) * CELL
        distances[place, :, area[0], area[1]][:, inside] = np.stack([xs - x0, ys - y0, x1 - xs, y1 - ys])[:, inside]
    return Lesson(core, known, weight, kind, flag, distances.clip(0))


def _cover(low: float, high: float, inset: float, cells: slice) -> Floats:
    """How much of each cell lies in the core. The best cell counts as full, so that no element is without one."""
    middle, half = (low + high) / 2, max((high - low) / 2 - inset, CELL * 0.6)
    starts = np.arange(cells.start, cells.stop, dtype=np.float32) * CELL
    cover = (np.minimum(starts + CELL, middle + half) - np.maximum(starts, middle - half)).clip(0)
    return np.asarray(cover / cover.max(), np.float32)


def _loss(maps: Tensor, lessons: list[Lesson]) -> Tensor:
    core, known, weight, kind, flag, distances = (
        torch.from_numpy(np.stack(part)).to(maps.device) for part in zip(*lessons, strict=True)
    )
    maps = maps.permute(0, 2, 3, 1)
    guess = maps[..., [layer.start for layer in LAYERS]].permute(0, 3, 1, 2).float()
    chance, sums = guess.sigmoid() * known, (0, 2, 3)
    # Small elements count for more than their cells would give them.
    errors = functional.binary_cross_entropy_with_logits(guess, core, known * (1 + 3 * weight), reduction="none")
    floor = torch.tensor([1000, 1000, 3000, 300, 15000], device=maps.device)
    loss = (errors.sum(sums) / (core.sum(sums) + floor)).sum()
    loss = loss + 0.5 * (1 - (2 * (chance * core).sum(sums) + 50) / ((chance**2 + core**2).sum(sums) + 50)).sum()
    inside = weight.nonzero()
    cells = maps[inside[:, 0], inside[:, 2], inside[:, 3]].float()
    for place, layer in enumerate(LAYERS):
        mine = inside[:, 1] == place
        batch, _, row, column = inside[mine].T
        found, share, wanted = cells[mine], weight[batch, place, row, column], distances[batch, place, :, row, column]
        near = (torch.exp(-wanted / 32) + 0.02) * share[:, None]
        misses = functional.smooth_l1_loss(
            found[:, layer.edges], torch.log1p(wanted / CELL), reduction="none", beta=0.02
        )
        loss = loss + 4 * (misses * near).sum() / (near.sum() + 10)
        kinds = functional.cross_entropy(
            found[:, layer.classes], kind[batch, place, row, column].long(), reduction="none"
        )
        flags = functional.binary_cross_entropy_with_logits(
            found[:, layer.flag], flag[batch, place, row, column], reduction="none"
        )
        loss = loss + ((kinds + flags) * share).sum() / (share.sum() + 5)
    return loss
