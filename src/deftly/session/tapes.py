"""Recordings as files. Writes are atomic, and never land on a file of another kind."""

import difflib
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from deftly.data.errors import BadInput
from deftly.data.recordings import HEADER, Recording, parse_recording
from deftly.session.tasks import read_text


@dataclass(frozen=True)
class Tape:
    path: Path
    text: str
    recording: Recording

    @classmethod
    def load(cls, path: str | Path) -> "Tape":
        text = read_text(Path(path).expanduser())
        return cls(Path(path).expanduser(), text, parse_recording(text, str(path)))

    def repaired(self, repairs: Mapping[int, str]) -> str:
        """Comments and every other line stay as they are."""
        lines = self.text.split("\n")
        for number, new in repairs.items():
            old = re.fullmatch(r'(\s*)(?:"(?:[^"\\]|\\.)*"|[^#"])*?(\s+#.*)?', lines[number - 1])
            lines[number - 1] = f"{old[1]}{new}{old[2] or ''}" if old else f"  {new}"
        return "\n".join(lines)

    def diff(self, repairs: Mapping[int, str]) -> str:
        old, new = self.text.split("\n"), self.repaired(repairs).split("\n")
        return "\n".join(difflib.unified_diff(old, new, str(self.path), "repaired", n=1, lineterm=""))

    def update(self, repairs: Mapping[int, str]) -> None:
        if read_text(self.path) != self.text:
            raise BadInput(f"{self.path} changed during the replay, so it was not updated. Replay it again.")
        text = self.repaired(repairs)
        write(self.path, text.replace("\n", "\r\n") if b"\r\n" in self.path.read_bytes() else text)


def require_recordable(path: Path) -> None:
    if path.exists() and path.stat().st_size and (path.is_dir() or HEADER.encode() not in path.read_bytes()):
        raise BadInput(f"{path} is not a recording, and would be overwritten. Record to another file.")
    folder = next(each for each in path.resolve().parents if each.exists())
    if path.is_dir() or not folder.is_dir() or not os.access(folder, os.W_OK):
        raise BadInput(f"Can't write a recording to {path}. Name a file in a writable folder.")


def write(path: Path, text: str) -> None:
    path = path.resolve()
    temporary = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        temporary.write_bytes(text.encode(errors="replace"))
        if path.exists():
            temporary.chmod(path.stat().st_mode)
        temporary.replace(path)
    except OSError as error:
        temporary.unlink(missing_ok=True)
        raise BadInput(f"Can't write {path}: {error.strerror}.") from None
