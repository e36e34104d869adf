"""How much of a phrase a text, or a part of the screen, contains."""

from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from deftly.data.screen import Group
from deftly.data.text import Tokens, is_number, stems
from deftly.models.layout import Layout
from deftly.models.lexicon import FILLERS, GENERIC

WORDS_PER_PHRASE = 16


class Phrase:
    """A phrase of a step, matched against one screen's words. Numbers match only themselves."""

    def __init__(self, text: str, layout: Layout) -> None:
        self.text, self._layout = text, layout
        self.words = stems(text)[:WORDS_PER_PHRASE]
        self.joined = "".join(self.words)
        self.core = "".join(word for word in self.words if word not in FILLERS and word not in GENERIC)
        proper = {word for written in text.split() if written[0].isupper() for word in stems(written)}
        weights = [_weight(word, word in proper) for word in self.words]
        self._weights = np.array(weights, np.float32) / (sum(weights) or 1)
        self._numbers = np.array([is_number(word) for word in self.words], bool)
        self._proper = np.array([word in proper and word not in GENERIC | FILLERS for word in self.words], bool)
        self._alike: dict[str, NDArray[np.float32]] = {}
        self._covers: dict[Tokens, tuple[float, float]] = {}
        self._spans: dict[tuple[int, int], NDArray[np.float32]] = {}
        vocabulary = list(layout.vocabulary) if self.words else []
        for index, word in enumerate(self.words):
            self._note(word, index, 1)
            if len(word) > 2 and not is_number(word):
                for other, _, _ in process.extract(word, vocabulary, scorer=fuzz.ratio, score_cutoff=55, limit=30):
                    self._note(other, index, _likeness(word, other))
        for index, pair in enumerate(pairwise(self.words)):
            if not any(map(is_number, pair)):
                self._note("".join(pair), index, 1)
                self._note("".join(pair), index + 1, 1)

    def _note(self, word: str, index: int, likeness: float) -> None:
        if likeness:
            row = self._alike.setdefault(word, np.zeros(len(self.words), np.float32))
            row[index] = max(row[index], likeness)

    def hits(self, words: Tokens) -> NDArray[np.float32]:
        """For each of the phrase's words, its best match among these."""
        rows = [self._alike[word] for word in words if word in self._alike]
        return np.max(rows, 0) if rows else np.zeros(len(self.words), np.float32)

    def cover(self, words: Tokens) -> tuple[float, float]:
        """The share of the phrase that is in these words, and the share of them that is in the phrase."""
        if self._alike.keys().isdisjoint(words):
            return 0.0, 0.0
        if words not in self._covers:
            weights = [_weight(word, False) for word in words]
            shared = sum(
                w * self._alike[word].max() for word, w in zip(words, weights, strict=True) if word in self._alike
            )
            self._covers[words] = self.share(self.hits(words)), float(shared / sum(weights))
        return self._covers[words]

    def equals(self, words: Tokens) -> bool:
        return bool(words) and "".join(words) in (self.joined, self.core)

    def share(self, hits: NDArray[np.float32]) -> float:
        return float(hits @ self._weights)

    def lacks_number(self, hits: NDArray[np.float32]) -> bool:
        return bool((hits[self._numbers] < 1).any())

    def lacks_name(self, hits: NDArray[np.float32]) -> bool:
        return bool((hits[self._proper] < 0.6).any())

    @cached_property
    def _table(self) -> NDArray[np.float32]:
        table = np.zeros((len(self._layout.elements), len(self.words)), np.float32)
        for place, words in enumerate(self._layout.contents):
            if not self._alike.keys().isdisjoint(words):
                table[place] = self.hits(words)
        return table

    def hits_between(self, start: int, end: int) -> NDArray[np.float32]:
        if (start, end) not in self._spans:
            self._spans[start, end] = self._table[start:end].max(0, initial=0)
        return self._spans[start, end]

    def hits_in(self, group: Group) -> NDArray[np.float32]:
        hits = self.hits_between(group.start, group.end)
        return np.maximum(hits, self.hits(stems(group.name))) if group.name else hits

    @cached_property
    def page_hits(self) -> NDArray[np.float32]:
        return self.hits(self._layout.page_words)

    @cached_property
    def screen_hits(self) -> NDArray[np.float32]:
        return np.maximum(self.hits_between(0, len(self._layout.elements)), self.page_hits)

    @cached_property
    def anchors(self) -> NDArray[np.intp]:
        """The places of the elements that match best."""
        shares = self._table @ self._weights
        return np.flatnonzero(shares >= max(shares.max(initial=0) - 0.01, 0.3))

    def fit_between(self, start: int, end: int) -> float:
        """How exactly one element here is the phrase: "Kettle" fits "Kettle" better than "Kettle lid"."""
        places = np.flatnonzero(self._table[start:end].any(1))[:12] + start
        covers = (self.cover(self._layout.contents[place]) for place in places)
        return max((recall * precision for recall, precision in covers), default=0.0)


def _weight(word: str, proper: bool) -> float:
    if is_number(word):
        return 1.6
    if word in FILLERS:
        return 0.08
    return (0.2 if word in GENERIC else 1.0) * (1.5 if proper else 1.0)


def _likeness(word: str, other: str) -> float:
    if is_number(other):
        return 0
    ratio = fuzz.ratio(word, other) / 100
    shorter, longer = sorted((word, other), key=len)
    if len(shorter) >= 3 and longer.startswith(shorter):
        return max(0.7, ratio * 0.9)
    if len(shorter) >= 4 and longer.endswith(shorter):
        return 0.55
    return ratio * 0.9 if ratio >= 0.75 else 0
