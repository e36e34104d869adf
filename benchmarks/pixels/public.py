"""Public screenshots, read through the API."""

import json
from pathlib import Path

import deftly
from benchmarks import sphinx


def web_recall(data: Path) -> None:
    folder, held, wanted, ours, labelled = data / "web-screenshots", 0, 0, 0, 0
    for row in map(json.loads, (folder / "cases.jsonl").read_text("utf-8").splitlines()):
        with deftly.image(folder / row["image"]) as app:
            centres = [element.box.centre for element in app.look().elements]
        boxes = [each["box"] for each in row["elements"] if each["class"] in ("button", "link", "field")]
        held += sum(any(x0 <= x <= x1 and y0 <= y <= y1 for x, y in centres) for x0, y0, x1, y1 in boxes)
        wanted, ours, labelled = wanted + len(boxes), ours + len(centres), labelled + len(row["elements"])
    print(f"web-screenshots: {held}/{wanted} = {held / wanted:.1%}, at {ours / labelled:.2f} of ours for each labelled")


def phone_grounding(data: Path, show_failures: bool) -> None:
    def judge(row: dict) -> str:
        with deftly.image(row["image"]) as app:
            matches = app.find(row["instruction"])
            there = [str(each) for each in app.look().elements if sphinx.hits(row, each)]
        return (
            "" if matches and sphinx.hits(row, matches[0].element) else f"{[*map(str, matches[:1])]}, not {there[:3]}"
        )

    sphinx.report(
        "sphinx-grounding from pixels", [row for row in sphinx.cases(data) if row["box"]], judge, show_failures
    )
