"""Google's Gemini API."""

import httpx2
from google import genai
from google.genai import errors, types

from deftly.models.llm.chat import REASONING_TOKENS, Reply, Request, TimedOut, WireFault


class GeminiWire:
    def __init__(self, model: str, key: str) -> None:
        # Left to itself, the library picks between two HTTP clients, whose errors differ.
        options = types.HttpOptions(httpx_client=httpx2.Client())
        self._model, self._client = model, genai.Client(api_key=key, vertexai=False, http_options=options)

    def send(self, request: Request, seconds: float) -> Reply:
        parts = [types.Part.from_text(text=request.text)]
        if request.picture:
            parts.append(types.Part.from_bytes(data=request.picture, mime_type=request.picture_type))
        config = types.GenerateContentConfig(
            system_instruction=request.system,
            response_mime_type="application/json",
            response_json_schema=request.schema,
            max_output_tokens=request.reply_tokens + REASONING_TOKENS,
            automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
            http_options=types.HttpOptions(timeout=int(seconds * 1000)),
        )
        try:
            reply = self._client.models.generate_content(
                model=self._model, contents=types.Content(role="user", parts=parts), config=config
            )
        except errors.APIError as error:
            # A bad key is answered with 400.
            status = 401 if "API key" in (error.message or "") else error.code
            raise WireFault(error.message or str(error), status, getattr(error.response, "headers", None)) from None
        except httpx2.TimeoutException:
            raise TimedOut from None
        except (httpx2.HTTPError, ValueError) as error:
            raise WireFault(str(error)) from None
        usage = reply.usage_metadata or types.GenerateContentResponseUsageMetadata()
        counts = usage.prompt_token_count or 0, (usage.candidates_token_count or 0) + (usage.thoughts_token_count or 0)
        match reply.candidates[0].finish_reason if reply.candidates else types.FinishReason.SAFETY:
            case types.FinishReason.STOP | None:
                return Reply(reply.text or "", "whole", *counts)
            case types.FinishReason.MAX_TOKENS:
                return Reply(reply.text or "", "cut", *counts)
        return Reply("", "refused", *counts)
