"""One request to a language model, with bounded retries. Providers supply only the wire."""

import ipaddress
import re
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, Protocol, TypeVar
from urllib.parse import urlsplit

from deftly.data.errors import ModelError, SetupError
from deftly.models.llm.sight import Sight

T = TypeVar("T")
TRIES = 4
# A hosted model's hidden reasoning counts against the cap on its reply.
REASONING_TOKENS = 4000
FIRST_PAUSE, LONGEST_PAUSE = 0.5, 60.0
_TOO_LONG = re.compile(r"(?i)context.{0,20}(length|size|window)|too (long|large)|exceeds.{0,30}(tokens|context)")


@dataclass(frozen=True)
class Request:
    """`system` never changes, so that a server's cache hits. `picture` is a PNG or a JPEG."""

    system: str
    text: str
    schema: dict[str, Any]
    reply_tokens: int
    picture: bytes | None = None

    @property
    def picture_type(self) -> str:
        return "image/png" if (self.picture or b"").startswith(b"\x89PNG") else "image/jpeg"


@dataclass(frozen=True)
class Reply:
    text: str
    ending: Literal["whole", "cut", "refused"]
    input_tokens: int
    output_tokens: int


class Overfull(Exception):
    """The request doesn't fit the model's context."""


class WireFault(Exception):
    """An HTTP error or, with no status, a request that got no answer."""

    def __init__(self, message: str, status: int = 0, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(" ".join(message.split())[:300])
        self.status = status
        asked = (headers or {}).get("retry-after", "")
        self.pause = float(asked) if re.fullmatch(r"\d+(\.\d+)?", asked) else None


class TimedOut(Exception):
    pass


class Wire(Protocol):
    def send(self, request: Request, seconds: float) -> Reply: ...


def is_loopback(url: str) -> bool:
    name = urlsplit(url).hostname or ""
    try:
        address = ipaddress.ip_address(name)
    except ValueError:
        return name == "localhost"
    return address.is_loopback or address.is_unspecified


@dataclass(frozen=True)
class Chat:
    name: str
    wire: Wire
    seconds: float
    # What to do if the server doesn't know the model.
    advice: str = "Check the model's name."
    sight: Sight | None = None
    key: str = ""

    def ask(self, request: Request, seconds_left: Callable[[], float]) -> Reply:
        return self.attempt(lambda seconds: self.wire.send(request, seconds), seconds_left)

    def attempt(self, send: Callable[[float], T], seconds_left: Callable[[], float]) -> T:
        timeouts = 0
        for attempt in range(1, TRIES + 1):
            try:
                return send(min(self.seconds, seconds_left()))
            except TimedOut:
                seconds_left()
                if (timeouts := timeouts + 1) > 1:
                    break
            except WireFault as fault:
                pause = FIRST_PAUSE * 2 ** (attempt - 1) if fault.pause is None else fault.pause
                passing = fault.status in (0, 408, 409, 429) or fault.status >= 500
                if fault.status != 429 and (fault.status == 413 or _TOO_LONG.search(str(fault))):
                    raise Overfull from None
                if not passing or attempt == TRIES or pause > min(LONGEST_PAUSE, seconds_left()):
                    raise self._explained(fault) from None
                time.sleep(pause)
        raise ModelError(f"{self.name} gave no answer within {self.seconds:g} s. Raise --model-timeout.")

    def _explained(self, fault: WireFault) -> ModelError | SetupError:
        said = (str(fault).replace(self.key, "••••") if self.key else str(fault)).rstrip(".")
        match fault.status:
            case 0:
                return SetupError(f"Can't reach {self.name}: {said}. Check that its server is running.")
            case 401 | 403:
                return SetupError(f"{self.name} refused the key ({fault.status}): {said}.")
            case 404:
                return SetupError(f"{self.name} was not found: {said}. {self.advice}")
        return ModelError(f"{self.name} answered {fault.status}: {said}.")
