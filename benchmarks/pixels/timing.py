"""A cold parse and a re-read at 1280×720, beside rapidocr with its defaults."""

import logging
import time
from pathlib import Path
from statistics import median

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from rapidocr import RapidOCR

from deftly.training.vision import shots
from deftly.vision.parser import Parser

from .detection import texts_of, words_of, words_shown

SIZE = (1280, 720)


def _timed(work, *given):
    began = time.perf_counter()
    return work(*given), time.perf_counter() - began


def speed(folder: Path) -> None:
    """Models are loaded beforehand, and nothing is cached."""
    logging.disable(logging.INFO)
    peer, rows = RapidOCR(), []
    fitting = [shot for shot in shots.load(folder, held_out=True) if Image.open(shot.file).size == SIZE]
    for shot in fitting[:1] + fitting:
        picture, parser = Image.open(shot.file).convert("RGB"), Parser()
        theirs, their_time = _timed(peer, np.asarray(picture)[..., ::-1].copy())
        ours, cold = _timed(parser.parse, picture)
        ImageDraw.Draw(picture).text((600, 350), "Saved 12 rows", "black", ImageFont.load_default(14))
        again = _timed(parser.parse, picture)[1]
        shown = words_shown(shot)
        our_words, their_words = (shown & words_of(texts) for texts in (texts_of(ours), theirs.txts or ()))
        counts = (each.total() for each in (our_words, shown, their_words, our_words | their_words))
        rows.append((their_time, cold, again, *counts))
    their_times, colds, agains, read, shown, their_read, by_either = zip(*rows[1:], strict=True)
    print(
        f"{len(fitting)} screens. Medians: rapidocr {median(their_times) * 1000:.0f} ms,"
        f" ours {median(colds) * 1000:.0f} ms"
    )
    print(f"In all {sum(their_times) / sum(colds):.1f}× faster")
    print(
        f"Words read: ours {sum(read) / sum(shown):.1%}, rapidocr {sum(their_read) / sum(shown):.1%}, of {sum(shown)}"
    )
    print(f"Of the {sum(by_either)} that either read: ours {sum(read) / sum(by_either):.1%}")
    print(f"Re-read: median {median(agains) * 1000:.0f} ms, in all {sum(agains) / sum(colds):.1%} of the cold time")


def large(folder: Path) -> None:
    pictures = [Image.open(shot.file).convert("RGB").resize(SIZE) for shot in shots.load(folder, held_out=True)[::7]]
    for name, across, down in (("1280×720", 1, 1), ("4K of small text", 3, 3), ("a page of 20 screens", 1, 20)):
        sheet = Image.new("RGB", (SIZE[0] * across, SIZE[1] * down))
        for number, picture in enumerate(pictures[: across * down]):
            sheet.paste(picture, (number % across * SIZE[0], number // across * SIZE[1]))
        screen, seconds = _timed(Parser().parse, sheet)
        print(f"{name}: {seconds:.2f} s for {len(screen.elements)} elements")
