"""Fit a linear layer that tells a message's tone from its embedding."""

import sys
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from deftly.models.encoder import Encoder
from deftly.models.step_model import TONES

HELD_OUT_EVERY = 8


def load(file: Path) -> list[tuple[str, str]]:
    return [
        (tone, text)
        for tone, _, text in (line.partition(": ") for line in file.read_text("utf-8").splitlines())
        if text
    ]


def train(file: Path, encoder: Encoder, labels: list[str], out: Path) -> None:
    """`labels` are names of controls, which count as things."""
    pairs = load(file)
    plain = [
        label
        for label in labels
        if not any(word in label.lower() for word in ("messag", "error", "alert", "notif", "warn", "succe"))
    ]
    pairs += [("thing", label) for label in plain[:: len(plain) // 200]]
    vectors = torch.from_numpy(np.array([encoder.embed([text])[0] for _, text in pairs]))
    tones = torch.tensor([TONES.index(tone) for tone, _ in pairs])
    held_out = torch.arange(len(pairs)) % HELD_OUT_EVERY == 0
    right = (_fit(vectors[~held_out], tones[~held_out])(vectors[held_out]).argmax(1) == tones[held_out]).float().mean()
    print(f"tones: {right:.1%} of {held_out.sum()} held out", file=sys.stderr)
    layer = _fit(vectors, tones)
    np.save(out / "tones.npy", torch.cat([layer.weight.T, layer.bias[None]]).detach().numpy())


def _fit(vectors: torch.Tensor, tones: torch.Tensor) -> torch.nn.Linear:
    torch.manual_seed(0)
    layer = torch.nn.Linear(vectors.shape[1], len(TONES))
    optimiser = torch.optim.Adam(layer.parameters(), 0.1)
    for _ in range(500):
        loss = functional.cross_entropy(layer(vectors), tones) + 4e-5 * layer.weight.square().sum()
        optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        optimiser.step()
    return layer
