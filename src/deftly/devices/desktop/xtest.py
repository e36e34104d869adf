"""Real input on an X server. Text is typed by character, whatever the keyboard's layout."""

from collections.abc import Callable
from typing import Any

import xcffib.xtest

from deftly.data.errors import ActionFailed, SetupError

KEY_DOWN, BUTTON_DOWN, MOTION = 2, 4, 6
BUTTONS = {"left": 1, "middle": 2, "right": 3}
WHEEL_UP, WHEEL_DOWN, WHEEL_LEFT, WHEEL_RIGHT = 4, 5, 6, 7
KEYSYMS = {
    **{
        "Enter": 0xFF0D,
        "\n": 0xFF0D,
        "Tab": 0xFF09,
        "\t": 0xFF09,
        "Escape": 0xFF1B,
        "Space": 0x20,
        "Backspace": 0xFF08,
    },
    **{"Delete": 0xFFFF, "Insert": 0xFF63, "Home": 0xFF50, "End": 0xFF57, "PageUp": 0xFF55, "PageDown": 0xFF56},
    **{"ArrowLeft": 0xFF51, "ArrowUp": 0xFF52, "ArrowRight": 0xFF53, "ArrowDown": 0xFF54, "CapsLock": 0xFFE5},
    **{"Shift": 0xFFE1, "Control": 0xFFE3, "Alt": 0xFFE9, "Meta": 0xFFEB, "ContextMenu": 0xFF67},
    **{f"F{number}": 0xFFBD + number for number in range(1, 13)},
}
# A lock on capitals or on a second layout changes what the keys give.
_LOCKS = 0x2 | 0x6000


def _keysym(key: str) -> int:
    return KEYSYMS.get(key) or (ord(key) if ord(key) < 0x100 else 0x1000000 + ord(key))


class XControls:
    def __init__(self, connection: Any, let_work: Callable[[], object]) -> None:
        self._connection, self._let_work = connection, let_work
        self._xtest, setup = connection(xcffib.xtest.key), connection.get_setup()
        self.root, self._first = setup.roots[connection.pref_screen].root, setup.min_keycode
        reply = connection.core.GetKeyboardMapping(self._first, setup.max_keycode - self._first + 1).reply()
        self._rows = [list(row) for row in zip(*[iter(reply.keysyms)] * reply.keysyms_per_keycode, strict=True)]
        self._spare = [self._first + at for at, row in enumerate(self._rows) if not any(row) and at]
        places = (
            (row[level], self._first + at, bool(level))
            for level in (1, 0)
            for at, row in reversed([*enumerate(self._rows)])
        )
        self._keys = {keysym: (code, is_shifted) for keysym, code, is_shifted in places if keysym}
        # The spare key beside Shift is absent from many toolkits' tables.
        if self._keys.get(ord(",")) and self._rows[self._keys[ord(",")][0] - self._first][1] == ord("<"):
            self._keys[ord("<")] = self._keys[ord(",")][0], True
        self._lent: dict[int, int] = {}

    def code_of(self, key: str) -> int:
        if _keysym(key) not in self._keys:
            raise SetupError(f"The keyboard's first layout has no {key}.")
        return int(self._keys[_keysym(key)][0])

    def move(self, x: int, y: int) -> None:
        self._fake(MOTION, 0, x, y)

    def button(self, name: str, is_down: bool) -> None:
        self._fake(BUTTON_DOWN + (not is_down), BUTTONS[name])

    def wheel(self, across: int, down: int) -> None:
        turns = [WHEEL_RIGHT if across > 0 else WHEEL_LEFT] * abs(across) + [
            WHEEL_DOWN if down > 0 else WHEEL_UP
        ] * abs(down)
        for turn in turns:
            self._fake(BUTTON_DOWN, turn)
            self._fake(BUTTON_DOWN + 1, turn)

    def key(self, name: str, is_down: bool) -> None:
        if (keysym := _keysym(name)) not in self._keys and keysym not in self._lent:
            self._lend([keysym])
        code, is_shifted = self._keys.get(keysym) or (self._lent[keysym], False)
        for each in [*[self._keys[KEYSYMS["Shift"]][0]] * is_shifted, code][:: 1 if is_down else -1]:
            self._fake(KEY_DOWN + (not is_down), each)

    def write(self, text: str) -> None:
        if self._connection.core.QueryPointer(self.root).reply().mask & _LOCKS:
            raise ActionFailed("Caps Lock or a second keyboard layout is on, which would change the text")
        start = 0
        while start < len(text):
            lacking: dict[int, None] = {}
            end = start
            while end < len(text) and (
                len(lacking) < len(self._spare) or _keysym(text[end]) in self._keys or not self._spare
            ):
                lacking |= dict.fromkeys({_keysym(text[end])} - self._keys.keys())
                end += 1
            if lacking.keys() - self._lent.keys():
                self._lend([*lacking])
            for character in text[start:end]:
                self.key(character, True)
                self.key(character, False)
            start = end

    def restore(self) -> None:
        if self._lent:
            self._lend([])

    def _lend(self, keysyms: list[int]) -> None:
        """All at once, since each change of the mapping stalls the window manager. Keys in flight keep the old one."""
        if len(keysyms) > len(self._spare):
            raise ActionFailed("the keyboard has no spare key for that character")
        if self._lent:
            self._let_work()
        self._lent = dict(zip(keysyms, self._spare, strict=False))
        width, meaning = len(self._rows[0]), {code: keysym for keysym, code in self._lent.items()}
        low, high = self._spare[0], self._spare[-1]
        rows = (
            [meaning[code]] * 2 + [0] * (width - 2) if code in meaning else self._rows[code - self._first]
            for code in range(low, high + 1)
        )
        self._connection.core.ChangeKeyboardMapping(
            high - low + 1, low, width, [keysym for row in rows for keysym in row]
        )
        self._connection.flush()
        self._let_work()

    def _fake(self, kind: int, detail: int, x: int = 0, y: int = 0) -> None:
        self._xtest.FakeInput(kind, detail, 0, self.root, x, y, 0)
        self._connection.flush()
