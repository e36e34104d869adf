"""What surrounds each element of a screen: its row, its column and the text that introduces it."""

from collections import Counter, defaultdict
from functools import cached_property

from deftly.data.screen import FIELD_ROLES, Element, Group, Screen
from deftly.data.text import Tokens, stems

CAPTION_LENGTH = 50
WORDS_READ = 40


def shown_value(element: Element) -> str:
    """What a person would read off an element."""
    if element.role in ("checkbox", "switch", "radio"):
        return "yes" if "checked" in element.states else "no"
    return element.value if element.role in FIELD_ROLES else element.name


class Layout:
    """Each list here has one entry for each element."""

    def __init__(self, screen: Screen) -> None:
        self.screen = screen
        self.elements = elements = screen.elements
        self.names: list[Tokens] = [stems(element.name[:400])[:WORDS_READ] for element in elements]
        self.contents: list[Tokens] = [
            name + stems(element.value[:200]) if element.value else name
            for name, element in zip(self.names, elements, strict=True)
        ]
        self.kinds = [{group.kind for group in path} for path in screen.paths]
        self.rows = [_row(path) for path in screen.paths]
        self.columns = [next((g.name for g in path if g.kind == "cell"), "") for path in screen.paths]

    def caption(self, place: int) -> str:
        """A short plain text at this place, which may label its neighbour."""
        if not 0 <= place < len(self.elements):
            return ""
        element = self.elements[place]
        is_caption = element.role in ("text", "heading") and len(element.name) <= CAPTION_LENGTH
        row = self.rows[place]
        # A table of two columns is mostly one of labels and values.
        labels_row = row is not None and row.start == place and len(set(self.columns[row.start : row.end])) <= 2
        return element.name if is_caption and (labels_row or not self.columns[place]) else ""

    @cached_property
    def headings(self) -> list[int]:
        """The place of the heading that each element stands under, or -1."""
        found: list[int] = []
        open_headings: list[tuple[int, int]] = []
        for place, element in enumerate(self.elements):
            open_headings = [(at, end) for at, end in open_headings if end > place]
            found.append(open_headings[-1][0] if open_headings else -1)
            if element.role == "heading" or "title" in element.states:
                around = (
                    g.end
                    for g in self.screen.paths[place]
                    if g.end > place + 3 or (g.kind == "row" and len(g.span) > 1)
                )
                end = next(around, len(self.elements))
                open_headings = [*(each for each in open_headings if each[1] != end), (place, end)]
        return found

    @cached_property
    def leads(self) -> list[str]:
        """For one of a run of like controls, such as radio buttons, the text before the run."""
        leads: list[str] = []
        for place, element in enumerate(self.elements):
            before = self.elements[place - 1] if place else None
            same_run = before and before.role == element.role and before.is_control and "title" not in before.states
            leads.append(leads[-1] if same_run else before.name[:CAPTION_LENGTH] if before else "")
        return leads

    @cached_property
    def series(self) -> dict[Group, list[Group]]:
        """Each row with its fellows, in order."""
        by_parent: dict[tuple[Group | None, bool], list[Group]] = defaultdict(list)
        for group in self.screen.groups:
            if group.kind == "row":
                path = self.screen.paths[group.start]
                depth = path.index(group)
                parent = path[depth + 1] if depth + 1 < len(path) else None
                by_parent[parent, any(inner.kind == "cell" for inner in path[:depth])].append(group)
        return {row: rows for rows in by_parent.values() for row in rows}

    @cached_property
    def lists(self) -> list[list[Group]]:
        """The screen's lists of records, the likeliest to be called "the list" first."""
        distinct = {rows[0]: rows for rows in self.series.values()}.values()
        return sorted((rows for rows in distinct if self._prominence(rows) > 0), key=self._prominence, reverse=True)

    @cached_property
    def twins(self) -> dict[tuple[str, Tokens], list[int]]:
        twins = defaultdict(list)
        for place, element in enumerate(self.elements):
            twins[element.role, self.names[place]].append(place)
        return twins

    @cached_property
    def page_words(self) -> Tokens:
        """What the page says it is about."""
        headings = [element.name for element in self.elements if element.role == "heading"][:6]
        return stems(" ".join([self.screen.title, *headings, self.screen.url.split("/", 3)[-1][:150]]))

    @cached_property
    def vocabulary(self) -> Counter[str]:
        extras = (f"{element.hint} {' '.join(element.options[:300])}" for element in self.elements)
        words = Counter(word for content in self.contents for word in content)
        words.update(word for extra in extras if extra != " " for word in stems(extra))
        words.update(word for group in self.screen.groups if group.name for word in stems(group.name))
        words.update(self.page_words)
        return words

    def _prominence(self, rows: list[Group]) -> float:
        first = rows[0]
        kinds = self.kinds[first.start]
        members = self.elements[first.start : rows[-1].end]
        if kinds & {"navigation", "menu", "message"}:
            return 0
        if self.columns[first.end - 1] or self.columns[first.start]:
            return 1e6 + len(members)
        if sum(element.role in ("textbox", "select", "combobox") for element in members) * 2 >= len(rows):
            return 0
        width = max(element.box.x1 for element in members) - min(element.box.x0 for element in members)
        return len(members) * min(width, 600) * (1 if kinds & {"list", "table"} else 0.2 * (len(rows) > 2))


def _row(path: list[Group]) -> Group | None:
    """A table's row if there is one, else the smallest row that holds more than the element."""
    for depth, group in enumerate(path[:-1]):
        if group.kind == "cell" and path[depth + 1].kind == "row":
            return path[depth + 1]
    return next((group for group in path if group.kind == "row" and len(group.span) > 1), None)
