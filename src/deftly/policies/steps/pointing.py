"""Clauses that point at something: clicks, menus, keys, scrolling and dragging."""

import re
from dataclasses import replace

from deftly.contracts.options import matching_options
from deftly.data import actions
from deftly.data.errors import BadInput, Unsure
from deftly.data.keys import chord
from deftly.data.results import Match
from deftly.data.screen import FIELD_ROLES, TOGGLE_ROLES
from deftly.data.text import literal
from deftly.models import lexicon
from deftly.models.clauses import Clause
from deftly.models.query import Query
from deftly.policies.steps.scene import Scene

_DIRECTIONS = {"end": "bottom", "foot": "bottom", "start": "top", "beginning": "top"}


def open_menus(scene: Scene, clause: Clause) -> Clause:
    """Open each level that hides the target, and return the clause as it reads from there."""
    for level, menu in enumerate(clause.menus):
        within = replace(clause, contexts=(*clause.contexts, clause.menus[-1]), menus=())
        if level == 0 and clause.target and scene.rank(scene.query(within)).sure and _shows(scene, clause.menus):
            return within
        before = scene.screen
        match = scene.find(Query("click", menu, text=menu, context=clause.menus[level - 1] if level else ""))
        if not {"expanded", "selected"} & match.element.states:
            changed = match.element.role != "tab" and "collapsed" not in match.element.states
            if not (
                changed and len(scene.act(actions.Hover(match.element.ref)).screen.elements) > len(before.elements)
            ):
                scene.act(actions.Click(match.element.ref), match.confidence)
    if clause.menus and not scene.rank(scene.query(clause)).sure:
        return replace(clause, contexts=(*clause.contexts, clause.menus[-1]), menus=())
    return replace(clause, menus=())


def _shows(scene: Scene, menus: tuple[str, ...]) -> bool:
    """Whether the last level is on the screen, and is no closed menu or unchosen tab."""
    match = scene.rank(Query("thing", menus[-1], text=menus[-1])).matches[:1]
    if not match or match[0].confidence < 0.25:
        return False
    element = match[0].element
    return "collapsed" not in element.states and (element.role != "tab" or "selected" in element.states)


def click(scene: Scene, clause: Clause) -> None:
    if not clause.target and not clause.positions:
        if not (named := " ".join(clause.contexts) or clause.subject * bool(clause.pronouns)):
            raise Unsure("It doesn't say what to click.")
        clause = replace(clause, targets=(named,), contexts=())
    match = scene.find(scene.query(clause))
    element = match.element
    if (row := scene.layout.rows[scene.screen.places[element.ref]]) and any(
        row in rows for rows in scene.layout.lists[:1]
    ):
        named = next((text for text in (*clause.contexts, clause.target) if lexicon.specific(text)), "")
        scene.memory.subject = scene.memory.subject if clause.pronouns else named
    if clause.verb != "click":
        kind = actions.DoubleClick if clause.verb == "double" else actions.RightClick
        scene.act_with_effect(kind(element.ref), match.confidence)
    elif (
        element.options
        and len(places := matching_options(" ".join(lexicon.specific(clause.target)), element.options)) == 1
    ):
        scene.act(actions.Select(element.ref, element.options[places[0]]), match.confidence)
    else:
        press(scene, match)


def press(scene: Scene, match: Match) -> None:
    element = match.element
    if element.role == "radio" or (element.role in TOGGLE_ROLES and "checked" not in element.states):
        scene.act(actions.Check(element.ref), match.confidence)
    elif element.role in FIELD_ROLES or "selected" in element.states or element.effect == scene.screen.url:
        # A field only takes the focus, and the current page or tab is open already.
        scene.act(actions.Click(element.ref), match.confidence)
    else:
        scene.act_with_effect(actions.Click(element.ref), match.confidence)


def hover(scene: Scene, clause: Clause) -> None:
    match = scene.find(scene.query(clause))
    scene.act(actions.Hover(match.element.ref), match.confidence)


def keys_of(clause: Clause) -> list[str]:
    try:
        return [chord(value) for value in clause.values or clause.targets]
    except BadInput:
        return []


def press_keys(scene: Scene, clause: Clause) -> None:
    labels = {element.name.lower() for element in scene.screen.elements if element.role in ("button", "link")}
    if clause.value.lower() in labels - {"enter"} and "key" not in literal(clause.text):
        # "Press Delete" means the button, where there is one.
        return click(scene, replace(clause, verb="click", targets=clause.values, values=()))
    place = " ".join((clause.targets if clause.values else ()) + clause.contexts)
    ref = scene.find(Query("thing", place, text=place)).element.ref if lexicon.specific(place) else ""
    repeats = re.search(r"(?i)\b(twice|\w+ times)\b", clause.text)
    times = lexicon.count_in(" ".join(clause.numbers) or (repeats[1] if repeats else "")) or 1
    for number, keys in enumerate(keys_of(clause) * min(times, 100)):
        # Enter is meant to do something that can be seen; Tab or Ctrl+A is not.
        act = scene.act_with_effect if keys == "Enter" and not _filtered_already(scene) else scene.act
        act(actions.Press(keys, "" if number else ref))


def _filtered_already(scene: Scene) -> bool:
    field = scene.screen.get(scene.memory.recent)
    return field is not None and ("search" in field.states or "search" in f"{field.name} {field.hint}".lower())


def scroll(scene: Scene, clause: Clause) -> None:
    words = [_DIRECTIONS.get(word, word) for word in literal(" ".join(clause.values + clause.positions) or clause.text)]
    directions = [word for word in words if word in actions.DIRECTIONS]
    if lexicon.specific(clause.target) and not set(literal(clause.target)) & {"top", "bottom", "end"}:
        match = scene.find(scene.query(replace(clause, positions=())))
        scene.act(actions.Reveal(match.element.ref), match.confidence)
        return
    if not directions:
        raise Unsure("It doesn't say which way to scroll, or to what.")
    region = " ".join(clause.contexts)
    names_region = region and not set(literal(region)) <= lexicon.PAGE_WORDS
    scene.act(actions.Scroll(directions[-1], _inside(scene, region) if names_region else ""))


def _inside(scene: Scene, region: str) -> str:
    """The ref of something in a named region."""
    words, layout = set(literal(region)), scene.layout
    if lexicon.specific(region):
        place = scene.screen.places[scene.find(Query("thing", region, text=region)).element.ref]
        return layout.elements[min(place + (layout.elements[place].role == "heading"), len(layout.elements) - 1)].ref
    kind = "dialog" if words & lexicon.DIALOG_WORDS else "navigation" if words & lexicon.NAVIGATION_WORDS else ""
    groups = [group for group in scene.screen.groups if group.kind == kind] if kind else (layout.lists or [[]])[0]
    if not groups:
        raise Unsure(f'Nothing on the screen fits "{region}".')
    largest = max(groups, key=lambda group: len(group.span))
    return layout.elements[(largest.start + largest.end) // 2].ref


def drag(scene: Scene, clause: Clause) -> None:
    source = scene.find(scene.query(replace(clause, targets=clause.targets or (clause.subject,))))
    destination = scene.find(Query("thing", clause.value, text=clause.value))
    scene.act_with_effect(actions.Drag(source.element.ref, destination.element.ref), source.confidence)


def travel(scene: Scene, clause: Clause) -> None:
    moves: dict[str, actions.Action] = {
        "back": actions.Back(),
        "forward": actions.Forward(),
        "reload": actions.Reload(),
    }
    scene.act(moves.get(clause.verb) or actions.Navigate(clause.value or clause.target))
