"""Read training/synonyms.txt and training/contrasts: labels, and what people call the controls that bear them."""

import random
import zlib
from pathlib import Path
from typing import NamedTuple

from deftly.training.tagged import lines_in

_KIND_WORDS = ["button", "link", "field", "box", "icon", "tab", "page", "list", "option", "column"]


class Contrast(NamedTuple):
    phrase: str
    right: str
    wrong: list[str]

    @property
    def held_out(self) -> bool:
        """Kept from the encoder, so that the ranker also sees how unfamiliar phrases score."""
        return zlib.crc32(repr(self).encode()) % 10 == 0


class Concept(NamedTuple):
    labels: list[str]
    phrases: list[str]

    def as_contrast(self, rng: random.Random) -> Contrast:
        return Contrast(rng.choice(self.phrases + self.labels[:2]), rng.choice(self.labels), [])


def load_contrasts(folder: Path) -> list[Contrast]:
    lines = (line.split(" :: ") for line in lines_in(folder))
    return [Contrast(phrase, right, [label.strip() for label in wrong.split(";")]) for phrase, right, wrong in lines]


def judged_pairs(contrasts: list[Contrast], labels: list[str], rng: random.Random) -> list[tuple[str, str, bool]]:
    """Phrases and labels that match and that don't, with some made by changing one word of a real label."""
    pairs = []
    for phrase, right, wrong in contrasts:
        pairs += [(phrase, right, True), (phrase, rng.choice(wrong if wrong and rng.random() < 0.8 else labels), False)]
    label = rng.choice([rng.choice(labels), *(each.right for each in contrasts[:2])])
    words = label.split()
    pairs.append((rng.choice([label, f"{label} {rng.choice(_KIND_WORDS)}"]), label, True))
    words[rng.randrange(len(words))] = other = rng.choice(rng.choice(labels).split())
    if other.lower() not in label.lower():
        pairs.append((" ".join(words), label, False))
    return pairs


def load(file: Path) -> list[Concept]:
    lines = [line.split("::") for line in file.read_text("utf-8").splitlines() if "::" in line]
    return [Concept(*([name.strip() for name in side.split(";") if name.strip()] for side in line)) for line in lines]
