"""Open a picture as people save them."""

import io
import warnings
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, ImageStat, UnidentifiedImageError

from deftly.data.errors import BadInput

MOST_PIXELS = 64_000_000
FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF")
Source = str | Path | bytes | Image.Image


def open_picture(source: Source) -> Image.Image:
    """Upright, opaque and RGB."""
    name = str(source) if isinstance(source, str | Path) else "The picture"
    too_large = BadInput(f"{name} has more than {MOST_PIXELS:,} pixels. Crop it, or cut it into parts.")
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            picture = source if isinstance(source, Image.Image) else _opened(source)
        if picture.width * picture.height > MOST_PIXELS:
            raise too_large
        return _opaque(ImageOps.exif_transpose(picture))
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise BadInput(f"{name} is not a PNG, JPEG or WebP picture, or it is damaged.") from None
    except (OSError, SyntaxError, ValueError) as error:
        if reason := getattr(error, "strerror", None):
            raise BadInput(f"Can't read {name}: {reason}. Check the path.") from None
        raise BadInput(f"{name} is damaged: {error}.") from None


def _opened(source: str | Path | bytes) -> Image.Image:
    return Image.open(io.BytesIO(source) if isinstance(source, bytes) else Path(source).expanduser(), formats=FORMATS)


def _opaque(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith("I"):
        # Pillow would clip 16-bit grey to white.
        picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if not picture.has_transparency_data:
        return picture.convert("RGB")
    picture = picture.convert("RGBA")
    alpha = picture.getchannel("A")
    # Light words on nothing were meant for a dark ground.
    is_bare = 0 < ImageStat.Stat(alpha).mean[0] < 128
    is_light = is_bare and ImageStat.Stat(picture.convert("L"), alpha).mean[0] > 170
    return Image.alpha_composite(Image.new("RGBA", picture.size, "black" if is_light else "white"), picture).convert(
        "RGB"
    )
