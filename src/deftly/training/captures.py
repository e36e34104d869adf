"""Captured screens on disk: one gzipped JSON Lines file for each app."""

import gzip
import json
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from deftly.data.screen import Box, Element, Group, Screen


def save(screens: Iterable[Screen], file: Path) -> None:
    lines = "".join(json.dumps(asdict(screen), default=sorted, ensure_ascii=False) + "\n" for screen in screens)
    file.write_bytes(gzip.compress(lines.encode(), mtime=0))


def load(folder: Path) -> dict[str, Screen]:
    """Screens by names such as `trac/3`."""
    return {
        f"{file.name.split('.')[0]}/{number}": _screen(json.loads(line))
        for file in sorted(folder.glob("*.jsonl.gz"))
        for number, line in enumerate(gzip.decompress(file.read_bytes()).splitlines())
    }


def _screen(saved: dict[str, Any]) -> Screen:
    elements = tuple(
        Element(
            **each | {"box": Box(*each["box"]), "states": frozenset(each["states"]), "options": tuple(each["options"])}
        )
        for each in saved["elements"]
    )
    groups = tuple(Group(**group) for group in saved["groups"])
    return Screen(elements, groups, saved["title"], saved["url"], tuple(saved["size"]), whole=True)
