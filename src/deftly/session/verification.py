"""Read an action's result back, and refuse to call it done unless it is."""

import re

from deftly.contracts.changes import quote
from deftly.contracts.device import Effect
from deftly.data import actions
from deftly.data.actions import Action
from deftly.data.errors import ActionFailed
from deftly.data.screen import Element, Screen
from deftly.data.text import mentions


def verify(action: Action, element: Element | None, effect: Effect) -> None:
    if element is None:
        return
    now = successor(element, effect.before, effect.after)
    match action:
        case actions.Type(_, text):
            _verify_text(text, element, now.value if now and effect.typed is None else effect.typed, effect)
        case actions.Check() | actions.Uncheck():
            wanted = isinstance(action, actions.Check)
            # A box may leave with its row, as a finished to-do does.
            if now and ("checked" in now.states) != wanted:
                raise ActionFailed(f"it is still {'off' if wanted else 'on'}")
        case actions.Select(_, option) if (
            now and not mentions(now.value, option) and effect.before.url == effect.after.url
        ):
            raise ActionFailed(f"it holds {quote(now.value)}, not {quote(option)}")


def successor(element: Element, before: Screen, after: Screen) -> Element | None:
    """The same control afterwards, also if the page drew it anew or renamed it."""
    if same := after.get(element.ref):
        return same
    fresh = [other for other in after.elements if other.role == element.role and before.get(other.ref) is None]
    if before.url != after.url or not fresh:
        return None
    kin = [other for other in before.elements if other.role == element.role]
    new_kin = [other for other in after.elements if other.role == element.role]
    if element in kin and len(kin) == len(new_kin) and (heir := new_kin[kin.index(element)]) in fresh:
        return heir if len(fresh) == 1 or heir.name == element.name else None
    return None


def holds_as_typed(held: str, text: str) -> bool:
    """A field may change case and add separators, as for a phone number, but may not change what is said."""

    def plain(written: str) -> str:
        return re.sub(r"[\s()/]|(?<=[\w)])-|(?<=\d),(?=\d{3}\b)", "", written).casefold()

    return held == text or (plain(held) == plain(text) and len(held) >= len(text.strip()))


def _verify_text(text: str, field: Element, held: str | None, effect: Effect) -> None:
    if held is None:
        if effect.before.elements == effect.after.elements:
            raise ActionFailed("the field could not be read back")
    elif "password" in field.states:
        if held != text:
            raise ActionFailed("the field did not take the whole password")
    elif not holds_as_typed(held, text.replace("\r\n", "\n")):
        raise ActionFailed(f"it holds {quote(held)}, not {quote(text)}")
