"""A session as an agent talks to it: each request gets a short text that says what changed."""

from collections.abc import Callable, Sequence
from typing import Any

from deftly.data.errors import BadInput, DeviceLost, Error
from deftly.data.rendering import frame, lines
from deftly.data.results import Step
from deftly.data.screen import Screen
from deftly.policies.goals.excerpts import clipped, passage, thinned, tokens
from deftly.session.session import Session

SCREEN_TOKENS, ANSWER_TOKENS, OUTCOME_TOKENS = 2000, 2000, 70
MOST_OUTCOMES, FOUND_SHOWN = 30, 5


class Desk:
    """An Error that it raises has `reply`: what was done before it, its message and the screen."""

    def __init__(self, app: Session[Any]) -> None:
        self.app = app
        self._told = Screen(())

    def look(self, *, whole: bool = False, start: int = 0, find: str = "") -> str:
        if find:
            return "\n".join(f"{each.element.ref} {each}" for each in self.app.find(find)[:FOUND_SHOWN]) or "[blank]"
        screen = thinned(self.app.look(whole=whole or start > 0))
        self._told = self._told if screen.whole else screen
        shown = passage(screen, max(start, 0), SCREEN_TOKENS)
        return shown.text + (f"\n[for the rest, look with start={shown.rest}]" if shown.rest else "")

    def act(self, actions: Sequence[str]) -> str:
        if not actions:
            raise BadInput("Give at least one action, such as: click b")
        steps: list[Step] = []

        def work() -> None:
            for action in actions:
                steps.append(step := self.app.act(action))
                if step.fault:
                    raise Error(f"{step.wording}: {step.fault}.")

        self._attempt(work, steps)
        return "\n".join(filter(None, [*_outcomes(steps), self._news()]))

    def do(self, task: str) -> str:
        """The screen is left out, since further steps need no refs."""
        steps: list[Step] = []
        result = self._attempt(lambda: self.app.do(task), steps)
        ending = result.status if result.answer is None else f"answer: {clipped(result.answer, ANSWER_TOKENS)}"
        return "\n".join([*_outcomes(result.steps), ending])

    def read(self, question: str) -> str:
        return clipped(self._attempt(lambda: self.app.read(question), []), ANSWER_TOKENS)

    def _attempt(self, work: Callable[[], Any], steps: list[Step]) -> Any:
        try:
            return work()
        except Error as error:
            done = [*steps, *(error.result.steps if error.result else ())]
            news = "" if isinstance(error, DeviceLost | BadInput) else self._news()
            error.reply = "\n".join(filter(None, [*_outcomes(done), f"{error.status}: {error}", news]))
            raise

    def _news(self) -> str:
        """The lines that the agent hasn't seen, or the screen if most of it is new."""
        before, screen = self._told, thinned(self.app.look())
        known = {line.text for line in lines(before)}
        every = [line.text for line in lines(screen)]
        fresh = [text for text in every if text not in known]
        if before.url != screen.url or len(fresh) > 0.7 * len(every) or tokens("\n".join(fresh)) > SCREEN_TOKENS:
            return self.look()
        self._told = screen
        return frame(screen, "\n".join(["[changed lines:]", *fresh])) if fresh else ""


def _outcomes(steps: Sequence[Step]) -> list[str]:
    told = [
        f"{step.wording} → {clipped(step.answer, ANSWER_TOKENS) if step.answer else _brief(step, step is steps[-1])}"
        for step in steps[-MOST_OUTCOMES:]
    ]
    return [f"[{len(steps) - len(told)} earlier actions]"] * (len(steps) > len(told)) + told


def _brief(step: Step, is_last: bool) -> str:
    if step.files or step.fault or is_last:
        return clipped(step.outcome, OUTCOME_TOKENS * (1 + 2 * bool(step.files)))
    said = [f'"{text}"' for _, text in step.messages]
    return clipped("; ".join(said), OUTCOME_TOKENS) or ("ok" if step.changes else step.outcome)
