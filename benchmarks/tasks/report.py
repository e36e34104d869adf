"""Summarise results and put them into words."""

from dataclasses import dataclass
from statistics import median
from textwrap import shorten

from .runner import TaskResult

MAX_OBJECTIONS = 4


@dataclass(frozen=True)
class Summary:
    tasks: int
    passed: int
    false_done: int
    steps: int
    wrong_steps: int
    median_step_seconds: float


def summarise(results: list[TaskResult]) -> Summary:
    steps = [step for result in results for step in result.steps]
    return Summary(
        tasks=len(results),
        passed=sum(result.passed for result in results),
        false_done=sum(result.done and not result.passed for result in results),
        steps=len(steps),
        wrong_steps=sum(bool(step.wrong_actions) for step in steps),
        median_step_seconds=median(step.seconds for step in steps),
    )


def task_lines(result: TaskResult) -> str:
    verdict = "pass" if result.passed else "FALSE DONE" if result.done else "FAIL"
    seconds = sum(step.seconds for step in result.steps)
    lines = [f"{result.id:<14}{verdict:<12}{len(result.steps)} steps  {seconds:5.1f} s"]
    for number, step in enumerate(result.steps, 1):
        if step.error or step.wrong_actions:
            lines.append(f"    step {number}: {step.text}")
            lines += [f"        wrong action: {action}" for action in step.wrong_actions]
        if step.error:
            lines.append(f"        {shorten(step.error, 400)}")
    if result.done:
        lines += [f"    judge: {objection}" for objection in result.objections[:MAX_OBJECTIONS]]
    return "\n".join(lines)


def set_line(name: str, summary: Summary) -> str:
    return (
        f"{name}: {summary.passed}/{summary.tasks} tasks passed, "
        f"{summary.wrong_steps}/{summary.steps} steps with a wrong action ({summary.wrong_steps / summary.steps:.1%}), "
        f'{summary.false_done} false "done", median {summary.median_step_seconds:.2f} s a step'
    )
