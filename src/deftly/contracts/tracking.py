"""Give refs to elements that have no identity of their own, and keep them from one look to the next."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from deftly.data.screen import FIELD_ROLES, PASSIVE_ROLES, Element, Screen

# The page script's letters have no vowel, so a ref that starts with one is never the page's.
LETTERS = "bcdfghjklmnpqrstvwxz"
SAME_PLACE = 0.6
_LOOKALIKES = str.maketrans("1il|0", "llllo")
_WORDED = frozenset({"text", "heading", "link", "tab", "item", "button"})
Key = tuple[str, str, str]


def as_seen(text: str) -> str:
    """Equal for texts that differ only as two readings of the same pixels may."""
    return re.sub(r"[\W_]", "", text.casefold().translate(_LOOKALIKES)) or text.strip()


def _letters() -> Iterator[str]:
    for length in itertools.count(1):
        yield from map("".join, itertools.product(LETTERS, repeat=length))


class Tracker:
    def __init__(self, prefix: str = "") -> None:
        self._controls = (prefix + letters for letters in _letters())
        self._texts = (f"{prefix}t{number}" for number in itertools.count(1))
        self._last: list[tuple[Key, Element]] = []
        self._scrolled_away: dict[Key, list[Element]] = {}

    def forget_unseen(self) -> None:
        """After anything but scrolling, what comes back into view may be something else."""
        self._scrolled_away = {}

    def follow(self, screen: Screen) -> Screen:
        elements = [*screen.elements, *screen.covered]
        keys = [
            _key(each, row) for each, row in zip(elements, [*_rows(screen), *[""] * len(screen.covered)], strict=True)
        ]
        known = defaultdict(list, self._scrolled_away)
        for key, element in self._last:
            known[key].append(element)
        heirs = _heirs(keys, elements, known)
        spare = (
            [element for _, element in self._last if element not in heirs.values()] if len(heirs) < len(keys) else []
        )
        is_same_screen = len(heirs) >= 0.5 * len(self._last)
        followed = []
        for at, element in enumerate(elements):
            old = heirs.get(at) or (_field_in_place(element, spare) if is_same_screen else None)
            refs = (
                self._texts if element.role in PASSIVE_ROLES and "clickable" not in element.states else self._controls
            )
            followed.append(_inheriting(element, old) if old else replace(element, ref=next(refs)))
        kept = {each.ref for each in followed}
        self._scrolled_away = {
            key: left for key, olds in known.items() if (left := [each for each in olds if each.ref not in kept])
        }
        self._last = list(zip(keys, followed, strict=True))
        count = len(screen.elements)
        return replace(screen, elements=tuple(followed[:count]), covered=tuple(followed[count:]))


def _key(element: Element, row: str) -> Key:
    if "seen" not in element.states:
        return element.role, element.name, row
    return "words" if element.role in _WORDED else element.role, as_seen(element.name), as_seen(row)


def _rows(screen: Screen) -> list[str]:
    """For each element, the first words of the record that it is in."""
    found = [""] * len(screen.elements)
    for row in reversed([group for group in screen.groups if group.kind == "row"]):
        if any(group.kind in ("table", "list") for group in screen.paths[row.start]):
            names = [each.name for each in screen.members(row) if each.role in _WORDED and "icon" not in each.states]
            found[row.start : row.end] = [" ".join(names[:2])] * len(row.span)
    return found


def _heirs(keys: list[Key], elements: list[Element], known: dict[Key, list[Element]]) -> dict[int, Element]:
    """Among twins, the nearest are paired first."""
    places = defaultdict(list)
    for at, key in enumerate(keys):
        places[key].append(at)
    heirs: dict[int, Element] = {}
    for key, twins in places.items():
        taken: set[str] = set()
        pairs = ((at, old) for at in twins for old in known.get(key, ()))
        for at, old in sorted(pairs, key=lambda pair: _distance(elements[pair[0]], pair[1])):
            if at not in heirs and old.ref not in taken:
                heirs[at] = old
                taken.add(old.ref)
    return heirs


def _distance(first: Element, second: Element) -> int:
    return 3 * abs(first.box.x0 - second.box.x0) + abs(first.box.y0 - second.box.y0)


def _field_in_place(field: Element, spare: list[Element]) -> Element | None:
    """A field's placeholder goes when it is typed in, and a row is known by other words once it is ticked."""
    for old in spare if field.role in FIELD_ROLES else ():
        is_renamed = (
            "unnamed" not in field.states
            and "placeholder" not in old.states
            and as_seen(field.name) != as_seen(old.name)
        )
        is_other_row = field.role not in ("textbox", "combobox", "select") and not field.name
        if old.role in FIELD_ROLES and old.box.overlap(field.box) > SAME_PLACE and not is_renamed and not is_other_row:
            spare.remove(old)
            return old
    return None


def _inheriting(element: Element, old: Element) -> Element:
    """What only the reading has changed stays as it was."""
    if "seen" not in element.states and element.name:
        return replace(element, ref=old.ref)
    states = element.states - {"unnamed", "placeholder", "clickable"} | old.states & {
        "unnamed",
        "placeholder",
        "clickable",
        "password",
        "search",
    }
    value = old.value if as_seen(old.value) == as_seen(element.value) and old.box == element.box else element.value
    return replace(element, ref=old.ref, role=old.role, name=old.name, value=value, hint=old.hint, states=states)
