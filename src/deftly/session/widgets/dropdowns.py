"""Work a dropdown that is drawn by the app: open it, find the option, pick it and see that it took."""

from collections.abc import Callable

from deftly.contracts.changes import quote
from deftly.contracts.device import NATIVE_LIST
from deftly.contracts.options import matching_options
from deftly.data.actions import Action, Click, Press, Seek, Type, Write
from deftly.data.errors import ActionFailed, Unsure
from deftly.data.results import Step
from deftly.data.screen import TYPED_ROLES, Element, Screen

Act = Callable[[Action], Step]
# A list this long may draw only the options in view.
FEWEST_OF_MANY = 6


def one_option(value: str, options: list[str] | tuple[str, ...]) -> int:
    places = matching_options(value, options)
    if len({options[place] for place in places}) == 1:
        return places[0]
    listed = ", ".join(quote(option) for option in ([options[place] for place in places] or options)[:12]) or "none"
    raise Unsure(f"{'several options fit' if places else 'no option fits'} {quote(value)}. The options: {listed}")


def choose(field: Element, value: str, before: Screen, act: Act) -> str:
    """Returns the option's full name."""
    opening = None if "expanded" in field.states and _offered(before, None) else act(Click(field.ref))
    screen = opening.screen if opening else before
    options = _offered(screen, before)
    if opening and NATIVE_LIST in opening.changes:
        # It may be too long to show the option, which typing still reaches.
        seen = matching_options(value, [option.name for option in options])
        value = (
            options[seen[0]].name
            if len(seen) == 1 and not options[seen[0]].name.lower().startswith(value.lower())
            else value
        )
        act(Write(value))
        act(Press("Enter"))
        return value
    box = None
    if not any(option.name.casefold() == value.casefold() for option in options):
        box = (
            _filter_box(field, screen, before)
            if not matching_options(value, [option.name for option in options])
            else None
        )
        if box or len(options) >= FEWEST_OF_MANY:
            screen = act(Type(box.ref, value) if box else Seek(options[0].ref, value)).screen
            options = _offered(screen, before)
    try:
        option = options[one_option(value, [option.name for option in options])]
    except Unsure:
        now = act(Press("Escape")).screen.get(field.ref) if options or box else None
        if now and now.role == "combobox" and now.value == value != field.value:
            act(Type(field.ref, field.value))
        raise
    if not {"selected", "checked"} & option.states or field.value != option.name:
        screen = act(Click(option.ref)).screen
    if still_open := screen.get(option.ref):
        if not {"selected", "checked"} & still_open.states and still_open.role == "option":
            raise ActionFailed(f"the option {quote(option.name)} was clicked, and not taken")
        act(Press("Escape"))
    return option.name


def _offered(screen: Screen, before: Screen | None) -> list[Element]:
    options = [element for element in screen.elements if element.role == "option" and "disabled" not in element.states]
    if options or before is None:
        return options
    fresh = (element for element in screen.elements if before.get(element.ref) is None)
    return [element for element in fresh if element.role not in TYPED_ROLES and element.role != "select"]


def _filter_box(field: Element, screen: Screen, before: Screen) -> Element | None:
    """Another field that has kept the focus is not it."""
    focused = (each for each in screen.elements if each.role in TYPED_ROLES and "focused" in each.states)
    focused = (
        each
        for each in focused
        if each.ref == field.ref or not before.get(each.ref) or field.box.holds(each.box.centre)
    )
    return next(focused, field if field.role == "combobox" else None)
