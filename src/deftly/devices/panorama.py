"""See beyond the edges of a device that reads only what is in view, by scrolling."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from deftly.contracts.arranging import arranged
from deftly.contracts.device import Device, Effect, Scope, Wrapper
from deftly.contracts.geometry import Boxes
from deftly.data import actions
from deftly.data.actions import Action, Scroll, ref_of
from deftly.data.errors import StaleRef
from deftly.data.screen import Element, Screen
from deftly.data.text import mentions

MOST_PAGES = 20
EDGE = 3
# How far a scroll is taken to have gone if nothing stayed in view.
LEAP = 0.7
_VIEW = Scope()


class Panorama(Wrapper):
    """What a scan finds is kept until the next action that isn't a scroll."""

    def __init__(self, device: Device) -> None:
        super().__init__(device)
        self._view = Screen(())
        self._unseen: dict[str, Element] = {}
        self._is_complete = False
        self._offset = 0

    def observe(self, scope: Scope) -> Screen:
        view = self.inner.observe(replace(scope, whole=False))
        if view.places.keys() != self._view.places.keys():
            self._forget()
        self._view = view
        if scope.scan and view.partial and not self._is_complete:
            self._scan()
        return self._shown(scope)

    def perform(self, action: Action, scope: Scope, seconds: float | None = None) -> Effect:
        before = self._shown(scope)
        if ref_of(action) in self._unseen:
            self._bring(ref_of(action))
        match action:
            case Scroll(direction, ref):
                way = {"top": "up", "bottom": "down"}.get(direction)
                moved = self._scroll_until(way, lambda: False, ref)[0] if way else self._scroll(direction, ref)
                note = f"scrolled {direction}" if moved else f"can't scroll {direction} any further"
            case actions.Seek(ref, text):
                found = any(self._scroll_until(way, lambda: self._shows(text), ref)[1] for way in ("down", "up"))
                note = "found it" if found else "reached the end without finding it"
            case actions.Reveal():
                note = "it is in view"
            case _:
                effect = self.inner.perform(action, replace(scope, whole=False), seconds)
                self._forget()
                self._view = effect.after
                return replace(effect, after=self._shown(scope))
        return Effect(before, self._shown(scope), (note,))

    def _forget(self) -> None:
        self._unseen, self._is_complete = {}, False

    def _scan(self) -> None:
        start = self._offset
        ends = [self._scroll_until(way, lambda: False)[0] < MOST_PAGES for way in ("up", "down")]
        self._scroll_until("up", lambda: self._offset >= start - 4 * EDGE)
        self._is_complete = all(ends)

    def _bring(self, ref: str) -> None:
        def is_clear() -> bool:
            element = self._view.get(ref)
            return element is not None and not _is_cut(element, self._view)

        way = "up" if self._unseen[ref].box.centre[1] < self._view.size[1] / 2 else "down"
        if not self._scroll_until(way, is_clear)[1] and not self._view.get(ref):
            raise StaleRef("it can't be brought back into view")

    def _shows(self, text: str) -> bool:
        said = " ".join(each.name for each in self._view.elements)
        return all(mentions(said, word) for word in text.split())

    def _scroll_until(self, direction: str, is_there: Callable[[], bool], ref: str = "") -> tuple[int, bool]:
        """How many pages it went, and whether it got there."""
        for pages in range(MOST_PAGES):
            if is_there():
                return pages, True
            if not self._scroll(direction, ref):
                return pages, False
        return MOST_PAGES, is_there()

    def _scroll(self, direction: str, ref: str = "") -> bool:
        before = self._view
        self._view = after = self.inner.perform(Scroll(direction, ref if before.get(ref) else ""), _VIEW).after
        if direction in ("left", "right"):
            self._forget()
            return before.elements != after.elements
        if not (shift := _shift(before, after, direction)):
            return False
        self._offset += shift
        left = [each for each in _toned(before) if not after.get(each.ref) and not _is_cut(each, before)]
        moved = (replace(each, box=each.box.moved(0, shift)) for each in (*self._unseen.values(), *left))
        # What is read again, a little differently, takes the place of the old reading.
        is_fixed = {each.ref for each in before.elements if (now := after.get(each.ref)) and now.box == each.box}
        fresh = Boxes(
            [
                each.box
                for each in after.elements
                if each.ref not in is_fixed and each.role != "image" and not _is_cut(each, after)
            ]
        )
        self._unseen = {
            each.ref: each for each in moved if not after.get(each.ref) and not fresh.holding(each.box.centre)
        }
        return True

    def _shown(self, scope: Scope) -> Screen:
        view = replace(self._view, whole=scope.whole, partial=self._view.partial and not self._is_complete)
        if not scope.whole or not self._unseen:
            return view
        unseen = [replace(each, states=each.states | {"offscreen"}) for each in self._unseen.values()]
        whole_ones = Boxes([each.box for each in unseen])
        seen = [each for each in _toned(view) if not (_is_cut(each, view) and whole_ones.holding(each.box.centre))]
        elements, groups = arranged([*seen, *unseen])
        return replace(view, elements=elements, groups=groups)


def _shift(before: Screen, after: Screen, direction: str) -> int:
    """How far down the content has moved. Bars that stay where they are don't count."""
    sign = 1 if direction == "up" else -1
    pairs = [(each, now) for each in before.elements if (now := after.get(each.ref))]
    drops = (now.box.centre[1] - each.box.centre[1] for each, now in pairs if abs(now.box.x0 - each.box.x0) <= 2 * EDGE)
    votes = Counter(drop for drop in drops if drop * sign > EDGE)
    is_new = len(after.elements) - len(pairs) > max(2, 0.2 * len(after.elements))
    if votes and (votes.total() > 1 or is_new or len(pairs) < 4):
        return max(votes, key=lambda drop: votes[drop - 1] + 2 * votes[drop] + votes[drop + 1])
    return round(sign * LEAP * before.size[1]) * (
        is_new or len(before.elements) - len(pairs) > max(2, 0.15 * len(before.elements))
    )


def _is_cut(element: Element, screen: Screen) -> bool:
    return element.box.y0 < EDGE or element.box.y1 > screen.size[1] - EDGE


def _toned(screen: Screen) -> list[Element]:
    """With each message's tone as a state, so that it outlasts being arranged anew."""
    return [
        replace(
            each,
            states=each.states | {f"tone:{group.name}" for group in path if group.kind == "message" and group.name},
        )
        for each, path in zip(screen.elements, screen.paths, strict=True)
    ]
