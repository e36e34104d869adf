"""Stay signed in: a profile holds the cookies and storage of the last session that used it."""

import json
import re
import tempfile
from pathlib import Path

from playwright.async_api import StorageState

from deftly.data.errors import BadInput

FORMAT = {"format": "deftly-profile", "version": 1}


def path_of(home: Path, name: str) -> Path:
    if not re.fullmatch(r"\w[\w.-]{0,63}", name):
        raise BadInput(
            f"--profile takes a name such as work, not {name!r}. Chrome refuses automation of its own default profile,"
            " so sign in once with --profile NAME --show."
        )
    return home / "profiles" / f"{name}.json"


def load(path: Path) -> StorageState | None:
    if not path.exists():
        return None
    try:
        saved = json.loads(path.read_text("utf-8"))
        if {key: saved[key] for key in FORMAT} != FORMAT:
            raise BadInput(f"The profile {path} is from a later Deftly. Upgrade, or use another name.")
        return StorageState(cookies=saved["state"]["cookies"], origins=saved["state"]["origins"])
    except (OSError, ValueError, KeyError, TypeError):
        raise BadInput(f"The profile {path} can't be read. Delete it and sign in again, or use another name.") from None


def save(path: Path, state: StorageState) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # A temporary file is private from birth, and replacing with it never leaves half a profile.
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=path.parent, delete=False) as file:
        json.dump(FORMAT | {"state": state}, file)
    Path(file.name).replace(path)
