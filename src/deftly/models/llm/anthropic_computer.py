"""Claude's computer toolset, and the two single tools that came before it."""

import base64
import re
from collections.abc import Sequence
from typing import Any

from deftly.data import actions
from deftly.data.errors import BadInput
from deftly.data.screen import Box
from deftly.models.llm.anthropic_wire import AnthropicWire, faults, sent_tokens
from deftly.models.llm.chat import Overfull
from deftly.models.llm.computer import REPLY_TOKENS, Answer, Call, Look, Order, Outcome, Pause, Pointer, Turn

TOOLSET = "computer_toolset_20260801"
# For each older tool, its beta and the models that need it.
OLDER = {
    "computer_20251124": ("computer-use-2025-11-24", r"opus-4-[567]|sonnet-4-6"),
    "computer_20250124": ("computer-use-2025-01-24", r"haiku-4|sonnet-4|opus-4(?!-[89])|claude-3"),
}
# The API asks for these very words.
SKIPPED = "Not executed: an earlier computer action in this turn failed."
NOTCH, MOST_REPEATS = 100, 100
_CLICKS = {"left_click": ("left", "1"), "right_click": ("right", "1"), "middle_click": ("middle", "1")}
_CLICKS |= {"double_click": ("left", "2"), "triple_click": ("left", "3")}
_WAYS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}


class ClaudeConversation:
    always_looks = False

    def __init__(self, wire: AnthropicWire, system: str, pointer: Pointer, tool: str | None) -> None:
        self._wire, self._system, self._pointer = wire, system, pointer
        self._tool = tool or next(
            (name for name, (_, models) in OLDER.items() if re.search(models, wire.model)), TOOLSET
        )
        if self._tool not in (TOOLSET, *OLDER):
            raise BadInput(f"Claude's computer tools are {', '.join((TOOLSET, *OLDER))}; not {tool!r}.")
        self._messages: list[Any] = []
        self._asked: list[Any] = []

    def say(self, text: str, picture: bytes | None = None) -> None:
        self._messages.append({"role": "user", "content": _content(text, picture)})

    def answer(self, outcomes: Sequence[Outcome]) -> None:
        results = []
        for block, outcome in zip(self._asked, outcomes, strict=True):
            content = _content(SKIPPED if outcome.status == "skipped" else outcome.text, outcome.picture)
            result = {
                "type": "tool_result",
                "tool_use_id": block.id,
                "content": content,
                "is_error": outcome.status != "done",
            }
            results.append(
                result | ({"toolset_name": family} if (family := getattr(block, "toolset_name", None)) else {})
            )
        self._messages.append({"role": "user", "content": results})

    def send(self, seconds: float) -> Turn:
        request: dict[str, Any] = {"model": self._wire.model, "max_tokens": REPLY_TOKENS, "system": self._system}
        request |= {"messages": self._messages, "cache_control": {"type": "ephemeral"}, "timeout": seconds}
        with faults():
            if self._tool == TOOLSET:
                reply = self._wire.client.messages.create(**request, tools=[{"type": "computer_toolset_20260801"}])
            else:
                width, height = self._pointer.picture
                tool: Any = {
                    "type": self._tool,
                    "name": "computer",
                    "display_width_px": width,
                    "display_height_px": height,
                }
                tool |= {"enable_zoom": True} if self._tool == "computer_20251124" else {}
                reply = self._wire.client.beta.messages.create(**request, tools=[tool], betas=[OLDER[self._tool][0]])
        if reply.stop_reason == "model_context_window_exceeded":
            raise Overfull
        text, counts = (
            "".join(block.text for block in reply.content if block.type == "text"),
            (sent_tokens(reply.usage), reply.usage.output_tokens),
        )
        if reply.stop_reason in ("refusal", "max_tokens", "schema_enforcement_failed"):
            # Half a call is neither made nor kept.
            return Turn(text, "refused" if reply.stop_reason == "refusal" else "cut", *counts)
        if reply.content:
            self._messages.append({"role": "assistant", "content": [block.to_dict() for block in reply.content]})
        self._asked = [block for block in reply.content if block.type == "tool_use"]
        ending = "paused" if reply.stop_reason == "pause_turn" else "whole"
        return Turn(text, ending, *counts, [Call([self._order(block)]) for block in self._asked])  # type: ignore[arg-type]

    def _order(self, block: Any) -> Order:
        given = block.input if isinstance(block.input, dict) else block.input.to_dict()
        is_ours = (
            getattr(block, "toolset_name", None) == "computer" if self._tool == TOOLSET else block.name == "computer"
        )
        try:
            return (
                _order(block.name if self._tool == TOOLSET else given["action"], given, self._pointer)
                if is_ours
                else Answer("There is no such tool.", True)
            )
        except BadInput as error:
            return Answer(error.cause, True)
        except (KeyError, TypeError, ValueError) as error:
            return Answer(f"An argument is missing or malformed: {error}.", True)


def _order(name: str, given: dict[str, Any], pointer: Pointer) -> Order:
    held = str(given.get("text") or given.get("key") or "")
    match name:
        case "screenshot":
            return Look()
        case "zoom":
            region = Box(*pointer.on_screen(given["region"][:2]), *pointer.on_screen(given["region"][2:]))
            return Look(region) if region.area else Answer("The region is empty.", True)
        case "cursor_position":
            return Answer("X={}, Y={}".format(*pointer.last))
        case "wait":
            return Pause(float(given["duration"]))
        case "mouse_move":
            return actions.HoverAt(*pointer.to(given["coordinate"]))
        case "left_mouse_down" | "left_mouse_up":
            return actions.MouseAt(*pointer.to(given.get("coordinate")), name.removeprefix("left_mouse_"))
        case "left_click_drag":
            return actions.DragAt(
                pointer.path([given.get("start_coordinate") or pointer.last, given["coordinate"]]), held
            )
        case "scroll":
            across, down = (str(way * NOTCH * int(given["scroll_amount"])) for way in _WAYS[given["scroll_direction"]])
            return actions.ScrollAt(*pointer.to(given.get("coordinate")), across, down, held)
        case "type":
            return actions.Write(str(given["text"]))
        case "key":
            return actions.Press(", ".join([given["text"]] * min(max(int(given.get("repeat") or 1), 1), MOST_REPEATS)))
        case "hold_key":
            return actions.Hold(given["text"], str(given["duration"]))
    if name not in _CLICKS:
        raise BadInput(f"There is no action {name!r}.")
    return actions.ClickAt(*pointer.to(given.get("coordinate")), *_CLICKS[name], held)


def _content(text: str, picture: bytes | None) -> list[dict[str, Any]]:
    blocks: list[dict[str, Any]] = [{"type": "text", "text": text}]
    if picture:
        source = {"type": "base64", "media_type": "image/png", "data": base64.b64encode(picture).decode()}
        # A picture that the server shrank would shift every click.
        blocks.append({"type": "image", "source": source, "transformations": {"oversized_image": "error"}})
    return blocks
