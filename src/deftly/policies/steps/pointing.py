"""Clauses that point at something: clicks, menus, keys, scrolling and dragging."""

import re
from dataclasses import replace

from deftly.contracts.options import matching_options
from deftly.data import actions
from deftly.data.errors import BadInput, Unsure, Unverified
from deftly.data.keys import chord
from deftly.data.results import Match
from deftly.data.screen import FIELD_ROLES, TOGGLE_ROLES, Element, Screen
from deftly.data.text import literal, stems
from deftly.models import lexicon
from deftly.models.clauses import Clause
from deftly.models.query import Query
from deftly.policies.steps.popups import CROSSES
from deftly.policies.steps.predicates import untagged_words
from deftly.policies.steps.scene import Scene

_FOLDING = {"expand": "expanded", "unfold": "expanded", "collapse": "collapsed", "fold": "collapsed"}
_OPENING = frozenset({"edit", "view", "show", "change", "modify", "inspect"})
_DIRECTIONS = {"end": "bottom", "foot": "bottom", "start": "top", "beginning": "top"}


def open_menus(scene: Scene, clause: Clause) -> Clause:
    """Open each level that hides the target, and return the clause as it reads from there."""
    clause = _with_menu_named(scene, clause)
    for level, menu in enumerate(clause.menus):
        within = replace(clause, contexts=(*clause.contexts, clause.menus[-1]), menus=())
        if level == 0 and clause.target and scene.rank(scene.query(within)).sure and _shows(scene, clause.menus):
            return within
        before = scene.screen
        match = scene.find(Query("click", menu, text=menu, context=clause.menus[level - 1] if level else ""))
        if match.element.role == "item" and "collapsed" in match.element.states:
            unfold(scene, match, "expanded")
        elif not {"expanded", "selected"} & match.element.states:
            changed = match.element.role != "tab" and "collapsed" not in match.element.states
            if not (
                changed and len(scene.act(actions.Hover(match.element.ref)).screen.elements) > len(before.elements)
            ):
                scene.act(actions.Click(match.element.ref), match.confidence)
    if clause.menus and not scene.rank(scene.query(clause)).sure:
        return replace(clause, contexts=(*clause.contexts, clause.menus[-1]), menus=())
    return replace(clause, menus=())


def _with_menu_named(scene: Scene, clause: Clause) -> Clause:
    """ "In the Edit menu" is the way to the target, if that menu is closed."""
    for context in () if clause.menus or clause.verb.startswith(("check", "wait")) else clause.contexts:
        entries = (each for each in scene.screen.elements if each.role == "menuitem" and "collapsed" in each.states)
        if stems(context)[-1:] == ("menu",) and any(stems(each.name) == stems(context)[:-1] for each in entries):
            return replace(
                clause, contexts=tuple(each for each in clause.contexts if each != context), menus=(context,)
            )
    return clause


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
    if (place := lexicon.ordinal_in(" ".join(clause.positions))) and (
        undrawn := [each for each in scene.screen.regions if each.virtual]
    ):
        scene.act(
            actions.Scroll("top" if place > 0 else "bottom", undrawn[0].ref),
            reason="the list draws only the rows in view",
        )
    if answer := _agreeing_button(scene, clause):
        return press(scene, Match(answer, 1.0))
    if not clause.contexts and (unheard := _unheard_words(scene, clause)):
        clause = replace(clause, contexts=(unheard,))
    query = scene.query(clause)
    if clause.contexts and set(literal(clause.target)) <= _OPENING and scene.rank(query).absent > 0.5:
        # Where a row has no such control, its record is edited or viewed by opening it.
        record = replace(query, target=query.context, context="", text=f"Open {query.context}")
        query = record if clause.target and scene.rank(record).sure else query
    match = scene.find(query)
    element = match.element
    wanted = next((state for word, state in _FOLDING.items() if word in literal(clause.text)[:2]), None)
    if wanted and {"expanded", "collapsed"} & element.states:
        return unfold(scene, match, wanted)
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


def as_tap(clause: Clause) -> Clause | None:
    """ "Select the Paris option" was read as a tick or a choice, and may be a plain click."""
    says_select = literal(clause.text)[:1] in (("select",), ("choose",), ("pick",))
    names_field = (
        clause.values and lexicon.specific(clause.target) and not set(stems(clause.target)) & lexicon.LIST_WORDS
    )
    if not says_select or clause.verb not in ("tick", "set") or names_field or len(clause.values) > 1:
        return None
    return replace(clause, verb="click", targets=clause.values or clause.targets, values=())


def _unheard_words(scene: Scene, clause: Clause) -> str:
    """Words after the target that the model left out, and that some rows of the list hold."""
    after = literal(clause.text.partition(clause.target)[2]) if clause.target else ()
    rows = [set(stems(scene.screen.text_of(row))) for rows in scene.layout.lists[:1] for row in rows] if after else []
    words = (word for word in untagged_words(clause) if word in after and lexicon.specific(word))
    return " ".join(word for word in words if 0 < sum(stems(word)[0] in row for row in rows) < len(rows))


def _agreeing_button(scene: Scene, clause: Clause) -> Element | None:
    """To confirm a question that the user brought up is to press its one button that doesn't back out."""
    if literal(clause.target)[:1] != ("confirm",) or not scene.screen.covered or scene.rank(scene.query(clause)).sure:
        return None
    buttons = [each for each in scene.screen.elements if each.role == "button" and each.ref in scene.memory.opened]
    agreeing = [
        each for each in buttons if each.name not in CROSSES and not lexicon.BACKING_OUT & set(literal(each.name))
    ]
    return agreeing[0] if len(agreeing) == 1 < len(buttons) else None


def unfold(scene: Scene, match: Match, state: str) -> None:
    """A click may only select a tree's node, and then its arrow key or the mark before it unfolds it."""
    ref, place = match.element.ref, scene.screen.places[match.element.ref]
    marks = [each for each in scene.screen.elements[max(place - 2, 0) : place] if "icon" in each.states][-1:]
    tries: list[actions.Action] = [
        *(actions.Click(mark.ref) for mark in marks if match.element.role == "item" and _level(mark, match.element)),
        actions.Click(ref),
    ]
    for action in [*tries, actions.Press("ArrowRight" if state == "expanded" else "ArrowLeft"), None]:
        now = scene.screen.get(ref)
        if now is None or state in now.states:
            return
        if action is None:
            raise Unverified(f"{now} is still not {state}.")
        scene.act(action, match.confidence)


def _level(mark: Element, node: Element) -> bool:
    return node.box.y0 <= (mark.box.y0 + mark.box.y1) / 2 <= node.box.y1


def press(scene: Scene, match: Match) -> None:
    element = match.element
    if element.role == "radio" or (element.role in TOGGLE_ROLES and "checked" not in element.states):
        scene.act(actions.Check(element.ref), match.confidence)
    elif element.role in FIELD_ROLES or "selected" in element.states or scene.screen.is_shown_by(element):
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
    directions = directions or ["down"] * ("through" in literal(clause.text))
    if _scrolls_to_target(clause):
        match = scene.find(scene.query(replace(clause, positions=())))
        scene.act(actions.Reveal(match.element.ref), match.confidence)
        return
    if not directions:
        raise Unsure("It doesn't say which way to scroll, or to what.")
    region = " ".join(clause.contexts)
    names_region = region and not set(literal(region)) <= lexicon.PAGE_WORDS
    scene.act(actions.Scroll(directions[-1], _inside(scene, region) if names_region else ""))


def _scrolls_to_target(clause: Clause) -> bool:
    """And not through it."""
    is_goal = {"to", "until", "till", "into", "for"} & set(literal(clause.text))
    return bool(
        is_goal and lexicon.specific(clause.target) and not set(literal(clause.target)) & {"top", "bottom", "end"}
    )


def scrolled_by(clause: Clause, screen: Screen) -> Element | None:
    """For a scroll to nothing in particular, what lies in the middle of the screen."""
    x, y = screen.size[0] / 2, screen.size[1] / 2
    shown = () if _scrolls_to_target(clause) else screen.elements
    return min(shown, key=lambda each: abs(each.box.centre[0] - x) / 2 + abs(each.box.centre[1] - y), default=None)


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
    words, rows = set(literal(clause.text)), _fellows(scene, source.element)
    if (
        end := 0
        if lexicon.specific(clause.value) and not set(literal(clause.value)) & {"top", "bottom"}
        else lexicon.ordinal_in(clause.value)
    ):
        place = end - 1 if end > 0 else len(rows) + end
    else:
        onto = scene.find(Query("thing", clause.value, text=clause.value)).element
        side = -1 if words & {"above", "before"} else 1 if words & {"below", "after", "under", "beneath"} else 0
        if not side or onto not in rows:
            scene.act_with_effect(actions.Drag(source.element.ref, onto.ref), source.confidence)
            return
        place = [each for each in rows if each != source.element].index(onto) + (side > 0)
    if not 0 <= place < len(rows):
        raise Unsure(f"The list has no place {clause.value!r}.")
    # A row that is dropped on another takes its place.
    if rows[place] != source.element:
        scene.act(actions.Drag(source.element.ref, rows[place].ref), source.confidence)
    names = {each.name for each in rows}
    order = [each.name for each in scene.screen.elements if each.name in names and each.role == source.element.role]
    if order[place : place + 1] != [source.element.name]:
        raise Unverified(f"The order is now: {', '.join(order)}.")


def _fellows(scene: Scene, element: Element) -> list[Element]:
    """The element and its like in the other rows of its list."""
    screen = scene.screen
    if row := screen.group_of(element, "row"):
        offset = screen.places[element.ref] - row.start
        return [screen.elements[each.start + offset] for each in scene.layout.series[row] if offset < len(each.span)]
    return [
        each
        for each in screen.elements
        if each.role == element.role
        and (each.box.x0, each.box.y1 - each.box.y0) == (element.box.x0, element.box.y1 - element.box.y0)
    ]


def travel(scene: Scene, clause: Clause) -> None:
    moves: dict[str, actions.Action] = {
        "back": actions.Back(),
        "forward": actions.Forward(),
        "reload": actions.Reload(),
    }
    scene.act(moves.get(clause.verb) or actions.Navigate(clause.value or clause.target))
