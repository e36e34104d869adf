"""Key names as people write them, turned into the names of the UI Events standard."""

import re

from deftly.data.errors import BadInput

_NAMED = (
    *("Enter", "Tab", "Escape", "Space", "Backspace", "Delete", "Insert", "Home", "End", "PageUp", "PageDown"),
    *("ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight", "Control", "Shift", "Alt", "Meta"),
    *("CapsLock", "ContextMenu"),
    *(f"F{number}" for number in range(1, 13)),
)
_KEYS = {name.lower(): name for name in _NAMED} | {
    **{"return": "Enter", "esc": "Escape", "spacebar": "Space", "del": "Delete", "ins": "Insert"},
    **{"pgup": "PageUp", "pgdn": "PageDown", "ctrl": "Control", "option": "Alt", "cmd": "Meta", "command": "Meta"},
    **{"super": "Meta", "win": "Meta", "windows": "Meta", "kpenter": "Enter", "prior": "PageUp", "comma": ","},
    **{"plus": "+", "minus": "-", "slash": "/", "↑": "ArrowUp", "↓": "ArrowDown", "←": "ArrowLeft", "→": "ArrowRight"},
    **{name.lower() + end: f"Arrow{name}" for name in ("Up", "Down", "Left", "Right") for end in ("", "arrow")},
}
_MODIFIED = re.compile(
    r"(ctrl|control|shift|alt|option|cmd|command|meta|super|win)(?:\s*[+-]\s*|\s+(?:and\s+)?)(?=\S)", re.I
)


def modifiers(written: str) -> list[str]:
    """Keys to hold, written as `Shift+Alt`."""
    return [chord(key) for key in written.split("+") if key]


def keys_in(chord: str) -> list[str]:
    """`Control++` is Control and the plus key."""
    return re.split(r"(?<=\w)\+", chord)


def chord(written: str) -> str:
    """`ctrl-a` becomes `Control+a`."""
    rest, keys = re.sub(r"(?i)^the\s+|\s+keys?$", "", written.strip()), []
    while modifier := _MODIFIED.match(rest):
        keys.append(_KEYS[modifier[1].lower()])
        rest = rest[modifier.end() :]
    if len(rest) == 1 and rest.isascii():
        return "+".join([*keys, rest.lower() if keys else rest])
    if (key := _KEYS.get(re.sub(r"[\s_-]", "", rest).lower())) is None:
        raise BadInput(f"{written!r} is not a key. Write one such as Enter, Esc, PageDown or Ctrl+A.")
    return "+".join([*keys, key])
