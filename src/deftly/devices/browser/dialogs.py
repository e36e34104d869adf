"""Alerts, confirmations and prompts, shown as screens of their own."""

from playwright.async_api import Dialog

from deftly.data import actions
from deftly.data.actions import Action
from deftly.data.errors import Covered
from deftly.data.screen import Element, Group, Screen

ACCEPT, DISMISS, ANSWER = "ok", "cancel", "answer"


class Dialogs:
    def __init__(self) -> None:
        self._typed: str | None = None

    def screen(self, dialog: Dialog, behind: Screen) -> Screen:
        message = " ".join(dialog.message.split()) or "Leave this page?"
        elements = [Element("t0", "text", message)]
        if dialog.type == "prompt":
            elements.append(Element(ANSWER, "textbox", message, self._answer(dialog), states=frozenset({"focused"})))
        elements.append(Element(ACCEPT, "button", "OK", hint="confirm; accept; yes", states=frozenset({"submit"})))
        if dialog.type != "alert":
            elements.append(Element(DISMISS, "button", "Cancel", hint="dismiss; no"))
        groups = [Group("message", 0, 1)] * (dialog.type == "alert") + [Group("dialog", 0, len(elements), dialog.type)]
        return Screen(
            tuple(elements),
            tuple(groups),
            behind.title,
            behind.url,
            behind.size,
            behind.whole,
            covered=behind.elements,
            prompt=dialog.type,
        )

    async def respond(self, dialog: Dialog, action: Action) -> bool:
        """Returns whether the dialog is closing."""
        match action:
            case actions.Type(ref, text) if ref == ANSWER:
                self._typed = text
                return False
            case actions.Click("ok") | actions.Press("Enter"):
                await dialog.accept(self._answer(dialog))
            case actions.Click("cancel") | actions.Press("Escape"):
                await dialog.dismiss()
            case _:
                raise Covered(f'a dialog waits for an answer: "{" ".join(dialog.message.split())}"', [])
        self._typed = None
        return True

    def _answer(self, dialog: Dialog) -> str:
        return dialog.default_value if self._typed is None else self._typed
