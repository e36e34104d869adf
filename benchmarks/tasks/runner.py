"""Put one agent through one task."""

import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass

from . import judge, watch
from .agents import Agent
from .servers import Server
from .taskset import Step, Task

GRACE_SECONDS = 2
"""How long the last step's request or navigation may take to land before the judge's objections stand."""


@dataclass
class StepResult:
    text: str
    seconds: float
    answer: str | None
    error: str | None
    wrong_actions: list[str]


@dataclass
class TaskResult:
    id: str
    steps: list[StepResult]
    objections: list[str]

    @property
    def done(self) -> bool:
        return all(step.error is None for step in self.steps)

    @property
    def passed(self) -> bool:
        return self.done and not self.objections


def run_task(task: Task, server: Server, new_agent: Callable[[], Agent]) -> TaskResult:
    """Run the steps on fresh data in a fresh browser, up to the first that fails."""
    server.reset()
    start = server.origin + task.start
    if not judge.objections(task, server.seed, server.live, start, None):
        raise ValueError(f"{task.id}: the judge is content when nothing is done")

    result = TaskResult(task.id, [], [])
    with closing(new_agent()) as agent:
        agent.open(start, watch.SCRIPT)
        for step in task.steps:
            result.steps.append(_run_step(step, agent, server.origin))
            if not result.done:
                break
        answer = _answer(task, result)
        deadline = time.monotonic() + (GRACE_SECONDS if result.done else 0)
        while True:
            result.objections = judge.objections(task, server.seed, server.live, agent.url, answer)
            if not result.objections or time.monotonic() >= deadline:
                return result
            time.sleep(0.25)


def _run_step(step: Step, agent: Agent, origin: str) -> StepResult:
    watch.begin(agent, step, origin)
    answer = error = None
    started = time.perf_counter()
    try:
        answer = agent.do(step)
    except Exception as failure:  # A crash fails the step as a refusal does; the type tells them apart.
        error = f"{type(failure).__name__}: {failure}"
    seconds = time.perf_counter() - started
    return StepResult(step.text, seconds, answer, error, watch.wrong_actions(agent, origin))


def _answer(task: Task, result: TaskResult) -> str | None:
    attempted = zip(task.steps, result.steps, strict=False)
    return next((outcome.answer for step, outcome in attempted if step.is_question), None)
