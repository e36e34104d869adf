"""Cut a line of text where its links begin and end."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from deftly.vision import crops
from deftly.vision.arrays import Pixels
from deftly.vision.recogniser import Reading

# Chinese and Japanese have no spaces, so a link may begin at any character.
_WORD = re.compile(r"[\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef]|[^\s\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef]+")
SEPARATORS = frozenset("|/·•›»>")
OTHER_HUE = 26
UNDERLINED = 0.8


class Word(NamedTuple):
    start: int
    end: int
    # Its middle, as a share of the line's width.
    place: float
    # Whether its colour or an underline sets it off from the rest of the line.
    stands_out: bool


def words_in(line: Pixels, reading: Reading) -> list[Word]:
    spans = [found.span() for found in _WORD.finditer(reading.text)]
    if len(spans) < 2 or not reading.places:
        return [Word(start, end, 0.5, False) for start, end in spans]
    shares = np.array([(reading.places[start], reading.places[end - 1]) for start, end in spans])
    lefts, rights = (
        (shares * line.shape[1] + [-0.15 * len(line), 0.15 * len(line)]).astype(int).clip(0, line.shape[1]).T
    )
    contrast = crops.contrast(line).astype(np.float32)
    weights = (contrast / max(contrast.max(), 1)) ** 3

    def totals(columns: np.ndarray) -> np.ndarray:
        sums = np.concatenate([np.zeros_like(columns[:1]), columns.cumsum(0)])
        return np.asarray(sums[rights] - sums[lefts])

    inks = totals(np.einsum("yx,yxc->xc", weights, line)) / (totals(weights.sum(0))[:, None] + 1e-6)
    low_rows = contrast[len(line) * 4 // 5 :].T > 0.2 * contrast.max()
    is_underlined = totals(low_rows.astype(np.float32)).max(1) > UNDERLINED * (rights - lefts)
    is_underlined &= rights - lefts > 0.7 * len(line)
    tints = inks - inks.mean(1, keepdims=True)
    is_wordy = np.array([any(map(str.isalnum, reading.text[start:end])) for start, end in spans])
    # Plain words are the greyest of the line.
    plain = np.where(is_wordy, np.ptp(tints, 1), np.inf).argmin()
    is_tinted = np.ptp(tints - tints[plain], 1) > OTHER_HUE
    stands_out = is_tinted | (is_underlined & (is_underlined[is_wordy].mean() < 0.5) & (is_wordy.sum() > 3))
    return [
        Word(*span, place, out)
        for span, place, out in zip(spans, shares.mean(1).tolist(), stands_out.tolist(), strict=True)
    ]


def runs(text: str, words: Sequence[Word], roles: Sequence[str]) -> list[tuple[str, int, int]]:
    """The role, start and end of each part. `roles` are the detector's, for each word."""
    if any(word.stands_out for word in words):
        roles = [
            "link" if word.stands_out else role if role != "link" or len(set(roles)) > 1 else "text"
            for word, role in zip(words, roles, strict=True)
        ]
    found = []
    for role, alike in groupby(zip(roles, words, strict=True), lambda pair: pair[0]):
        start = None
        for _, word in (members := list(alike)):
            said = text[word.start : word.end]
            start = word.start if start is None else start
            # A bar parts two links, as a comma does in a list of them.
            is_last = word is members[-1][1] or (
                role != "text" and (said in SEPARATORS or (said[-1] in ",、" and len(members) < len(words)))
            )
            if is_last:
                end = start + len(
                    text[start : word.end].rstrip(",、 " + "".join(SEPARATORS))
                    if role != "text"
                    else text[start : word.end]
                )
                found.append((role, start, max(end, start + 1)))
                start = None
    return found
