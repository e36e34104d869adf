"""Screenshots, masked and marked. Their pixels are those of the screen's boxes."""

import io
from collections.abc import Iterable

from PIL import Image, ImageDraw, ImageFont

from deftly.data.screen import Box, Element

MARK = "#d6007f"


def masked(screenshot: Image.Image, size: tuple[int, int], boxes: Iterable[Box]) -> Image.Image:
    picture = screenshot.resize(size)
    draw = ImageDraw.Draw(picture)
    for box in boxes:
        draw.rectangle((box.x0 - 2, box.y0 - 2, box.x1 + 2, box.y1 + 2), fill="black")
    return picture


def marked(picture: Image.Image, elements: Iterable[Element]) -> Image.Image:
    picture = picture.copy()
    draw, font = ImageDraw.Draw(picture), ImageFont.load_default(12)
    for element in elements:
        corner = (max(element.box.x0, 0) + 2, max(element.box.y0 - 13, 0))
        draw.rectangle(element.box, outline=MARK)
        left, top, right, bottom = draw.textbbox(corner, element.ref, font)
        draw.rectangle((left - 2, top - 1, right + 2, bottom + 1), fill=MARK)
        draw.text(corner, element.ref, "white", font)
    return picture


def as_png(picture: Image.Image) -> bytes:
    file = io.BytesIO()
    picture.save(file, "PNG", compress_level=3)
    return file.getvalue()
