"""Move a slider that the app draws, by its arrow keys."""

from collections.abc import Callable

from deftly.data.actions import Action, Press
from deftly.data.errors import ActionFailed
from deftly.data.results import Step
from deftly.data.screen import Element

MOST_PRESSES = 2000


def slide(slider: Element, wanted: float, act: Callable[[Action], Step]) -> str:
    def press(count: int) -> float:
        keys = ["ArrowRight" if count > 0 else "ArrowLeft"] * min(abs(count), MOST_PRESSES)
        now = act(Press(", ".join(keys), slider.ref)).screen.get(slider.ref)
        if now is None or not now.value:
            raise ActionFailed("the slider could not be read back")
        return float(now.value)

    if not slider.value:
        raise ActionFailed("the slider doesn't say what its value is")
    value = start = float(slider.value)
    if value == wanted:
        return f"it was at {wanted:g} already"
    value = press(1 if wanted > start else -1)
    stride = abs(value - start)
    if stride and (count := round((wanted - value) / stride)):
        value = press(count)
    if abs(value - wanted) > 1e-9:
        if stride and (count := round((start - value) / stride)):
            press(count)
        raise ActionFailed(f"it stops at {value:g}, not at {wanted:g}")
    return f"it is at {wanted:g}"
