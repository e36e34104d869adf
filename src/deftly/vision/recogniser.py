"""Read lines of text with the PP-OCR recogniser that rapidocr ships, at two thirds of its usual height."""

from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import cv2
import numpy as np
import onnx

from deftly.data.errors import SetupError
from deftly.models.runtime import cores, load_network
from deftly.vision import crops
from deftly.vision.arrays import Pixels

HEIGHT = 32
# The network answers once in 8 columns, so a lower line must be drawn wider, or double letters merge.
STEP, STRETCH, SECOND_STRETCH = 8, 1.2, 1.7
DOUBTFUL = 0.6


class Reading(NamedTuple):
    text: str
    confidence: float
    # Where each character lies, as a share of the line's width.
    places: tuple[float, ...] = ()
    # The chance of the least sure character.
    weakest: float = 1.0


@cache
def _recogniser() -> tuple[Any, list[str]]:
    found = sorted(str(each) for each in (files("rapidocr") / "models").iterdir() if "_rec_" in each.name)
    if not found:
        raise SetupError("The rapidocr package lacks its recogniser. Install it again.")
    model = onnx.load(found[-1])
    model.graph.input[0].type.tensor_type.shape.dim[2].dim_value = HEIGHT
    del model.graph.value_info[:]
    # The last pooling spans what is left of the height.
    for attribute in (each for node in model.graph.node if node.op_type == "AveragePool" for each in node.attribute):
        if attribute.name in ("kernel_shape", "strides"):
            attribute.ints[0] = HEIGHT // 16
    _quantise_last_layer(model)
    characters = next(each.value for each in model.metadata_props if each.key == "character")
    # Lines are too small to share out among threads, so each thread takes its own.
    return load_network(model.SerializeToString(), 1), ["", *characters.rstrip("\n").split("\n"), " "]


def _quantise_last_layer(model: onnx.ModelProto) -> None:
    """Scoring 18,000 characters takes a fifth of the time. Unlike the layers before it, it loses nothing in int8."""
    graph = model.graph
    product, total = ([node for node in graph.node if node.op_type == kind][-1] for kind in ("MatMul", "Add"))
    aliases = {node.output[0]: node.input[0] for node in graph.node if node.op_type == "Identity"}
    stored = next(each for each in graph.initializer if each.name == aliases.get(product.input[1], product.input[1]))
    weights = onnx.numpy_helper.to_array(stored)
    # Seven bits, since eight overflow on processors without VNNI.
    scales = np.maximum(abs(weights).max(0), 1e-9) / 63
    made = {"whole": np.round(weights / scales).astype(np.int8), "scales": scales.astype(np.float32)}
    graph.initializer.extend(onnx.numpy_helper.from_array(array, name) for name, array in made.items())
    inputs = [product.input[0], *made, "", total.input[1]]
    total.CopyFrom(onnx.helper.make_node("DynamicQuantizeMatMul", inputs, total.output, domain="com.microsoft"))
    graph.node.remove(product)
    graph.initializer.remove(stored)
    model.opset_import.append(onnx.helper.make_opsetid("com.microsoft", 1))


def recognise(lines: list[Pixels]) -> list[Reading]:
    if len(lines) < 2:
        return [*map(_read, lines)]
    _recogniser()
    with ThreadPoolExecutor(cores()) as threads:
        # The longest go first, so that the threads end together.
        order = sorted(range(len(lines)), key=lambda at: -lines[at].shape[1] / len(lines[at]))
        readings = {at: threads.submit(_read, lines[at]) for at in order}
        return [readings[at].result() for at in range(len(lines))]


def _read(line: Pixels) -> Reading:
    first = _read_at(line, STRETCH)
    if first.weakest > DOUBTFUL or (len(first.text) > 30 and first.confidence > 0.9):
        return first
    return max(first, _read_at(line, SECOND_STRETCH), key=lambda reading: reading.confidence)


def _read_at(line: Pixels, stretch: float) -> Reading:
    network, characters = _recogniser()
    steps = max(round(line.shape[1] / line.shape[0] * HEIGHT * stretch / STEP), 3)
    given = cv2.dnn.blobFromImage(crops.resized(line, steps * STEP, HEIGHT), 1 / 127.5, mean=(127.5,) * 3, swapRB=True)
    chances = network.run(None, {"x": given})[0][0]
    best = chances.argmax(1)
    starts = np.flatnonzero((best > 0) & (np.diff(best, prepend=0) != 0))
    sure = [float(chances[at, best[at]]) for at in starts if characters[best[at]] != " "] or [0.0]
    text = "".join(characters[index] for index in best[starts])
    return Reading(text, sum(sure) / len(sure), tuple(((starts + 0.5) / len(best)).tolist()), min(sure))
