"""The step model where it is sure, and a language model where it isn't."""

from collections.abc import Sequence

from deftly.contracts.changes import quote
from deftly.contracts.policy import Grounder, Hands, Mode, Shown
from deftly.data.actions import Action
from deftly.data.errors import BadInput, Unsure
from deftly.data.results import Match, Step
from deftly.data.screen import Screen
from deftly.models.llm.chat import Chat
from deftly.policies.goals import copying
from deftly.policies.goals.consulting import Adviser, Question
from deftly.policies.goals.excerpts import clipped, tokens
from deftly.policies.goals.knowledge import Knowledge
from deftly.policies.goals.pursuit import Pursuit

LONGEST_GOAL_TOKENS = 800
_IMPLIED = (
    "What does the screen ask or need of its user, such as answering a notice? Take the choice that commits to least."
    " Answer done, with that task as one order in text, or fail if there is none."
)


class GoalPolicy:
    def __init__(self, steps: Grounder, planner: Chat, decider: Chat, knowledge: Knowledge, only_plans: bool) -> None:
        self._steps, self._knowledge, self._only_plans = steps, knowledge, only_plans
        self._planner, self._decider = Adviser(planner), Adviser(decider)

    def private_values(self, step: str) -> list[str]:
        """A goal may be longer than the step model can read."""
        return self._steps.private_values(clipped(step, 300))

    def preview(self, step: str, mode: Mode) -> None:
        """Any step may be a goal."""

    def carry_out(self, step: str, mode: Mode, hands: Hands, following: Sequence[str]) -> str | None:
        if not self._steps.is_literal(step, mode, hands.look() if hands.is_whole_task else None):
            return self.take_up(step, mode, hands)
        made = len(hands.steps)
        try:
            return self._steps.carry_out(step, mode, hands, following)
        except Unsure as unsure:
            doubt = unsure
        # After part of a step, only a planner can tell what is left of it.
        is_one_choice = mode == "do" and len(hands.steps) == made and self._steps.is_single(step)
        mode = "check" if mode == "do" and self._steps.kind_of(step) == "check" else mode
        return self.take_up(step, mode, hands, doubt if is_one_choice else None)

    def take_up(self, step: str, mode: Mode, hands: Hands, doubt: Unsure | None = None) -> str | None:
        goal, made = hands.expand(step), len(hands.steps)
        if tokens(goal) > LONGEST_GOAL_TOKENS:
            raise BadInput("The goal is too long for a model's context. Split it over lines.")
        with hands.delegated():
            pursuit = Pursuit(goal, mode, hands, self._steps, self._planner, self._decider)
            if doubt and pursuit.take_over(doubt):
                return None
            site = hands.look().url
            pursuit.hints = self._knowledge.hints(goal, site) if mode == "do" else ""
            if self._only_plans and mode == "do":
                return pursuit.outline()
            answer = pursuit.run()
        if len(hands.steps) > made:
            self._knowledge.remember(site, hands.redact(step), [hands.redact(each) for each in pursuit.done])
        return answer

    def task_on(self, hands: Hands, may_lack_values: bool) -> Shown:
        try:
            return self._steps.task_on(hands, may_lack_values)
        except Unsure:
            question = Question("planner", "Goal: find the task that this screen sets.", _IMPLIED, ("done", "fail"), "")
            advice, _ = self._planner.advise(question, hands.look(), hands)
        if advice.action == "fail" or not advice.text.strip():
            raise Unsure(f"The model finds no task on the screen: {quote(advice.reason)}.")
        task = " ".join(advice.text.split())
        return Shown(task, [hands.as_plain_text(task)])

    def perform(self, action: Action, hands: Hands) -> Step:
        return self._steps.perform(action, hands)

    def rank(self, text: str, screen: Screen) -> list[Match]:
        return self._steps.rank(text, screen)

    def rows(self, names: Sequence[str], hands: Hands, screen: Screen) -> list[list[str]]:
        try:
            return self._steps.rows(names, hands, screen)
        except Unsure:
            return copying.copy_rows(self._decider, names, hands, screen)
