"""The small convolutional networks, and the loop that trains them."""

import sys
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from deftly.vision.maps import CHANNELS, LAYERS

CHECKPOINT_EVERY = 100
WARM_UP = 60
COOLING_SHARE = 0.5


class Block(nn.Module):
    """Convolution, normalisation and ReLU. The weights are a matrix, as the Muon optimiser needs."""

    def __init__(self, into: int, out: int, size: int = 3, stride: int = 1, dilation: int = 1) -> None:
        super().__init__()
        self.matrix = nn.Parameter(torch.randn(out, size * size * into) / (size * into**0.5))
        self.norm = nn.BatchNorm2d(out, momentum=0.03)
        self.shape, self.stride, self.dilation = (out, size, size, into), stride, dilation
        self.padding = dilation * (size - 1) // 2 if size % 2 else (size - stride) // 2
        self.is_residual = into == out and stride == 1

    def forward(self, given: Tensor) -> Tensor:
        weights = self.matrix.view(self.shape).permute(0, 3, 1, 2)
        found = self.norm(functional.conv2d(given, weights, None, self.stride, self.padding, self.dilation))
        return functional.relu(found + given if self.is_residual else found)


class DetectorNetwork(nn.Module):
    """From RGB values between -1 and 1 to the maps that `deftly.vision.maps` reads."""

    def __init__(self) -> None:
        super().__init__()
        self.down = nn.ModuleList(
            [
                nn.Sequential(Block(3, 32, 6, 4), Block(32, 32)),
                nn.Sequential(Block(32, 64, stride=2), Block(64, 64), Block(64, 64)),
                nn.Sequential(Block(64, 96, stride=2), Block(96, 96), Block(96, 96), Block(96, 96)),
                nn.Sequential(Block(96, 128, stride=2), *(Block(128, 128, dilation=each) for each in (1, 2, 3))),
            ]
        )
        self.narrow = nn.ModuleList([Block(128, 96, 1), Block(96, 64, 1), Block(64, 32, 1)])
        self.up = nn.ModuleList([Block(96, 96), Block(64, 64), Block(32, 64)])
        self.head = nn.Conv2d(64, CHANNELS, 1)
        assert self.head.bias is not None
        nn.init.normal_(self.head.weight, std=0.01)
        self.head.bias.data[[layer.start for layer in LAYERS]] = -3

    def forward(self, picture: Tensor) -> Tensor:
        levels = [picture]
        for stage in self.down:
            levels.append(stage(levels[-1]))
        found = levels.pop()
        for narrow, up in zip(self.narrow, self.up, strict=True):
            found = up(levels.pop() + functional.interpolate(narrow(found), scale_factor=2.0))
        maps: Tensor = self.head(found)
        return maps


def classifier(classes: int, widths: tuple[int, ...]) -> nn.Module:
    """For a small picture of ink. Each width after the first halves the picture."""
    stages = (block for into, out in pairwise(widths) for block in (Block(into, out, stride=2), Block(out, out)))
    pooling = (nn.AdaptiveAvgPool2d(1), nn.Flatten())
    return nn.Sequential(Block(1, widths[0]), *stages, *pooling, nn.Linear(widths[-1], classes))


def processor() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def run(network: nn.Module, given: Tensor) -> Tensor:
    """In half precision where the processor has it."""
    device = processor()
    is_quicker = device.type == "cuda" or torch.cpu._is_avx512_bf16_supported()
    with torch.autocast(device.type, torch.bfloat16, enabled=is_quicker):
        return torch.as_tensor(network(given.to(device, memory_format=torch.channels_last)))


def fit(network: nn.Module, loss_at: Callable[[int], Tensor], updates: int, checkpoint: Path) -> None:
    """Goes on from the checkpoint, if there is one."""
    network.to(processor()).train()
    named = dict(network.named_parameters())
    matrices = [named.pop(name) for name in list(named) if name.endswith("matrix")]
    optimisers = {
        torch.optim.Muon(matrices, weight_decay=0.02, momentum=0.9): 0.015,
        torch.optim.AdamW(named.values(), betas=(0.9, 0.99), weight_decay=0): 0.004,
    }
    first = 0
    if checkpoint.exists():
        first, weights, states = torch.load(checkpoint, processor())
        network.load_state_dict(weights)
        for optimiser, state in zip(optimisers, states, strict=True):
            optimiser.load_state_dict(state)
    began, total = time.monotonic(), 0.0
    for update in range(first + 1, updates + 1):
        loss = loss_at(update)
        loss.backward()  # type: ignore[no-untyped-call]
        total += loss.item()
        for optimiser, rate in optimisers.items():
            optimiser.param_groups[0]["lr"] = rate * min(
                update / WARM_UP, 1, (1.005 - update / updates) / COOLING_SHARE
            )
            optimiser.step()
            optimiser.zero_grad()
        if update % CHECKPOINT_EVERY == 0 or update == updates:
            partial = checkpoint.with_suffix(".partial")
            torch.save((update, network.state_dict(), [each.state_dict() for each in optimisers]), partial)
            partial.replace(checkpoint)
            seconds = time.monotonic() - began
            print(
                f"{checkpoint.stem} {update}/{updates}: {total / CHECKPOINT_EVERY:.3f}, {seconds:.0f} s",
                file=sys.stderr,
            )
            total = 0.0
    network.cpu().eval()


def export(network: nn.Module, example: Tensor, free_axes: dict[int, str], file: Path) -> None:
    torch.onnx.export(
        network.eval(),
        (example,),
        file,
        dynamo=False,
        input_names=["given"],
        output_names=["found"],
        dynamic_axes={"given": free_axes, "found": {axis: f"{name}_out" for axis, name in free_axes.items()}},
    )
