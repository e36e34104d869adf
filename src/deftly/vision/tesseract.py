"""Read Cyrillic and Arabic lines with the tesseract program."""

import csv
import io
import os
import shutil
import subprocess
from collections import defaultdict
from functools import cache

from PIL import Image, ImageOps

from deftly.vision import crops
from deftly.vision.arrays import Pixels
from deftly.vision.recogniser import Reading

LANGUAGES = {"Cyrillic": ("rus", "ukr", "bul", "srp"), "Arabic": ("ara", "fas")}
HEIGHT, BORDER = 44, 10


@cache
def languages_for(script: str) -> list[str]:
    """Those that are installed."""
    if script not in LANGUAGES or not shutil.which("tesseract"):
        return []
    installed = subprocess.run(["tesseract", "--list-langs"], capture_output=True, text=True).stdout.split()
    found = [language for language in LANGUAGES[script] if language in installed]
    return found and [*found, *{"eng"}.intersection(installed)]


def read(lines: list[Pixels], script: str) -> list[Reading]:
    """One page for each line, in one run, since starting it costs more than reading."""
    pages, tiff = [_page(line) for line in lines], io.BytesIO()
    pages[0].save(tiff, "TIFF", save_all=True, append_images=pages[1:])
    command = ["tesseract", "-", "-", "--psm", "7", "-l", "+".join(languages_for(script)), "tsv"]
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
    table = subprocess.run(command, input=tiff.getvalue(), capture_output=True, env=environment).stdout.decode()
    words: dict[int, list[tuple[str, float]]] = defaultdict(list)
    for row in csv.DictReader(io.StringIO(table), delimiter="\t", quoting=csv.QUOTE_NONE):
        if text := (row["text"] or "").strip(" \u200e\u200f"):
            words[int(row["page_num"]) - 1].append((text, float(row["conf"]) / 100))
    return [
        Reading(" ".join(text for text, _ in found), sum(sure for _, sure in found) / (len(found) or 1))
        for found in (words[page] for page in range(len(lines)))
    ]


def _page(line: Pixels) -> Image.Image:
    ink = crops.ink(line, line.shape[1] * HEIGHT / line.shape[0], HEIGHT)
    return ImageOps.expand(Image.fromarray((255 - ink * 255).astype("uint8")), BORDER, "white")
