"""Find the task that is written on a screen. Nothing else lets a screen's text become a step."""

import re
from collections.abc import Sequence
from dataclasses import replace

from deftly.contracts.changes import quote
from deftly.contracts.policy import Shown
from deftly.data.errors import BadInput, NeedsPerson, Unsure
from deftly.data.screen import TYPED_ROLES, Element
from deftly.data.text import literal, stems
from deftly.models import lexicon
from deftly.models.clauses import Clause
from deftly.models.query import Query
from deftly.policies.steps.reading import read_step
from deftly.policies.steps.scene import Scene, is_query

_HEADED = re.compile(r"(?i)^\W*(?:your |the )?(?:task|instructions?|goal|to do|step \d+)\s*[:.–-]\s*")
_POLITE = re.compile(r"(?i)^(?:to [^,]{3,40}, |please,? |now,? |first,? )+")
_SENTENCE_END = re.compile(r"(?<=[a-z\"”)][.!?]) (?=[A-Z])")
_ACTING = frozenset(
    {"click", "double", "right", "tick", "untick", "set", "search", "submit", "clear", "press", "drag", "hover"}
)
LONGEST_INSTRUCTION = 400
CLEAR_LEAD = 0.5
FORM_REACH = 30


def task_on(scene: Scene, names: Sequence[str], may_lack_values: bool) -> Shown:
    """`names` are those of the user's variables and secrets, which may fill a form."""
    found: list[tuple[float, Shown, list[str]]] = []
    for element in scene.screen.elements:
        if element.role in ("text", "heading", "link", "item") and "label" not in element.states:
            scene.memory.instruction = element.name
            found += filter(None, [_instruction(scene, element, names)])
    scene.memory.instruction = ""
    found.sort(key=lambda each: -each[0])
    if not found:
        raise Unsure("The screen shows no instruction that can be followed. Give the task in words.")
    if found[1:] and found[0][0] - found[1][0] < CLEAR_LEAD and found[0][1].steps != found[1][1].steps:
        raise Unsure(
            f"The screen says both {quote(found[0][1].text)} and {quote(found[1][1].text)}. Give the task in words."
        )
    _, shown, lacking = found[0]
    if lacking and not may_lack_values:
        options = " ".join(f"--secret {name.upper()}" if "pass" in name else f"--var {name}=…" for name in lacking)
        raise NeedsPerson(f"The screen says {quote(shown.text)}, and its form needs values. Give {options}.")
    scene.memory.instruction = shown.text
    return shown


def _instruction(scene: Scene, element: Element, names: Sequence[str]) -> tuple[float, Shown, list[str]] | None:
    """How surely it is the task, what it comes to, and the values that it lacks."""
    text = _HEADED.sub("", element.name)
    sentences = [_POLITE.sub("", each) for each in _SENTENCE_END.split(text)]
    orders = [each for each in sentences if literal(each)[:1] and literal(each)[0] in lexicon.COMMANDS]
    if not orders or len(text) > LONGEST_INSTRUCTION or (element.is_control and len(text.split()) < 4):
        return None
    weight = 2 * (text != element.name) + (element.role == "heading") - element.is_control
    try:
        clauses = read_step(scene.model, orders[0], "do")
    except (Unsure, BadInput):
        clauses = ()
    says_how = bool(clauses) and (any(each.values for each in clauses) or literal(orders[0])[0] in lexicon.GESTURES)
    if says_how and _is_doable(scene, clauses[0]):
        return weight + 3, Shown(element.name, [scene.hands.as_plain_text(each) for each in orders]), []
    if form := _form_under(scene, element, orders[0]):
        steps, lacking = _filling(scene, *form, names)
        return weight + 1.5, Shown(element.name, steps), lacking
    if clauses and len(text.split()) > 2 and _is_doable(scene, clauses[0]):
        return weight, Shown(element.name, [scene.hands.as_plain_text(each) for each in orders]), []
    return None


def _is_doable(scene: Scene, clause: Clause) -> bool:
    if clause.verb not in _ACTING:
        return False
    match = scene.rank(scene.query(clause)).sure
    has_field = any(each.role in TYPED_ROLES for each in scene.screen.elements)
    return bool(match and match.element.name != scene.memory.instruction) or (bool(clause.values) and has_field)


def _form_under(scene: Scene, heading: Element, order: str) -> tuple[list[Element], Element] | None:
    """The fields after an instruction, and the button that ends them."""
    place = scene.screen.places[heading.ref]
    after = scene.screen.elements[place + 1 : place + FORM_REACH]
    first = next((at for at, each in enumerate(after) if each.role in TYPED_ROLES and not is_query(each)), FORM_REACH)
    buttons = [each for each in after[first:] if each.role == "button" and "icon" not in each.states]
    if not buttons or any(each.role == "heading" for each in after[:first]):
        return None
    said = set(stems(order))
    named = [each for each in buttons if set(stems(each.name)) - lexicon.FILLERS <= said]
    going_on = [each for each in buttons if not lexicon.BACKING_OUT & set(literal(each.name))]
    if not (button := next(iter(named or going_on), None)):
        return None
    return [each for each in after[first : after.index(button)] if each.role in TYPED_ROLES], button


def _filling(scene: Scene, fields: list[Element], button: Element, names: Sequence[str]) -> tuple[list[str], list[str]]:
    given = {}
    for name in names:
        words = name.replace("_", " ").lower()
        exact = [each for each in fields if set(stems(each.name)) and set(stems(each.name)) <= set(stems(words))]
        match = scene.rank(replace(Query("field", words), text=words)).sure
        if field := exact[0] if len(exact) == 1 else match and match.element:
            given[field.ref] = name
    steps, lacking = [], []
    for field in fields:
        if field.ref not in given and (field.value or "optional" in literal(field.name)):
            continue
        if field.ref not in given:
            lacking.append("_".join(literal(field.name)[:3]) or "value")
        value = f"{{{given[field.ref]}}}" if field.ref in given else f"\\{{{lacking[-1]}}}"
        steps.append(f'Type "{value}" into the {_named(scene, field)} field')
    return [*steps, f"Click the {_named(scene, button)} button"], lacking


def _named(scene: Scene, element: Element) -> str:
    return scene.hands.as_plain_text('"' + element.name.replace('"', " ") + '"') if element.name else ""
