"""Closed classes of English words: those that name a kind of thing on a screen, a place in a series, or nothing."""

import re

from deftly.data.screen import FIELD_ROLES, TOGGLE_ROLES
from deftly.data.text import literal, stems

_PRESSED = frozenset({"button", "link", "item", "menuitem", "tab"})
_TYPED = frozenset({"textbox", "combobox"})
_CHOSEN = frozenset({"select", "combobox"})

FILLERS = frozenset(
    stems(
        "a an the of for to in on at by with from and this that its his her their my our your"
        " named called above below beneath beside"
    )
)
KIND_ROLES = {
    **dict.fromkeys(("button", "btn", "icon", "symbol", "link", "tab", "menu"), _PRESSED),
    **dict.fromkeys(("field", "input"), FIELD_ROLES),
    **dict.fromkeys(("textbox", "textarea", "bar"), _TYPED),
    **dict.fromkeys(("checkbox", "tickbox", "toggle", "switch", "flag"), TOGGLE_ROLES),
    **dict.fromkeys(("dropdown", "selector", "picker", "combo"), _CHOSEN | {"button"}),
    **dict.fromkeys(("heading", "headline"), frozenset({"heading"})),
    "box": _TYPED | TOGGLE_ROLES | _CHOSEN,
    "radio": frozenset({"radio"}),
    "slider": frozenset({"slider"}),
    "option": _PRESSED | TOGGLE_ROLES | {"option"},
}
# Words for one of a list's rows, for the list, and for other containers.
RECORD_WORDS = frozenset(stems("row line entry record result item one match hit card details"))
LIST_WORDS = frozenset(stems("list listed listing table grid results rows overview"))
DIALOG_WORDS = frozenset(stems("dialog dialogue modal popup pop prompt window"))
NAVIGATION_WORDS = frozenset(stems("sidebar navigation nav navbar menu breadcrumb toolbar"))
PAGE_WORDS = frozenset(stems("page screen site view"))
CONTAINER_WORDS = (
    RECORD_WORDS | LIST_WORDS | DIALOG_WORDS | NAVIGATION_WORDS | PAGE_WORDS
    | frozenset(stems("section panel area form column block tile header footer value text label"))
)  # fmt: skip
GENERIC = CONTAINER_WORDS | KIND_ROLES.keys()

BACKING_OUT = frozenset({"cancel", "close", "no", "keep", "back", "dismiss"})
# Verbs that open an order. A gesture also says how.
GESTURES = frozenset(
    literal("click tap press hit push tick untick check uncheck select choose pick drag double right toggle")
)
COMMANDS = GESTURES | frozenset(
    literal(
        "enter type fill write set change search find open go turn switch enable disable sign log login register create"
        " join subscribe submit send reset verify confirm accept complete provide tell add save delete remove close"
        " download upload start continue book contact update edit clear use focus move"
    )
)

_OPPOSITES = frozenset(
    tuple(pair.split("/"))
    for pair in re.findall(
        r"\S+",
        "restore/archive restore/delete restore/remove recover/delete reopen/close open/close import/export add/remove"
        " upload/download approve/reject accept/reject accept/decline allow/deny allow/block enable/disable start/stop"
        " pause/resume show/hide expand/collapse next/previous increase/decrease undo/redo grant/revoke join/leave"
        " include/exclude attach/detach promote/demote buy/sell deposit/withdraw ascending/descending login/logout",
    )
)
_COUNTS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split()  # noqa: SIM905
_FIRST = frozenset({"top", "topmost", "upper", "leftmost", "only"})
_LAST = frozenset({"last", "final", "bottom", "bottommost", "lower", "lowest", "rightmost"})
_SIDES = {"left": (-1, 0), "right": (1, 0), "top": (0, -1), "upper": (0, -1), "bottom": (0, 1), "lower": (0, 1)}


def specific(phrase: str) -> tuple[str, ...]:
    """The words that say which thing, and not just what kind."""
    return tuple(word for word in stems(phrase) if word not in FILLERS and word not in GENERIC)


def are_opposed(phrase: str, label: str) -> bool:
    """An act and its undoing turn up in the same places, so the encoder takes them for alike."""
    ours, theirs = set(stems(phrase)) - set(stems(label)), set(stems(label)) - set(stems(phrase))
    return any(
        (one, other) in _OPPOSITES or other in (f"un{one}", f"de{one}", f"dis{one}", f"in{one}")
        for word in ours
        for rival in theirs
        for one, other in ((word, rival), (rival, word))
    )


def count_in(phrase: str) -> int | None:
    named = {word: count for count, word in enumerate(_COUNTS)} | {
        "no": 0,
        "none": 0,
        "single": 1,
        "once": 1,
        "twice": 2,
    }
    counts = (int(word) if word.isdecimal() else named.get(word) for word in literal(phrase))
    return next((count for count in counts if count is not None), None)


def ordinal_in(phrase: str) -> int:
    """1 for the first, -1 for the last, -2 for the one before it, and 0 if the phrase gives no place."""
    words = literal(phrase)
    from_end = not _LAST.isdisjoint(words)
    place = next((_ORDINALS.index(word) + 1 for word in words if word in _ORDINALS), 0)
    if "penultimate" in words or (from_end and {"but", "next"} & set(words)):
        return -2
    if place := place or count_in(re.sub(r"(?i)(?<=[a-z] )one\b", "", phrase)) or 0:
        return -place if from_end else place
    return -1 if from_end else int(not _FIRST.isdisjoint(words))


def side_in(phrase: str) -> tuple[int, int]:
    """Across and down, each -1, 0 or 1."""
    sides = [_SIDES[word] for word in literal(phrase.lower().replace("most", "")) if word in _SIDES]
    return sum(side[0] for side in sides), sum(side[1] for side in sides)
