"""How long a task may go on."""

import time
from collections import Counter

from deftly.data.actions import Action
from deftly.data.errors import BadInput, StepLimit, Stuck, TimeLimit
from deftly.data.screen import Element, Screen

MAX_ACTIONS, SECONDS, REPEATS = 1000, 1800.0, 3


class Limits:
    def __init__(self, max_actions: int, seconds: float) -> None:
        if max_actions < 1 or not seconds > 0:
            raise BadInput("The limits on steps and time must be above zero.")
        self._max_actions, self._seconds = max_actions, seconds
        self.restart()

    def restart(self) -> None:
        self._actions, self._deadline = 0, time.monotonic() + self._seconds
        self._seen: Counter[int] = Counter()

    def seconds_left(self) -> float:
        if (left := self._deadline - time.monotonic()) <= 0:
            raise TimeLimit(f"The task ran past its limit of {self._seconds:g} s. Raise it with --timeout.")
        return left

    def allow_more(self, seconds: float) -> None:
        self._deadline += seconds

    def count_action(self) -> None:
        self.seconds_left()
        self._actions += 1
        if self._actions > self._max_actions:
            raise StepLimit(f"The task reached its limit of {self._max_actions} actions. Raise it with --max-steps.")

    def notice_loop(self, action: Action, element: Element | None, screen: Screen) -> None:
        """Refs change when a page loads again, so a situation is known by its words."""
        content = tuple((e.name, e.value, "checked" in e.states) for e in screen.elements if "restless" not in e.states)
        what = str(action).replace(f" {element.ref}", f" {screen.places.get(element.ref)}") if element else str(action)
        situation = hash((what, screen.url, content, screen.beyond))
        self._seen[situation] += 1
        if self._seen[situation] > REPEATS:
            raise Stuck(f"The same action was chosen on the same screen {REPEATS + 1} times.")
