"""Gather the ranker's cases: written, generated and public."""

import random
from collections.abc import Iterable, Iterator
from pathlib import Path

from deftly.data.screen import Screen
from deftly.models.encoder import Encoder
from deftly.models.layout import Layout
from deftly.training import examples, phones, synonyms, tagged
from deftly.training.examples import Example
from deftly.training.generation import Generator
from deftly.training.ranker import Case, case_of

WRITTEN_REPEATS = 3
GENERATED_PER_SCREEN = 70


def control_names(screens: Iterable[Screen]) -> list[str]:
    names = {element.name for screen in screens for element in screen.elements if element.is_control}
    return sorted(name for name in names if 2 < len(name) < 28 and name[0].isalpha() and '"' not in name)


class Corpus:
    def __init__(self, data: Path, screens: dict[str, Screen], encoder: Encoder) -> None:
        self._data, self._screens, self._encoder, self._rng = data, screens, encoder, random.Random(0)
        runs = [(each.verb, *run) for step in tagged.load(data)[0] for each in step for run in each.runs]
        values = [text for verb, part, text in runs if (verb, part) == ("set", "v") and text.strip()]
        self._names = [text for _, part, text in runs if part == "c" and text.istitle() and " " in text]
        self._generator = Generator(
            synonyms.load(data / "synonyms.txt"),
            synonyms.load_contrasts(data / "contrasts"),
            values,
            self._names,
            self._rng,
        )
        self._layout = Layout(Screen(()))

    def written(self, repeats: int = WRITTEN_REPEATS) -> Iterator[tuple[str, Example, Case]]:
        for name, example in examples.written(self._data / "grounded", self._screens):
            for repeat in range(repeats):
                varied = examples.with_history(example, self._names, self._rng) if repeat else example
                if case := self._case(varied):
                    yield name, varied, case

    def generated(self, screen: Screen, count: int = GENERATED_PER_SCREEN) -> Iterator[Case]:
        layout = Layout(screen)
        tries = (self._generator.example(layout) for _ in range(2 * count))
        for example in list({(each.query, each.answers): each for each in tries if each}.values())[:count]:
            if case := self._case(examples.with_history(example, self._names, self._rng)):
                yield case

    def public(self, folder: Path) -> Iterator[Case]:
        return filter(None, map(self._case, phones.referring_expressions(folder, self._encoder)))

    def _case(self, example: Example) -> Case | None:
        if self._layout.screen is not example.screen:
            self._layout = Layout(example.screen)
        return case_of(example, self._layout, self._encoder)
