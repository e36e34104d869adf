"""Keep old runs from filling the disk. Downloads are the user's, and are never removed."""

import contextlib
import os
import time
from pathlib import Path

from deftly.data.errors import BadInput

KEPT_MEGABYTES = 500
# How often the runs are measured, and how long a run counts as live after its last record.
CHECK_SECONDS, LIVE_SECONDS = 600, 3600
FOLDER_BYTES = 16_384


def kept_bytes() -> float:
    written = os.environ.get("DEFTLY_KEEP_MB") or str(KEPT_MEGABYTES)
    if written != "all" and not written.isdecimal():
        raise BadInput(f"DEFTLY_KEEP_MB takes a number of megabytes or `all`, not {written!r}.")
    return float("inf") if written == "all" else int(written) * 1e6


def prune(runs: Path, allowance: float) -> None:
    stamp = runs / ".pruned"
    with contextlib.suppress(OSError):
        if stamp.exists() and time.time() - stamp.stat().st_mtime < CHECK_SECONDS:
            return
        stamp.touch()
        for log in sorted(runs.glob("*/run.jsonl"), reverse=True):
            # Another process may be pruning too, and a folder with downloads stays.
            with contextlib.suppress(OSError):
                files = [*log.parent.glob("screen-*.jpg"), *log.parent.glob("report.html"), log]
                allowance -= FOLDER_BYTES + sum(file.stat().st_size for file in files)
                if allowance < 0 and time.time() - log.stat().st_mtime > LIVE_SECONDS:
                    for file in files:
                        file.unlink()
                    log.parent.rmdir()
