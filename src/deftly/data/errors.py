"""Every way in which Deftly says no."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from deftly.data.results import Match, Result


class Error(Exception):
    """Names the step, the cause and the nearest candidates. `result` holds what was done before it."""

    status = "failed"
    exit_code = 1

    def __init__(self, cause: str, candidates: Sequence["Match"] = ()) -> None:
        super().__init__(cause)
        self.cause = cause
        self.candidates = tuple(candidates)
        self.step = ""
        self.result: Result | None = None
        self.reply = ""

    def __str__(self) -> str:
        nearest = f" Nearest: {'; '.join(map(str, self.candidates))}." if self.candidates else ""
        return f"{self.step}: {self.cause}{nearest}" if self.step else f"{self.cause}{nearest}"


class ActionFailed(Error):
    """An action was refused, had no effect, or had the wrong one."""


class StaleRef(ActionFailed):
    """A ref's element is gone, or now means something else."""


class Covered(ActionFailed):
    """Something lies over the element. `refs` are those of what it holds."""

    def __init__(self, cause: str, refs: Sequence[str]) -> None:
        super().__init__(cause)
        self.refs = tuple(refs)


class Unverified(ActionFailed):
    """An action was made, and no result of it was seen."""

    status = "unverified"


class Blocked(Error):
    """A guard refused an address, a file or the use of a secret."""

    status = "blocked"


class Stuck(Error):
    """A model keeps making the same action on the same screen."""

    status = "stuck"


class StepLimit(Error):
    """The task has used up its actions."""

    status = "step-limit"


class TimeLimit(Error):
    """The task has used up its time."""

    status = "time-limit"


class NeedsPerson(Error):
    """An approval, a hand-over or a dialog waits for a person."""

    status = "needs-person"
    exit_code = 3


class Cancelled(Error):
    """A person said no, or stopped the task."""

    status = "cancelled"


class CheckFailed(Error, AssertionError):
    """The screen doesn't hold what a check expects."""


class DeviceLost(Error):
    """The browser died, was closed, or stopped answering."""


class ModelError(Error):
    """A language model or its server gave no usable answer."""


class BadInput(Error):
    """A task, action, address or file that can't be used."""

    status = "invalid"
    exit_code = 2


class SetupError(BadInput):
    """Something that Deftly needs is missing from this machine."""


class Unsure(Error):
    """The target is absent or ambiguous, or the step needs planning."""

    status = "unsure"
    exit_code = 3


@contextlib.contextmanager
def needing(extra: str) -> Iterator[None]:
    """Around the imports of something that an extra installs."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise SetupError(f"This needs the package {error.name}. Run: pip install 'deftly[{extra}]'") from None
