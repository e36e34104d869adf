"""Choose the way out of a pop-up that commits the user to least."""

from collections.abc import Sequence

from deftly.data.screen import Element
from deftly.data.text import literal
from deftly.models.step_model import StepModel

# Least committing first.
WAYS_OUT = (
    "reject all",
    "decline",
    "only necessary",
    "no thanks",
    "not now",
    "maybe later",
    "close",
    "dismiss",
    "skip",
    "cancel",
)
WAYS_OUT_ELSEWHERE = (
    "ablehnen",
    "refuser",
    "rechazar",
    "rifiuta",
    "отклонить",
    "拒绝",
    "schließen",
    "fermer",
    "cerrar",
    "закрыть",
    "关闭",
)
ACKNOWLEDGEMENTS = ("ok", "got it", "okay", "understood")
CROSSES = frozenset("×✕✖✗xX")
COMMITTING = frozenset(
    {"accept", "agree", "allow", "subscribe", "buy", "pay", "delete", "yes", "account", "subscription", "order"}
)
ALIKE = 0.8
LARGEST_POPUP = 40


def least_committing(popup: Sequence[Element], model: StepModel) -> Element | None:
    controls = [each for each in popup if each.role in ("button", "link", "item") and "disabled" not in each.states]
    said = {each: literal(each.name) for each in controls[:LARGEST_POPUP]}
    harmless = [each for each, words in said.items() if len(words) < 7 and not COMMITTING & set(words)]
    for way in WAYS_OUT + WAYS_OUT_ELSEWHERE:
        for control, words in said.items():
            says_it = set(literal(way)) <= set(words) and (control in harmless or "only" in words)
            if says_it or (way == "close" and control.name in CROSSES):
                return control
    for way in WAYS_OUT if harmless else ():
        chances = model.encoder.compare([(way, control.name) for control in harmless])
        if max(chances) > ALIKE:
            return harmless[chances.index(max(chances))]
    buttons = [control for control in controls if control.role == "button"]
    return buttons[0] if len(buttons) == 1 and " ".join(literal(buttons[0].name)) in ACKNOWLEDGEMENTS else None
