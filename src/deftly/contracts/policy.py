"""What the session needs of whatever decides, and what it lends in return."""

from collections.abc import Sequence
from typing import Literal, Protocol

from deftly.data.actions import Action
from deftly.data.results import Match, Step
from deftly.data.screen import Screen

Mode = Literal["do", "read", "check"]


class Hands(Protocol):
    """The only way from a policy to a device. Screens are of the whole page."""

    def look(self) -> Screen: ...

    def act(self, action: Action, confidence: float = 1.0, reason: str = "") -> Step: ...

    def expand(self, text: str) -> str:
        """With variables filled in. Secrets stay names."""

    def as_plain_text(self, text: str) -> str:
        """Text from a screen, made safe to type: nothing in it is taken for a variable or a secret."""

    def await_change(self, seconds: float, *, only_if_busy: bool) -> bool: ...


class Policy(Protocol):
    def private_values(self, step: str) -> list[str]:
        """Text that reads as a password, to be masked even if the step fails before it is typed."""

    def preview(self, step: str, mode: Mode) -> None:
        """Raises Unsure for a step that can't be carried out on any screen."""

    def carry_out(self, step: str, mode: Mode, hands: Hands, following: Sequence[str]) -> str | None:
        """Do all of the step and return its answer, or raise."""

    def rank(self, text: str, screen: Screen) -> list[Match]: ...

    def columns(self, names: Sequence[str], screen: Screen) -> list[list[str]]:
        """For each row of the screen's table, its cells under the columns described."""
