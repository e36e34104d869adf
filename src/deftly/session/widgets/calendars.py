"""Pick a date in a calendar that the app draws."""

from collections.abc import Callable
from datetime import date

from deftly.data.actions import Action, Click, Press, Type
from deftly.data.errors import ActionFailed
from deftly.data.quantities import readings
from deftly.data.results import Step
from deftly.data.screen import Element, Screen
from deftly.data.text import literal

Act = Callable[[Action], Step]
FARTHEST_MONTHS = 1500
_EARLIER, _LATER = {"prev", "previous", "earlier", "left"}, {"next", "later", "right"}


def is_open(screen: Screen, before: Screen) -> bool:
    return bool(_days(screen, before))


def pick(wanted: date, screen: Screen, before: Screen, act: Act) -> Screen:
    """`before` is the screen without the calendar."""
    for _ in range(FARTHEST_MONTHS):
        days, parts = _days(screen, before), [each for each in screen.elements if before.get(each.ref) is None]
        if not days or (shown := _month(days, parts)) is None:
            raise ActionFailed("the calendar doesn't say which month it shows")
        distance = (wanted.year - shown.year) * 12 + wanted.month - shown.month
        if distance == 0:
            day = days[wanted.day - 1]
            if "disabled" in day.states:
                raise ActionFailed(f"the calendar doesn't offer {wanted:%d %B %Y}")
            return act(Click(day.ref)).screen
        year = next((each for each in parts if each.role == "textbox" and each.value == str(shown.year)), None)
        if year and abs(distance) > 12:
            act(Type(year.ref, str(wanted.year)))
            screen = act(Press("Enter")).screen
            continue
        step = act(Click(arrow.ref)) if (arrow := _arrow(parts, distance)) else None
        if step is None or not step.changes:
            raise ActionFailed(f"the calendar doesn't go to {wanted:%B %Y}")
        screen = step.screen
    raise ActionFailed(f"{wanted.year} is too far to page to")


def _days(screen: Screen, before: Screen) -> list[Element]:
    """The first run of new elements that counts from 1 to the end of a month."""
    days: list[Element] = []
    for element in screen.elements:
        if element.name.isdecimal() and before.get(element.ref) is None:
            if int(element.name) == len(days) + 1:
                days.append(element)
            elif element.name == "1":
                if len(days) >= 28:
                    break
                days = [element]
    return days if 28 <= len(days) <= 31 else []


def _month(days: list[Element], parts: list[Element]) -> date | None:
    """From the 20th's own label, which can't be misread, or else from the heading."""
    heading = [each.value or each.name for each in parts[: parts.index(days[0])][:12]]
    texts = [*days[19].hint.split("; "), *heading, *map(" ".join, zip(heading, heading[1:], strict=False))]  # noqa: RUF007
    return next((min(found) for text in texts if (found := readings(text, "year", "month"))), None)


def _arrow(parts: list[Element], distance: int) -> Element | None:
    words = _LATER if distance > 0 else _EARLIER
    said = {
        each: set(literal(f"{each.name} {each.hint}"))
        for each in parts
        if each.is_control and not each.name.isdecimal()
    }
    arrows = [each for each in said if said[each] & words and "disabled" not in each.states]
    by_year = [each for each in arrows if said[each] & {"year", "super"}]
    by_month = [each for each in arrows if each not in by_year]
    return next(iter(by_year if by_year and abs(distance) >= 12 else by_month), None)
