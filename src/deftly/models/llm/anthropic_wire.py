"""Anthropic's Messages API."""

import base64
import contextlib
from collections.abc import Iterator
from typing import Any

import anthropic

from deftly.models.llm.chat import REASONING_TOKENS, Overfull, Reply, Request, TimedOut, WireFault


@contextlib.contextmanager
def faults() -> Iterator[None]:
    try:
        yield
    except anthropic.APITimeoutError:
        raise TimedOut from None
    except anthropic.APIStatusError as error:
        raise WireFault(error.message, error.status_code, error.response.headers) from None
    except anthropic.APIError as error:
        raise WireFault(str(error.__cause__ or error)) from None


def sent_tokens(usage: Any) -> int:
    return int(usage.input_tokens + (usage.cache_read_input_tokens or 0) + (usage.cache_creation_input_tokens or 0))


class AnthropicWire:
    def __init__(self, model: str, key: str) -> None:
        self.model, self.client = model, anthropic.Anthropic(api_key=key, max_retries=0)

    def send(self, request: Request, seconds: float) -> Reply:
        content: list[Any] = [{"type": "text", "text": request.text}]
        if request.picture:
            source = {
                "type": "base64",
                "media_type": request.picture_type,
                "data": base64.b64encode(request.picture).decode(),
            }
            content.append({"type": "image", "source": source})
        with faults():
            reply = self.client.messages.create(
                model=self.model,
                max_tokens=request.reply_tokens + REASONING_TOKENS,
                system=[{"type": "text", "text": request.system, "cache_control": {"type": "ephemeral"}}],
                messages=[{"role": "user", "content": content}],
                output_config={"format": {"type": "json_schema", "schema": request.schema}},
                timeout=seconds,
            )
        if reply.stop_reason == "model_context_window_exceeded":
            raise Overfull
        usage, text = reply.usage, "".join(block.text for block in reply.content if block.type == "text")
        sent = sent_tokens(usage)
        if reply.stop_reason == "refusal":
            return Reply(text, "refused", sent, usage.output_tokens)
        return Reply(text, "cut" if reply.stop_reason == "max_tokens" else "whole", sent, usage.output_tokens)
