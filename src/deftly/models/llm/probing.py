"""Try a model with questions whose answers are known. Only `deftly doctor` does."""

import io
import json
import time
from collections.abc import Iterator

from PIL import Image, ImageDraw

from deftly.data.errors import SetupError
from deftly.models.llm.chat import Chat, Overfull, Request

SYSTEM = "Reply with one JSON object."
SCREEN, SQUARE = (1280, 720), (940, 140, 1060, 260)
# About 3,000 tokens, as in the largest request of a run.
FILLER = "row one two three\n" * 600


def probe(chat: Chat) -> Iterator[str]:
    began = time.monotonic()
    try:
        word = _ask(chat, f"{FILLER}Give any word.", {"type": "string", "enum": ["zebra-41"]})
    except Overfull:
        raise SetupError(f"The context of {chat.name} is too small. Give it 4,096 tokens or more.") from None
    yield f"model: {chat.name} answers, in {time.monotonic() - began:.1f} s"
    yield "schema: enforced" if word == "zebra-41" else "schema: NOT enforced by the server, so expect repairs"
    if chat.sight is None:
        yield "vision: off"
        return
    picture, file = Image.new("RGB", SCREEN, "white"), io.BytesIO()
    ImageDraw.Draw(picture).rectangle(SQUARE, fill="red")
    picture.resize(chat.sight.size_for(SCREEN)).save(file, "PNG")
    said = _ask(chat, f"Give the red square's centre, as {chat.sight.wording}.", {"type": "string"}, file.getvalue())
    x, y = chat.sight.point_on(SCREEN, said) or (0, 0)
    found = SQUARE[0] <= x <= SQUARE[2] and SQUARE[1] <= y <= SQUARE[3]
    yield "vision: points accurately" if found else "vision: MISSED a red square. Try another --vision, or off"


def _ask(chat: Chat, text: str, answer: dict[str, object], picture: bytes | None = None) -> str:
    schema = {"type": "object", "properties": {"answer": answer}, "required": ["answer"], "additionalProperties": False}
    reply = chat.ask(Request(SYSTEM, text, schema, 60, picture), lambda: chat.seconds)
    try:
        return str(json.loads(reply.text)["answer"])
    except (ValueError, KeyError, TypeError):
        return ""
