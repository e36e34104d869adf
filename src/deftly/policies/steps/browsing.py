"""Clauses about what is around the page: tabs, and files to upload."""

import re
from dataclasses import replace

from deftly.data import actions
from deftly.data.errors import Unsure
from deftly.data.text import literal, stems
from deftly.models import lexicon
from deftly.models.clauses import Clause
from deftly.models.layout import Layout
from deftly.models.query import Query
from deftly.models.words import split_words
from deftly.policies.steps.scene import Scene

_TAB_WORDS = frozenset({"tab", "window", "popup"})
_PROGRAM_WORDS = frozenset({"program", "application", "app", "window", "software"})
_SWITCHING = frozenset({"open", "switch", "launch", "start", "go", "return", "bring"})
_PLACES = {"original": 1, "main": 1, "initial": 1, "new": -1, "newest": -1, "latest": -1, "popup": -1}
_GIVING = frozenset({"attach", "upload", "attachment"})
_FILE_NAME = re.compile(r"[^@]*\.[A-Za-z][A-Za-z0-9]{0,4}|\{\w+\}")


def tab_action(scene: Scene, clause: Clause) -> actions.Action | None:
    """What a clause does to the browser's tabs, unless it is about the page's own."""
    screen, words = scene.screen, set(stems(clause.text))
    if screen.tab_hints:
        return _window_action(scene, clause, words)
    if not screen.tabs or not words & _TAB_WORDS or clause.verb not in ("click", "back", "forward", "goto"):
        return None
    if "close" in words:
        return (
            actions.CloseTab()
            if words <= _TAB_WORDS | lexicon.FILLERS | {"close", "current", "then", "new", "now", "browser"}
            else None
        )
    count, named = len(screen.tabs), set(lexicon.specific(clause.target)) - {"window", "browser"}
    own_tabs = [name for name, each in zip(scene.layout.names, screen.elements, strict=True) if each.role == "tab"]
    if any(named & set(name) for name in own_tabs):
        return None
    titled = [number for number, title in enumerate(screen.tabs, 1) if named and named <= set(stems(title))]
    place = lexicon.ordinal_in(clause.text) or next(
        (_PLACES[word] for word in literal(clause.text) if word in _PLACES), 0
    )
    if place and own_tabs and not words & {"browser", "window", "back", "original"}:
        raise Unsure('Both the page and the browser have tabs. Say "browser tab", or name the page\'s tab.')
    if len(titled) == 1:
        number = titled[0]
    elif place:
        number = place if place > 0 else count + 1 + place
    elif words & {"previous", "next"} or (words & {"other", "back"} and count == 2):
        number = (screen.tab - 1 + (1 if "next" in words else -1)) % count + 1
    else:
        return None
    return actions.SwitchTab(str(number))


def _window_action(scene: Scene, clause: Clause, words: set[str]) -> actions.Action | None:
    """On a desktop: open a program or switch to it, by its name, its kind or its window's title."""
    screen, says_kind = scene.screen, bool(words & _PROGRAM_WORDS)
    if "close" in words and words <= _PROGRAM_WORDS | lexicon.FILLERS | {"close", "current", "then", "now"}:
        return actions.CloseTab()
    named = (
        set(lexicon.specific(clause.text))
        - _PROGRAM_WORDS
        - _SWITCHING
        - {"then", "now", "back", "over", "up", "again"}
    )
    if not named or not _SWITCHING & set(stems(clause.text)[:3]) or clause.menus or "tab" in words:
        return None
    is_switch = says_kind or bool({"switch", "launch", "start"} & words)
    if not is_switch and any(
        set(name) == named for name, each in zip(scene.layout.names, screen.elements, strict=True) if each.is_control
    ):
        return None
    for texts in (screen.tabs, [f"{title} {hint}" for title, hint in zip(screen.tabs, screen.tab_hints, strict=True)]):
        fitting = [
            number
            for number, text in enumerate(texts, 1)
            if all(any(_same_root(word, own) for own in stems(text)) for word in named)
        ]
        others = [number for number in fitting if number != screen.tab]
        if len(others) > 1:
            raise Unsure(f"Several windows fit: {', '.join(screen.tabs[number - 1] for number in others)}. Name one.")
        if others or (
            fitting and (is_switch or named <= set(stems(screen.tabs[screen.tab - 1].partition(":")[0])[-2:]))
        ):
            return actions.SwitchTab(str((others or fitting)[0]))
    return None


def _same_root(word: str, other: str) -> bool:
    return word == other or (min(len(word), len(other)) > 5 and word[:6] == other[:6])


def as_upload(clause: Clause) -> Clause:
    """ "Attach report.pdf" names a file, however its words were read."""
    if clause.verb not in ("click", "set", "submit", "with") or not _GIVING & set(stems(clause.text)):
        return clause
    files = [value for value in clause.values if _FILE_NAME.fullmatch(value)]
    files = files or [word.text for word in split_words(clause.text) if _FILE_NAME.fullmatch(word.text)]
    if not files or (clause.verb == "click" and not _GIVING & set(stems(clause.text)[:2])):
        return clause
    places = tuple(text for text in clause.targets + clause.contexts if not any(file in text for file in files))
    places = tuple(text for text in places if set(lexicon.specific(text)) - _GIVING - {"file"})
    return replace(clause, verb="upload", targets=places, values=tuple(files), contexts=(), loose=(), confidence=1.0)


def upload(scene: Scene, clause: Clause) -> None:
    for file in clause.values:
        scene.act(actions.Upload(file, _taker(scene, clause)))


def _taker(scene: Scene, clause: Clause) -> str:
    """The ref of what takes the file, or none if a chooser is open."""
    if scene.memory.choosing and not clause.target:
        return ""
    fields = [element for element in scene.screen.elements if element.role == "file"]
    if len(fields) == 1 and (not clause.target or len(scene.screen.elements) < 8):
        return fields[0].ref
    if clause.target:
        only_files = scene.screen.without(
            {each.ref for each in scene.screen.elements if each.role in ("textbox", "select")}
        )
        for want in ("field", "click"):
            match = scene.model.rank(Query(want, clause.target, text=clause.text), Layout(only_files)).sure
            if match and match.element.role in ("file", "button") and "submit" not in match.element.states:
                return match.element.ref
        if len(fields) == 1:
            return fields[0].ref
    elif not fields:
        for label in ("attach file", "choose file", "upload"):
            if (match := scene.rank(Query("click", label, text=label)).sure) and "submit" not in match.element.states:
                return match.element.ref
    raise Unsure(
        f"{'More than one thing takes' if fields else 'Nothing on the screen surely takes'} a file. Name the field."
    )
