"""Clauses that put a value somewhere: fields, dropdowns, boxes, searches and whole forms."""

from collections.abc import Sequence
from dataclasses import replace

from deftly.contracts.changes import quote
from deftly.contracts.options import matching_options
from deftly.data import actions
from deftly.data.errors import ActionFailed, Unsure
from deftly.data.results import Match
from deftly.data.screen import TOGGLE_ROLES, TYPED_ROLES, Element
from deftly.data.text import literal, stems
from deftly.models import lexicon
from deftly.models.clauses import Clause
from deftly.models.query import Query
from deftly.policies.steps import pointing
from deftly.policies.steps.scene import Scene, is_query

SWITCHED = dict.fromkeys(("yes", "on", "true", "enabled", "checked", "ticked"), True) | dict.fromkeys(
    ("no", "off", "false", "disabled", "unchecked", "unticked"), False
)


def set_value(scene: Scene, clause: Clause) -> None:
    found: Match | None = None
    for value in clause.values:
        if not (found and found.element.role in ("select", "combobox")):
            found = _field_for(scene, replace(clause, values=(value,)))
        if len(clause.values) > 1 and found.element.role == "textbox":
            raise Unsure(f"It gives several values for {found.element}. Put the value in quotation marks.")
        put(scene, found, value)


def _field_for(scene: Scene, clause: Clause) -> Match:
    filled = (step.action.ref for step in scene.steps if isinstance(step.action, actions.Type) and step.action.text)
    query = replace(scene.query(clause), filled=frozenset(filled))
    if (pointed := _field_pointed_at(scene, clause)) and not scene.rank(query).sure:
        return Match(pointed, 1.0)
    if not clause.target and not clause.contexts and not clause.positions:
        named = scene.rank(query).sure
        drawn = [each for each in scene.screen.elements if each.role == "select" and not each.options]
        if not named and len(drawn) == 1 and not any(each.role in TYPED_ROLES for each in scene.screen.elements):
            return Match(drawn[0], 1.0)
        if named and named.element.role not in TYPED_ROLES:
            return named
        typed = [element for element in scene.screen.elements if element.role in TYPED_ROLES]
        # A field that the last step filled is not overwritten just because it still has the focus.
        focused = [field for field in typed if "focused" in field.states and (not field.value or clause.pronouns)]
        if len(only := focused or typed) == 1 and (not only[0].value or clause.pronouns):
            return Match(only[0], 1.0)
    return scene.find(query)


def _field_pointed_at(scene: Scene, clause: Clause) -> Element | None:
    """By the value that it holds now, or as the one that the last action brought up."""
    fields = [each for each in scene.screen.elements if each.role in TYPED_ROLES | {"select"}]
    words, old = set(literal(clause.text)), literal(" ".join(clause.targets + clause.contexts))
    if old and {"replace", "change", "swap"} & words:
        fields = [each for each in fields if literal(each.value) == old]
    elif {"appeared", "new"} & words and set(lexicon.specific(clause.target)) <= {"new", "just", "appeared"}:
        fields = [each for each in fields if each.ref in scene.memory.opened and not each.value]
    elif scene.screen.covered and (set(stems(clause.target)) - lexicon.FILLERS) & {
        *stems(scene.screen.title),
        *scene.layout.vocabulary,
    }:
        # The one field of a dialog that is about the target.
        fields = [each for each in fields if each.ref in scene.memory.opened and len(fields) == 1 and not each.value]
    else:
        return None
    return fields[0] if len(fields) == 1 else None


def put(scene: Scene, match: Match, value: str) -> None:
    element, confidence = match.element, match.confidence
    names_it = bool(matching_options(value, [element.name]))
    if element.role in ("textbox", "slider"):
        scene.act(actions.Type(element.ref, value), confidence)
    elif element.role == "select":
        scene.act(actions.Select(element.ref, value), confidence)
    elif element.role == "file":
        scene.act(actions.Upload(value, element.ref), confidence)
    elif element.role == "combobox":
        _choose_or_type(scene, match, value)
    elif element.role in TOGGLE_ROLES and (names_it or (element.role != "radio" and value.lower() in SWITCHED)):
        kind = actions.Check if names_it or SWITCHED[value.lower()] else actions.Uncheck
        scene.act(kind(element.ref), confidence)
    elif names_it:
        pointing.press(scene, match)
    else:
        raise Unsure(f"{element} doesn't take the value {quote(value)}.", [match])


def _choose_or_type(scene: Scene, match: Match, value: str) -> None:
    """A field with suggestions may also take free text. If it does, the text outlasts the focus."""
    ref = match.element.ref
    try:
        scene.act(actions.Select(ref, value), match.confidence)
    except Unsure as doubt:
        if "several options" in doubt.cause:
            raise
        scene.act(actions.Type(ref, value), match.confidence)
        field = scene.act(actions.Press("Tab")).screen.get(ref)
        if field is None or field.value != value:
            raise


def edit(scene: Scene, clause: Clause) -> None:
    """Clear a field, or add to its end."""
    query = scene.query(replace(clause, values=()))
    last = scene.screen.get(scene.memory.recent)
    match = Match(last, 1.0) if last and not clause.target and last.role in TYPED_ROLES else scene.find(query)
    field = match.element
    if clause.verb == "append":
        if "password" in field.states:
            raise Unsure("A password can't be read, so nothing can be added to it. Give the whole of it.")
        spaced = field.value[-1:].strip() and clause.value[:1].strip() and clause.value[0] not in ",.;:!?-_/"
        scene.act(
            actions.Type(field.ref, scene.hands.as_plain_text(field.value) + " " * bool(spaced) + clause.value),
            match.confidence,
        )
    elif field.role in TOGGLE_ROLES:
        scene.act(actions.Uncheck(field.ref), match.confidence)
    elif field.options and not literal(field.options[0]):
        scene.act(actions.Select(field.ref, field.options[0]), match.confidence)
    else:
        scene.act(actions.Type(field.ref, ""), match.confidence)


def tick(scene: Scene, clause: Clause) -> None:
    last = scene.screen.get(scene.memory.recent)
    if (
        last
        and last.role in TOGGLE_ROLES
        and not (clause.targets or clause.contexts or clause.values or clause.positions)
    ):
        matches = [Match(last, 1.0)]
    else:
        named = [
            replace(clause, targets=clause.targets or clause.values, values=() if not clause.targets else clause.values)
        ]
        if len(clause.contexts) > 1 and not scene.rank(scene.query(named[0])).sure:
            named = [replace(named[0], contexts=(context,)) for context in clause.contexts]
        matches = [scene.find(scene.query(each)) for each in named]
    for match in matches:
        if match.element.role in TOGGLE_ROLES:
            scene.act(
                (actions.Check if clause.verb == "tick" else actions.Uncheck)(match.element.ref), match.confidence
            )
        elif clause.verb == "tick" or "selected" in match.element.states:
            pointing.press(scene, match)
        else:
            raise Unsure(f"{match.element} is not a box or switch, so it can't be seen to be off.", [match])
    if any(map(lexicon.specific, clause.contexts)):
        scene.memory.subject = clause.contexts[-1]


def search(scene: Scene, clause: Clause) -> None:
    query = scene.query(clause)
    if not any(element.role in TYPED_ROLES for element in scene.screen.elements) and (
        opener := scene.rank(Query("click", "search", text="search")).sure
    ):
        pointing.press(scene, opener)
    match = scene.find(query)
    value, before = " ".join(clause.values), scene.screen
    scene.act(actions.Type(match.element.ref, value), match.confidence)
    filtered = [each.name for each in scene.screen.elements] != [each.name for each in before.elements]
    if not scene.act(actions.Press("Enter")).changes and not filtered and match.element.value != value:
        button = _next_button(scene, match.element)
        if button is None:
            raise ActionFailed(f"Nothing changed after searching for {quote(value)}.")
        scene.act_with_effect(actions.Click(button.ref))
    scene.memory.subject = value


def _next_button(scene: Scene, field: Element) -> Element | None:
    place = scene.screen.places.get(field.ref, len(scene.screen.elements))
    return next((each for each in scene.screen.elements[place + 1 : place + 2] if each.role == "button"), None)


def submit(scene: Scene, clause: Clause, values: Sequence[Clause]) -> None:
    """Open the form if it isn't open, fill it and send it."""
    if not scene.rank(scene.query(clause)).sure:
        scene.scan()
        scene.uncover(scene.query(clause))
    named = scene.patiently(lambda: scene.rank(scene.query(clause)).sure or _is_about(scene, clause))
    if isinstance(named, Match) and not _sends(scene, named.element, values):
        pointing.press(scene, named)
    elif not named and not _lone_field(scene, values):
        raise scene.doubt(scene.query(clause))
    fields = scene.patiently(lambda: _fields_for(scene, values))
    if not fields:
        unplaced = next((each for each in values if each.target and not scene.rank(scene.query(each)).sure), None)
        raise (
            scene.doubt(scene.query(unplaced)) if unplaced else Unsure("It isn't clear which field each value is for.")
        )
    for match, given in zip(fields, values, strict=True):
        current = match if scene.screen.get(match.element.ref) or not given.target else scene.find(scene.query(given))
        for value in given.values:
            put(scene, current, value)
    sender = _sender(scene, clause, fields[-1].element)
    scene.act_with_effect(actions.Click(sender.ref) if sender else actions.Press("Enter", fields[-1].element.ref))
    if "password" not in fields[-1].element.states:
        scene.memory.subject = values[0].value


def _form_fields(scene: Scene) -> list[Element]:
    """Text fields that hold a record, not a query."""
    return [
        element
        for element, kinds in zip(scene.screen.elements, scene.layout.kinds, strict=True)
        if element.role in TYPED_ROLES
        and not {"disabled", "readonly"} & element.states
        and "navigation" not in kinds
        and not is_query(element)
    ]


def _is_about(scene: Scene, clause: Clause) -> bool:
    """Whether the page's title says that it is for this act, or it asks for a password and the act is signing in."""
    fields = _form_fields(scene)
    if sum("password" in field.states for field in fields) == 1 and len(fields) <= 3:
        said, signing_in = scene.model.encoder.embed([clause.target, "sign in"])
        if said @ signing_in > 0.6:
            return True
    headings = [element.name for element in scene.screen.elements if element.role == "heading"][:6]
    vectors = scene.model.encoder.embed([clause.target, scene.screen.title or "-", *headings])
    return bool(fields) and not fields[0].value and bool((vectors[1:] @ vectors[0]).max() > 0.7)


def _lone_field(scene: Scene, values: Sequence[Clause]) -> bool:
    fields = _form_fields(scene)
    has_button = any("submit" in element.states for element in scene.screen.elements)
    return len(fields) == len(values) == 1 and not fields[0].value and not has_button


def _sends(scene: Scene, control: Element, values: Sequence[Clause]) -> bool:
    """Whether the control sends the form that is here, rather than leading to one."""
    place = scene.screen.places[control.ref]
    if not control.is_control:
        return "clickable" not in control.states
    if control.role != "button":
        return control.role in TYPED_ROLES or scene.screen.is_shown_by(control) or _asks_password(scene, values)
    fields = _fields_for(scene, values)
    return bool(fields) and all(scene.screen.places[match.element.ref] < place for match in fields)


def _asks_password(scene: Scene, values: Sequence[Clause]) -> bool:
    fields = _form_fields(scene)
    return len(fields) == len(values) == 2 and "password" in fields[1].states


def _fields_for(scene: Scene, values: Sequence[Clause]) -> list[Match]:
    """A field for each value, or none at all. Values that name no field take the form's first free ones in order."""
    named = [scene.rank(scene.query(each)).sure if each.target else None for each in values]
    free = [field for field in _form_fields(scene) if all(match is None or match.element != field for match in named)]
    anchor = next((match.element for match in named if match), None)
    anchor = anchor or next((field for field in free if "password" in field.states), None)
    if anchor and (form := scene.screen.group_of(anchor, "form")):
        free = [field for field in free if scene.screen.places[field.ref] in form.span]
    fields = []
    for match, given in zip(named, values, strict=True):
        if match is None and free and (not given.target or set(stems(given.target)) <= {"called", "named", "titled"}):
            match = Match(free.pop(0), 1.0)
        if match is None:
            return []
        fields.append(match)
    return fields if len({match.element.ref for match in fields}) == len(fields) else []


def _sender(scene: Scene, clause: Clause, field: Element) -> Element | None:
    screen = scene.screen
    form = screen.group_of(field, "form", "dialog") if screen.get(field.ref) else None
    after = screen.members(form) if form else screen.elements[screen.places.get(field.ref, 0) :]
    buttons = [each for each in after if each.role == "button" and "disabled" not in each.states]
    submits = [button for button in buttons if "submit" in button.states]
    for target in ("save", clause.target, "submit"):
        match = scene.rank(Query("click", target, text=target, recent=field.ref)).sure
        if match and match.element in (submits or buttons):
            return match.element
    if len({button.effect for button in submits}) > 1:
        raise Unsure(
            "The form is filled in, but it isn't clear which button sends it.",
            [Match(b, 1 / len(submits)) for b in submits[:3]],
        )
    return submits[0] if submits else None
