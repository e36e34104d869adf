"""Read what each detection holds: its words, its icon's name and its colours. A crop is read only once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import cv2
import numpy as np

from deftly.data.colours import Colour
from deftly.data.screen import Box
from deftly.vision import colours, crops, icons
from deftly.vision.arrays import Pixels
from deftly.vision.links import Word, words_in
from deftly.vision.maps import Detection
from deftly.vision.ocr import Line, read_lines
from deftly.vision.recogniser import Reading

T = TypeVar("T")
REMEMBERED_CROPS = 5000
# Of a line's height.
LINE_MARGIN = 0.18


@dataclass(frozen=True, eq=False)
class Piece:
    kind: str
    box: Box
    score: float
    flag: float
    colour: Colour = (0, 0, 0)
    ground: Colour = (0, 0, 0)
    line: Line = Line(Reading("", 0))  # noqa: RUF009
    words: Sequence[Word] = ()
    icon: icons.Icon = icons.UNKNOWN

    @property
    def text(self) -> str:
        return self.line.reading.text.strip()


class _Remembering(Generic[T]):
    def __init__(self, read: Callable[[list[Pixels]], Sequence[T]]) -> None:
        self._read = read
        self._known: dict[tuple[int, int], T] = {}

    def __call__(self, pictures: list[Pixels]) -> list[T]:
        if len(self._known) > REMEMBERED_CROPS:
            self._known = {}
        keys = [(len(picture), hash(picture.tobytes())) for picture in pictures]
        new = {key: picture for key, picture in zip(keys, pictures, strict=True) if key not in self._known}
        self._known |= zip(new, self._read([*new.values()]), strict=True)
        return [self._known[key] for key in keys]


def _colours(crop: Pixels) -> tuple[Colour, Colour]:
    red, green, blue = crops.ground(crop).tolist()
    return colours.ink_colour(crop), (red, green, blue)


def _inked(crop: Pixels) -> np.ndarray:
    contrast = crops.contrast(crop)
    return np.asarray(contrast > contrast.max() // 2)


def _is_rule(line: Pixels) -> bool:
    """A row of dashes."""
    return bool(_inked(line).any(1).sum() <= len(line) // 8)


def _without_caret(line: Pixels) -> Pixels:
    """No letter is as tall as the line."""
    is_tall = _inked(line).mean(0) > 0.82
    if 0 < is_tall.sum() <= 1 + len(line) // 14:
        line = line.copy()
        line[:, is_tall] = crops.ground(line)
    return line


def _without_underline(line: Pixels) -> Pixels:
    """It would make a menu's O a Q. An underscore has no letter above it."""
    is_ink, low, run = _inked(line), round(0.8 * len(line)), max(round(0.42 * len(line)), 5)
    strokes = cv2.morphologyEx(is_ink[low:].view(np.uint8), cv2.MORPH_OPEN, np.ones((1, run | 1), np.uint8)) > 0
    if strokes.any() and is_ink[: low - 2, strokes.any(0)].any(0).mean() > 0.6:
        line = line.copy()
        line[low:][strokes] = crops.ground(line)
    return line


def _lines(pictures: list[Pixels]) -> list[tuple[Colour, Colour, Line, list[Word]]]:
    pictures = [*map(_without_caret, pictures)]
    tall = [picture for picture in pictures if not _is_rule(picture)]
    read = iter(read_lines([*map(_without_underline, tall)]))
    lines = [(picture, Line(Reading("-", 1)) if _is_rule(picture) else next(read)) for picture in pictures]
    return [(*_colours(picture), line, words_in(picture, line.reading)) for picture, line in lines]


class PieceReader:
    def __init__(self) -> None:
        self._lines, self._icons = _Remembering(_lines), _Remembering(icons.name_icons)
        self._inks = _Remembering(lambda pictures: [*map(_colours, pictures)])
        self._faces = _Remembering(lambda pictures: [*map(colours.face_colour, pictures)])

    def read(self, pixels: Pixels, found: list[Detection]) -> list[Piece]:
        def plain(each: Detection) -> tuple[str, Box, float, float]:
            return each.kind, Box(*map(round, each.box)), each.score, each.flag

        texts, marks = ([each for each in found if each.kind == kind] for kind in ("text", "icon"))
        others = [each for each in found if each.kind not in ("text", "icon")]
        lines = [crops.cut(pixels, each.box, LINE_MARGIN * (each.box[3] - each.box[1])) for each in texts]
        drawings = [crops.cut(pixels, each.box, icons.MARGIN, icons.MARGIN) for each in marks]
        faces = self._faces([crops.cut(pixels, each.box)[::2, ::4] for each in others])
        return [
            *(Piece(*plain(each), *read) for each, read in zip(texts, self._lines(lines), strict=True)),
            *(
                Piece(*plain(each), *inks, icon=icon)
                for each, inks, icon in zip(marks, self._inks(drawings), self._icons(drawings), strict=True)
            ),
            *(Piece(*plain(each), face) for each, face in zip(others, faces, strict=True)),
        ]
