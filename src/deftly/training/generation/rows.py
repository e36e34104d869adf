"""Queries for a list's records, and for the controls and cells in their rows."""

from dataclasses import replace

from deftly.data.screen import FIELD_ROLES, Element, Group, Screen
from deftly.data.text import is_number, stems
from deftly.models.layout import Layout
from deftly.models.query import Query
from deftly.training.examples import Example
from deftly.training.generation.wording import ACTIONS, ORDINALS, Wording

_RECORDS = ["row", "entry", "record", "result", "item", "one", "line"]
_OPENERS = {"view", "edit", "show", "open", "detail"}


class RowQueries(Wording):
    def _row_action(self, layout: Layout) -> Example | None:
        """Give a plain table's rows some actions, and ask for one that is there, one that isn't, or the record."""
        rng = self._rng
        if not layout.lists or not layout.columns[(rows := layout.lists[0])[0].end - 1] or len(rows) > 40:
            return None
        if any(each.role == "button" or "icon" in each.states for each in layout.screen.members(rows[0])):
            return None
        kinds = rng.sample(ACTIONS[:3], 3) if rng.random() < 0.6 else rng.sample(ACTIONS, 3)
        labels, screen = [rng.choice(kind[0]) for kind in kinds[: rng.randint(1, 3)]], layout.screen
        screen = _as_clickable_rows(screen, rows) if rng.random() < 0.5 else screen
        layout = Layout(_with_actions(screen, rows, {label: rng.choice(["link", "button"]) for label in labels}))
        if (found := self._row_and_name(layout)) is None or found[1] is not layout.lists[0]:
            return None
        kind = rng.choice(kinds)
        target = rng.choice(kind[0] + kind[1])
        answers = [each for each in layout.screen.members(found[0]) if each.name in kind[0]]
        if answers:
            return self._placed(layout, Query("click", target, text=target), answers, found)
        absent = Example(layout.screen, Query("click", target, context=found[2], text=target), ())
        return None if kind in ACTIONS[:2] else absent

    def _header(self, layout: Layout) -> Example | None:
        """A column's header sorts by it, and the header's box selects every row."""
        rng = self._rng
        places = [at for at, each in enumerate(layout.elements) if each.is_control and "header" in layout.kinds[at]]
        if not (places := [at for at in places if "icon" not in layout.elements[at].states]):
            return None
        element = layout.elements[rng.choice(places)]
        if element.role == "checkbox":
            target, context = rng.choice(
                [("all rows", ""), ("all", ""), ("checkbox", "header"), ("box", "table header"), ("everything", "")]
            )
            return Example(layout.screen, Query("toggle", target, context=context, text=target), (element.ref,))
        name = element.name.lower().replace("_", " ")
        target, context = rng.choice(
            [(f"Sort by {name}", ""), (f"Order by {name}", ""), ("Sort", name), (f"Sort the list by {name}", "")]
            + [(f"{name} {words}", "") for words in ("column", "column header", "heading")]
        )
        query = Query("click", target, context=context, text=f"{target} {context}", refers_back=rng.random() < 0.2)
        return Example(layout.screen, query, (element.ref,))

    def _placed(
        self, layout: Layout, query: Query, answers: list[Element], found: tuple[Group, list[Group], str]
    ) -> Example | None:
        """Say which row, by name, ordinal or pronoun; or name a row that isn't there; or don't say."""
        rng, (row, rows, name) = self._rng, found
        refs, way, place = tuple(each.ref for each in answers), rng.random(), rows.index(row)
        is_record = not query.target and query.want == "click"
        noun = rng.choice([word for word in layout.page_words if word.isalpha() and len(word) > 3] or _RECORDS)
        screen = layout.screen
        if way < 0.2 and rows is layout.lists[0] and (place < 5 or row is rows[-1]):
            position = (
                rng.choice(["last", "bottom"])
                if row is rows[-1] and place
                else rng.choice([ORDINALS[place]] * 3 + ["top"] * (not place))
            )
            record = rng.choice([*_RECORDS, noun])
            in_list = rng.choice(["", "", "list", "table"])
            query = replace(query, target=record, context=in_list) if is_record else replace(query, context=record)
            return Example(screen, replace(query, position=position), refs)
        if way < 0.34:
            if rng.random() < 0.5:
                others = {each.ref for other in rows if other != row for each in screen.members(other)}
                screen = screen.without(others)
            target = rng.choice([*_RECORDS, "details", "page", "profile", noun]) if is_record else query.target
            return Example(screen, replace(query, target=target, subject=name, refers_back=rng.random() < 0.85), refs)
        if way < 0.39 and not is_record and len(rows) > 1:
            twins = [each for other in rows for each in screen.members(other) if _same_part(layout, each, answers[0])]
            return Example(screen, query, tuple(each.ref for each in twins), len(twins) > 1)
        if way > 0.8:
            # The row is gone, and its neighbours look just like it.
            screen, refs = screen.without({each.ref for each in screen.members(row)}), ()
            if any(set(stems(name)) <= set(stems(each.name)) for each in screen.elements):
                name = rng.choice(self._names)
        elif rng.random() < 0.2:
            screen = screen.without({each.ref for other in rows if other != row for each in screen.members(other)})
        if is_number(stems(name)[0]) or rng.random() < 0.2:
            name = (
                f"{noun if rng.random() < 0.7 else rng.choice(self._values).split()[0].lower()} {name}"
                if is_number(stems(name)[0]) and rng.random() < 0.8
                else f"{noun} {name}"
            )
        if not is_record and query.want != "read" and rng.random() < 0.25:
            target = f"{query.target} {name}" if query.want == "click" else rng.choice([name, f"{name}'s {noun}"])
            return Example(screen, replace(query, target=target, text=target), refs)
        if not is_record:
            return Example(screen, replace(query, context=name + rng.choice(["", "", " row"])), refs)
        if rng.random() < 0.4:
            target = rng.choice([*_RECORDS, noun, noun, noun, "details", "page", "Edit", "Edit", "View", "Change"])
            if target.istitle() and any(stems(target) == name for name in layout.names):
                return None
            return Example(screen, replace(query, target=target, context=name, text=f"{target} {name}"), refs)
        name = f"{name}'s {noun}" if name.istitle() and rng.random() < 0.25 else name
        return Example(screen, replace(query, target=name, text=f"Open {name}"), refs)

    def _in_row(self, layout: Layout) -> Example | None:
        rng = self._rng
        if (found := self._row_and_name(layout)) is None:
            return None
        members = layout.screen.members(found[0])
        repeated = [each for each in members if each.is_control and len(layout.twins[each.role, stems(each.name)]) > 1]
        boxes = [each for each in members if each.role == "checkbox"]
        if len(boxes) == 1 and rng.random() < 0.5:
            target = rng.choice(["", "checkbox", "box", "row", "tick box"])
            if rng.random() < 0.25:
                return Example(layout.screen, Query("toggle", found[2], text=found[2]), (boxes[0].ref,))
            return self._placed(layout, Query("toggle", target, text=target), boxes, found)
        if not (controls := [each for each in repeated if each.role not in FIELD_ROLES and each.name]):
            return None
        control = rng.choice(controls)
        if rng.random() < 0.08 and len(controls) > 1:
            gone = {each.ref for each in layout.elements if each.name == control.name}
            return Example(
                layout.screen.without(gone), Query("click", control.name, context=found[2], text=control.name), ()
            )
        concept = self._by_label.get(stems(control.name))
        target = rng.choice(concept.phrases) if concept and rng.random() < 0.4 else self._worded(control, whole=True)
        return self._placed(layout, Query("click", target, text=target), [control], found)

    def _record(self, layout: Layout) -> Example | None:
        if (found := self._row_and_name(layout)) is None:
            return None
        row, rows, name = found
        if self._rng.random() < 0.3 and layout.columns[row.end - 1]:
            layout = Layout(_as_clickable_rows(layout.screen, rows))
        links = [each for each in layout.screen.members(row) if each.role in ("link", "item", "button")]
        own = [
            each for each in links if len(layout.twins[each.role, stems(each.name)]) == 1 and "icon" not in each.states
        ]
        openers = [each for each in links if _OPENERS & set(stems(each.name)[:1])]
        answers = [each for each in own[:1] if each.role != "button" and (not openers or name in each.name)] or openers
        if not answers or any(each.name == name and each not in answers for each in links):
            return None
        if self._rng.random() < 0.1:
            # An action that the row doesn't offer must not fall back on opening it.
            action = self._rng.choice(
                ["Delete", "Remove", "Approve", "Archive", "Duplicate", "Cancel", "Download", "Pay"]
            )
            if sum(each.is_control and each.role != "checkbox" for each in layout.screen.members(row)) > len(own):
                return None
            return Example(layout.screen, Query("click", action, context=name, text=f"{action} {name}"), ())
        return self._placed(layout, Query("click"), answers, found)

    def _cell(self, layout: Layout) -> Example | None:
        rng = self._rng
        if (found := self._row_and_name(layout)) is None:
            return None
        row, _, name = found
        places = [at for at in row.span if stems(layout.columns[at]) and layout.elements[at].role != "button"]
        if not (places := [at for at in places if layout.elements[at].name not in name]):
            return None
        column = layout.columns[rng.choice(places)]
        concept = self._by_label.get(stems(column))
        target = rng.choice(concept.phrases) if concept and rng.random() < 0.3 else column.lower().replace("_", " ")
        answers = [layout.elements[at] for at in places if layout.columns[at] == column][:1]
        query = Query("read", target + " column" * (rng.random() < 0.07), text=target)
        if rng.random() < 0.08:
            gone = {each.ref for each, other in zip(layout.elements, layout.columns, strict=True) if other == column}
            return Example(layout.screen.without(gone), replace(query, context=name), ())
        return self._placed(layout, query, answers, found)

    def _labelled_value(self, layout: Layout) -> Example | None:
        """A table's row, laid out as a page of labels and values."""
        rng = self._rng
        if (found := self._row_and_name(layout)) is None:
            return None
        row, rows, name = found
        pairs = {layout.columns[at]: layout.elements[at] for at in row.span if stems(layout.columns[at])}
        if len(pairs) < 3:
            return None
        screen, style = layout.screen, rng.choice(["{}", "{}", "{}:", "joined"])
        start, end = rows[0].start, rows[-1].end
        headers = {each.ref for group in screen.groups if group.kind == "header" for each in screen.members(group)}
        elements = [*screen.elements[:start], Element("t0", "heading", name, box=screen.elements[start].box)]
        for column, cell in pairs.items():
            if style == "joined":
                elements.append(replace(cell, role="text", name=f"{column}: {cell.name}"))
            else:
                elements += [Element(f"{cell.ref}0", "text", style.format(column), box=cell.box), cell]
        groups = tuple(group for group in screen.groups if group.end <= start)
        page = replace(screen, elements=(*elements, *screen.elements[end:]), groups=groups).without(headers)
        column, cell = rng.choice(list(pairs.items()))
        query = Query(
            "read", column.lower(), context=name * (rng.random() < 0.3), text=column, refers_back=rng.random() < 0.3
        )
        if rng.random() < 0.12:
            return Example(page, replace(query, context=rng.choice(self._names)), ())
        return Example(page, query, (cell.ref,))


def _same_part(layout: Layout, element: Element, other: Element) -> bool:
    columns = [layout.columns[layout.screen.places[each.ref]] for each in (element, other)]
    return (
        element.role == other.role
        and columns[0] == columns[1]
        and (not other.is_control or element.name == other.name or other.role == "checkbox")
    )


def _with_actions(screen: Screen, rows: list[Group], roles: dict[str, str]) -> Screen:
    """Add a cell of controls to the end of each row."""
    elements, groups = list(screen.elements), list(screen.groups)
    for row in reversed(rows):
        at, count, box = row.end, len(roles), elements[row.end - 1].box
        elements[at:at] = [Element(f"{label}{at}", role, label, box=box) for label, role in roles.items()]
        for index, group in enumerate(groups):
            holds_row = group.kind != "cell" and group.start <= row.start and group.end >= at
            shift = count * (group.start >= at)
            groups[index] = replace(group, start=group.start + shift, end=group.end + (count if holds_row else shift))
        groups.insert(0, Group("cell", at, at + count))
    return replace(screen, elements=tuple(elements), groups=tuple(groups))


def _as_clickable_rows(screen: Screen, rows: list[Group]) -> Screen:
    """Single-page apps often have no links in a table, and open a record on a click anywhere in its row."""
    elements = list(screen.elements)
    for row in rows:
        texts = [at for at in row.span if elements[at].role in ("text", "link") and "icon" not in elements[at].states]
        for at in texts:
            role = "item" if at == texts[0] else "text"
            elements[at] = replace(
                elements[at], role=role, states=elements[at].states | {"clickable"}, effect=f"row {row.start}"
            )
    return replace(screen, elements=tuple(elements))
