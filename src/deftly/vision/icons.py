"""Name icons. Each line of icons.txt is `name; other words = what icon sets call it`."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from deftly.vision import crops
from deftly.vision.arrays import Floats, Pixels
from deftly.vision.networks import chances

SIDE = 24
MARGIN = 2
SURE = 0.5


class Icon(NamedTuple):
    name: str
    hint: str
    aliases: tuple[str, ...] = ()


def _icon(line: str) -> Icon:
    words, _, aliases = line.partition(" = ")
    name, _, hint = words.partition("; ")
    return Icon(name, hint, tuple(aliases.split()))


UNKNOWN = Icon("", "")
ICONS = (UNKNOWN, *map(_icon, Path(__file__).with_name("icons.txt").read_text("utf-8").splitlines()))


def prepared(crop: Pixels) -> Floats:
    """In the middle of a square, in its own proportions."""
    height, width = crop.shape[:2]
    found = crops.ink(crop, width * SIDE / max(height, width), height * SIDE / max(height, width))
    square = np.zeros((SIDE, SIDE), np.float32)
    top, left = (SIDE - found.shape[0]) // 2, (SIDE - found.shape[1]) // 2
    square[top : top + found.shape[0], left : left + found.shape[1]] = found
    return square


def name_icons(pictures: Sequence[Pixels]) -> list[Icon]:
    if not pictures:
        return []
    return [
        ICONS[row.argmax()] if row.max() > SURE else UNKNOWN for row in chances("icons", [*map(prepared, pictures)])
    ]
