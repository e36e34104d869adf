"""Read training/synonyms.txt: labels, and what people call the controls that bear them."""

import zlib
from pathlib import Path
from typing import NamedTuple


class Concept(NamedTuple):
    labels: list[str]
    phrases: list[str]

    @property
    def held_out(self) -> bool:
        """Kept from the encoder, so that the ranker also sees how alike unfamiliar synonyms look."""
        return zlib.crc32(self.labels[0].encode()) % 8 == 0


def load(file: Path) -> list[Concept]:
    lines = [line.split("::") for line in file.read_text("utf-8").splitlines() if "::" in line]
    return [Concept(*([name.strip() for name in side.split(";") if name.strip()] for side in line)) for line in lines]
