"""Tasks and their steps, read from the TOML files in sets/ and targets/."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
SETS = {"django": "django", "datasette": "datasette", "react-a": "react", "react-b": "react", "react-c": "react"}
"""The app that each set runs on."""

TOUCHING = {"click", "fill", "select", "type"}
"""Reference verbs whose target thereby counts as allowed."""

Targets = dict[str, list[str]]


@dataclass(frozen=True)
class Action:
    verb: str
    selector: str
    value: str = ""


@dataclass(frozen=True)
class Step:
    text: str
    solution: tuple[Action, ...]
    allowed: tuple[str, ...]

    @property
    def is_question(self) -> bool:
        return self.solution[-1].verb == "read"


@dataclass(frozen=True)
class Task:
    id: str
    start: str
    steps: tuple[Step, ...]
    change: str = ""
    """SQL that turns the seed database into the one that the task should leave."""
    url: tuple[str, ...] = ()
    """Patterns that the final URL, unquoted, must all match."""
    answer: str = ""
    """SQL for the answer to the task's question."""


def load(name: str) -> list[Task]:
    targets = _read(HERE / "targets" / f"{SETS[name]}.toml")
    return [_task(raw, targets) for raw in _read(HERE / "sets" / f"{name}.toml")["task"]]


def _read(path: Path) -> dict:
    return tomllib.loads(path.read_text(encoding="utf-8"))


def _task(raw: dict, targets: Targets) -> Task:
    steps = tuple(_step(step, targets) for step in raw.pop("step"))
    if sum(step.is_question for step in steps) != ("answer" in raw):
        raise ValueError(f"{raw['id']}: a task has one question and its answer, or neither")
    return Task(steps=steps, url=tuple(raw.pop("url", ())), **raw)


def _step(raw: dict, targets: Targets) -> Step:
    solution = tuple(Action(verb, _expand(target, targets)[0], *rest) for verb, target, *rest in raw["do"])
    touched = [target for verb, target, *_ in raw["do"] if verb in TOUCHING] + raw.get("allow", [])
    return Step(raw["say"], solution, tuple(found for target in touched for found in _expand(target, targets)))


def _expand(target: str, targets: Targets) -> list[str]:
    """Turn "@name first|second" into that named target's selectors; anything else is a selector already."""
    if not target.startswith("@"):
        return [target]
    name, _, arguments = target[1:].partition(" ")
    return [template.format(*arguments.split("|")) for template in targets[name]]
