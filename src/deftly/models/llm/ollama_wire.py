"""Ollama's own API. Its client library can't turn truncation off, and its /v1 can't set the context."""

import base64
import contextlib
import json
import os
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import urlsplit

import httpx2

from deftly.data.errors import SetupError
from deftly.models.llm.chat import Reply, Request, TimedOut, WireFault, is_loopback

# Always the same, because a change makes Ollama load the model again.
CONTEXT_TOKENS = 4096
RECOMMENDED, RECOMMENDED_SMALL = "qwen3.5:9b", "qwen3.5:4b"


def address_of(written: str | None) -> str:
    host = (written or os.environ.get("OLLAMA_HOST") or "127.0.0.1").strip().rstrip("/").removesuffix("/v1")
    if "://" in host:
        return host
    host = f"127.0.0.1{host}" if host.startswith(":") else host
    return f"http://{host}" + ":11434" * (urlsplit(f"//{host}").port is None)


class OllamaWire:
    def __init__(self, model: str, address: str) -> None:
        self.model, self.address = model, address
        # A proxy must not see what is meant for this machine.
        self._client = httpx2.Client(base_url=address, trust_env=not is_loopback(address))

    def send(self, request: Request, seconds: float) -> Reply:
        user: dict[str, Any] = {"role": "user", "content": request.text}
        if request.picture:
            user["images"] = [base64.b64encode(request.picture).decode()]
        body = {
            "model": self.model,
            "messages": [{"role": "system", "content": request.system}, user],
            "format": request.schema,
            "options": {"num_ctx": CONTEXT_TOKENS, "num_predict": request.reply_tokens, "temperature": 0},
            **dict.fromkeys(("stream", "think", "truncate", "shift"), False),
        }
        with _translated():
            reply = _checked(self._client.post("/api/chat", json=body, timeout=seconds)).json()
            is_cut = reply.get("done_reason") == "length"
            counts = reply.get("prompt_eval_count", 0), reply.get("eval_count", 0)
            return Reply(reply["message"].get("content", ""), "cut" if is_cut else "whole", *counts)

    def installed(self) -> list[str]:
        """Without the models that Ollama forwards to its cloud."""
        with _translated():
            models = _checked(self._client.get("/api/tags", timeout=5)).json()["models"]
            return [each["name"] for each in models if not each.get("remote_host")]

    def pull(self, progress: Callable[[dict[str, Any]], None]) -> None:
        with _translated(), self._client.stream("POST", "/api/pull", json={"model": self.model}, timeout=300) as reply:
            for line in reply.iter_lines():
                news = json.loads(line)
                if "error" in news:
                    raise WireFault(news["error"])
                progress({"event": "pull", "model": self.model} | news)


def local_wire(ask: Callable[[str], str | None], progress: Callable[[dict[str, Any]], None]) -> OllamaWire:
    """The recommended model on this machine's Ollama, pulled if a person agrees."""
    wire = OllamaWire(RECOMMENDED, address_of(None))
    if not is_loopback(wire.address):
        raise SetupError(f"OLLAMA_HOST names another machine. To use it, give --model ollama:{RECOMMENDED}.")
    try:
        installed = wire.installed()
    except (WireFault, TimedOut):
        raise SetupError(f"No Ollama answers at {wire.address}. Install it, and run `ollama serve`.") from None
    if found := [name for name in (RECOMMENDED, RECOMMENDED_SMALL) if name in installed]:
        return OllamaWire(found[0], wire.address)
    if (ask(f"Ollama lacks {RECOMMENDED}, a download of several GB. Pull it? [y/N]") or "").lower() not in ("y", "yes"):
        other = f", or give --model ollama:{installed[0]}" if installed else ""
        raise SetupError(f"Ollama lacks the recommended model. Run `ollama pull {RECOMMENDED}`{other}.")
    try:
        wire.pull(progress)
    except (WireFault, TimedOut) as fault:
        raise SetupError(f"Ollama could not pull {RECOMMENDED}: {str(fault) or 'no answer in time'}.") from None
    return wire


def _checked(response: httpx2.Response) -> httpx2.Response:
    if response.is_error:
        said = response.json().get("error") if response.text.startswith("{") else None
        raise WireFault(str(said or response.text), response.status_code, response.headers)
    return response


@contextlib.contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except httpx2.ReadTimeout:
        raise TimedOut from None
    except httpx2.HTTPError as error:
        raise WireFault(str(error)) from None
    except (ValueError, KeyError, TypeError, AttributeError):
        raise WireFault("what answers there is not Ollama") from None
