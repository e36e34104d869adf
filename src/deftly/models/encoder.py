"""Run the encoder: scores for a step's words, and embeddings of phrases."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from deftly.models.clauses import PAIR_SCORE
from deftly.models.pieces import Pieces, pack
from deftly.models.runtime import cores, load_network
from deftly.models.words import Word

Vector = NDArray[np.float32]
REMEMBERED_PHRASES = 20_000


class Encoder:
    def __init__(self, folder: Path, threads: int | None = None) -> None:
        self._network = load_network(folder / "encoder.onnx", threads or cores())
        self._pieces = Pieces(folder / "tokenizer.json")
        self._table = np.load(folder / "pieces.npy", mmap_mode="r").view(np.ndarray)
        self._remembered: dict[str, Vector] = {}
        self._compared: dict[tuple[str, str], float] = {}
        self.phrase_ids = lru_cache(REMEMBERED_PHRASES)(self._pieces.phrase)
        self.sketch = lru_cache(REMEMBERED_PHRASES)(self._sketch)

    def length(self, words: Sequence[Word]) -> int:
        return len(self._pieces.step(words)[0])

    def word_scores(self, words: Sequence[Word]) -> Vector:
        ids, firsts = self._pieces.step(words)
        return self._run([ids])[1][firsts]

    def compare(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """For each phrase and label, read together, the chance that the one means the other."""
        known = {pair: self._compared.get(pair, -1.0) for pair in pairs}
        if new := [pair for pair, chance in known.items() if chance < 0]:
            _, scores, spans = self._run([self._pieces.pair(*pair) for pair in new])
            known |= {
                pair: float(1 / (1 + np.exp(-scores[span.start, PAIR_SCORE])))
                for pair, span in zip(new, spans, strict=True)
            }
            self._compared = self._compared if len(self._compared) < REMEMBERED_PHRASES else {}
            self._compared.update(known)
        return [known[pair] for pair in pairs]

    def embed(self, phrases: Sequence[str]) -> Vector:
        """One unit vector for each phrase."""
        known = {phrase: self._remembered.get(phrase) for phrase in phrases}
        if new := [phrase for phrase, vector in known.items() if vector is None]:
            states, _, spans = self._run([self.phrase_ids(phrase) for phrase in new])
            fresh = {phrase: _unit(states[span].sum(0)) for phrase, span in zip(new, spans, strict=True)}
            if len(self._remembered) > REMEMBERED_PHRASES:
                self._remembered = {}
            self._remembered |= fresh
            known |= fresh
        return np.array([known[phrase] for phrase in phrases])

    def _sketch(self, phrase: str) -> Vector:
        """A rough embedding, from the pieces alone, at a hundredth of the cost."""
        return _unit(self._vectors(np.array(self.phrase_ids(phrase)[1:-1], np.int64)).sum(0))

    def _vectors(self, ids: NDArray[np.int64]) -> Vector:
        rows = self._table[ids]
        return np.asarray(rows["vector"] * rows["scale"][..., None], np.float32)

    def _run(self, sequences: list[list[int]]) -> tuple[Vector, Vector, list[slice]]:
        packed = pack(sequences)
        feed = {"vectors": self._vectors(packed.ids), "positions": packed.positions, "segments": packed.segments}
        states, scores = self._network.run(None, feed)
        return states, scores, packed.spans


def _unit(vector: Vector) -> Vector:
    return np.asarray(vector / (np.linalg.norm(vector) + 1e-9), np.float32)
