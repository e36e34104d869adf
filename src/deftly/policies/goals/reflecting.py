"""Cheap checks on what happened, and on a model's claim to be done."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from deftly.contracts.changes import quote
from deftly.data import actions
from deftly.data.results import Step
from deftly.data.screen import Screen
from deftly.data.text import literal, mentions
from deftly.models import lexicon
from deftly.policies.goals.replies import Advice

_DEMANDS_ANSWER = re.compile(r"(?i)\?|^(what|which|who|when|where|how)\b|\b(tell me|find out|how (many|much))\b")
_ALLOWS_ANSWER = re.compile(
    r"(?i)\b(find|read|get|give|report|count|list|name|look up|return"
    r"|show me|what|which|know|(need|want|for) the|number of)\b"
)
COMPARES = re.compile(r"(?i)\b(most|least|all|every|how many|\w{3,}est)\b")
_WORKED_OUT = re.compile(r"(?i)\b(how (many|much)|count|number of|sum|total|average|mean|difference|altogether)\b")
_MAY_HOLD_ALREADY = re.compile(
    r"(?i)^(make sure|ensure|check|verify|confirm that|if|assert|wait)\b|\b(unless|should)\b"
)
_ONLY_MOVES = re.compile(r"(?i)^(open|go|show|view|visit|navigate|bring|display|filter|sort|search|switch|take me)\b")
_STOPS_AT_FIELDS = re.compile(
    r"(?i)^(type|enter|fill|choose|select|pick|tick|untick)\b|\b(without|don.?t|do not) (sav|s[eu])"
)
_EDITS = actions.Type | actions.Select | actions.Check | actions.Uncheck | actions.Upload


class Objection(NamedTuple):
    text: str
    # Whether a model that has heard it may still know better.
    may_be_overruled: bool = False


def text_of(screen: Screen) -> str:
    return " ".join([screen.title, *(f"{each.name} {each.value}" for each in screen.elements), str(screen), screen.url])


@dataclass
class Reflector:
    goal: str
    first: Screen
    words_seen: set[str] = field(default_factory=set)

    @property
    def demands_answer(self) -> bool:
        return bool(_DEMANDS_ANSWER.search(self.goal))

    def answer_in(self, advice: Advice) -> str | None:
        """A goal may ask in words that no pattern knows. Then the model's answer must have been on a screen."""
        text = advice.text.strip()
        return text if text and (self._may_ask or (literal(text) and self._was_seen(text))) else None

    @property
    def _may_ask(self) -> bool:
        return self.demands_answer or bool(_ALLOWS_ANSWER.search(self.goal))

    def see(self, text: str) -> None:
        self.words_seen.update(literal(text))

    def objection(self, advice: Advice, screen: Screen, made: Sequence[Step]) -> Objection | None:
        proof, answer = advice.proof.strip().rstrip("…"), self.answer_in(advice)
        on_screen = bool(literal(proof)) and mentions(text_of(screen), proof)
        in_outcome = bool(literal(proof)) and any(mentions(step.outcome, proof) for step in made[-3:])
        if not on_screen and not in_outcome:
            return Objection("proof must be exact words from the screen or an outcome")
        if answer is None and self.demands_answer:
            return Objection("text must hold the answer")
        if answer is not None and not self._was_seen(answer):
            return Objection(f"no screen has shown {quote(answer)}")
        is_question = answer is not None and self._may_ask
        if not is_question and not _MAY_HOLD_ALREADY.search(self.goal):
            if not any(step.changes for step in made):
                return Objection("nothing has been done yet")
            if not in_outcome and mentions(text_of(self.first), proof):
                return Objection("the proof was on the screen from the start, so quote what shows the change")
        return self.loose_end(screen, made) if not is_question or screen.prompt else None

    def loose_end(self, screen: Screen, made: Sequence[Step]) -> Objection | None:
        """A sign that the work has stopped short."""
        if screen.prompt not in ("", "alert"):
            return Objection("a dialog still waits for an answer")
        if any(group.kind == "dialog" for group in screen.groups) and screen.covered:
            return Objection("a dialog is still open", may_be_overruled=True)
        acts = [step for step in made if not isinstance(step.action, actions.Scroll | actions.Hover | actions.Wait)]
        if acts and _is_unsent(acts[-1], screen) and not _STOPS_AT_FIELDS.search(self.goal):
            return Objection("the form has been changed and not sent", may_be_overruled=True)
        looked = all(_only_looks(step) for step in acts)
        if looked and not any(each.search(self.goal) for each in (_ONLY_MOVES, _MAY_HOLD_ALREADY, _ALLOWS_ANSWER)):
            return Objection("pages were opened, but nothing was changed", may_be_overruled=True)
        return None

    def _was_seen(self, answer: str) -> bool:
        words = set(literal(answer)) - lexicon.FILLERS - {"yes", "no", "none"} - self.words_seen
        return not words or (bool(_WORKED_OUT.search(self.goal)) and all(word[-1].isdigit() for word in words))


def _is_unsent(step: Step, screen: Screen) -> bool:
    field = step.element and screen.get(step.element.ref)
    if not isinstance(step.action, _EDITS) or not field or "search" in field.states:
        return False
    form = screen.group_of(field, "form")
    return form is not None and any("submit" in each.states for each in screen.members(form))


def _only_looks(step: Step) -> bool:
    return not step.messages and (isinstance(step.action, actions.Navigate | actions.Back) or followed_link(step))


def followed_link(step: Step) -> bool:
    """Whether going back would undo it."""
    is_link = step.element is not None and step.element.role == "link" and isinstance(step.action, actions.Click)
    return is_link and any(change.startswith("now at") for change in step.changes)
