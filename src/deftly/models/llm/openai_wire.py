"""Chat Completions: OpenAI, and every server that speaks like it."""

import base64
import contextlib
from collections.abc import Iterator
from typing import Any

import httpx2
import openai

from deftly.models.llm.chat import REASONING_TOKENS, Reply, Request, TimedOut, WireFault, is_loopback


@contextlib.contextmanager
def faults() -> Iterator[None]:
    try:
        yield
    except openai.APITimeoutError:
        raise TimedOut from None
    except openai.APIStatusError as error:
        said = error.body.get("message") if isinstance(error.body, dict) else None
        raise WireFault(str(said or error.message), error.status_code, error.response.headers) from None
    except (openai.APIError, ValueError) as error:
        raise WireFault(str(error.__cause__ or error)) from None


class OpenAIWire:
    def __init__(self, model: str, key: str, base_url: str | None = None) -> None:
        self.model, self._is_openai = model, base_url is None
        unsent = ("OpenAI-Organization", "OpenAI-Project", *["Authorization"] * (not key))
        self.headers = {} if self._is_openai else dict.fromkeys(unsent, openai.omit)
        direct = httpx2.Client(trust_env=False) if base_url and is_loopback(base_url) else None
        # Given no key, the library would take OPENAI_API_KEY.
        self.client = openai.OpenAI(api_key=key or "none", base_url=base_url, max_retries=0, http_client=direct)

    def send(self, request: Request, seconds: float) -> Reply:
        content: Any = request.text
        if request.picture:
            url = f"data:{request.picture_type};base64,{base64.b64encode(request.picture).decode()}"
            content = [{"type": "text", "text": request.text}, {"type": "image_url", "image_url": {"url": url}}]
        options: dict[str, Any] = {"max_completion_tokens": request.reply_tokens + REASONING_TOKENS}
        if not self._is_openai:
            options = {"max_tokens": request.reply_tokens, "temperature": 0}
            if is_loopback(str(self.client.base_url)):
                options["extra_body"] = {"chat_template_kwargs": {"enable_thinking": False}}
        with faults():
            reply = self.client.chat.completions.create(
                model=self.model,
                messages=[{"role": "system", "content": request.system}, {"role": "user", "content": content}],
                response_format={
                    "type": "json_schema",
                    "json_schema": {"name": "reply", "strict": True, "schema": request.schema},
                },
                timeout=seconds,
                extra_headers=self.headers,
                **options,
            )
        if not getattr(reply, "choices", None):
            raise WireFault("the answer is not a chat completion", 502)
        choice, usage = reply.choices[0], reply.usage
        counts = (usage.prompt_tokens or 0, usage.completion_tokens or 0) if usage else (0, 0)
        if choice.message.refusal or choice.finish_reason == "content_filter":
            return Reply(choice.message.refusal or "", "refused", *counts)
        return Reply(choice.message.content or "", "cut" if choice.finish_reason == "length" else "whole", *counts)
