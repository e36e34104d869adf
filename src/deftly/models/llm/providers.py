"""From `provider:name` to a model that can be asked. Nothing is sent until it is."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from deftly.data.errors import BadInput, SetupError
from deftly.models.llm.chat import Chat, Wire
from deftly.models.llm.computer import Conversation, Pointer
from deftly.models.llm.sight import SIGHTS, sight_of

HOSTED_SECONDS, LOCAL_SECONDS = 120.0, 600.0
OWN_KEY = "DEFTLY_API_KEY"
KEYS = {
    "openai": ("OPENAI_API_KEY",),
    "anthropic": ("ANTHROPIC_API_KEY",),
    "gemini": ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
    "openrouter": ("OPENROUTER_API_KEY",),
    "dashscope": ("DASHSCOPE_API_KEY",),
}
ADDRESSES = {
    "openrouter": "https://openrouter.ai/api/v1",
    "dashscope": "https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
}


@dataclass(frozen=True)
class Settings:
    base_url: str | None = None
    # A name from SIGHTS, "off", or None to go by the model's name.
    vision: str | None = None
    seconds: float | None = None
    ask: Callable[[str], str | None] = lambda _: None
    progress: Callable[[dict[str, Any]], None] = lambda _: None


def open_chat(written: str, settings: Settings) -> Chat:
    if settings.vision not in (None, "off", *SIGHTS):
        raise BadInput(f"--vision takes off, {', '.join(SIGHTS)}; not {settings.vision!r}.")
    if settings.seconds is not None and not settings.seconds > 0:
        raise BadInput("--model-timeout must be above zero.")
    try:
        return _chat(written.strip(), settings)
    except ModuleNotFoundError as error:
        raise SetupError(f"{written} needs the package {error.name}. Run: pip install 'deftly[llm]'") from None
    except ValueError as error:
        raise BadInput(f"The address of {written} can't be used: {error}.") from None


def open_conversation(chat: Chat, system: str, pointer: Pointer, tool: str | None, environment: str) -> Conversation:
    """With a computer-use model. `tool` overrides the version that goes with the model's name."""
    wire: Any = chat.wire
    match chat.name.partition(":")[0]:
        case "anthropic":
            from deftly.models.llm.anthropic_computer import ClaudeConversation

            return ClaudeConversation(wire, system, pointer, tool)
        case "openai":
            from deftly.models.llm.openai_computer import OpenAIConversation

            return OpenAIConversation(wire, system, pointer, tool, environment)
    raise BadInput(f"--computer-use needs a model of anthropic: or openai:, not {chat.name}.")


def _chat(written: str, settings: Settings) -> Chat:
    provider, _, model = written.partition(":")
    base_url, key, advice = settings.base_url, "", "Check the model's name."
    if base_url and urlsplit(base_url).scheme not in ("http", "https"):
        raise BadInput(f"--base-url takes an address such as http://localhost:8080/v1, not {base_url!r}.")
    if base_url and provider not in (*KEYS, "ollama"):
        provider, model = "openai", written
    wire: Wire
    if written == "local" and not base_url:
        from deftly.models.llm.ollama_wire import local_wire

        wire = local_wire(settings.ask, settings.progress)
        provider, model = "ollama", wire.model
    elif provider not in (*KEYS, "ollama") or not model:
        raise BadInput(f"--model takes local or PROVIDER:NAME, not {written!r}. Providers: ollama, {', '.join(KEYS)}.")
    elif provider == "ollama":
        from deftly.models.llm.ollama_wire import OllamaWire, address_of

        wire, advice = OllamaWire(model, address_of(base_url)), f"Run `ollama pull {model}`."
    elif base_url and provider == "openai":
        key, advice = _key(OWN_KEY), "Check the model's name, and that --base-url ends in /v1."
        wire = _hosted(provider, model, key, base_url)
    elif key := _key(*KEYS[provider]):
        wire = _hosted(provider, model, key, base_url or ADDRESSES.get(provider))
    else:
        raise SetupError(f"{written} needs a key. Set {KEYS[provider][0]}, in the environment or in .env.")
    seconds = settings.seconds or (LOCAL_SECONDS if provider == "ollama" or base_url else HOSTED_SECONDS)
    sight = sight_of(model) if settings.vision is None else SIGHTS.get(settings.vision)
    return Chat(f"{provider}:{model}", wire, seconds, advice, sight, key)


def _hosted(provider: str, model: str, key: str, base_url: str | None) -> Wire:
    if provider not in ("anthropic", "gemini"):
        from deftly.models.llm.openai_wire import OpenAIWire

        return OpenAIWire(model, key, base_url)
    if base_url:
        raise BadInput(f"--base-url speaks Chat Completions. Give --model openai:{model} with it.")
    if provider == "anthropic":
        from deftly.models.llm.anthropic_wire import AnthropicWire

        return AnthropicWire(model, key)
    from deftly.models.llm.gemini_wire import GeminiWire

    return GeminiWire(model, key)


def _key(*names: str) -> str:
    """Only keys are read from .env, so a folder's file can't point a request elsewhere."""
    from dotenv import dotenv_values

    if key := next(filter(None, map(os.environ.get, names)), None):
        return key.strip()
    try:
        saved = dotenv_values(".env", encoding="utf-8-sig", interpolate=False)
    except (OSError, UnicodeDecodeError):
        raise SetupError(".env can't be read. Save it as UTF-8.") from None
    return next(filter(None, map(saved.get, names)), "").strip()
