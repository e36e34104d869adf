"""The screen as one step sees it, with the means to search it and act on it."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from deftly.contracts.changes import quote
from deftly.contracts.policy import Hands
from deftly.data.actions import Action, ref_of
from deftly.data.errors import ActionFailed, Unsure
from deftly.data.results import Match, Step
from deftly.data.screen import Screen
from deftly.models.clauses import Clause
from deftly.models.layout import Layout
from deftly.models.query import Query, query_of
from deftly.models.step_model import Ranking, StepModel

T = TypeVar("T")
PATIENCE_SECONDS = 3
NAMED_CANDIDATES = 3


@dataclass
class Memory:
    """What later steps may point back at."""

    subject: str = ""
    recent: str = ""
    clause: Clause | None = None


class Scene:
    def __init__(self, model: StepModel, hands: Hands, memory: Memory) -> None:
        self.model, self.memory, self._hands = model, memory, hands
        self.steps: list[Step] = []
        self._screen: Screen | None = None
        self._layout: Layout | None = None

    @property
    def screen(self) -> Screen:
        self._screen = self._screen or self._hands.look()
        return self._screen

    @property
    def layout(self) -> Layout:
        if self._layout is None or self._layout.screen is not self.screen:
            self._layout = Layout(self.screen)
        return self._layout

    def query(self, clause: Clause) -> Query:
        return query_of(clause, self.memory.recent)

    def rank(self, query: Query) -> Ranking:
        return self.model.rank(query, self.layout)

    def find(self, query: Query) -> Match:
        """The element meant, or Unsure."""
        if match := self.patiently(lambda: self.rank(query).sure):
            return match
        raise self.doubt(query)

    def doubt(self, query: Query) -> Unsure:
        ranking = self.rank(query)
        sought = quote(query.target or query.value or query.text) + f" in {quote(query.context)}" * bool(query.context)
        if ranking.absent > 0.5:
            cause = f"Nothing on the screen fits {sought}."
            if self.screen.covered:
                cause += " A dialog or menu covers the page."
        elif ranking.tied:
            cause = f"More than one thing fits {sought}. Say which, by its row, section or place."
        else:
            cause = f"Nothing on the screen surely fits {sought}."
        return Unsure(cause, ranking.matches[:NAMED_CANDIDATES])

    def patiently(
        self, attempt: Callable[[], T], seconds: float = PATIENCE_SECONDS, *, even_if_idle: bool = False
    ) -> T:
        """Try again whenever the screen changes, for as long as it still has work to do."""
        deadline = time.monotonic() + seconds
        while not (found := attempt()):
            left = deadline - time.monotonic()
            if left <= 0 or not self._hands.await_change(left, only_if_busy=not even_if_idle):
                break
            self._screen = None
        return found

    def act(self, action: Action, confidence: float = 1.0) -> Step:
        step = self._hands.act(action, confidence)
        self._screen = step.screen
        self.steps.append(step)
        self.memory.recent = ref_of(action) or self.memory.recent
        return step

    def act_with_effect(self, action: Action, confidence: float = 1.0) -> Step:
        """An action that changes nothing has not been seen to work."""
        step = self.act(action, confidence)
        if step.changes or step.fault or self._changes_late(step.screen):
            return step
        raise ActionFailed(
            f"Nothing changed after {action.verb.replace('_', '-')} {step.element or str(action).partition(' ')[2]}."
        )

    def _changes_late(self, before: Screen) -> bool:
        def said(screen: Screen) -> list[tuple[str, str]]:
            return [(element.name, element.value) for element in screen.elements]

        return self.patiently(lambda: said(self.screen) != said(before))
