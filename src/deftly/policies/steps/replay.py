"""Follow a recording. The step model finds a changed target again, and says what it repaired."""

import re
from collections.abc import Sequence
from dataclasses import fields, replace

from deftly.contracts.changes import quote
from deftly.contracts.policy import Hands, Mode, Policy, Shown
from deftly.data.actions import Action
from deftly.data.errors import ActionFailed, StaleRef, Unsure, Unverified
from deftly.data.recordings import STEP_KINDS, Entry, Expect, Item, Move, Recording, Say, Target
from deftly.data.results import Match, Step
from deftly.data.screen import Screen
from deftly.data.text import mentions
from deftly.policies.steps import targets
from deftly.policies.steps.messages import messages_on
from deftly.policies.steps.policy import STALE_TRIES, StepPolicy
from deftly.policies.steps.predicates import same_outcome

_NAME = re.compile(r"(?<![\\{])\{(\w+)\}")


class ReplayPolicy:
    """A step that the recording holds is replayed, once. Any other goes to `live`."""

    def __init__(self, recording: Recording, steps: StepPolicy, live: Policy) -> None:
        self._recording, self._steps, self._live = recording, steps, live
        self._left = list(recording.entries)
        self._values = dict(recording.values)
        # The new text of each line that was repaired, by its number.
        self.repairs: dict[int, str] = {}

    def words(self, entry: Entry, hands: Hands) -> str:
        return self._fill(entry.words, hands, to_type=True)

    def private_values(self, step: str) -> list[str]:
        return self._live.private_values(step)

    def preview(self, step: str, mode: Mode) -> None:
        entry = next((each for each in self._left if self._fits(each, step)), None)
        if entry is None or not entry.items:
            self._live.preview(step, STEP_KINDS[entry.kind] if entry else mode)

    def carry_out(self, step: str, mode: Mode, hands: Hands, following: Sequence[str]) -> str | None:
        # A question must not set off a recorded action.
        fitting = (each for each in self._left if mode in ("do", STEP_KINDS[each.kind]) and self._fits(each, step))
        if (entry := next(fitting, None)) is None:
            return self._live.carry_out(step, mode, hands, following)
        self._left = [each for each in self._left if each is not entry]
        found, made, mode = self._fits(entry, step), len(hands.steps), STEP_KINDS[entry.kind]
        passwords = {name: text for name, text in (found.groupdict() if found else {}).items() if text}
        self._values |= passwords
        hands.conceal(list(passwords.values()))
        try:
            if entry.items:
                return self._follow(entry, step, hands)
            return self._live.carry_out(step, mode, hands, following)
        except Unsure:
            if entry.kind == "optional" and all(each.reason for each in hands.steps[made:]):
                hands.record("skipped", {"text": step})
                return None
            if self._live is self._steps or not entry.items:
                raise
        return self._live.take_up(step, mode, hands)

    def take_up(self, step: str, mode: Mode, hands: Hands) -> str | None:
        return self._live.take_up(step, mode, hands)

    def task_on(self, hands: Hands, may_lack_values: bool) -> Shown:
        return self._live.task_on(hands, may_lack_values)

    def perform(self, action: Action, hands: Hands) -> Step:
        return self._live.perform(action, hands)

    def rank(self, text: str, screen: Screen) -> list[Match]:
        return self._live.rank(text, screen)

    def rows(self, names: Sequence[str], hands: Hands, screen: Screen) -> list[list[str]]:
        return self._live.rows(names, hands, screen)

    def _fits(self, entry: Entry, step: str) -> re.Match[str] | None:
        """Each name stands for itself or its recorded value. A secret's may be a password written out."""
        pattern, seen = "", set()
        for place, piece in enumerate(_NAME.split(entry.words)):
            if place % 2 == 0:
                pattern += re.escape(piece)
            elif piece in self._recording.secrets:
                pattern += rf"(?:\{{{piece}\}}|{'.+?' if piece in seen else f'(?P<{piece}>[^ ]+?)'})"
                seen.add(piece)
            else:
                pattern += rf"(?:\{{{piece}\}}|{re.escape(self._recording.values.get(piece, chr(0)))})"
        return re.fullmatch(pattern, step)

    def _fill(self, text: str, hands: Hands, *, to_type: bool = False) -> str:
        """The session's variables outrank the recording's values."""

        def filled(found: re.Match[str]) -> str:
            if found[1] in hands.names or found[1] not in self._values:
                return found[0] if to_type else hands.expand(found[0])
            return hands.as_plain_text(self._values[found[1]]) if to_type else self._values[found[1]]

        return _NAME.sub(filled, text)

    def _follow(self, entry: Entry, words: str, hands: Hands) -> str | None:
        answers, looks, exact = [], 0, True
        for place, item in enumerate(entry.items):
            answer, rest = None, entry.items[place + 1 :]
            match item:
                case Move():
                    step, exact = self._move(item, words, rest, hands)
                    answer = step.answer
                case Expect():
                    self._expect(item, hands, may_differ=exact and bool(self._left or _any_but_expectations(rest)))
                case Say("", about):
                    count = sum(isinstance(each, Say) and not each.words for each in entry.items)
                    answer = self._steps.look_again(
                        words, STEP_KINDS[entry.kind], looks, count, self._fill(about, hands), hands
                    )
                    looks += 1
                case Say(text, about):
                    self._steps.scene(hands).memory.subject = self._fill(about, hands)
                    with hands.part(text := self._fill(text, hands, to_type=True), "step model"):
                        answer = hands.carry_out(text, self._steps)
            answers += [answer] * (answer is not None)
        # A planner's questions serve its plan, and only its last can be the goal's answer.
        return None if not answers else "; ".join(map(str, answers)) if looks else answers[-1]

    def _move(
        self, move: Move, words: str, rest: list[Item], hands: Hands, tries: int = STALE_TRIES
    ) -> tuple[Step, bool]:
        scene, wanted = self._steps.scene(hands), [self._target(each, hands) for each in move.targets]
        found = [targets.relocate(scene, target) for target in wanted]
        exact, made = all(same for _, same in found), len(hands.steps)
        argument = self._fill(move.argument or "", hands, to_type=True)
        if not exact:
            now = (targets.describe(scene.model, element, scene.screen, words) for element, _ in found)
            self._repair(move.line, replace(move, targets=tuple(map(_as_written, now, wanted, move.targets))), hands)
        try:
            with hands.deciding("replay" if exact else "step model"):
                return self._steps.perform(move.action([each.ref for each, _ in found], argument), hands, scene), exact
        except StaleRef:
            if tries == 1:
                raise
            return self._move(move, words, rest, hands, tries - 1)
        except ActionFailed:
            is_expected = any(isinstance(each, Expect) and each.kind == "error" for each in rest[:1])
            if not is_expected or len(hands.steps) == made or not self._steps.refusal_in(hands.steps[-1]):
                raise
            return hands.steps[-1], exact

    def _target(self, target: Target, hands: Hands) -> Target:
        return Target(*(self._fill(getattr(target, each.name), hands) for each in fields(target)))

    def _expect(self, expect: Expect, hands: Hands, may_differ: bool) -> None:
        scene, wanted = self._steps.scene(hands), self._fill(expect.text, hands)
        last = hands.steps[-1] if hands.steps else None

        def seen() -> list[str]:
            match expect.kind:
                case "page":
                    return [scene.screen.title]
                case "error":
                    return [refusal] if last and (refusal := self._steps.refusal_in(last)) else []
                case "message":
                    shown = [each.text for each in messages_on(scene.screen, scene.model) if each.tone == "success"]
                    return shown or [
                        text for _, text in (last.messages if last and self._steps.was_accepted(last) else ())
                    ]
            text = " ".join([scene.screen.title, *(f"{each.name} {each.value}" for each in scene.screen.elements)])
            return [wanted] * mentions(text, wanted)

        if last:
            scene.adopt(last.screen)
        if scene.patiently(lambda: any(_alike(text, wanted) for text in seen())):
            return
        is_varied = any(name in hands.names for name in self._recording.values)
        moved = last is not None and any(change.startswith("now at") for change in last.changes)
        came = seen()
        is_other = bool(came) and expect.kind == "message" and not same_outcome(wanted, came[0])
        if not came or is_other or (expect.kind == "page" and not (moved and (may_differ or is_varied))):
            instead = f" It is {quote(came[0])}." if came else ""
            what = {"page": "the page", "message": "the message", "error": "the error", "shows": "the text"}[
                expect.kind
            ]
            raise Unverified(f"The recording expects {what} {quote(wanted)}, which did not come.{instead}")
        if not is_varied:
            self._repair(expect.line, replace(expect, text=self._with_names(came[0], expect.text, hands)), hands)

    def _with_names(self, text: str, written: str, hands: Hands) -> str:
        for name in _NAME.findall(written):
            text = text.replace(self._fill(f"{{{name}}}", hands) or "\0", f"{{{name}}}")
        return text

    def _repair(self, line: int, item: Item, hands: Hands) -> None:
        self.repairs[line] = hands.redact(str(item))
        hands.record("repair", {"line": line, "text": str(item)})


def _as_written(now: Target, filled: Target, written: Target) -> Target:
    """What has not changed keeps its placeholders."""
    names = (each.name for each in fields(now))
    return Target(*(getattr(written if getattr(now, name) == getattr(filled, name) else now, name) for name in names))


def _alike(text: str, other: str) -> bool:
    """Counts and new records' numbers vary from run to run."""
    return re.sub(r"\d+", "0", text).casefold() == re.sub(r"\d+", "0", other).casefold()


def _any_but_expectations(items: list[Item]) -> bool:
    return not all(isinstance(item, Expect) for item in items)
