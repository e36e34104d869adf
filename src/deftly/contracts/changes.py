"""Say how one screen differs from another."""

from collections import Counter
from collections.abc import Iterator, Sequence

from deftly.data.screen import Element, Screen
from deftly.data.text import quoted

QUOTED_TEXTS = 6
QUOTED_LENGTH = 200
_STATE_ENDS = {"checked": "unchecked", "selected": "unselected", "expanded": "collapsed", "disabled": "enabled"}


def quote(text: str) -> str:
    return quoted(text if len(text) <= QUOTED_LENGTH else f"{text[:QUOTED_LENGTH]}…")


def changes(before: Screen, after: Screen) -> Iterator[str]:
    moved = before.url != after.url
    if (before.tab, len(before.tabs)) != (after.tab, len(after.tabs)):
        tab, more = "tab" if after.url else "window", len(after.tabs) - len(before.tabs)
        how = f"a new {tab} opened" if more > 0 else f"a {tab} closed" if more else f"switched {tab}s"
        yield f"{how}, now in {tab} {after.tab or 1} of {len(after.tabs) or 1}"
    if restless := [
        element for element in after.elements if "restless" in element.states and not before.get(element.ref)
    ]:
        # What changes by itself is no result of the action.
        replaced = {
            old.ref
            for old in before.elements
            if not after.get(old.ref) and any(_overlap(old, new) for new in restless[:50])
        }
        before, after = before.without(replaced), after.without({element.ref for element in restless})
    if moved:
        yield f"now at {quote(after.title)} {after.url}"
    elif before.title != after.title:
        yield f"the title is now {quote(after.title)}"
    for element in after.elements:
        if old := before.get(element.ref):
            yield from _element_changes(old, element)
    appeared, vanished = _surplus(after, before), _surplus(before, after)
    if appeared:
        notices = [element for element in appeared if after.group_of(element, "message", "dialog")]
        yield f"new: {_listed([*notices, *appeared])}"
    if vanished and not moved:
        yield f"gone: {_listed(vanished)}"
    if not appeared and not vanished and not moved:
        if [element.name for element in before.elements] != [element.name for element in after.elements]:
            yield "the order changed"
        elif not before.places.keys() & after.places.keys() and after.elements:
            yield "the same content was loaded again"


def new_messages(before: Screen, after: Screen) -> list[tuple[str, str]]:
    """The tone and text of each message that wasn't there before."""
    messages = (group for group in after.groups if group.kind == "message")
    known = before.places.keys() | {element.ref for element in before.covered}
    fresh = (group for group in messages if any(element.ref not in known for element in after.members(group)))
    return list(dict.fromkeys((group.name, after.text_of(group)) for group in fresh))


def _overlap(first: Element, second: Element) -> bool:
    a, b = first.box, second.box
    return a.x0 < b.x1 and b.x0 < a.x1 and a.y0 < b.y1 and b.y0 < a.y1


def _element_changes(old: Element, new: Element) -> Iterator[str]:
    if old.value != new.value:
        yield f"{new} now holds {quote(new.value)}"
    for state, opposite in _STATE_ENDS.items():
        if (state in old.states) != (state in new.states):
            yield f"{new} is now {state if state in new.states else opposite}"
    if old.options != new.options:
        yield f"{new} has other options"


def _surplus(screen: Screen, other: Screen) -> list[Element]:
    spare = Counter((element.role, element.name) for element in other.elements)
    surplus = []
    for element in screen.elements:
        spare[element.role, element.name] -= 1
        if spare[element.role, element.name] < 0:
            surplus.append(element)
    return surplus


def _listed(elements: Sequence[Element]) -> str:
    names = list(dict.fromkeys(element.name or element.role for element in elements))
    more = len(names) - QUOTED_TEXTS
    return ", ".join(map(quote, names[:QUOTED_TEXTS])) + (f" and {more} more" if more > 0 else "")
