"""The step model: reads steps, ranks elements and tells the tone of messages."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from deftly.data.errors import BadInput, SetupError
from deftly.data.results import Match
from deftly.data.screen import Screen
from deftly.models.clauses import VERBS, Clause, decode
from deftly.models.colours import colour_asked, in_colour
from deftly.models.encoder import Encoder
from deftly.models.features import Features
from deftly.models.layout import Layout, shown_value
from deftly.models.lexicon import specific
from deftly.models.query import Query
from deftly.models.runtime import load_network
from deftly.models.words import split_words

WEIGHTS = Path(__file__).with_name("weights")
FILES = ("encoder.onnx", "pieces.npy", "tokenizer.json", "ranker.onnx", "tones.npy")
TONES = ("success", "error", "neutral", "wants-success", "wants-error", "wants-message", "thing")
LONGEST_STEP_PIECES = 500
SURE = 0.6


@dataclass(frozen=True)
class Ranking:
    """Candidates, best first. Those that would do the same thing count as one."""

    matches: list[Match]
    absent: float
    # The best has a twin that nothing in the step tells from it.
    tied: bool = False

    @property
    def sure(self) -> Match | None:
        return self.matches[0] if self.matches and self.matches[0].confidence >= SURE and not self.tied else None


def outcome_of(layout: Layout, place: int, want: str) -> object:
    """Equal for elements between which the choice makes no difference."""
    element = layout.elements[place]
    if want == "read":
        return shown_value(element)
    return element.effect if element.effect and want != "thing" else place


class StepModel:
    def __init__(self, folder: Path = WEIGHTS, threads: int | None = None) -> None:
        if missing := [name for name in FILES if not (folder / name).is_file()]:
            raise SetupError(f"The step model in {folder} lacks {', '.join(missing)}. Install Deftly again.")
        self.encoder = Encoder(folder, threads)
        self._ranker = load_network(folder / "ranker.onnx", 1)
        self._tones = np.load(folder / "tones.npy")

    def read(self, step: str, verbs: Sequence[str] = VERBS) -> list[Clause]:
        words = split_words(step)
        if self.encoder.length(words) > LONGEST_STEP_PIECES:
            raise BadInput("The step is too long to read. Split it over lines, and put long values in quotation marks.")
        return decode(step, words, self.encoder.word_scores(words), verbs) if words else []

    def tones(self, text: str) -> dict[str, float]:
        odds = np.exp(self.encoder.embed([text])[0] @ self._tones[:-1] + self._tones[-1])
        return dict(zip(TONES, (odds / odds.sum()).tolist(), strict=True))

    def rank(self, query: Query, layout: Layout) -> Ranking:
        if asked := colour_asked(query, layout.screen):
            return self._rank_in_colour(*asked, layout.screen)
        places, features = Features(query, layout, self.encoder).candidates()
        if not places:
            return Ranking([], 1.0)
        (chances,) = self._ranker.run(None, {"features": features[None]})
        *chances, absent = chances[0].tolist()
        alike: dict[object, list[int]] = defaultdict(list)
        for index in sorted(range(len(places)), key=lambda index: -chances[index]):
            alike[outcome_of(layout, places[index], query.want)].append(index)
        ranked = sorted(((sum(chances[i] for i in same), places[same[0]]) for same in alike.values()), reverse=True)
        matches = [
            Match(layout.elements[place], min(chance, 1.0), _row_text(layout, place)) for chance, place in ranked
        ]
        return Ranking(matches, absent, len(ranked) > 1 and ranked[1][0] > ranked[0][0] / 2.5)

    def _rank_in_colour(self, colour: str, query: Query, screen: Screen) -> Ranking:
        refs = in_colour(colour, query, screen)
        if not refs:
            return Ranking([], 1.0)
        if not (specific(query.target) or specific(query.context) or query.position):
            matches = [Match(each, 1 / len(refs)) for each in screen.elements if each.ref in refs]
            return Ranking(matches, 0.0, len(refs) > 1)
        # Words of other colours may still say which row is meant.
        rivals = {each.ref for each in screen.elements if each.is_control} - refs
        ranking = self.rank(query, Layout(screen.without(rivals)))
        return replace(ranking, matches=[match for match in ranking.matches if match.element.ref in refs])


def _row_text(layout: Layout, place: int) -> str:
    row, heading = layout.rows[place], layout.headings[place]
    if len(layout.twins[layout.elements[place].role, layout.names[place]]) == 1 and not layout.columns[place]:
        return ""
    others = [layout.elements[at] for at in row.span[:8] if at != place] if row else []
    text = " ".join(element.name for element in others if element.role in ("text", "heading", "link", "item"))
    return (text or (layout.elements[heading].name if heading >= 0 else ""))[:60]


_shared: list[StepModel] = []
_loading = threading.Lock()


def shared_model() -> StepModel:
    """One model for all the sessions of a process."""
    with _loading:
        if not _shared:
            _shared.append(StepModel())
        return _shared[0]
