"""Recover reading order, rows and tables from where elements lie."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from statistics import median

import numpy as np

from deftly.contracts.geometry import Boxes
from deftly.data.screen import FIELD_ROLES, TOGGLE_ROLES, Element, Group

Cell = list[Element]
Row = list[Cell]
# In line heights.
NARROWEST_WITH_PANES, CELL_GAP, ROW_GAP = 32, 0.55, 3.5
FEWEST_IN_A_PANE = 3
LEVEL_SHARE = 0.7


def arranged(elements: Sequence[Element]) -> tuple[tuple[Element, ...], tuple[Group, ...]]:
    """Any `tone:` state becomes a message."""
    line = median([each.box.height for each in elements if each.role in ("text", "link")] or [16])
    ordered: list[Element] = []
    groups: list[Group] = []
    for pane in _panes(list(elements), line):
        start = len(ordered)
        for run in _runs(_rows(pane, line), line):
            _add_run(run, ordered, groups)
        if _is_navigation(pane):
            groups.append(Group("navigation", start, len(ordered)))
    return tuple(ordered), tuple(groups)


def _panes(elements: list[Element], line: float) -> Iterator[list[Element]]:
    """Side by side parts whose lines aren't level with each other, as a sidebar's aren't with the table's."""
    waiting = [elements]
    while waiting:
        if parts := _split(pane := waiting.pop(), line):
            waiting += reversed([part for part in parts if part])
        else:
            yield pane


def _split(elements: list[Element], line: float) -> list[list[Element]]:
    boxes = Boxes([each.box for each in elements])
    if len(elements) < 2 * FEWEST_IN_A_PANE or boxes.x1.max() - boxes.x0.min() < NARROWEST_WITH_PANES * line:
        return []
    best: tuple[float, int, float, float] = (0, 0, 0, 0)
    is_low = boxes.y1 - boxes.y0 < 3 * line
    edges, counts = np.unique(boxes.x0 // 8 * 8, return_counts=True)
    for x in edges[counts > 1][1:].tolist():
        walls = np.sort(boxes.y[(boxes.x0 < x) & (boxes.x1 > x - line)])
        stretch, is_left = np.searchsorted(walls, boxes.y + line / 2), boxes.x0 < x
        is_free = is_low & (stretch == np.searchsorted(walls, boxes.y - line / 2))
        for number in np.flatnonzero(np.bincount(stretch[is_free & is_left]) >= FEWEST_IN_A_PANE):
            inside = is_free & (stretch == number)
            if (merit := _merit(boxes.y[inside & is_left], boxes.y[inside & ~is_left], line)) > best[0]:
                best = (merit, x, boxes.y[inside].min(), boxes.y[inside].max())
    merit, x, top, bottom = best if best[0] else _short_menu(elements, boxes, line)
    parts = np.where(boxes.y < top, 0, np.where(boxes.y > bottom, 3, 1 + (boxes.x0 >= x)))
    return [[elements[at] for at in np.flatnonzero(parts == part)] for part in range(4)] if merit else []


def _short_menu(elements: list[Element], boxes: Boxes, line: float) -> tuple[float, int, float, float]:
    """A few links far to the left of everything else, which may be level with other lines by chance."""
    below = boxes.y > boxes.y.min() + line
    x = int(boxes.x0[below & (boxes.x0 > boxes.x0.min() + 8 * line)].min(initial=boxes.x1.max()))
    menu = np.flatnonzero(below & (boxes.x0 < x))
    others = below & (boxes.x0 >= x)
    if len(menu) < 2 or not others.any() or boxes.x1[menu].max() > x - 3 * line:
        return 0, 0, 0, 0
    is_short = np.ptp(boxes.y[menu]) < 0.5 * np.ptp(boxes.y[others])
    is_menu = is_short and sum(elements[at].role in ("link", "item") for at in menu) > 0.6 * len(menu)
    return is_menu, x, boxes.y[below].min(), boxes.y.max()


def _merit(left: np.ndarray, right: np.ndarray, line: float) -> float:
    """How many more lines are out of level than a table would have. Only where both sides have lines counts."""
    if len(right) < FEWEST_IN_A_PANE:
        return 0
    top, bottom = max(left.min(), right.min()) - line, min(left.max(), right.max()) + line
    sides = [np.unique(side[(top <= side) & (side <= bottom)]) for side in (left, right)]
    fewer, more = sorted((side[np.diff(side, prepend=-line) > 0.4 * line] for side in sides), key=len)
    if len(fewer) < 2:
        return 0
    after = np.searchsorted(more, fewer).clip(1, len(more) - 1)
    level = (np.minimum(abs(more[after] - fewer), abs(more[after - 1] - fewer)) <= 0.3 * line).sum()
    return float(max(LEVEL_SHARE * len(fewer) - level - 0.5, 0))


def _rows(elements: list[Element], line: float) -> list[Row]:
    """Something tall is in the row of its top."""

    def span(element: Element) -> tuple[float, float]:
        box = element.box
        height = box.height if box.height < 3.5 * line else 1.5 * line
        return box.y0 + 0.2 * height, box.y0 + 0.8 * height

    bands: list[list[Element]] = []
    bottom = -float("inf")
    for element in sorted(elements, key=span):
        if span(element)[0] > bottom:
            bands.append([])
        bands[-1].append(element)
        bottom = max(bottom, span(element)[1])
    return [_cells(band, line) for band in bands]


def _cells(band: list[Element], line: float) -> Row:
    cells: Row = []
    right = -float("inf")
    for element in sorted(band, key=lambda each: each.box.x0):
        if element.box.x0 > right + CELL_GAP * line:
            cells.append([])
        cells[-1].append(element)
        right = max(right, element.box.x1)
    return [
        sorted(cell, key=lambda each: (round((each.box.centre[1] - cell[0].box.centre[1]) / line), each.box.x0))
        for cell in cells
    ]


def _extent(cell: Cell) -> tuple[int, int]:
    return min(each.box.x0 for each in cell), max(each.box.x1 for each in cell)


def _runs(rows: list[Row], line: float) -> Iterator[list[Row]]:
    """Rows that follow one another with their cells in line."""
    run: list[Row] = []
    for row in rows:
        if run and not _follows(row, run, line):
            yield run
            run = []
        run.append(row)
    yield from [run] * bool(run)


def _follows(row: Row, run: list[Row], line: float) -> bool:
    last = run[-1]
    if row[0][0].box.y0 - max(each.box.y1 for cell in last for each in cell) > ROW_GAP * line:
        return False
    if _is_entry(row) or _is_entry(last) or _tone(row[0][0]) != _tone(last[0][0]):
        return False
    if len(row) == 1 or len(last) == 1:
        return (
            len(row) == len(last)
            and abs(row[0][0].box.x0 - last[0][0].box.x0) < line / 3
            and row[0][0].role == last[0][0].role
        )
    above = [_extent(cell) for cell in last]
    aligned = sum(
        any(min(abs(x0 - a0), abs(x1 - a1), abs(x0 + x1 - a0 - a1) / 2) < 0.6 * line for a0, a1 in above)
        for x0, x1 in map(_extent, row)
    )
    is_header = len(run) == 1 and aligned >= max(3, len(last) - 1)
    return is_header or aligned >= max(2, 0.6 * (max if len(run) == 1 else min)(len(row), len(last)))


def _is_entry(row: Row) -> bool:
    """A form's line."""
    return any(
        each.role in FIELD_ROLES - TOGGLE_ROLES and "unnamed" not in each.states for cell in row for each in cell
    )


def _has_header(run: list[Row]) -> bool:
    first = [each for cell in run[0] for each in cell if each.role not in TOGGLE_ROLES and "icon" not in each.states]
    is_wordy = all(each.role in ("text", "link", "tab", "item") and not each.name[:1].isdigit() for each in first)
    if len(run) < 2 or len(first) < 2 or not is_wordy or any(each.name.endswith(":") for each in first):
        return False
    return len(run[0]) > 2 or all(each.name.isupper() for each in first) or _is_figures(run)


def _is_figures(run: list[Row]) -> bool:
    return len(run) > 2 and all(any(map(str.isdigit, row[-1][0].name)) for row in run[1:])


def _add_run(run: list[Row], ordered: list[Element], groups: list[Group]) -> None:
    start, has_header = len(ordered), _has_header(run)
    heads = ([each for each in cell if "icon" not in each.states] for cell in run[0])
    columns = [(_extent(cell), " ".join(each.name for each in cell)) for cell in heads if cell]
    end = max(each.box.x1 for cell in run[0] for each in cell) + run[0][0][0].box.height
    columns.append(((end + 10**6, end + 10**6), ""))

    def column_of(element: Element) -> int:
        """Buttons beyond the last heading are in a column with no name."""
        box = element.box
        overlaps = [min(box.x1, right) - max(box.x0, left) for (left, right), _ in columns]
        return len(columns) - 1 if box.x0 > end else overlaps.index(max(overlaps))

    for row in run:
        first, members = len(ordered), [each for cell in row for each in cell]
        members = _as_pressed(members, row is run[0]) if has_header else members
        for column, cell in groupby(members, column_of if has_header else lambda _: -1):
            opening = len(ordered)
            for tone, alike in groupby(cell, _tone):
                said = [replace(each, states=each.states - {f"tone:{tone}"}) if tone else each for each in alike]
                ordered += said
                groups += [Group("message", len(ordered) - len(said), len(ordered), tone)] * bool(
                    tone and not has_header
                )
            groups += [Group("cell", opening, len(ordered), columns[column][1] * (row is not run[0]))] * has_header
        if len(run) > 1 or len(members) > 1:
            groups.append(Group("header" if has_header and row is run[0] else "row", first, len(ordered)))
    if has_header or len(run) > 2:
        groups.append(Group("table" if has_header else "list", start, len(ordered)))


def _as_pressed(members: list[Element], is_header: bool) -> list[Element]:
    """By sight, a heading may sort its column, and a row with no link may open by its first words."""
    texts = [each for each in members if each.role == "text" and "clickable" in each.states]
    has_link = any(each.role in ("link", "item") and each.box.x0 < texts[-1].box.x0 for each in members if texts)
    chosen = texts if is_header else [each for each in texts if any(map(str.isalpha, each.name))][: not has_link]
    return [
        replace(each, role="link" if is_header else "item", states=each.states - {"clickable"})
        if each in chosen
        else each
        for each in members
    ]


def _tone(element: Element) -> str:
    return next((state.removeprefix("tone:") for state in element.states if state.startswith("tone:")), "")


def _is_navigation(pane: list[Element]) -> bool:
    """A narrow column of links."""
    links = sum(each.role in ("link", "item") for each in pane)
    return links >= max(3, 0.6 * len(pane)) and _extent(pane)[1] - _extent(pane)[0] < 16 * pane[0].box.height
