"""The detector's mAP and the words read, on the apps that training leaves out."""

import contextlib
import io
from collections import Counter
from pathlib import Path

from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from deftly.training.vision import shots
from deftly.vision.detector import Detector
from deftly.vision.maps import KINDS

UNJUDGED = {"ignore": KINDS, "unread": ("text", "link", "icon")}


def _annotation(number: int, kind: str, box, **more) -> dict:
    x0, y0, x1, y1 = box
    size = {"bbox": [x0, y0, x1 - x0, y1 - y0], "area": (x1 - x0) * (y1 - y0)}
    return {"image_id": number, "category_id": KINDS.index(kind), **size, **more}


def mean_precision(folder: Path) -> None:
    held_out, truths, found = shots.load(folder, held_out=True), [], []
    states = Counter()
    for number, shot in enumerate(held_out):
        detections = Detector().detect(shot.pixels())
        found += [_annotation(number, each.kind, each.box, score=each.score) for each in detections]
        for label in shot.labels:
            for kind in UNJUDGED.get(label.kind, [label.kind]):
                truths.append(_annotation(number, kind, label.box, iscrowd=label.kind in UNJUDGED, id=len(truths) + 1))
            for each in detections if label.kind in ("checkbox", "radio", "switch") else ():
                if each.kind == label.kind and max(abs(a - b) for a, b in zip(each.box, label.box, strict=True)) < 6:
                    states[(each.flag > 0.5) == label.checked] += 1
    with contextlib.redirect_stdout(io.StringIO()):
        truth = COCO()
        images, categories = ([{"id": number} for number in range(len(each))] for each in (held_out, KINDS))
        truth.dataset = {"info": {}, "images": images, "categories": categories, "annotations": truths}
        truth.createIndex()
        scoring = COCOeval(truth, truth.loadRes(found), "bbox")
        scoring.params.maxDets, scoring.params.areaRng = [1000], [[0, 1e10]]
        scoring.evaluate()
        scoring.accumulate()
    precision = scoring.eval["precision"][..., 0, 0].mean(1)
    counts = Counter(KINDS[each["category_id"]] for each in truths if not each["iscrowd"])
    for place, kind in enumerate(KINDS):
        print(f"  {kind}: AP50-95 {precision[:, place].mean():.3f}, AP50 {precision[0, place]:.3f} ({counts[kind]})")
    print(f"mAP50-95 {precision.mean():.3f}, mAP50 {precision[0].mean():.3f}, on {len(held_out)} screenshots")
    print(f"Checked state right: {states[True]}/{states.total()}")


def words_of(texts) -> Counter:
    """Punctuation at a word's ends doesn't count, since a label loses its colon."""
    words = (word.strip(".,:;*!?()[]\"'") for text in texts for word in text.split())
    return Counter(word for word in words if any(map(str.isalnum, word)))


def words_shown(shot: shots.Shot) -> Counter:
    return words_of(label.text for label in shot.labels if label.kind == "text")


def texts_of(screen) -> list[str]:
    return [f"{each.name} {each.value} {each.hint}" for each in (*screen.elements, *screen.covered)]
