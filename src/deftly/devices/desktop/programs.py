"""The programs that a sandbox may run, and what became of them."""

import configparser
import contextlib
import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path

from deftly.data.errors import BadInput, SetupError
from deftly.devices.desktop import isolation

ENTRIES = Path("/usr/share/applications")


@dataclass(frozen=True)
class Program:
    command: tuple[str, ...]
    # What people call it: its name and kind, as its menu entry gives them.
    name: str
    about: str

    @staticmethod
    def of(written: str, shares: tuple[Path, ...]) -> "Program":
        try:
            words = [str(Path(word).expanduser()) if word.startswith("~/") else word for word in shlex.split(written)]
        except ValueError as error:
            raise BadInput(f"The command {written!r} can't be read: {str(error).lower()}.") from None
        if not words:
            raise BadInput("The command is empty. Give one such as --app mousepad.")
        found = shutil.which(words[0], path=isolation.PATH) or shutil.which(words[0])
        if not found:
            raise SetupError(f"There is no program {words[0]}. Install it, or give its path.")
        # The sandbox may start elsewhere, and can't see what isn't shared.
        files = {
            at: Path(word).absolute()
            for at, word in enumerate([found, *words[1:]])
            if len(word) < 1000 and Path(word).is_file()
        }
        for file in files.values():
            visible = (*shares, *map(Path, isolation.SYSTEM))
            if not any(file.is_relative_to(folder) for folder in visible) and not isolation.is_container_the_sandbox():
                raise BadInput(f"The sandbox can't see {file}. Add --share {shlex.quote(str(file.parent))}")
        command = tuple(str(files.get(at, word)) for at, word in enumerate(words))
        is_script = Path(found).name.startswith(("python", "wish", "java", "perl", "ruby")) and len(files) > 1
        return Program(command, *((list(files.values())[1].stem, "") if is_script else _described(words)))


def _described(words: list[str]) -> tuple[str, str]:
    program, best = Path(words[0]).name, (0, Path(words[0]).name, "")
    for file in ENTRIES.glob("*.desktop"):
        with contextlib.suppress(OSError, UnicodeError):
            if program not in (text := file.read_text("utf-8")):
                continue
            entries = configparser.ConfigParser(interpolation=None, strict=False)
            with contextlib.suppress(configparser.Error, KeyError):
                entries.read_string(text)
                entry = entries["Desktop Entry"]
                runs = [Path(word).name for word in entry["Exec"].split() if not word.startswith("%")]
                if runs[0] == program and set(runs[1:]) <= set(words) and len(runs) > best[0]:
                    about = " ".join(entry.get(key, "") for key in ("GenericName", "Comment", "Keywords"))
                    best = len(runs), entry["Name"], about.replace(";", " ")
    return best[1:]
