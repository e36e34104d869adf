"""Train the script reader on the lines of the labelled screenshots."""

import random
import unicodedata
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from deftly.training.vision import network
from deftly.training.vision.noise import worn
from deftly.training.vision.shots import Shot
from deftly.vision import crops, scripts
from deftly.vision.arrays import Pixels

SHARES = (0.5, 0.22, 0.08, 0.2)
BATCH = 64
_PLACES = {"CYRILLIC": 1, "ARABIC": 2} | dict.fromkeys(
    ("GREEK", "HEBREW", "THAI", "DEVANAGARI", "HANGUL", "GEORGIAN"), 3
)


def script_of(text: str) -> int | None:
    """None if it mixes scripts."""
    found = {_PLACES.get(unicodedata.name(mark, "?").split()[0], 0) for mark in text if mark.isalnum()} or {0}
    return found.pop() if len(found) == 1 else None


def train(shots: Sequence[Shot], updates: int, work: Path, out: Path) -> None:
    torch.manual_seed(0)
    rng = random.Random(0)
    lines: list[list[Pixels]] = [[] for _ in scripts.SCRIPTS]
    for shot in shots:
        texts = [(script_of(label.text), label.box) for label in shot.labels if label.kind == "text" and label.text]
        if any(script for script, _ in texts) or rng.random() < 0.3:
            pixels = shot.pixels()
            for script, box in texts:
                if script is not None:
                    lines[script].append(crops.cut(pixels, box, 3, rng.uniform(0, 2)).copy())
    reader = network.classifier(len(scripts.SCRIPTS), (12, 32, 64))

    def loss_at(update: int) -> Tensor:
        rng = random.Random(update)
        labels = rng.choices(range(len(SHARES)), SHARES, k=BATCH)
        windows = [rng.choice(scripts.windows(worn(rng.choice(lines[label]), rng))) for label in labels]
        found = network.run(reader, torch.from_numpy(np.stack(windows))[:, None]).float()
        return functional.cross_entropy(found, torch.tensor(labels, device=found.device))

    network.fit(reader, loss_at, updates, work / "scripts.pt")
    network.export(reader, torch.zeros(1, 1, scripts.HEIGHT, scripts.WINDOW), {0: "batch"}, out / "scripts.onnx")
