"""What the session needs of whatever decides, and what it lends in return."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol

from deftly.data.actions import Action
from deftly.data.recordings import Target
from deftly.data.results import Match, Step
from deftly.data.screen import Element, Screen

if TYPE_CHECKING:
    from PIL.Image import Image

Mode = Literal["do", "read", "check"]
Kind = Literal["order", "question", "check"]


class Shown(NamedTuple):
    """A task that a screen sets, in its words and as steps."""

    text: str
    steps: list[str]


class Hands(Protocol):
    """The only way from a policy to a device. Screens are of the whole page."""

    # The actions of this call, and the last three of the session.
    steps: list[Step]

    @property
    def recent(self) -> Sequence[Step]: ...

    @property
    def is_whole_task(self) -> bool:
        """Whether the step at hand is all that the user wrote."""

    def look(self, *, scan: bool = False) -> Screen:
        """A scan also reads what takes longer, and may scroll to do so."""

    def picture(self) -> tuple["Image", Screen]:
        """The viewport, with secrets blacked out."""

    def act(self, action: Action, confidence: float = 1.0, reason: str = "") -> Step: ...

    def await_change(self, seconds: float, *, only_if_busy: bool) -> bool: ...

    def seconds_left(self) -> float: ...

    def expand(self, text: str) -> str:
        """With variables filled in. Secrets stay names."""

    def as_plain_text(self, text: str) -> str:
        """Text from a screen, made safe to type: nothing in it is taken for a variable or a secret."""

    @property
    def names(self) -> Sequence[str]:
        """Of the variables and secrets."""

    def conceal(self, passwords: Sequence[str]) -> None: ...

    def require_approval(self, what: str) -> None:
        """Raises unless a person allows it."""

    def redact(self, text: str) -> str: ...

    def delegated(self) -> AbstractContextManager[None]:
        """Inside, actions count as chosen by a model."""

    def part(self, text: str, decider: str) -> AbstractContextManager[dict[str, Any]]:
        """Log a part of the user's step, and name who decides its actions."""

    def deciding(self, decider: str) -> AbstractContextManager[None]: ...

    def mark(self, what: Literal["look", "position"], about: str) -> None:
        """Tell a recording that a clause checked or asked, or went by position. `about` is what "it" meant."""

    def carry_out(self, step: str, policy: "Policy") -> str | None:
        """Do a step that may also hand over to a person, or note a value."""

    def record(self, event: str, details: dict[str, Any]) -> None: ...

    def count_call(self, details: dict[str, Any], input_tokens: int, output_tokens: int, seconds: float) -> None: ...

    def conclude(self, proof: str, answer: str | None) -> None:
        """Log the words on the screen by which a model judged a goal to be met."""


class Policy(Protocol):
    def private_values(self, step: str) -> list[str]:
        """Text that reads as a password, to be masked even if the step fails before it is typed."""

    def preview(self, step: str, mode: Mode) -> None:
        """Raises Unsure for a step that can't be carried out on any screen."""

    def carry_out(self, step: str, mode: Mode, hands: Hands, following: Sequence[str]) -> str | None:
        """Do all of the step and return its answer, or raise."""

    def take_up(self, step: str, mode: Mode, hands: Hands) -> str | None:
        """Finish a step that a recording could not. Only a planner can."""

    def task_on(self, hands: Hands, may_lack_values: bool) -> Shown:
        """The task that the screen itself sets. Raises Unsure if there isn't just one."""

    def perform(self, action: Action, hands: Hands) -> Step:
        """Make an action that was chosen elsewhere. Raises unless it has an effect that the app accepts."""

    def rank(self, text: str, screen: Screen) -> list[Match]: ...

    def rows(self, names: Sequence[str], hands: Hands, screen: Screen) -> list[list[str]]:
        """For each row of the screen's list, the values described."""


class Describer(Protocol):
    """What a recorder needs to know."""

    def describe(self, element: Element, screen: Screen, words: str) -> Target: ...

    def was_accepted(self, step: Step) -> bool: ...

    def refusal_in(self, step: Step) -> str: ...


class Grounder(Policy, Protocol):
    """A policy for single steps, as a planner uses it."""

    def is_literal(self, step: str, mode: Mode, alone_on: Screen | None) -> bool:
        """Whether the step says what to do, and not an end to reach. `alone_on` is given if it is the whole task."""

    def is_single(self, step: str) -> bool:
        """Whether one action would do all of a literal step."""

    def kind_of(self, step: str) -> Kind: ...

    def was_accepted(self, step: Step) -> bool:
        """Whether the app answered the action with a message of success."""
