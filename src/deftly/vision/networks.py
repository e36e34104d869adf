"""Where the trained networks are, and how they are run."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from deftly.data.errors import SetupError
from deftly.models.runtime import cores, load_network
from deftly.vision.arrays import Floats

WEIGHTS = Path(__file__).with_name("weights")
BATCH = 256


@cache
def network(name: str) -> Any:
    if not (file := WEIGHTS / f"{name}.onnx").is_file():
        raise SetupError(f"{file} is missing. Install Deftly again.")
    return load_network(file, cores())


def chances(name: str, inks: list[Floats]) -> Floats:
    """A classifier's answer for each picture."""
    batches = (np.stack(inks[start : start + BATCH])[:, None] for start in range(0, len(inks), BATCH))
    scores = np.concatenate([network(name).run(None, {"given": batch})[0] for batch in batches])
    odds = np.exp(scores - scores.max(1, keepdims=True))
    return np.asarray(odds / odds.sum(1, keepdims=True), np.float32)
