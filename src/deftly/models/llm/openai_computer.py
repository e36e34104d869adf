"""OpenAI's computer tool, and its preview, over the Responses API. Nothing is stored on the server."""

import base64
from collections.abc import Sequence
from typing import Any

from deftly.data import actions
from deftly.data.errors import BadInput
from deftly.models.llm.computer import REPLY_TOKENS, Answer, Call, Look, Order, Outcome, Pause, Pointer, Turn
from deftly.models.llm.openai_wire import OpenAIWire, faults

TOOL, PREVIEW = "computer", "computer_use_preview"
PAUSE_SECONDS = 2


class OpenAIConversation:
    always_looks = True

    def __init__(self, wire: OpenAIWire, system: str, pointer: Pointer, tool: str | None, environment: str) -> None:
        self._wire, self._system, self._pointer, self._environment = wire, system, pointer, environment
        self._tool = tool or (PREVIEW if wire.model.startswith("computer-use-preview") else TOOL)
        if self._tool not in (TOOL, PREVIEW):
            raise BadInput(f"OpenAI's computer tools are {TOOL} and {PREVIEW}; not {tool!r}.")
        self._items: list[Any] = []
        self._asked: list[Any] = []

    def say(self, text: str, picture: bytes | None = None) -> None:
        shown = [{"type": "input_image", "image_url": _address(picture), "detail": "auto"}] if picture else []
        self._items.append({"role": "user", "content": [{"type": "input_text", "text": text}, *shown]})

    def answer(self, outcomes: Sequence[Outcome]) -> None:
        for call, outcome in zip(self._asked, outcomes, strict=True):
            output = {"type": "computer_screenshot", "image_url": _address(outcome.picture or b"")}
            output |= {"detail": "original"} if self._tool == TOOL else {}
            approved = [check.to_dict() for check in call.pending_safety_checks or () if outcome.status != "skipped"]
            item = {"type": "computer_call_output", "call_id": call.call_id, "output": output}
            self._items.append(item | ({"acknowledged_safety_checks": approved} if approved else {}))
        # A call's output holds only a picture.
        if failures := [outcome.text for outcome in outcomes if outcome.status == "failed"]:
            self.say(f"An action failed, and those after it were not made: {failures[0]}")

    def send(self, seconds: float) -> Turn:
        width, height = self._pointer.picture
        preview = {"display_width": width, "display_height": height, "environment": self._environment}
        tool: Any = {"type": self._tool} | (preview if self._tool == PREVIEW else {})
        with faults():
            reply = self._wire.client.responses.create(
                model=self._wire.model,
                instructions=self._system,
                input=self._items,
                tools=[tool],
                store=False,
                include=["reasoning.encrypted_content"],
                truncation="auto" if self._tool == PREVIEW else "disabled",
                max_output_tokens=REPLY_TOKENS,
                timeout=seconds,
                extra_headers=self._wire.headers,
            )
        counts = (reply.usage.input_tokens, reply.usage.output_tokens) if reply.usage else (0, 0)
        parts = [part for item in reply.output if item.type == "message" for part in item.content]
        if refusals := [part.refusal for part in parts if part.type == "refusal"]:
            return Turn(refusals[0], "refused", *counts)
        if reply.status != "completed":
            return Turn(reply.output_text, "cut", *counts)
        self._items += [item.to_dict() for item in reply.output]
        self._asked = [item for item in reply.output if item.type == "computer_call"]
        return Turn(reply.output_text, "whole", *counts, [self._call(item.to_dict()) for item in self._asked])

    def _call(self, item: dict[str, Any]) -> Call:
        warnings = [
            check.get("message") or check.get("code") or "" for check in item.get("pending_safety_checks") or ()
        ]
        return Call([self._order(given) for given in item.get("actions") or [item.get("action") or {}]], warnings)

    def _order(self, given: dict[str, Any]) -> Order:
        try:
            return _order(given, self._pointer)
        except BadInput as error:
            return Answer(error.cause, True)
        except (KeyError, TypeError, ValueError) as error:
            return Answer(f"An argument is missing or malformed: {error}.", True)


def _order(given: dict[str, Any], pointer: Pointer) -> Order:
    keys = "+".join(given.get("keys") or ())
    match given["type"], given.get("button"):
        case "screenshot", _:
            return Look()
        case "wait", _:
            return Pause(PAUSE_SECONDS)
        case "type", _:
            return actions.Write(str(given["text"]))
        case "keypress", _:
            return actions.Press(keys)
        case "drag", _:
            return actions.DragAt(pointer.path([(point["x"], point["y"]) for point in given["path"]]), keys)
        case "click", "back" | "forward" as way:
            return actions.Back() if way == "back" else actions.Forward()
    at = pointer.to((given["x"], given["y"]))
    match given["type"]:
        case "click":
            return actions.ClickAt(*at, given["button"].replace("wheel", "middle"), "1", keys)
        case "double_click":
            return actions.ClickAt(*at, "left", "2", keys)
        case "move":
            return actions.HoverAt(*at)
        case "scroll":
            return actions.ScrollAt(*at, str(given["scroll_x"]), str(given["scroll_y"]), keys)
    raise BadInput(f"There is no action {given['type']!r}.")


def _address(picture: bytes) -> str:
    return f"data:image/png;base64,{base64.b64encode(picture).decode()}"
