"""What a computer-use model may ask for, whichever provider's tool it speaks."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from deftly.data.actions import Action
from deftly.data.errors import BadInput
from deftly.data.screen import Box
from deftly.models.llm.sight import SIGHTS

REPLY_TOKENS = 8000


@dataclass(frozen=True)
class Look:
    region: Box | None = None


@dataclass(frozen=True)
class Pause:
    seconds: float


@dataclass(frozen=True)
class Answer:
    """What is known without the screen, or why an order can't be followed."""

    text: str
    is_error: bool = False


Order = Action | Look | Pause | Answer


@dataclass(frozen=True)
class Call:
    orders: Sequence[Order]
    # The provider's own doubts, which a person must set aside first.
    warnings: Sequence[str] = ()


@dataclass(frozen=True)
class Outcome:
    """Of one call. `picture` is a PNG."""

    text: str
    status: Literal["done", "failed", "skipped"] = "done"
    picture: bytes | None = None


@dataclass(frozen=True)
class Turn:
    text: str
    ending: Literal["whole", "cut", "refused", "paused"]
    input_tokens: int
    output_tokens: int
    calls: Sequence[Call] = ()


@dataclass
class Pointer:
    """Maps points of the picture that the model is shown to the screen's, and remembers the last."""

    screen: tuple[int, int]
    last: Sequence[int] = field(default=(0, 0))

    @property
    def picture(self) -> tuple[int, int]:
        return SIGHTS["pixels"].size_for(self.screen)

    def on_screen(self, point: Sequence[int]) -> tuple[int, int]:
        if (found := SIGHTS["pixels"].point_on(self.screen, " ".join(map(str, point)))) is None:
            raise BadInput("The point {} is outside the screen of {}×{}.".format([*point], *self.picture))
        return found

    def to(self, point: Sequence[int] | None) -> tuple[str, str]:
        x, y = self.on_screen(point or self.last)
        self.last = point or self.last
        return str(x), str(y)

    def path(self, points: Sequence[Sequence[int]]) -> str:
        return " ".join(",".join(self.to(point)) for point in points)


class Conversation(Protocol):
    """Its history only grows, since the newest models refuse one that was edited."""

    # Whether every call must be answered with a picture.
    always_looks: bool

    def say(self, text: str, picture: bytes | None = None) -> None: ...

    def answer(self, outcomes: Sequence[Outcome]) -> None:
        """One for each call of the last turn."""

    def send(self, seconds: float) -> Turn: ...
