"""Make queries about a screen whose answers follow from how they were made."""

from collections.abc import Callable

from deftly.models.layout import Layout
from deftly.training.examples import Example
from deftly.training.generation.controls import ControlQueries
from deftly.training.generation.rows import RowQueries


class Generator(ControlQueries, RowQueries):
    def example(self, layout: Layout) -> Example | None:
        """One try. Many screens lack what a kind of query needs."""
        makers: dict[Callable[[Layout], Example | None], int] = {
            self._by_name: 16, self._by_synonym: 5, self._foreign: 9, self._dialog: 4, self._row_action: 22,
            self._by_contrast: 9, self._near_miss: 6, self._header: 6, self._by_place: 4,
            self._field: 16, self._choice: 10, self._in_row: 24,
            self._record: 34, self._cell: 22, self._labelled_value: 6, self._search: 3, self._under_heading: 6,
        }  # fmt: skip
        made = self._rng.choices(list(makers), list(makers.values()))[0](layout)
        return made if made and all(map(made.screen.get, made.answers)) else None
