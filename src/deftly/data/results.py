"""What the session reports."""

import operator
from dataclasses import asdict, astuple, dataclass, field
from pathlib import Path
from typing import Any

from deftly.data.actions import Action
from deftly.data.screen import Element, Screen
from deftly.data.text import quoted

# The outcome of an action on a saved picture, and the status of its task.
PLANNED = "planned"


@dataclass(frozen=True)
class Match:
    """An element, and the chance that it is the one meant."""

    element: Element
    confidence: float
    # The text of its row, which tells it from its twins.
    row: str = ""

    def __str__(self) -> str:
        row = f' in "{self.row}"' if self.row else ""
        return f"{self.element}{row} ({self.confidence:.0%})"

    def to_json(self) -> dict[str, Any]:
        return self.element.to_json() | {"confidence": round(self.confidence, 4), "row": self.row}


@dataclass(frozen=True)
class Step:
    """One action that was carried out. `str(step)` says what changed."""

    action: Action
    element: Element | None
    changes: tuple[str, ...]
    seconds: float
    screen: Screen = field(repr=False)
    answer: str | None = None
    # The tone, if the screen gives one, and the text of each message that appeared.
    messages: tuple[tuple[str, str], ...] = ()
    # Why the action can't be called done, although it was made.
    fault: str = ""
    # Why it was made, if no step asked for it.
    reason: str = ""
    files: tuple[Path, ...] = ()
    # Who chose it: the user, the step model, or a language model as planner, decider or reflector.
    decider: str = "user"
    confidence: float = 1.0
    # The first words of the element's row, if it is in a table.
    row: str = ""
    # The words of the step that it was for.
    asked: str = ""

    @property
    def wording(self) -> str:
        """The action with its element named, since a ref means nothing on another screen."""
        verb, *arguments = str(self.action).split(" ")
        if self.element and self.element.ref in arguments:
            arguments.remove(self.element.ref)
            arguments.insert(0, str(self.element) + f" in {quoted(self.row)}" * bool(self.row))
        return " ".join([verb, *arguments])

    @property
    def is_planned(self) -> bool:
        return self.changes[:1] == (PLANNED,)

    @property
    def outcome(self) -> str:
        return "; ".join(filter(None, (self.fault, *self.changes))) or "nothing changed"

    def as_planned(self, point: tuple[int, int] | None) -> dict[str, Any]:
        """`point` is where the focus would be, for an action that has no element."""
        element, said = self.element, {key: each for key, each in asdict(self.action).items() if key != "ref" and each}
        x, y = element.box.centre if element else getattr(self.action, "point", point) or (None, None)
        why = f"{element} fits it best ({self.confidence:.0%} sure)" if element else "it calls for this"
        reason = self.reason or (f"The step is {quoted(self.asked)}, and {why}." if self.asked else "It was asked for.")
        return {
            "action": self.action.verb,
            **said,
            "x": x,
            "y": y,
            "reason": reason,
            "element": element and element.to_json(),
        }

    def __str__(self) -> str:
        return f"{self.action}{f' ({self.element})' if self.element else ''}: {self.outcome}"

    def to_json(self) -> dict[str, Any]:
        return {
            "action": str(self.action),
            "element": self.element and self.element.to_json(),
            "outcome": self.outcome,
            "seconds": round(self.seconds, 3),
            "decider": self.decider,
            "confidence": round(self.confidence, 3),
        } | {
            key: known
            for key, known in {"row": self.row, "reason": self.reason, "files": list(map(str, self.files))}.items()
            if known
        }


@dataclass(frozen=True)
class Usage:
    """What was spent on language models."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0.0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(*map(operator.add, astuple(self), astuple(other)))

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"seconds": round(self.seconds, 3)}


@dataclass(frozen=True)
class Result:
    """How a task ended. `answer` is the answer to its last question."""

    status: str
    answer: str | None
    steps: tuple[Step, ...]
    log: Path | None = None
    usage: Usage = field(default_factory=Usage)
    seconds: float = 0.0
    # What a replay had to repair in its recording.
    diff: str = ""
    # The instruction that was found on the screen, if that was the task.
    understood: str = ""

    @property
    def plan(self) -> list[dict[str, Any]]:
        """On a saved picture, the actions to make, each with its coordinates and a reason."""
        plan: list[dict[str, Any]] = []
        for step in self.steps:
            if step.is_planned:
                plan.append(step.as_planned((plan[-1]["x"], plan[-1]["y"]) if plan else None))
        return plan

    @property
    def summary(self) -> str:
        """The actions in one line."""
        said = ", then ".join(
            step.wording.replace("_", " ", 1) if "_" in step.action.verb else step.wording
            for step in self.steps
            if not step.reason
        )
        return f"{said[:1].upper()}{said[1:]}." if said else "Nothing to do."

    @property
    def files(self) -> tuple[Path, ...]:
        """What was downloaded."""
        return tuple(file for step in self.steps for file in step.files)

    def to_json(self) -> dict[str, Any]:
        steps = [step.to_json() for step in self.steps]
        spent = {"usage": self.usage.to_json(), "seconds": round(self.seconds, 3), "log": self.log and str(self.log)}
        spent |= {"understood": self.understood} if self.understood else {}
        if (plan := self.plan) or self.status == PLANNED:
            return {"status": self.status, "summary": self.summary, "actions": plan, "answer": self.answer} | spent
        return {"status": self.status, "answer": self.answer, "steps": steps, "diff": self.diff} | spent
