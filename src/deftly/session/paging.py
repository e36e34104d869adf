"""Collect a list's rows, through its scrolling and its pages."""

from collections.abc import Sequence

from deftly.contracts.policy import Hands, Policy
from deftly.data.actions import Click, Scroll
from deftly.data.errors import Unsure
from deftly.data.screen import Element, Group, Screen
from deftly.data.text import literal, stems
from deftly.models.layout import Layout

LISTS_TRIED = 3
# How many elements from a list its pager may be.
PAGER_REACH = 25
_NEXT = frozenset(map(literal, ("next", "next page", "go to next page", "older", "older posts", "chevron right")))
_MORE = frozenset(map(literal, ("load more", "show more", "see more", "view more", "more results")))


def collect(title: str, names: Sequence[str], policy: Policy, hands: Hands) -> list[list[str]]:
    """The session's limits on steps and time end a list that has no end."""
    screen = hands.look()
    if region := next((each for each in screen.regions if each.virtual), None):
        screen = hands.act(Scroll("top", region.ref), reason="the list draws only the rows in view").screen
    choice, collected = _first_rows(title, names, policy, hands, screen)
    while rows := _list(screen, title, names, choice):
        earlier = [screen.text_of(row) for row in rows]
        screen, continues = _advance(screen, rows, hands)
        screen = hands.look(scan=True) if screen.partial else screen
        rows = _list(screen, title, names, choice)
        later = [screen.text_of(row) for row in rows]
        if later == earlier or not later:
            break
        if fresh := rows[_overlap(earlier, later) if continues else 0 :]:
            collected += policy.rows(names, hands, _narrowed(screen, rows, fresh))
    return collected


def _first_rows(
    title: str, names: Sequence[str], policy: Policy, hands: Hands, screen: Screen
) -> tuple[int, list[list[str]]]:
    doubt = None
    for choice in range(LISTS_TRIED):
        rows = _list(screen, title, names, choice)
        try:
            if (rows or not choice) and (found := policy.rows(names, hands, _narrowed(screen, rows, rows))):
                return choice, found
        except Unsure as unsure:
            doubt = doubt or unsure
    raise doubt or Unsure(f"No list on the screen holds {', '.join(names)}.")


def _list(screen: Screen, title: str, names: Sequence[str], choice: int) -> list[Group]:
    """The screen's lists are ordered by how many of the wanted words their columns and heading have."""
    if screen.partial or any("elements were read" in note for note in screen.beyond):
        raise Unsure("The page is too long to be read whole. Filter the list first.")
    layout, wanted = Layout(screen), set(stems(" ".join([title, *names])))

    def fit(rows: list[Group]) -> int:
        heading = layout.headings[rows[0].start]
        said = stems(" ".join(layout.columns[rows[0].start : rows[0].end])) + layout.names[heading] * (heading >= 0)
        return -len(wanted.intersection(said))

    return next(iter(sorted(layout.lists, key=fit)[choice:]), [])


def _narrowed(screen: Screen, rows: list[Group], kept: list[Group]) -> Screen:
    if not rows:
        return screen
    header = [group for group in screen.groups if group.kind == "header" and group.end == rows[0].start]
    return screen.only([*header, *kept])


def _advance(screen: Screen, rows: list[Group], hands: Hands) -> tuple[Screen, bool]:
    """The screen further on, and whether it continues the same run of rows."""
    span = range(rows[0].start, rows[-1].end)
    region = next((each for each in screen.regions if screen.places.get(each.ref, -1) in span), None)
    if region and region.virtual:
        while "scrolled down" in (step := hands.act(Scroll("down", region.ref), reason="reading the list")).changes:
            if step.screen.places.keys() - screen.places.keys():
                return step.screen, True
    if pager := _pager(screen, span):
        step = hands.act(Click(pager.ref), reason="reading the list's next page")
        if step.fault:
            raise Unsure(f"The list's next page could not be read: {step.fault}.")
        return step.screen, literal(pager.name) in _MORE
    if screen.regions:
        last = screen.elements[span[-1]].ref
        return hands.act(Scroll("bottom", last), reason="the list may load more at its end").screen, True
    return screen, True


def _pager(screen: Screen, span: range) -> Element | None:
    after = screen.elements[span.stop : span.stop + PAGER_REACH]
    before = screen.elements[max(span.start - PAGER_REACH, 0) : span.start]
    for control in (each for each in (*after, *before) if each.role in ("link", "button")):
        leads_on = literal(control.name) in _NEXT | _MORE or control.name in ("›", ">", "→")
        if leads_on and "submit" not in control.states:
            return None if "disabled" in control.states else control
    for current, following in zip(after, after[1:], strict=False):  # noqa: RUF007
        is_current = current.name.isdecimal() and (not current.is_control or "selected" in current.states)
        if is_current and following.is_control and following.name == str(int(current.name) + 1):
            return following
    return None


def _overlap(earlier: list[str], later: list[str]) -> int:
    """How many of the later rows repeat the end of the earlier ones."""
    starts = (start for start, text in enumerate(earlier) if text == later[0])
    return next((len(earlier) - start for start in starts if earlier[start:] == later[: len(earlier) - start]), 0)
