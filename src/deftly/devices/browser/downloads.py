"""Keep downloads inside the run's folder, whatever they are called."""

import itertools
import re
from pathlib import Path

from playwright.async_api import Download

LONGEST_STEM = 60


def free_path(folder: Path, suggested: str) -> Path:
    name = Path(re.sub(r'[\x00-\x1f\x7f-\x9f/\\:*?"<>|\u202a-\u202e]', "_", suggested).strip(". ") or "download")
    stem, suffix = name.stem[:LONGEST_STEM], name.suffix[:12]
    paths = (folder / f"{stem}{f' ({number})' if number > 1 else ''}{suffix}" for number in itertools.count(1))
    return next(path for path in paths if not path.exists())


async def save(download: Download, folder: Path) -> Path | str:
    """The saved file, or why there is none."""
    if failure := await download.failure():
        return f"the download of {download.suggested_filename} failed ({failure})"
    folder.mkdir(exist_ok=True)
    path = free_path(folder, download.suggested_filename)
    await download.save_as(path)
    return path
