"""Turn text into the encoder's input: word pieces, packed into rows so that little work goes on padding."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from deftly.models.words import Word

# The first piece tells the encoder whether to embed a phrase, tag a step or compare a pair.
PHRASE, STEP, END = 0, 1, 2
PIECES_PER_WORD = 8
PIECES_PER_PHRASE = 14
ROW_WIDTH = 32
# The pieces' embeddings are stored apart from the network, since they also serve alone, for shortlisting.
PIECE_TABLE = np.dtype([("scale", "<f4"), ("vector", "i1", 384)])


class Packed(NamedTuple):
    """Sequences side by side. Pieces attend only within their segment; `spans` index the flattened rows."""

    ids: NDArray[np.int64]
    positions: NDArray[np.int64]
    segments: NDArray[np.int64]
    spans: list[slice]


class Pieces:
    def __init__(self, tokenizer_file: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(tokenizer_file)).compile()

    def ids(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False, padding=None, truncation=None).ids)

    def phrase(self, text: str) -> list[int]:
        return [PHRASE, *self.ids(text[:120].casefold())[:PIECES_PER_PHRASE], END]

    def pair(self, phrase: str, label: str) -> list[int]:
        """Asks whether the phrase means the label. The answer is read at the first piece."""
        return [END, *self.phrase(phrase)[1:], *self.phrase(label)[1:]]

    def step(self, words: Sequence[Word]) -> tuple[list[int], list[int]]:
        """The step's pieces, and the index of each word's first piece."""
        ids, firsts = [STEP], []
        for word in words:
            firsts.append(len(ids))
            pieces = self.ids(word.text[:120])[:PIECES_PER_WORD]
            ids += [*self.ids('"'), *pieces, *self.ids('"')] if word.quoted or not pieces else pieces
        return [*ids, END], firsts


def pack(sequences: Sequence[Sequence[int]]) -> Packed:
    total = sum(map(len, sequences))
    width = max(min(ROW_WIDTH, total), *map(len, sequences))
    used: list[int] = []
    places = {}
    for index in sorted(range(len(sequences)), key=lambda i: -len(sequences[i])):
        size = len(sequences[index])
        row = next((row for row, taken in enumerate(used) if taken + size <= width), len(used))
        if row == len(used):
            used.append(0)
        places[index] = slice(row * width + used[row], row * width + used[row] + size)
        used[row] += size
    ids, positions, segments = np.zeros((3, len(used) * width), np.int64)
    for index, span in places.items():
        ids[span], positions[span], segments[span] = sequences[index], range(len(sequences[index])), index + 1
    spans = [places[index] for index in range(len(sequences))]
    return Packed(ids.reshape(-1, width), positions.reshape(-1, width), segments.reshape(-1, width), spans)
