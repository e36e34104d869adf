"""Read a step into clauses, and give each to the code that knows its mechanics."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from deftly.contracts.changes import quote
from deftly.contracts.policy import Hands, Kind, Mode, Shown
from deftly.data import actions
from deftly.data.errors import ActionFailed, BadInput, StaleRef, Unsure
from deftly.data.recordings import Target
from deftly.data.results import Match, Step
from deftly.data.screen import FIELD_ROLES, Element, Screen
from deftly.data.text import find_run, literal
from deftly.models import lexicon
from deftly.models.clauses import PARTS, Clause
from deftly.models.layout import Layout
from deftly.models.query import Query, query_of
from deftly.models.step_model import StepModel, shared_model
from deftly.policies.steps import answering, browsing, checking, filling, instructions, pointing, targets
from deftly.policies.steps.messages import reports_done, tone_of, wanted_tones
from deftly.policies.steps.reading import is_bare_statement, is_claim, is_plainly_a_step, read_step, says_how
from deftly.policies.steps.scene import Memory, Scene

STALE_TRIES = 3
_LOOKING = frozenset({"check", "check-not", "wait", "wait-not", "ask", "count"})
_MECHANICS: dict[str, Callable[[Scene, Clause], object]] = {
    **dict.fromkeys(("click", "double", "right"), pointing.click),
    **dict.fromkeys(("goto", "back", "forward", "reload"), pointing.travel),
    **dict.fromkeys(("check", "check-not", "wait", "wait-not"), checking.check),
    **dict.fromkeys(("tick", "untick"), filling.tick),
    **dict.fromkeys(("append", "clear"), filling.edit),
    "upload": browsing.upload,
    "hover": pointing.hover,
    "press": pointing.press_keys,
    "scroll": pointing.scroll,
    "drag": pointing.drag,
    "set": filling.set_value,
    "search": filling.search,
    "ask": answering.answer,
    "count": answering.count,
}


class StepPolicy:
    def __init__(self, model: StepModel | None = None) -> None:
        self._model = model or shared_model()
        self._memory = Memory()
        self._read = lru_cache(256)(lambda step, mode: read_step(self._model, step, mode))

    def private_values(self, step: str) -> list[str]:
        clauses = self._model.read(step)
        return [
            value
            for place, each in enumerate(clauses)
            if self._is_password(each, clauses[:place])
            for value in each.values
        ]

    def _is_password(self, clause: Clause, earlier: Sequence[Clause]) -> bool:
        if clause.verb not in ("set", "with"):
            return False
        if not clause.target:
            return clause.verb == "with" and bool(earlier) and earlier[-1].verb == "with"
        return bool({"password", "passcode", "passphrase", "pin", "pw", "pwd", "pass"} & set(literal(clause.target)))

    def preview(self, step: str, mode: Mode) -> None:
        self._read(step, mode)

    def carry_out(self, step: str, mode: Mode, hands: Hands, following: Sequence[str]) -> str | None:
        scene, answers = self.scene(hands), []
        clauses = [_expanded(clause, hands) for clause in self._read(step, mode)]
        while clauses:
            clause, made = self._take(scene, clauses, mode), len(scene.steps)
            before = scene.screen
            if _looks(clause) and any(step.is_planned for step in hands.steps):
                raise Unsure("A picture can't show what follows an action, so this can't be told.")
            if action := browsing.tab_action(scene, clause):
                scene.act(action)
            elif clause.verb == "submit":
                values = []
                while clauses and clauses[0].verb == "with":
                    values.append(clauses.pop(0))
                filling.submit(scene, pointing.open_menus(scene, clause), values)
            elif _only_pauses(clause):
                scene.act(actions.Wait())
            elif (found := _with_fresh_refs(scene, clause)) is not None:
                answers.append(str(found))
            self._memory.clause, about = clause, clause.subject * bool(clause.pronouns)
            if _looks(clause):
                hands.mark("look", about)
            elif lexicon.ordinal_in(" ".join(clause.positions)) and clause.verb != "scroll" and _in_list(scene, before):
                hands.mark("position", about)
            upcoming = clauses or [each for text in following for each in self._read(text, mode)]
            # "Try to save" is done even if the app says no.
            if not {"try", "attempt"} & set(literal(clause.text)[:3]) or any(each.fault for each in scene.steps[made:]):
                self._require_acceptance(scene, made, upcoming[0] if upcoming else None)
        return "; ".join(answers) if answers else None

    def rank(self, text: str, screen: Screen) -> list[Match]:
        """A text may be a description or a whole step, so the surer of the two readings stands."""
        layout = Layout(screen)
        clauses = [each for each in self._model.read(text) if each.targets or each.values or each.positions]
        clause = next((each for each in clauses if each.verb != "submit" or len(clauses) == 1), None)
        if clause:
            if clause.verb.startswith("check") and not clause.target:
                clause = replace(clause, verb="hover", targets=clause.values, values=())
            query = query_of(clause, self._memory.recent)
            ranking = self._model.rank(query, layout)
            if ranking.absent > 0.5 and (tap := pointing.as_tap(clause)):
                ranking = self._model.rank(query_of(tap), layout)
            if clause.verb == "scroll" and (region := pointing.scrolled_by(clause, screen)):
                return [Match(region, 1.0), *(each for each in ranking.matches if each.element != region)]
            if ranking.matches and (ranking.absent < 0.5 or is_plainly_a_step(clause)):
                return ranking.matches
        plain = self._model.rank(Query("click", text, text=text), layout)
        return ranking.matches if clause and ranking.matches and ranking.absent <= plain.absent + 0.2 else plain.matches

    def rows(self, names: Sequence[str], hands: Hands, screen: Screen) -> list[list[str]]:
        return answering.columns(self._model, Layout(screen), names)

    def scene(self, hands: Hands) -> Scene:
        return Scene(self._model, hands, self._memory)

    def take_up(self, step: str, mode: Mode, hands: Hands) -> str | None:
        raise Unsure("It needs planning. Name a model with --model.")

    def task_on(self, hands: Hands, may_lack_values: bool) -> Shown:
        scene = self.scene(hands)
        if any("opaque" in each.states for each in scene.screen.elements):
            scene.scan()
        return instructions.task_on(scene, hands.names, may_lack_values)

    def look_again(self, step: str, mode: Mode, nth: int, count: int, about: str, hands: Hands) -> str | None:
        """Only the step's nth check or question, since a recording holds its actions."""
        clauses = [_expanded(each, hands) for each in self._read(step, mode) if _looks(each)]
        if len(clauses) > count:
            # Such a statement was recorded as the action that gave its field the value.
            clauses = [each for each in clauses if not is_bare_statement(each)]
        if len(clauses) != count:
            raise Unsure("The recording's `look` lines don't match the step's checks and questions.")
        found = _with_fresh_refs(self.scene(hands), replace(clauses[nth], subject=about))
        hands.mark("look", about)
        return None if found is None else str(found)

    def describe(self, element: Element, screen: Screen, words: str) -> Target:
        return targets.describe(self._model, element, screen, words)

    def perform(self, action: actions.Action, hands: Hands, scene: Scene | None = None) -> Step:
        scene = scene or self.scene(hands)
        made = len(scene.steps)
        if isinstance(action, actions.Click) and (element := scene.screen.get(action.ref)):
            pointing.press(scene, Match(element, 1.0))
        elif isinstance(action, actions.DoubleClick | actions.RightClick | actions.Drag):
            scene.act_with_effect(action)
        else:
            scene.act(action)
        self._require_acceptance(scene, made, None)
        return scene.steps[-1]

    def is_literal(self, step: str, mode: Mode, alone_on: Screen | None) -> bool:
        try:
            return all(says_how(clause, alone_on) for clause in self._read(step, mode))
        except (Unsure, BadInput):
            return False

    def is_single(self, step: str) -> bool:
        first, *others = self._read(step, "do")
        return (
            not others
            and not first.menus
            and len(first.values) < 2
            and first.verb not in {"search", "submit", *_LOOKING}
        )

    def kind_of(self, step: str) -> Kind:
        clauses = self._model.read(step)
        verbs = {clause.verb.removesuffix("-not") for clause in clauses}
        if verbs == {"check"} and is_claim(clauses[0]):
            return "check"
        return "question" if verbs <= {"ask", "count"} else "order"

    def was_accepted(self, step: Step) -> bool:
        tones = {tone_of(self._model, styled, text) for styled, text in step.messages}
        return "success" in tones and "error" not in tones

    def refusal_in(self, step: Step) -> str:
        return " ".join(self._errors_in(step)) or step.fault

    def _errors_in(self, step: Step) -> list[str]:
        sends = isinstance(step.action, actions.Press | actions.Upload) or (
            isinstance(step.action, actions.Click) and step.element is not None and step.element.role != "link"
        )
        pressed = step.element.name if step.element else ""
        messages = ((styled, text) for styled, text in step.messages if styled or not reports_done(text, pressed))
        return [text for styled, text in messages if sends and tone_of(self._model, styled, text) == "error"]

    def _take(self, scene: Scene, clauses: list[Clause], mode: Mode) -> Clause:
        """The next clause, with what it points back at filled in."""
        clause = clauses.pop(0)
        if clause.verb == "again":
            if (last := self._memory.clause) is None or last.verb == "submit":
                raise Unsure("There is no single earlier action to do again.")
            clause = replace(
                last,
                targets=clause.targets or last.targets,
                values=clause.values or last.values,
                contexts=clause.contexts or last.contexts,
                positions=clause.positions or last.positions,
                text=clause.text if clause.targets else last.text,
            )
        elif mode == "do" and is_bare_statement(clause) and _is_editable(scene, clause):
            clause = replace(clause, verb="set")
        elif (
            (tap := pointing.as_tap(clause))
            and not scene.rank(scene.query(clause)).sure
            and scene.rank(scene.query(tap)).sure
        ):
            clause = tap
        elif clause.verb == "click" and clauses and (label := _label_across(scene, clause, clauses[0])):
            clause = replace(clause, targets=(label,), text=f"{clause.text} {clauses.pop(0).text}")
        return replace(clause, subject=self._memory.subject)

    def _require_acceptance(self, scene: Scene, made: int, upcoming: Clause | None) -> None:
        """An action that the app refuses is not done, unless the user goes on to look at the refusal."""
        for step in scene.steps[made:]:
            errors = self._errors_in(step)
            if (errors or step.fault) and not (upcoming and self._looks_at_refusal(scene, upcoming, errors)):
                raise ActionFailed(
                    f"The app answered {quote(' '.join(errors))}." if errors else f"It was tried, but {step.fault}."
                )

    def _looks_at_refusal(self, scene: Scene, clause: Clause, errors: list[str]) -> bool:
        if clause.verb not in ("check", "wait", "ask"):
            return False
        said = " ".join(errors) or " ".join(element.name for element in scene.screen.elements[:8])
        tones = wanted_tones(self._model, clause.target or " ".join(clause.contexts))
        return "error" in tones or any(checking.says(said, value) for value in clause.values)


def _with_fresh_refs(scene: Scene, clause: Clause) -> object:
    """A list may reuse its rows as it scrolls. Nothing has been done to a stale ref, so it is found again."""
    made = len(scene.steps)
    for _ in range(STALE_TRIES):
        try:
            return _MECHANICS[clause.verb](scene, pointing.open_menus(scene, clause))
        except StaleRef as stale:
            if any(not step.reason for step in scene.steps[made:]):
                raise
            scene.refresh()
            last = stale
    raise last


def _only_pauses(clause: Clause) -> bool:
    return clause.verb == "wait" and not (clause.values or lexicon.specific(clause.target))


def _looks(clause: Clause) -> bool:
    return clause.verb in _LOOKING and not _only_pauses(clause)


def _in_list(scene: Scene, before: Screen) -> bool:
    """Whether the last action was in a row, where an ordinal means a place and not a record."""
    element = scene.steps[-1].element if scene.steps else None
    return bool(element and before.get(element.ref) and before.group_of(element, "row"))


def _is_editable(scene: Scene, clause: Clause) -> bool:
    match = scene.rank(scene.query(replace(clause, verb="set"))).sure
    return bool(match and match.element.role in FIELD_ROLES and not {"readonly", "disabled"} & match.element.states)


def _expanded(clause: Clause, hands: Hands) -> Clause:
    """Variables are filled in after the step is read, so a value can't add to what it says."""
    if "{" not in clause.text or clause.verb == "goto":
        return clause
    parts: dict[str, Any] = {name: tuple(map(hands.expand, getattr(clause, name))) for name in PARTS.values()}
    return replace(clause, **parts)


def _label_across(scene: Scene, first: Clause, second: Clause) -> str | None:
    """A label that was read as two clauses, such as "Save and add another"."""
    said, border = literal(f"{first.text} {second.text}"), len(literal(first.text))
    for element in scene.screen.elements:
        name = literal(element.name) if element.is_control and len(element.name) < 60 else ()
        if 0 <= (at := find_run(name, said)) < border and at + len(name) == len(said):
            return element.name
    return None
