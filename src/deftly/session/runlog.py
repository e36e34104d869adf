"""The record of a run: one JSON object a line, written as it goes."""

import json
import os
import tempfile
import threading
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from deftly.data.errors import SetupError
from deftly.session.pruning import kept_bytes, prune

FORMAT = {"format": "deftly-run", "version": 1}
Listener = Callable[[dict[str, Any]], None]


def home() -> Path:
    if chosen := os.environ.get("DEFTLY_HOME"):
        return Path(chosen).expanduser()
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state") / "deftly"


class RunLog:
    def __init__(self, listener: Listener | None = None) -> None:
        self._listener = listener
        runs, allowance = home() / "runs", kept_bytes()
        try:
            runs.mkdir(parents=True, exist_ok=True)
            # mkdtemp makes the folder private, which suits a record of what was on someone's screen.
            self.folder = Path(tempfile.mkdtemp(prefix=f"{datetime.now(UTC):%Y%m%d-%H%M%S}-", dir=runs))
        except OSError as error:
            raise SetupError(
                f"Can't write to {runs}: {error.strerror}. Set DEFTLY_HOME to a writable folder."
            ) from None
        self.path = self.folder / "run.jsonl"
        self.write("start", FORMAT)
        threading.Thread(target=prune, args=(runs, allowance), daemon=True).start()

    def write(self, event: str, details: dict[str, Any]) -> None:
        record = {"event": event, "time": datetime.now(UTC).isoformat(timespec="milliseconds")} | details
        try:
            # One unbuffered write a line, so that an interruption leaves no half line.
            with self.path.open("ab", buffering=0) as file:
                file.write(json.dumps(record, ensure_ascii=False).encode(errors="replace") + b"\n")
        except OSError as error:
            raise SetupError(f"Can't write the run log {self.path}: {error.strerror}.") from None
        if self._listener:
            self._listener(record)
