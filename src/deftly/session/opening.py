"""What opening a session takes, whichever its device."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict, TypeVar

from deftly.contracts.device import Device
from deftly.contracts.policy import Grounder, Policy
from deftly.data.errors import BadInput
from deftly.session.guards.guard import Guard, Person, at_the_terminal
from deftly.session.guards.hosts import HostGuard
from deftly.session.guards.limits import MAX_ACTIONS, SECONDS, Limits
from deftly.session.guards.placeholders import Placeholders
from deftly.session.runlog import Listener, RunLog, home

if TYPE_CHECKING:
    from deftly.session.session import Session

D = TypeVar("D", bound=Device)
_OF_MODEL = ("decider", "base_url", "vision", "model_timeout", "knowledge", "computer_use")


class Options(TypedDict, total=False):
    """docs/usage.md has each."""

    variables: Mapping[str, object] | None
    secrets: Mapping[str, str] | None
    max_steps: int
    timeout: float
    person: Person
    progress: Listener | None
    record: str | Path | None
    trace: bool
    uploads: Sequence[str | Path]
    detector: str | Path | None
    model: str | None
    decider: str | None
    base_url: str | None
    vision: str | None
    model_timeout: float | None
    knowledge: str | Path | None
    computer_use: bool | str | None


@dataclass(frozen=True)
class Opening:
    options: Options
    guard: Guard

    @staticmethod
    def of(options: Options) -> "Opening":
        if unknown := options.keys() - Options.__annotations__.keys():
            raise TypeError(f"There is no option {min(unknown)!r}.")
        if options.get("model") is None and any(options.get(name) not in (None, False) for name in _OF_MODEL):
            raise BadInput("The options for a language model need one to be named, with --model.")
        placeholders = Placeholders(options.get("variables") or {}, options.get("secrets") or {})
        limits = Limits(options.get("max_steps", MAX_ACTIONS), options.get("timeout", SECONDS))
        guard = Guard(HostGuard((), ""), placeholders, limits, options.get("person", at_the_terminal))
        guard.upload_folders = tuple(Path(folder).expanduser().resolve() for folder in options.get("uploads", ()))
        return Opening(options, guard)

    @property
    def detector(self) -> Path | None:
        return Path(named).expanduser() if (named := self.options.get("detector")) else None

    def new_log(self) -> RunLog:
        return RunLog(self.options.get("progress"))

    def session(self, device: D, driver: Device, log: RunLog) -> "Session[D]":
        # Imported late, so that the model loads while the device starts.
        from deftly.policies.steps.policy import StepPolicy
        from deftly.session.session import Session

        steps, model = StepPolicy(), self.options.get("model")
        policy = steps if model is None else self._with_model(steps, model)
        session = Session(device, driver, steps, policy, log, self.guard, self.options.get("trace", False))
        if (record := self.options.get("record")) is not None:
            session.record(record)
        return session

    def _with_model(self, steps: Grounder, model: str) -> Policy:
        from deftly.models.llm.providers import Settings, open_chat
        from deftly.models.step_model import shared_model
        from deftly.policies.goals.knowledge import Knowledge
        from deftly.policies.goals.policy import GoalPolicy

        given = self.options
        person, progress = given.get("person", at_the_terminal), given.get("progress") or (lambda _: None)
        settings = Settings(given.get("base_url"), given.get("vision"), given.get("model_timeout"), person, progress)
        planner = second = open_chat(model, settings)
        if (decider := given.get("decider")) is not None:
            # The address is for the planner's provider and for `openai:`, which must not fall back on the hosted one.
            shares = decider.partition(":")[0] in (planner.name.partition(":")[0], "openai") or ":" not in decider
            second = open_chat(decider, settings if shares else replace(settings, base_url=None))
        notes = None if (folder := given.get("knowledge")) is None else Path(folder).expanduser()
        knowledge = Knowledge(shared_model().encoder, home() / "knowledge.sqlite", notes)
        if tool := given.get("computer_use"):
            from deftly.policies.goals.computer_use import ComputerUsePolicy

            if self.guard.only_plans:
                raise BadInput("A computer-use model needs a live screen, not a picture.")
            return ComputerUsePolicy(steps, planner, knowledge, None if tool is True else tool)
        return GoalPolicy(steps, planner, second, knowledge, self.guard.only_plans)
