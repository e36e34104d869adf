"""Cut a line of text where its links begin and end."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from deftly.vision import crops
from deftly.vision.arrays import Pixels
from deftly.vision.recogniser import Reading

# Chinese and Japanese have no spaces, so a link may begin at any character.
_WORD = re.compile(r"[·•|\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef]|[^\s·•|\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef]+")
BARS = frozenset("|·•›»")
SEPARATORS = BARS | {"/", ">"}
OTHER_HUE, OTHER_LIGHTNESS = 24, 55
# Of the line's height, and of a character's width.
WIDE_GAP, WIDER_THAN_LETTERS = 0.5, 1.3
UNDERLINED = 0.8


class Word(NamedTuple):
    start: int
    end: int
    # Its middle, as a share of the line's width.
    place: float
    # Whether its colour or an underline sets it off from the rest of the line.
    stands_out: bool
    # Whether more than a space follows it, as between the entries of a menu.
    is_apart: bool = False
    # Whether one underline runs on into the next word.
    runs_on: bool = False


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
    low_rows = 0.2 * contrast.max() < contrast[len(line) * 4 // 5 :].T
    is_underlined = totals(low_rows.astype(np.float32)).max(1) > UNDERLINED * (rights - lefts)
    is_underlined &= rights - lefts > 0.7 * len(line)
    tints = inks - inks.mean(1, keepdims=True)
    is_wordy = np.array([any(map(str.isalnum, reading.text[start:end])) for start, end in spans])
    # Plain words are the greyest of the line.
    plain = np.where(is_wordy, np.ptp(tints, 1), np.inf).argmin()
    is_tinted = np.ptp(tints - tints[plain], 1) > OTHER_HUE
    is_lighter = abs(inks.mean(1) - np.median(inks.mean(1))) > OTHER_LIGHTNESS
    is_long = is_wordy.sum() > 3
    stands_out = is_tinted | is_long & (
        is_lighter & is_wordy | is_underlined & (2 * is_underlined.sum() < is_wordy.sum())
    )
    inked = np.flatnonzero((contrast[: len(line) * 4 // 5] > 0.3 * contrast.max()).any(0))
    gaps = np.diff(inked) > max(WIDE_GAP * len(line), WIDER_THAN_LETTERS * line.shape[1] / len(reading.text))
    middles = (inked[:-1][gaps] + inked[1:][gaps]) / 2
    is_apart = np.diff(np.searchsorted(middles, np.append((lefts + rights) / 2, 0))) > 0
    centres = np.append((lefts + rights) // 2, 0)
    runs_on = [start < end and bool(low_rows[start:end].mean(0).max() > 0.9) for start, end in pairwise(centres)]
    columns = zip(spans, shares.mean(1).tolist(), stands_out.tolist(), is_apart.tolist(), runs_on, strict=True)
    return [Word(*span, *rest) for span, *rest in columns]


def runs(text: str, words: Sequence[Word], roles: Sequence[str]) -> list[tuple[str, int, int]]:
    """The role, start and end of each part. `roles` are the detector's, for each word."""
    if any(word.stands_out for word in words):
        is_all_link = set(roles) == {"link"}
        roles = [
            "link" if word.stands_out else "text" if is_all_link else role
            for word, role in zip(words, roles, strict=True)
        ]
    is_listing = max(len(part.split()) for part in text.split(", ")) <= 3 or len(set(roles)) > 1
    found, start = [], 0
    for word, role, following in zip(words, roles, [*roles[1:], ""], strict=False):
        said = text[word.start : word.end]
        # A bar parts two things, as a comma does in a list of links.
        is_separator = said in (SEPARATORS if role != "text" else BARS)
        is_listed = role != "text" and is_listing and said[-1] in ",、"
        if word.is_apart or is_separator or is_listed or role != following:
            part = text[start : word.end]
            start += len(part) - len(part.lstrip())
            kept = text[start : word.start if is_separator else word.end].rstrip(" " + ",、" * (role != "text"))
            found.append((role, start, start + max(len(kept), 1)))
            start = word.end
    return found
