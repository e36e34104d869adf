"""Give each line of text to a reader that knows its script, and report those that none does."""

from typing import NamedTuple

import numpy as np

from deftly.vision import tesseract
from deftly.vision.arrays import Pixels
from deftly.vision.recogniser import Reading, recognise
from deftly.vision.scripts import SCRIPTS, script_chances

SURELY_FOREIGN, FOREIGN, PERHAPS_FOREIGN = 0.97, 0.5, 0.1
WELL_READ, LEGIBLE = 0.95, 0.6
# So many lines in a script make it the screen's.
COMMON = 3
ILLEGIBLE = "it is not clear enough"


class Line(NamedTuple):
    reading: Reading
    # Why it could not be read, if so.
    fault: str = ""


def read_lines(lines: list[Pixels]) -> list[Line]:
    if not lines:
        return []
    chances = np.array(script_chances(lines))
    foreign, scripts = 1 - chances[:, 0], chances[:, 1:].argmax(1) + 1
    counts = np.bincount(scripts[foreign > SURELY_FOREIGN], minlength=len(SCRIPTS))
    is_common = counts[scripts] >= COMMON
    tried = np.flatnonzero((foreign <= SURELY_FOREIGN) | ~is_common).tolist()
    found = dict(zip(tried, map(Line, recognise([lines[at] for at in tried])), strict=True))

    def is_foreign(at: int) -> bool:
        if at not in found:
            return True
        reading = found[at].reading
        if is_common[at]:
            return bool(foreign[at] > (FOREIGN if reading.confidence > WELL_READ else PERHAPS_FOREIGN))
        return bool(
            foreign[at]
            > (FOREIGN if reading.confidence < WELL_READ else SURELY_FOREIGN if len(reading.text) > 2 else 1)
        )

    others = [at for at in range(len(lines)) if is_foreign(at)]
    for script in {int(scripts[at]) for at in others}:
        places = [at for at in others if scripts[at] == script]
        for at, line in zip(places, _in_script([lines[at] for at in places], SCRIPTS[script]), strict=True):
            # A lone word in capitals may look the same in two scripts.
            is_plain = (
                at in found
                and not is_common[at]
                and found[at].reading.weakest > max(line.reading.confidence, WELL_READ)
            )
            found[at] = found[at] if is_plain else line
    return [_legible(found[at]) for at in range(len(lines))]


def _in_script(lines: list[Pixels], script: str) -> list[Line]:
    if tesseract.languages_for(script):
        return [*map(Line, tesseract.read(lines, script))]
    needs = f"{script} needs tesseract with its {tesseract.LANGUAGES[script][0]} data" if script != "other" else ""
    return [Line(Reading("", 0), needs or "its script is not supported")] * len(lines)


def _legible(line: Line) -> Line:
    is_guess = line.reading.confidence < LEGIBLE and len(line.reading.text) > 2
    return Line(Reading("", 0), ILLEGIBLE) if is_guess else line
