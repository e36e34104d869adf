"""Clauses that claim something of the screen. A claim passes only on what is seen."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from deftly.contracts.changes import quote
from deftly.data.errors import CheckFailed, Unsure
from deftly.data.screen import FIELD_ROLES, TOGGLE_ROLES, Element, Group
from deftly.data.text import find_run, literal, mentions, stems
from deftly.models import lexicon
from deftly.models.clauses import Clause
from deftly.models.matching import Phrase
from deftly.policies.steps import answering
from deftly.policies.steps.filling import SWITCHED
from deftly.policies.steps.messages import messages_on, tone_of, wanted_tones
from deftly.policies.steps.predicates import ORDER, predicate_of, tells_of
from deftly.policies.steps.scene import NAMED_CANDIDATES, PATIENCE_SECONDS, Scene, is_query

WAIT_SECONDS = 30
SURELY_ABSENT = 0.7
_NEGATIONS = frozenset({"not", "no", "non", "never", "t", "cannot", "un"})
_PARTIAL = re.compile(r"(?i)\b(contain|includ|mention|start|begin|end|say|show|ha[sv]e?\b)")
_BESIDE = re.compile(r"(?i)\b(above|below|beneath|under|over|beside) the\b")
_STATES = {
    **dict.fromkeys(("ticked", "checked", "on", "selected", "chosen", "active", "set", "marked"), ("checked", True)),
    **dict.fromkeys(("unticked", "unchecked", "off", "unselected", "deselected", "inactive"), ("checked", False)),
    **dict.fromkeys(("disabled", "greyed", "grayed", "locked"), ("disabled", True)),
    **dict.fromkeys(("enabled", "clickable", "available", "editable"), ("disabled", False)),
    **dict.fromkeys(("expanded", "open", "opened"), ("expanded", True)),
    **dict.fromkeys(("collapsed", "closed"), ("collapsed", True)),
    **dict.fromkeys(("empty", "blank", "cleared"), ("empty", True)),
    **dict.fromkeys(("filled", "populated"), ("empty", False)),
    **dict.fromkeys(("read", "readonly"), ("readonly", True)),
    **dict.fromkeys(("required", "mandatory"), ("required", True)),
    **{"focused": ("focused", True), "focus": ("focused", True), "invalid": ("invalid", True)},
}


class Verdict(NamedTuple):
    """Whether the claim, read without its negation, is true; and what was seen. None means that it can't be told."""

    true: bool | None
    seen: str


def check(scene: Scene, clause: Clause) -> None:
    wanted, waits = not clause.verb.endswith("-not"), clause.verb.startswith("wait")
    verdicts: list[Verdict] = []

    def holds() -> bool:
        values = () if clause.numbers else clause.values
        verdicts[:] = [judge(scene, replace(clause, values=(value,))) for value in values] or [judge(scene, clause)]
        if wanted and (predicate := predicate_of(clause)):
            verdicts[:] = _with_predicate(scene, clause, predicate, verdicts)
        return all(verdict.true == wanted for verdict in verdicts)

    # An error that fades away was still shown, so a negative check is never tried again.
    seconds = WAIT_SECONDS if waits else PATIENCE_SECONDS * wanted
    # What has not loaded, is covered or is not drawn yet is not thereby absent.
    if not wanted and scene.hands.await_change(0, only_if_busy=True):
        scene.refresh()
    name = " ".join(clause.contexts) if lexicon.specific(" ".join(clause.contexts)) else clause.value or clause.target
    if not wanted or clause.numbers or clause.positions:
        scene.require_all()
    elif scene.screen.partial and not holds():
        scene.scan()
    if not waits and (not wanted or not holds()):
        scene.seek(name)
    if not wanted and (unread := next((note for note in scene.screen.beyond if "text not read" in note), "")):
        raise Unsure(f"It can't be told: {unread}.")
    fault = next((note for note in scene.screen.beyond if note.startswith("the server answered")), "")
    if fault and not wanted:
        raise Unsure(f"It can't be told: {fault}.")
    hidden = [each for each in scene.screen.covered if clause.value and mentions(each.name, clause.value)]
    if hidden and not wanted and not set(stems(clause.text)) & lexicon.DIALOG_WORDS:
        raise Unsure(f"It can't be told: {hidden[0]} is behind a dialog.")
    if scene.patiently(holds, seconds, even_if_idle=waits):
        if lexicon.specific(named := " ".join(clause.contexts)) or (clause.values and not clause.target):
            scene.memory.subject = named if lexicon.specific(named) else clause.value
        return
    verdict = next(verdict for verdict in verdicts if verdict.true != wanted)
    nearest = scene.rank(replace(scene.query(clause), target=clause.target or clause.value)).matches[:NAMED_CANDIDATES]
    if verdict.true is None:
        raise Unsure(f"It can't be told: {verdict.seen}.", nearest)
    raise CheckFailed(f"{f'Not so after {WAIT_SECONDS} s' if waits else 'Not so'}: {verdict.seen}.", nearest)


def judge(scene: Scene, clause: Clause) -> Verdict:
    if clause.values and (fact := answering.page_fact(scene, clause)) is not None:
        return Verdict(mentions(fact, clause.value), f"it is {quote(fact)}")
    if clause.numbers and (expected := lexicon.count_in(" ".join(clause.numbers))) is not None:
        stated = clause.text[clause.text.index(clause.numbers[0]) :]
        if len(literal(stated)) > 2 and any(says(each.name, stated) for each in scene.screen.elements):
            return Verdict(True, f"the screen says {quote(stated)}")
        return _count_is(scene, clause, expected)
    if clause.states:
        return _state_is(scene, clause)
    about = clause.target or " ".join(clause.contexts)
    if (tones := wanted_tones(scene.model, about)) and (verdict := _message_is(scene, clause, tones)):
        return verdict
    if not clause.values:
        return _is_there(scene, clause)
    if lexicon.specific(clause.target) or (clause.target and "heading" in stems(clause.target)):
        return _value_is(scene, clause)
    return _text_is_in(scene, replace(clause, contexts=clause.contexts + clause.targets))


def _with_predicate(scene: Scene, clause: Clause, predicate: str, verdicts: list[Verdict]) -> list[Verdict]:
    """That the subject is there doesn't show that it was saved, or is above another."""
    names, elements = clause.targets + clause.values + clause.contexts, scene.screen.elements
    if predicate in ORDER:
        places = [next((at for at, each in enumerate(elements) if mentions(each.name, name)), None) for name in names]
        if len(places) != 2 or places[0] is None or places[1] is None:
            return verdicts if _BESIDE.search(clause.text) else [Verdict(None, "it isn't clear what comes before what")]
        first, second = sorted(names, key=lambda name: places[names.index(name)] or 0)
        return [Verdict((places[1] - places[0]) * ORDER[predicate] > 0, f"{quote(first)} comes before {quote(second)}")]
    told = [
        each.text
        for each in messages_on(scene.screen, scene.model)
        if each.tone != "error" or says(each.text, f"was {predicate}")
    ]
    subject = [word for word in lexicon.specific(" ".join(names)) if word not in scene.layout.page_words]
    if any(tells_of(text, predicate) and set(subject) <= set(stems(text)) for text in told):
        return [Verdict(True, f"a message says {quote(predicate)}")]
    rows = _rows_about(scene, Phrase(" ".join(names), scene.layout))
    if any(tells_of(text, predicate) for text in told) or any(
        says(scene.screen.text_of(row), predicate) for row in rows
    ):
        return verdicts
    return [*verdicts, Verdict(None, f"nothing on the screen says {quote(predicate)}")]


def says(text: str, claim: str) -> bool:
    """The claim's words in a row or, for a short text, all of them in any order. A negation must be in both."""
    have, want = literal(text), literal(claim)
    if not want:
        return claim.strip() in text
    if (at := find_run(want, have)) >= 0:
        return at == 0 or have[at - 1] not in _NEGATIONS or len(have) > 40
    words = set(stems(claim)) - lexicon.FILLERS - {"is", "was", "has", "been", "are", "were", "it"}
    # "2 changed" is not said by "2 of 3 failed, 1 changed", nor "Ada Novak" by "Ada Byrne, Greta Novak".
    loose = any(word.islower() for word in claim.split()) and len(have) <= len(want) + 8
    numbers = {word for word in have if word[-1].isdigit()}
    loose = loose and (numbers <= words or not numbers & words)
    return loose and bool(words) and words <= set(stems(text)) and set(have) & _NEGATIONS <= set(want)


def _message_is(scene: Scene, clause: Clause, tones: tuple[str, ...]) -> Verdict | None:
    messages = messages_on(scene.screen, scene.model)
    seen = (
        f"the screen says {', '.join(quote(each.text) for each in messages[:3])}" if messages else "no message is shown"
    )
    texts = [each.text for each in messages if each.tone in tones]
    if clause.values:
        # A message need not be marked up as one, and then its own words must show its tone.
        plain = (each.name for each in scene.screen.elements if not each.is_control and says(each.name, clause.value))
        texts += [text for text in plain if not scene.screen.groups or tone_of(scene.model, "", text) in tones]
        texts += [each.text for each in messages if each.tone == "neutral"]
        return Verdict(any(says(text, clause.value) for text in texts), seen)
    if "error" in tones and (invalid := next((e for e in scene.screen.elements if "invalid" in e.states), None)):
        texts.append(f"{invalid} is marked invalid")
        seen = seen if messages else texts[-1]
    if about := [word for context in clause.contexts if clause.target for word in lexicon.specific(context)]:
        near = [text for text in texts if set(about) & set(stems(text))] or _messages_beside(scene, clause, texts)
        return Verdict(bool(near) if near or not texts else None, seen)
    if not texts and tones == ("success",) and any(each.tone == "neutral" for each in messages):
        return Verdict(None, f"{seen}, which doesn't clearly read as a success")
    return Verdict(bool(texts), seen) if texts or len(tones) < 3 or messages else None


def _messages_beside(scene: Scene, clause: Clause, texts: list[str]) -> list[str]:
    anchors = Phrase(" ".join(clause.contexts), scene.layout).anchors
    beside = (scene.screen.elements[max(anchor - 1, 0) : anchor + 3] for anchor in anchors)
    return [each.name for elements in beside for each in elements if each.name in texts]


def _count_is(scene: Scene, clause: Clause, expected: int) -> Verdict:
    try:
        found = answering.count(scene, clause)
    except Unsure as doubt:
        if expected == 0 and not scene.layout.lists:
            return Verdict(True, "there is no list")
        return Verdict(None, doubt.cause.rstrip("."))
    return Verdict(found == expected, f"there are {found}")


def _located(scene: Scene, clause: Clause, *wants: str) -> Element | None:
    matches = (scene.rank(replace(scene.query(clause), want=want, value="")).sure for want in wants)
    return next((match.element for match in matches if match), None)


def _state_is(scene: Scene, clause: Clause) -> Verdict:
    state, expected = next((_STATES[word] for word in literal(" ".join(clause.states)) if word in _STATES), ("", True))
    if not state:
        return _value_is(scene, replace(clause, values=clause.states, states=()))
    if state == "empty" and not lexicon.specific(clause.target) and set(stems(clause.text)) & lexicon.LIST_WORDS:
        return _count_is(scene, replace(clause, states=()), 0)
    clause = replace(clause, targets=clause.targets or clause.values)
    first = "toggle" if state == "checked" else "field" if state in ("empty", "readonly", "required") else "click"
    last = scene.screen.get(scene.memory.recent) if not clause.targets and not clause.contexts else None
    element = last or _located(scene, clause, first, "read", "thing")
    if element is None:
        return Verdict(None, f"nothing surely fits {quote(clause.target or clause.text)}")
    shown = answering.value_of(element, clause.target)
    if (
        not element.is_control
        and stems(element.name) == stems(clause.target)
        and scene.screen.group_of(element, "cell")
    ):
        # The target names a record, whose row may spell its state out.
        in_row = _text_is_in(scene, replace(clause, values=clause.states, contexts=clause.targets, targets=()))
        return in_row if in_row.true else Verdict(None, in_row.seen)
    if state == "empty":
        return Verdict((not literal(shown)) == expected, f"{element} holds {quote(shown)}")
    if element.role in TOGGLE_ROLES and clause.states[0].lower() in ("enabled", "disabled"):
        state, expected = "checked", not expected
    if state == "checked" and not element.is_control:
        known = SWITCHED | {word: on for word, (kind, on) in _STATES.items() if kind == "checked"}
        return Verdict(known[shown.lower()] == expected if shown.lower() in known else None, f"it reads {quote(shown)}")
    if state == "checked" and element.role in FIELD_ROLES - TOGGLE_ROLES:
        return Verdict(says(shown, clause.value or clause.target) == expected, f"{element} holds {quote(shown)}")
    if not element.is_control:
        return Verdict(says(shown, clause.states[0]) or None, f"it reads {quote(shown)}")
    has = state in element.states or (state == "checked" and "selected" in element.states)
    return Verdict(has == expected, f"{element} is {'' if has else 'not '}{state}")


def _value_is(scene: Scene, clause: Clause) -> Verdict:
    element = _located(scene, clause, "read")
    names_itself = element and element.role not in FIELD_ROLES and stems(element.name) == stems(clause.target)
    if element is None or names_itself:
        # The target may name a record or a section, and not a field.
        verdict = _text_is_in(scene, replace(clause, contexts=clause.contexts + clause.targets))
        if names_itself:
            return verdict
        return (
            verdict
            if verdict.true or verdict.true is None
            else Verdict(None, f"nothing surely fits {quote(clause.target)}")
        )
    if "password" in element.states:
        return Verdict(None, "a password can't be read")
    shown = answering.value_of(element, clause.target)
    if cell := scene.screen.group_of(element, "cell"):
        shown = shown if _equals(shown, clause.value) or element.role in FIELD_ROLES else scene.screen.text_of(cell)
    partial = (
        _PARTIAL.search(clause.text.replace(clause.value, "")) or len(literal(shown)) > 8 or element.role == "heading"
    )
    true = _equals(shown, clause.value) or (bool(partial) and says(shown, clause.value))
    return Verdict(true, f"{clause.target} is {quote(shown)}")


def _equals(shown: str, expected: str) -> bool:
    """Equal but for case, punctuation, and a unit beside a number."""
    if shown.lower() in SWITCHED and expected.lower() in SWITCHED:
        return SWITCHED[shown.lower()] == SWITCHED[expected.lower()]
    have, want = literal(shown), literal(expected)
    signs = [set(re.findall(r"[$€£¥%]", text)) for text in (shown, expected)]
    if all(signs) and signs[0] != signs[1]:
        return False
    numbers = [[word for word in words if word[-1].isdigit()] for words in (have, want)]
    with_unit = numbers[0] == numbers[1] and len(numbers[0]) == 1 == min(len(have), len(want)) and len(have + want) <= 3
    return (have == want and (bool(have) or shown.strip() == expected.strip())) or with_unit


def _is_there(scene: Scene, clause: Clause) -> Verdict:
    if not lexicon.specific(clause.target):
        words = set(stems(clause.target))
        if named := next((context for context in clause.contexts if lexicon.specific(context)), None):
            if words <= lexicon.CONTAINER_WORDS | lexicon.FILLERS:
                return _text_is_in(
                    scene, replace(clause, values=(" ".join(lexicon.specific(named)),), contexts=clause.targets)
                )
        elif words & lexicon.DIALOG_WORDS:
            shown = any(group.kind == "dialog" for group in scene.screen.groups)
            return Verdict(shown, f"{'a' if shown else 'no'} dialog is open")
        elif clause.pronouns and clause.subject:
            return _text_is_in(
                scene, replace(clause, values=(clause.subject,), contexts=clause.contexts + clause.targets)
            )
        elif words & (lexicon.LIST_WORDS | lexicon.RECORD_WORDS):
            return Verdict(bool(scene.layout.lists), f"there is {'a' if scene.layout.lists else 'no'} list")
        elif not words:
            return Verdict(None, "the step doesn't say what to look for")
    if set(stems(clause.target)) & lexicon.PAGE_WORDS and not set(stems(clause.target)) & lexicon.KIND_ROLES.keys():
        return _page_is(scene, " ".join(clause.targets + clause.contexts))
    ranking = scene.rank(replace(scene.query(clause), want="thing"))
    phrase = Phrase(" ".join(lexicon.specific(" ".join(clause.contexts))), scene.layout)
    if lexicon.specific(" ".join(clause.contexts)) and phrase.share(phrase.page_hits) <= 0.9:
        # What the ranker likes in another row or section says nothing of this one.
        places = {place for span in _spans_about(scene, phrase) for place in span}
        if not places and (clause.verb.endswith("-not") or not ranking.sure):
            return Verdict(None, f"nothing on the screen fits {quote(' '.join(clause.contexts))}")
        if places and ranking.matches and scene.screen.places[ranking.matches[0].element.ref] not in places:
            return _text_is_in(scene, replace(clause, values=(" ".join(lexicon.specific(clause.target)),)))
    if ranking.absent < 1 - SURELY_ABSENT:
        return Verdict(True, f"{ranking.matches[0].element} is shown")
    literally = not clause.contexts and any(mentions(each.name, clause.target) for each in scene.screen.elements)
    if literally or ranking.absent < SURELY_ABSENT:
        return Verdict(True if literally else None, f"something like {quote(clause.target)} is shown")
    return Verdict(False, f"nothing fits {quote(clause.target)}")


def _page_is(scene: Scene, name: str) -> Verdict:
    """A link to a page is not that page, so only the title, headings and address count."""
    words = set(lexicon.specific(name))
    titles = [scene.screen.title, *(each.name for each in scene.screen.elements if each.role == "heading")][:7]
    vectors = scene.model.encoder.embed([" ".join(lexicon.specific(name)), *(title or "-" for title in titles)])
    joined = "".join(scene.layout.page_words)
    alike = not any(map(str.isdigit, name)) and (vectors[1:] @ vectors[0]).max() > 0.8
    return Verdict(
        bool(
            words <= set(scene.layout.page_words)
            or ("".join(lexicon.specific(name)) in joined and len(words) == 1 and len(name) > 9)
            or alike
        ),
        f"the page is {quote(scene.screen.title)}",
    )


def _text_is_in(scene: Scene, clause: Clause) -> Verdict:
    layout, context = scene.layout, " ".join(clause.contexts)
    words, ordinal = set(stems(context)), lexicon.ordinal_in(" ".join(clause.positions))
    if _BESIDE.search(clause.text.replace(clause.value, "")):
        # "Above the table" is anywhere but in it.
        words -= lexicon.LIST_WORDS
    rows = [row for rows in layout.lists for row in rows]
    everything = range(len(layout.elements))
    named = lexicon.specific(context) or (lexicon.specific(clause.subject) if clause.pronouns else ())
    phrase = Phrase(" ".join(named), layout)
    about_page = phrase.share(phrase.page_hits) > 0.9
    spans: list[Iterable[int]]
    if ordinal and layout.lists and abs(ordinal) <= len(layout.lists[0]) and not words & lexicon.PAGE_WORDS:
        spans = [layout.lists[0][ordinal - (ordinal > 0)].span]
    elif named and not about_page:
        spans = _spans_about(scene, phrase)
        if not spans:
            return Verdict(None, f"nothing on the screen fits {quote(context or clause.subject)}")
    elif words & (lexicon.LIST_WORDS | lexicon.RECORD_WORDS) and any(layout.columns):
        spans = [row.span for row in rows if any(layout.columns[row.start : row.end])]
    elif words & lexicon.LIST_WORDS:
        listed = (at for at in everything if not layout.kinds[at] & {"message", "navigation"})
        spans = [[at for at in listed if layout.elements[at].role != "heading"]]
    elif words & lexicon.DIALOG_WORDS:
        spans = [group.span for group in scene.screen.groups if group.kind == "dialog"]
    else:
        spans = [everything]
    negative = clause.verb.endswith("-not")
    for span in spans:
        elements = [layout.elements[at] for at in span if not (negative and _only_echoes(scene, at, clause.value))]
        texts = [f"{each.name} {'' if is_query(each) else each.value}" for each in elements]
        found = next((text for text in texts if says(text, clause.value)), None)
        crosses = not any(mentions(text, clause.value) for text in texts) and mentions(" ".join(texts), clause.value)
        if found or crosses or (negative and len(spans) == 1 and not named and mentions(" ".join(texts), clause.value)):
            return Verdict(True, f"the screen shows {quote((found or clause.value).strip())}")
        if named and not about_page and (flag := _flag_named(scene, span, clause.value)) is not None:
            return Verdict(flag, f"{clause.value} is {'on' if flag else 'off'} there")
    # "Order 1041" is the row of 1041 on the page of orders.
    if not named and not ordinal and not words & lexicon.DIALOG_WORDS and any(layout.columns):
        for row in _rows_about(scene, Phrase(clause.value, layout)):
            if set(stems(clause.value)) <= {*stems(scene.screen.text_of(row)), *layout.page_words}:
                return Verdict(True, f"the screen shows {quote(scene.screen.text_of(row))}")
    where = f" in {quote(context)}" if context else ""
    return Verdict(False, f"{quote(clause.value)} is not shown{where}")


def _flag_named(scene: Scene, span: Iterable[int], name: str) -> bool | None:
    """ "Ada is active" may be a yes or no in the column Active."""
    layout = scene.layout
    cells = (layout.elements[at] for at in span if mentions(layout.columns[at], name))
    return next((SWITCHED[text] for each in cells if (text := answering.value_of(each, "").lower()) in SWITCHED), None)


def _rows_about(scene: Scene, phrase: Phrase) -> list[Group]:
    layout, fitting = scene.layout, []
    for row in {row for row in layout.rows if row}:
        hits = phrase.hits_in(row)
        whole = phrase.share(hits.clip(phrase.page_hits)) > 0.85 and not phrase.lacks_number(hits)
        if hits.any() and whole and "message" not in layout.kinds[row.start]:
            fitting.append((phrase.fit_between(row.start, row.end), row))
    best = max((fit for fit, _ in fitting), default=0)
    return [row for fit, row in fitting if fit >= best - 0.05]


def _spans_about(scene: Scene, phrase: Phrase) -> list[Iterable[int]]:
    """The rows or sections that the phrase names, the best fitting only."""
    layout, elements = scene.layout, scene.layout.elements
    spans: list[Iterable[int]] = [row.span for row in _rows_about(scene, phrase)]
    titled = [at for at in phrase.anchors if phrase.cover(layout.contents[at])[0] > 0.85]
    spans += [
        [at for at in range(len(elements)) if layout.headings[at] == title]
        for title in titled
        if title in layout.headings
    ]
    if not spans and titled and not any(layout.columns):
        return [range(len(elements))]
    return spans


def _only_echoes(scene: Scene, place: int, value: str) -> bool:
    """ "Bob was deleted" doesn't mean that Bob is still there."""
    group = next((each for each in scene.screen.paths[place] if each.kind == "message"), None)
    if group is None:
        return False
    text = scene.screen.text_of(group)
    return tone_of(scene.model, group.name, text) == "success" and scene.model.tones(value)["success"] < 0.3
