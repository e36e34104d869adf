"""Accept or refuse the model's reading of a step, before anything is done."""

import re
from dataclasses import replace

from deftly.contracts.changes import quote
from deftly.contracts.policy import Mode
from deftly.data.errors import Unsure
from deftly.data.screen import Screen
from deftly.data.text import literal
from deftly.models import lexicon
from deftly.models.clauses import VERBS, Clause
from deftly.models.step_model import StepModel
from deftly.policies.steps.browsing import as_upload
from deftly.policies.steps.pointing import keys_of
from deftly.policies.steps.predicates import GONE, predicate_of, untagged_words

SURE_VERB = 0.4
_VERBS_OF_MODE = {"do": VERBS, "read": ("ask", "count"), "check": ("check", "check-not")}
# A bare "order 1042 is shipped" would be read as an order to make it so.
_OPENING_OF_MODE = {"do": "", "read": "Tell me ", "check": "Check that "}
_HAS_OPENING = re.compile(
    r"(?i)(check|verify|assert|ensure|confirm|expect|make sure|wh[aoie]\w*|how|read|tell|count|is|are|does)\b"
)
# An order that is misread as a question or a pause would be skipped and called done, so these must show what they are.
_CUE_OF_VERB = {
    "ask": re.compile(
        r"(?i)\?|\b(wh\w+|how|tell|read|get|give|show|report|note|print|find|look|see|check|copy|return"
        r"|extract|say|state|know|need|want|fetch|grab|quote|list|name|write down|jot)\b"
    ),
    "wait": re.compile(r"(?i)\b(wait\w*|pause|let|until|till|give|hold|hang|allow|sleep|once|when|after)\b"),
}
_GESTURE = re.compile(
    r"(?i)\W*(?:(?:and|then|now|also|please|next)\W+)*"
    r"(?:(?:double|right)\W)?(click|tap|press|hit|type|enter|fill|tick|untick|check|uncheck|select|choose|pick|open|go)\b"
)
_JUDGEMENT = re.compile(
    r"(?i)\b(most|least|fewest|best|worst|every|each|(?!forest|inter|req|cont|sugg|harv|manif)\w{3,}est)\b"
)
_CHOOSING = re.compile(
    r"(?i)(?:[^,]+,)?\W*(?:(?:and|then|now|also|please)\W+)*(select|pick|choose)\b(?!.*\b(a|an|any|some\w*)\b)"
)
_DRAGGED = re.compile(r"(?i)(.+) (?:to|onto|into|above|below|before|after) (?:the )?(.+)")
_SAME_AGAIN = re.compile(r"(?i)\b(?:that|the same) [\w ]+ (?:again|once more|a second time)\W*$")
_PLAIN_VERBS = frozenset({"ask", "count", "wait", "wait-not", "scroll", "hover", "press", "back", "reload", "with"})
_FORBIDS = re.compile(r"\b(don t|dont|do not|never|must not|shouldn t|avoid)\b(?! forget)")
_MAY_NEGATE = frozenset({"untick", "check", "check-not", "wait", "wait-not", "ask", "count"})
_JOINT = re.compile(r",? (?:and|or|nor) |, ")
_NEEDS_VALUE = frozenset({"set", "with", "append", "search", "drag"})


def read_step(model: StepModel, step: str, mode: Mode) -> tuple[Clause, ...]:
    text = step if _HAS_OPENING.match(step) else _OPENING_OF_MODE[mode] + step
    clauses = model.read(text, _VERBS_OF_MODE[mode] + ("goal",) * (mode == "check"))
    accepted: list[Clause] = []
    for place, clause in enumerate(clauses):
        follows_submit = bool(accepted) and accepted[-1].verb in ("submit", "with")
        has_values = any(each.verb == "with" for each in clauses[place + 1 : place + 2])
        if place and clause.verb != "goal" and clause == Clause(clause.verb, clause.text):
            # A short clause can be lost beside a long one, and is plainer alone.
            alone = model.read(re.sub(r"(?i)^(?:(?:and|then|&)\W+)+", "", clause.text), _VERBS_OF_MODE[mode])
            clause = alone[0] if len(alone) == 1 and alone[0].targets else clause
        if mode != "do":
            clause = replace(clause, contexts=clause.contexts + clause.menus, menus=())
        accepted += _mended(as_upload(clause), follows_submit, has_values)
    for place, clause in enumerate(accepted):
        follows_its_like = mode != "do" or (place > 0 and accepted[place - 1].verb == clause.verb)
        _require_whole(clause, quote(clause.text) if len(accepted) > 1 else "It", follows_its_like)
    return tuple(accepted)


def is_plainly_a_step(clause: Clause) -> bool:
    return clause.confidence > 0.9 and bool(_GESTURE.match(clause.text) or clause.values or clause.text.endswith("?"))


def is_bare_statement(clause: Clause) -> bool:
    """ "The quantity is 6" has no word that makes it a check. Of a field, it gives the value."""
    if clause.verb != "check" or len(clause.values) != 1:
        return False
    said = rf"(?i)(the|her|his|its|their|my) {re.escape(clause.target)} is \W?{re.escape(clause.value)}\W*"
    return bool(re.fullmatch(said, clause.text))


def says_how(clause: Clause, alone_on: Screen | None) -> bool:
    """ "Delete Bob" may be one click among steps. As a whole task, it is done only when Bob is gone."""
    if _JUDGEMENT.search(re.sub(r'"[^"]*"|“[^”]*”', "", clause.text.replace(clause.value or "\0", ""))):
        return False
    if alone_on is None or clause.verb in _PLAIN_VERBS:
        return True
    if clause.verb.startswith("check"):
        return is_claim(clause)
    if clause.verb == "submit":
        return bool(re.match(r"(?i)\W*(please )?(sign|log) ?(in|on)\b", clause.text))
    if _GESTURE.match(clause.text):
        return not re.match(r"(?i)open an? ", clause.text)
    if clause.verb == "click":
        said = lexicon.specific(clause.text)
        return any(each.is_control and lexicon.specific(each.name) == said for each in alone_on.elements)
    return not clause.contexts and len(literal(clause.text.replace(clause.value, ""))) <= 5 and "'s " not in clause.text


def is_claim(clause: Clause) -> bool:
    """ "Ada should be an admin" may be a wish."""
    return bool(re.search(r"(?i)\b(check|verify|assert|confirm|expect)\b", clause.text))


def _mended(clause: Clause, follows_submit: bool, has_values: bool) -> list[Clause]:
    """Settle readings that contradict themselves, where only one meaning is left."""
    match clause.verb:
        case "with" if not follows_submit:
            clause = replace(clause, verb="set")
        case "set" | "with" if len(clause.targets) == len(clause.values) > 1:
            pairs = zip(clause.targets, clause.values, strict=True)
            return [replace(clause, targets=(target,), values=(value,)) for target, value in pairs]
        case "submit" if clause.values:
            return [replace(clause, values=()), *(Clause("with", value, values=(value,)) for value in clause.values)]
        case "submit" if not has_values:
            clause = replace(clause, verb="click")
        case "set" if not clause.values and _CHOOSING.match(clause.text):
            clause = replace(clause, verb="click")
        case "drag" if not clause.values and (found := _DRAGGED.fullmatch(clause.target)):
            clause = replace(clause, targets=(found[1],), values=(found[2],))
        case "check" | "wait" if predicate_of(clause) in GONE:
            clause = replace(clause, verb=f"{clause.verb}-not")
        case "check" | "check-not" if len(clause.values) == 1 and _lists_several(clause):
            clause = replace(clause, values=tuple(_JOINT.split(clause.value)))
        case "click" if not clause.contexts and _SAME_AGAIN.search(clause.text):
            clause = replace(clause, verb="again", targets=(), positions=())
        case "click" if clause.loose[:1] in (("Start",), ("Begin",)) and re.match(r"\w+ing\b", clause.target):
            clause = replace(clause, loose=clause.loose[1:])
        case "click" if clause.menus and not clause.targets and clause.loose and re.search(r"[>→›»]", clause.text):
            clause = replace(clause, targets=(" ".join(clause.loose),), loose=())
        case "click" if has_values:
            clause = replace(clause, verb="submit")
        case "click" if clause.values and not clause.targets:
            clause = replace(clause, targets=clause.values, values=())
        case "click" if clause.values:
            clause = replace(clause, contexts=clause.contexts + clause.values, values=())
        case "press" if not keys_of(clause):
            clause = replace(clause, verb="click", targets=clause.values or clause.targets, values=())
        case "goto" if not re.search(r"[/.:]", clause.value or clause.target):
            clause = replace(clause, verb="click", targets=clause.values or clause.targets, values=())
        case "back" if lexicon.specific(clause.target) not in ((), ("previous",), ("last",), ("browser",), ("back",)):
            clause = replace(clause, verb="click")
    if clause.verb == "click" and not clause.targets and clause.menus:
        clause = replace(clause, targets=clause.menus[-1:], menus=clause.menus[:-1])
    if clause.loose and clause.verb not in _NEEDS_VALUE | {"press", "wait", "goal"}:
        if clause.verb.startswith("check"):
            clause = replace(clause, values=clause.values + clause.loose, loose=())
        else:
            clause = replace(clause, contexts=clause.contexts + clause.loose, loose=())
    return [clause]


def _lists_several(clause: Clause) -> bool:
    is_quoted = any(f"{mark}{clause.value}" in clause.text for mark in "\"'“‘")
    return not is_quoted and bool(re.search(r"(?i)\b(both|all|neither|are|aren['’]t)\b", clause.text))


def _require_whole(clause: Clause, it: str, follows_its_like: bool) -> None:
    if clause.verb == "goal":
        raise Unsure(f"{it} needs planning or judgement. Give it as single steps.")
    if clause.verb not in _MAY_NEGATE and _FORBIDS.search(" ".join(untagged_words(clause))):
        raise Unsure(f"{it} says what not to do. Leave it out, or write it as a check.")
    cue = _CUE_OF_VERB.get(clause.verb)
    if clause.confidence < SURE_VERB or (cue and not cue.search(clause.text) and not follows_its_like):
        raise Unsure(f"{it} doesn't clearly say what to do. Begin with a verb, such as click, type or check.")
    if clause.verb in _NEEDS_VALUE and not clause.values:
        raise Unsure(f"{it} gives no value that can be made out. Put the value in quotation marks.")
    if clause.verb in _NEEDS_VALUE and clause.loose:
        raise Unsure(f"It isn't clear what {quote(clause.loose[0])} is for. Put the value in quotation marks.")
