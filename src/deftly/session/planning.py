"""A session on a saved picture. Its actions are planned, not made, so a task with any is never called done."""

from dataclasses import replace

from deftly.contracts.device import Effect, Scope
from deftly.data import actions
from deftly.data.actions import Action
from deftly.data.results import PLANNED
from deftly.data.screen import Element, Screen
from deftly.session.operating import Operator, require_role


class Planner(Operator):
    """Later steps of a task see the values that earlier ones would have set."""

    def begin(self, scope: Scope) -> None:
        super().begin(scope)
        self._edits: dict[str, Element] = {}

    def look(self, *, scan: bool = False) -> Screen:
        screen = super().look(scan=scan)
        return replace(screen, elements=tuple(self._edits.get(each.ref, each) for each in screen.elements))

    def make(self, action: Action, element: Element | None) -> tuple[Effect, str | None]:
        require_role(action, element)
        if isinstance(action, actions.Extract):
            return super().make(action, element)
        before = self.look()
        if element := element and before.get(element.ref):
            match action:
                case actions.Type(_, text) | actions.Select(_, text):
                    self._edits[element.ref] = replace(element, value=text)
                case actions.Check() | actions.Uncheck():
                    if isinstance(action, actions.Check) == ("checked" in element.states):
                        return self._unchanged(f"it was already {action.verb}ed"), None
                    self._edits[element.ref] = replace(element, states=element.states ^ {"checked"})
        return Effect(before, self.look(), (PLANNED,)), None
