"""The screen as one step sees it, with the means to search it and act on it."""

import re
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from deftly.contracts.changes import changes, quote
from deftly.contracts.policy import Hands
from deftly.data.actions import Action, Check, Click, DoubleClick, Press, RightClick, Seek, Select, ref_of
from deftly.data.errors import Covered, Unsure, Unverified
from deftly.data.results import Match, Step
from deftly.data.screen import FIELD_ROLES, Element, Screen
from deftly.data.text import literal, mentions, stems
from deftly.models import lexicon
from deftly.models.clauses import Clause
from deftly.models.layout import Layout
from deftly.models.query import Query, query_of
from deftly.models.step_model import SURE, Ranking, StepModel
from deftly.policies.steps.popups import least_committing

T = TypeVar("T")
PATIENCE_SECONDS = 3
NAMED_CANDIDATES = 3
STACKED_POPUPS = 3
LONG_LIST = 10
LIKELY = 0.25


@dataclass
class Memory:
    """What later steps may point back at."""

    subject: str = ""
    recent: str = ""
    clause: Clause | None = None
    # Refs of what the user's own actions brought up. It is theirs to answer, and never dismissed.
    opened: frozenset[str] = frozenset()
    choosing: bool = False
    # The words of what was last acted on. "Delete" may be answered by a dialog's "Yes".
    pressed: tuple[str, ...] = ()
    # Text on the screen that is the task, and so is not its target.
    instruction: str = ""


def is_query(element: Element) -> bool:
    return "search" in element.states or bool({"search", "filter"} & set(literal(f"{element.name} {element.hint}")))


def _is_guessed_icon(match: Match, said: tuple[str, ...]) -> bool:
    """An icon's name is a guess already, so a synonym of it is too far."""
    element = match.element
    return (
        {"seen", "icon"} <= element.states
        and bool(said)
        and set(said).isdisjoint(stems(f"{element.name} {element.hint}"))
    )


class Scene:
    def __init__(self, model: StepModel, hands: Hands, memory: Memory) -> None:
        self.model, self.memory, self.hands = model, memory, hands
        self.steps: list[Step] = []
        self._screen: Screen | None = None
        self._layout: Layout | None = None
        self._scanned_after = -1

    @property
    def screen(self) -> Screen:
        self._screen = self._screen or self.hands.look()
        return self._screen

    @property
    def layout(self) -> Layout:
        if self._layout is None or self._layout.screen is not self.screen:
            self._layout = Layout(self.screen)
        return self._layout

    def refresh(self) -> None:
        self._screen = None

    def scan(self) -> bool:
        """Read what takes longer, if there is any and it has not been read since the last action."""
        if self._scanned_after == len(self.steps) or self.screen.prompt or not self.screen.rewards_scan:
            return False
        self._scanned_after, self._screen = len(self.steps), self.hands.look(scan=True)
        return True

    def require_all(self) -> None:
        """What is absent, last or counted can't be told from a part of the screen."""
        if self.screen.partial:
            self.scan()
        if self.screen.partial:
            raise Unsure("It can't be told: the screen goes on too far to be read whole.")

    def adopt(self, screen: Screen) -> None:
        self._screen = screen

    def query(self, clause: Clause) -> Query:
        return query_of(clause, self.memory.recent)

    def rank(self, query: Query) -> Ranking:
        if cell := self._cell_addressed(query):
            return Ranking([Match(cell, 1.0)], 0.0)
        ranking = self.model.rank(query, self._without_echo(query))
        said = lexicon.specific(query.target)
        if entry := self._in_seen_popup(query, ranking):
            return Ranking([Match(entry, max(ranking.matches[0].confidence, SURE))], 0.0)
        if ranking.sure and lexicon.are_opposed(query.target, ranking.sure.element.name):
            return replace(ranking, absent=1.0, tied=True)
        if ranking.sure and _is_guessed_icon(ranking.sure, said):
            return replace(ranking, tied=True)
        if ranking.sure and self._row_is_unsaid(query, ranking.sure.element):
            return replace(ranking, tied=True)
        if not ranking.sure and not query.context and (named := self._named_at_length(said, ranking)):
            return replace(ranking, matches=[replace(named, confidence=SURE), *ranking.matches[1:]], tied=False)
        if (
            ranking.sure
            and said
            and not set(said) & set(stems(f"{ranking.sure.element.name} {ranking.sure.element.hint}"))
        ):
            # The very thing named is under a pop-up, so what the pop-up offers is not a synonym of it.
            asked = self.screen.prompt or self.memory.opened & self.screen.places.keys()
            is_named = any(each.is_control and lexicon.specific(each.name) == said for each in self.screen.covered)
            if is_named and not (asked and said == self.memory.pressed):
                return replace(ranking, absent=1.0, tied=True)
        return ranking

    def _in_seen_popup(self, query: Query, ranking: Ranking) -> Element | None:
        """Sight can't tell that a menu covers the page, so of twins the one that has just come up is meant."""
        if query.want != "click" or query.context or query.position or not ranking.matches or ranking.absent > 0.5:
            return None
        name = literal(ranking.matches[0].element.name)
        twins = [each for each in self.screen.elements if "seen" in each.states and literal(each.name) == name]
        fresh = [each for each in twins if each.ref in self.memory.opened]
        return fresh[0] if name and len(fresh) == 1 < len(twins) else None

    def _cell_addressed(self, query: Query) -> Element | None:
        """A spreadsheet's address leaves nothing to weigh."""
        said = set(re.findall(r"\b[A-Z]{1,3}\d+\b", f"{query.target} {query.context}".upper()))
        cells = [each for each in self.screen.elements if "cell" in each.states and each.name in said] if said else []
        return cells[0] if len(cells) == 1 else None

    def _row_is_unsaid(self, query: Query, element: Element) -> bool:
        """The row of an earlier step is meant only if a pronoun says so."""
        layout, place = self.layout, self.screen.places[element.ref]
        row = layout.rows[place]
        if query.want != "click" or query.context or query.position or query.refers_back or row is None:
            return False
        twins = [
            layout.elements[at] for at in layout.twins[element.role, layout.names[place]] if layout.rows[at] != row
        ]
        twins = [each for each in twins if layout.rows[self.screen.places[each.ref]] in layout.series.get(row, ())]
        others = {word for at in row.span if at != place for word in layout.contents[at]}
        differ = any(
            "disabled" not in each.states and (not each.effect or each.effect != element.effect) for each in twins
        )
        return differ and others.isdisjoint(lexicon.specific(query.target))

    def _without_echo(self, query: Query) -> Layout:
        """The name in a search box is not the record, and the button beside it doesn't open the record."""
        said = set(lexicon.specific(f"{query.target} {query.context}"))
        echoes = [
            each for each in self.screen.elements if each.value and is_query(each) and said & set(stems(each.value))
        ]
        echoes *= query.want == "click" and not said & {"filter", "search"}
        if not echoes and not self.memory.instruction:
            return self.layout
        blanked = (
            replace(each, value="")
            if each in echoes
            else replace(each, name="")
            if each.name == self.memory.instruction
            else each
            for each in self.screen.elements
        )
        return Layout(replace(self.screen, elements=tuple(blanked)))

    def _named_at_length(self, said: tuple[str, ...], ranking: Ranking) -> Match | None:
        """On the page of contacts, "Create a new contact" says no more than the only "Create" does."""
        if not ranking.matches or (best := ranking.matches[0]).confidence < LIKELY or not best.element.is_control:
            return None
        name, layout = lexicon.specific(best.element.name), self.layout
        is_field = best.element.role in FIELD_ROLES
        kin = (
            at for at, each in enumerate(layout.elements) if each.is_control and (each.role in FIELD_ROLES) == is_field
        )
        is_alone = sum(set(name) <= set(layout.names[at]) for at in kin) == 1
        subject = [self.screen.title, *[each.name for each in layout.elements if each.role == "heading"][:1]]
        fits = set() < set(name) < set(said) and set(said) - set(name) <= {"new", "filter", *stems(" ".join(subject))}
        return best if fits and is_alone else None

    def find(self, query: Query) -> Match:
        """The element meant, or Unsure."""
        if query.position and self.screen.partial:
            self.scan()
        match = self.rank(query).sure
        # What only means the same may have its namesake out of sight.
        is_synonym = (
            match and self.screen.partial and not set(lexicon.specific(query.target)) <= set(stems(match.element.name))
        )
        if (not match or is_synonym) and self.scan():
            match = self.rank(query).sure
        if not match and (
            self.uncover(query) or self.seek(query.context if lexicon.specific(query.context) else query.target)
        ):
            match = self.rank(query).sure
        if match := match or self.patiently(lambda: self.rank(query).sure):
            return match
        raise self.doubt(query)

    def uncover(self, query: Query, until: Callable[[], object] | None = None) -> bool:
        """Dismiss pop-ups for as long as they cover something like the target."""
        for count in range(STACKED_POPUPS):
            behind = Layout(Screen(self.screen.covered, size=self.screen.size))
            if not (self.screen.covered and self.model.rank(replace(query, context=""), behind).absent < 0.7):
                return count > 0
            if (until() if until else self.rank(query).sure) or not self._dismiss(self.screen.elements):
                return count > 0
        return True

    def seek(self, name: str) -> bool:
        """Scroll for a name through lists that draw only some of their rows, or load more at their end."""
        words = [word for word in name.replace("#", " ").split() if lexicon.specific(word)]
        words = [re.sub(r"['’]s$|^\W+|\W+$", "", word) for word in words]
        # Nouns such as "ticket" may not be in the row, where names and numbers are.
        words = [word for word in words if not word.islower() or any(map(str.isdigit, word))] or words
        if not words or any(all(mentions(text, word) for word in words) for text in self._row_texts()):
            return False
        for region in self.screen.regions:
            is_list = any(
                len(rows) >= LONG_LIST and self.screen.places.get(region.ref, -1) in range(rows[0].start, rows[-1].end)
                for rows in self.layout.series.values()
            )
            if not (region.virtual or is_list) or not self.screen.get(region.ref):
                continue
            if "found it" in self.act(Seek(region.ref, " ".join(words)), reason="searching the list").changes:
                return True
        return False

    def _row_texts(self) -> Iterator[str]:
        yield from (self.screen.text_of(group) for group in self.screen.groups if group.kind == "row")
        yield from (element.name for element in self.screen.elements)

    def _dismiss(self, popup: Sequence[Element]) -> bool:
        if self.screen.prompt not in ("", "alert"):
            return False
        is_menu = any(each.role in ("option", "menuitem") for each in popup)
        if (
            not self.screen.prompt
            and not is_menu
            and self.memory.opened & {each.ref for each in popup if each.is_control}
        ):
            return False
        text = next((each.name for each in popup if not each.is_control), "")
        way_out = None if is_menu else least_committing(popup, self.model)
        action = Click(way_out.ref) if way_out else Press("Escape")
        step = self.hands.act(action, reason=f"dismissed a pop-up that covered the target: {quote(text[:60])}")
        self._screen = step.screen
        return any(self.screen.get(each.ref) is None for each in popup)

    def doubt(self, query: Query) -> Unsure:
        ranking = self.rank(query)
        sought = quote(query.target or query.value or query.text) + f" in {quote(query.context)}" * bool(query.context)
        if ranking.absent > 0.5:
            cause = f"Nothing on the screen fits {sought}."
            if self.screen.covered:
                cause += " A dialog or menu covers the page."
        elif ranking.tied:
            cause = f"More than one thing fits {sought}. Say which, by its row, section or place."
        else:
            cause = f"Nothing on the screen surely fits {sought}."
        return Unsure(cause, ranking.matches[:NAMED_CANDIDATES])

    def patiently(
        self, attempt: Callable[[], T], seconds: float = PATIENCE_SECONDS, *, even_if_idle: bool = False
    ) -> T:
        """Try again whenever the screen changes, for as long as it still has work to do."""
        deadline = time.monotonic() + seconds
        while not (found := attempt()):
            left = deadline - time.monotonic()
            if left <= 0 or not self.hands.await_change(left, only_if_busy=not even_if_idle):
                break
            self._screen = None
        return found

    def act(self, action: Action, confidence: float = 1.0, reason: str = "") -> Step:
        before = self.screen
        try:
            step = self.hands.act(action, confidence, reason)
        except Covered as cover:
            self._screen = None
            if not self._dismiss(
                [each for each in self.screen.elements if each.ref in cover.refs]
                or self.screen.elements * bool(self.screen.covered)
            ):
                raise
            step = self.hands.act(action, confidence, reason)
        # A page that is drawn anew has nothing of the user's on it.
        fresh = step.screen.places.keys() - before.places.keys() - {each.ref for each in before.covered}
        same_page = step.screen.url == before.url or any(before.get(each.ref) for each in step.screen.covered)
        asked = isinstance(action, Click | Press | DoubleClick | RightClick | Select | Check)
        kept = self.memory.opened & step.screen.places.keys()
        self.memory.opened = frozenset(kept | fresh if same_page and asked else kept)
        self._screen = step.screen
        self.memory.choosing = "a file chooser opened" in step.changes
        self.memory.pressed = lexicon.specific(step.element.name) if step.element else ()
        self.steps.append(step)
        self.memory.recent = ref_of(action) or self.memory.recent
        return step

    def act_with_effect(self, action: Action, confidence: float = 1.0) -> Step:
        """An action that changes nothing has not been seen to work."""
        step = self.act(action, confidence)
        if step.changes or step.fault or self._changes_late(step.screen):
            return step
        raise Unverified(
            f"Nothing changed after {action.verb.replace('_', '-')} {step.element or str(action).partition(' ')[2]}."
        )

    def _changes_late(self, before: Screen) -> bool:
        return self.patiently(lambda: any(changes(before, self.screen)))
