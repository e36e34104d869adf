"""One goal, from the first plan to the proof that it is met."""

import re
from collections import deque
from dataclasses import replace

from deftly.contracts.changes import quote
from deftly.contracts.policy import Grounder, Hands, Mode
from deftly.data import actions
from deftly.data.actions import Action
from deftly.data.errors import ActionFailed, BadInput, CheckFailed, Error, SetupError, Stuck, Unsure, Unverified
from deftly.data.results import Step
from deftly.data.screen import Screen
from deftly.data.text import mentions
from deftly.policies.goals.consulting import Adviser, Question
from deftly.policies.goals.excerpts import clipped
from deftly.policies.goals.reflecting import Reflector, followed_link, text_of
from deftly.policies.goals.replies import VERBS, Advice

MOST_CALLS, MOST_IDLE_ROUNDS = 60, 3
# A step model this near to an answer needs only a choice made. Any further off, the plan is at fault.
NEAR_MISS = 0.2
# Below this, the step model's work is looked over before it is called done.
TRUSTED = 0.8
_ADDRESS = re.compile(r'(now at "[^"]*") \S+(?<!;)')
_ASKS = {
    "do": "Plan what comes next.",
    "read": "Answer from this screen alone, with done or fail.",
    "check": "Judge from this screen alone: done if the goal's claim is true, fail if it isn't.",
}


def _is_near_miss(error: Error) -> bool:
    return isinstance(error, Unsure) and bool(error.candidates) and error.candidates[0].confidence >= NEAR_MISS


class Pursuit:
    def __init__(
        self, goal: str, mode: Mode, hands: Hands, steps: Grounder, planner: Adviser, decider: Adviser
    ) -> None:
        self._goal, self._mode, self._hands, self._grounder = goal, mode, hands, steps
        self._planner, self._decider = planner, decider
        self._reflector = Reflector(goal, hands.look())
        self._began, self._calls = len(hands.steps), 0
        self._note = self._problem = self._overruled = ""
        self._facts: deque[str] = deque(maxlen=6)
        self.hints = ""
        self.done: list[str] = []

    @property
    def _made(self) -> list[Step]:
        return self._hands.steps[self._began :]

    def take_over(self, doubt: Unsure) -> bool:
        """Let the decider choose for a user's own step. Returns whether that one action was all of it."""
        rest: deque[str] = deque()
        if not _is_near_miss(doubt) or not self._decide(self._goal, doubt, rest):
            return False
        last = self._made[-1]
        only_prepares = isinstance(last.action, actions.Scroll | actions.Navigate | actions.Hover | actions.Wait)
        is_all = not rest and bool(last.changes) and not only_prepares
        self._follow(rest, None)
        return is_all

    def run(self) -> str | None:
        """Plan, follow the plan until it ends or breaks, and plan again."""
        idle = 0
        while True:
            screen, made, facts = self._hands.look(), len(self._made), [*self._facts]
            screen = self._hands.look(scan=True) if screen.partial else screen
            choices = ("done", "fail", *(("none", *VERBS) if self._mode == "do" else ()))
            advice = self._consult(self._planner, "planner", _ASKS[self._mode], choices, screen)
            self._problem = ""
            if advice.action == "fail":
                failure = CheckFailed if self._mode == "check" else Unsure if self._mode == "read" else ActionFailed
                raise failure(f"The model gave up: {quote(advice.reason)}.")
            if advice.action == "done":
                if self._is_proven(advice):
                    return self._reflector.answer_in(advice)
            elif self._begin(advice, "planner") and (ending := self._follow(deque(advice.steps), screen)):
                return None if ending is True else ending
            idle = 0 if any(step.changes for step in self._made[made:]) or facts != [*self._facts] else idle + 1
            if idle >= MOST_IDLE_ROUNDS:
                cause = f"The model made no headway in {idle} tries. {self._problem}".strip()
                raise Unverified(cause) if advice.action == "done" else Stuck(cause)

    def outline(self) -> str | None:
        """On a saved picture, plan once, as far as the picture shows."""
        ask = "This is a still picture. Plan only what can be done on it, with no check."
        advice = self._consult(self._planner, "planner", ask, ("done", "fail", "none", *VERBS), self._hands.look())
        if advice.action == "done" and self._is_proven(advice):
            return self._reflector.answer_in(advice)
        if advice.action not in ("done", "fail") and self._begin(advice, "planner"):
            self._follow(deque(advice.steps), None)
        if not self._made:
            raise Unsure(f"The model planned nothing that the picture shows. {self._problem or quote(advice.reason)}")
        return None

    def _follow(self, plan: deque[str], seen: Screen | None) -> str | bool:
        """The answer, or True, if the plan ends with the goal seen to be met. Otherwise False."""
        made, answer, last = len(self._made), None, ""
        while plan:
            step = plan.popleft()
            if step.lower().strip(".") == "done":
                return (answer or True) if seen and self._is_evident(last, answer, seen, self._made[made:]) else False
            try:
                answer, last = self._ground(step), step
            except (Unsure, ActionFailed, CheckFailed, BadInput) as error:
                is_order = self._grounder.kind_of(clipped(step, 300)) == "order"
                if not (is_order and _is_near_miss(error) and self._decide(step, error, plan)):
                    self._fail(step, error)
                    return False
                answer, last = None, step
        return False

    def _ground(self, step: str) -> str | None:
        with self._hands.part(step, "step model") as record:
            answer = self._hands.carry_out(step, self._grounder)
            if answer is not None:
                record["answer"] = answer
                self._facts.append(f"{step} → {answer}")
                self._reflector.see(answer)
        self.done.append(step)
        return answer

    def _decide(self, step: str, doubt: Error, plan: deque[str]) -> bool:
        ask = (
            f"Do only this step, which the helper could not: {clipped(step, 120)}\n{clipped(doubt.cause, 60)}\n"
            "Put any rest of it in steps. If it doesn't fit this screen, the action is fail."
        )
        advice = self._consult(self._decider, "decider", ask, ("fail", *VERBS), self._hands.look())
        if advice.action == "fail" or not self._begin(advice, "decider"):
            self._problem = self._problem or f"{quote(step)} failed: {advice.reason}"
            return False
        plan.extendleft(reversed([each for each in advice.steps if each.lower() != "done" and each != step]))
        return True

    def _begin(self, advice: Advice, role: str) -> bool:
        """Make the advice's own action, if it has one. Returns whether its steps may follow."""
        action: Action | None
        if advice.action == "click_at":
            action = actions.ClickAt(*advice.text.split())
        elif (action := advice.as_action()) is None and not advice.steps:
            if not (self._made and followed_link(self._made[-1])):
                self._problem = "The last action can't be undone by going back."
                return False
            action, role = actions.Back(), "reflector"
        if action is None:
            return True
        try:
            with self._hands.part(advice.reason or str(action), role):
                step = self._grounder.perform(action, self._hands)
        except (Unsure, ActionFailed, BadInput) as error:
            self._fail(str(action), error)
            return False
        self.done.append(step.wording)
        return True

    def _fail(self, step: str, error: Error) -> None:
        if isinstance(error, SetupError):
            raise error
        self._problem = self._problem or f"{quote(step)} failed, and later steps were dropped: {error.cause}"

    def _is_evident(self, last: str, answer: str | None, seen: Screen, made: list[Step]) -> bool:
        """Whether the screen shows, with no need to ask a model, that the plan has met the goal."""
        kind, screen = self._grounder.kind_of(last) if last else "order", self._hands.look()
        if any(step.confidence < TRUSTED for step in made) or self._reflector.demands_answer != (answer is not None):
            return False
        if answer is not None:
            return kind == "question" and not screen.prompt
        if kind != "check" or not self._made or self._reflector.loose_end(screen, self._made):
            return False
        shown = [text for text in re.findall(r'"([^"]+)"', last) if mentions(text_of(screen), text)]
        return self._grounder.was_accepted(self._made[-1]) or (
            not screen.covered and bool(made) and any(self._is_result(text, seen, screen) for text in shown)
        )

    def _is_result(self, text: str, seen: Screen, screen: Screen) -> bool:
        """Words of the goal show on any page about it, such as one that asks for confirmation."""
        return not mentions(f"{text_of(seen)} {self._goal}", text) and any(
            mentions(screen.text_of(group), text) for group in screen.groups if group.kind == "message"
        )

    def _is_proven(self, advice: Advice) -> bool:
        screen = self._hands.look()
        objection = self._reflector.objection(advice, screen, self._made)
        if objection is None or (objection.may_be_overruled and objection.text == self._overruled):
            self._hands.conclude(advice.proof, self._reflector.answer_in(advice))
            return True
        self._overruled, self._problem = objection.text, f"Done was not accepted: {objection.text}."
        return False

    def _consult(self, adviser: Adviser, role: str, ask: str, choices: tuple[str, ...], screen: Screen) -> Advice:
        """Ask until the model has seen enough of the screen."""
        is_wordless = sum(bool(each.name) for each in screen.elements) < 3
        question = Question(role, "", ask, choices, f"{self._goal} {ask * (role == 'decider')}", None, is_wordless)
        while self._calls < MOST_CALLS:
            self._calls += 1
            advice, shown = adviser.advise(replace(question, brief=self._brief()), screen, self._hands)
            self._reflector.see(shown.text)
            for text in (advice.reason, advice.note, *advice.steps):
                self._hands.conceal(self._grounder.private_values(clipped(text, 200)))
            if self._made and advice.verdict != "none":
                self._hands.record("verdict", {"verdict": advice.verdict, "reason": advice.reason})
            self._note = advice.note or self._note
            if advice.action not in ("more", "look"):
                return advice
            looks = advice.action == "look"
            question = replace(question, start=None if looks else shown.rest, with_picture=looks)
        raise Stuck(f"The goal was not met in {MOST_CALLS} requests to the model. Split it into smaller ones.")

    def _brief(self) -> str:
        """What changes least comes first. Every part has a limit, so the request never grows."""
        recent = list(self._hands.recent)
        outcomes = [_ADDRESS.sub(r"\1", f"{step.wording} → {step.outcome}") for step in recent]
        history = [clipped(text, 32) for text in outcomes[:-1]] + [clipped(text, 80) for text in outcomes[-1:]]
        parts = {
            "Goal": self._goal,
            "Hints": self.hints,
            "Your note": clipped(self._note, 200),
            "Facts": "; ".join(clipped(fact, 35) for fact in self._facts),
            "Steps done": "; ".join(clipped(step, 14) for step in self.done[-8:]),
            "Last actions": "".join(f"\n- {line}" for line in history),
            "Problem": clipped(self._problem, 110),
        }
        return "\n".join(f"{name}: {text}" for name, text in parts.items() if text)
