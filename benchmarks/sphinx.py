"""The sphinx-grounding set, of whose apps a third are set aside: their failures are never shown."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path


def cases(data: Path) -> list[dict]:
    folder = data / "sphinx-grounding"
    rows = [json.loads(line) for line in (folder / "cases.jsonl").read_text("utf-8").splitlines()]
    apps = sorted({row["app"] for row in rows}, key=lambda app: hashlib.sha256(app.encode()).digest())
    aside = set(apps[::3])
    return [
        row | {"image": folder / row["image"], "xml": folder / row["xml"], "aside": row["app"] in aside} for row in rows
    ]


def hits(row: dict, element) -> bool:
    (x, y), (x0, y0, x1, y1) = element.box.centre, row["box"]
    return x0 <= x <= x1 and y0 <= y <= y1


def report(what: str, rows: list[dict], judge: Callable[[dict], str], show_failures: bool) -> None:
    """`judge` says what is wrong with a row's result, or nothing."""
    scores = defaultdict(list)
    for row in rows:
        fault = judge(row)
        for part in ("all", "set aside" if row["aside"] else "studied", *[row["app"]] * (not row["aside"])):
            scores[part].append(not fault)
        if fault and show_failures and not row["aside"]:
            print(f"  {row['id']} {row['instruction']!r}: {fault}")
    for part, passed in sorted(scores.items(), key=lambda item: "." in item[0]):
        if show_failures or "." not in part:
            print(f"{what}, {part}: {sum(passed)}/{len(passed)} = {sum(passed) / len(passed):.1%}")
