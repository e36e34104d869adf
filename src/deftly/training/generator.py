"""Make queries about a screen whose answers follow from how they were made."""

import random
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from deftly.data.screen import FIELD_ROLES, TOGGLE_ROLES, TYPED_ROLES, Element, Group, Screen
from deftly.data.text import is_number, stems
from deftly.models import lexicon
from deftly.models.layout import Layout
from deftly.models.query import Query
from deftly.training.examples import Example, without
from deftly.training.synonyms import Concept, Contrast

_KIND_WORDS = {
    "link": ["link", "page", "button", "section", "tab", "option"],
    "button": ["button", "button", "option"],
    "textbox": ["field", "box", "input", "text box"],
    "select": ["dropdown", "field", "list", "menu", "filter"],
    "checkbox": ["box", "checkbox", "option", "switch", "flag", "toggle"],
    "radio": ["option", "radio button"],
    "tab": ["tab"],
}
_ORDINALS = ["first", "second", "third", "fourth", "fifth"]
_RECORDS = ["row", "entry", "record", "result", "item", "one", "line"]
# Labels of a row's actions, and other words for them. The first two open the record.
_ACTIONS = [
    (["View", "Show", "Details"], ["eye icon", "View details"]),
    (["Edit", "Change", "Modify"], ["pencil", "pencil icon", "Update", "Amend"]),
    (["Delete", "Remove"], ["bin icon", "trash icon", "Get rid of", "Erase", "Bin"]),
    (["Approve", "Accept"], ["Sign off", "Approve button"]),
    (["Duplicate", "Clone", "Copy"], ["Make a copy", "copy icon"]),
    (["Download", "Export"], ["download icon", "Save a copy"]),
    (["Reject", "Decline"], ["Refuse", "Turn down"]),
]
_AGREEING = (
    ["OK", "Yes", "Confirm", "Yes, I'm sure", "Continue", "Proceed"],
    ["Confirm", "Confirm the deletion", "Accept", "Yes", "OK", "Go ahead", "Agree"],
)
_REFUSING = (
    ["Cancel", "No", "Keep it", "No, go back"],
    ["Cancel", "Dismiss", "No", "Decline", "Back out", "Never mind", "Abort"],
)
_OPENERS = {"view", "edit", "show", "open", "detail"}


class Generator:
    def __init__(
        self,
        concepts: list[Concept],
        contrasts: list[Contrast],
        values: list[str],
        names: list[str],
        rng: random.Random,
    ) -> None:
        self._concepts, self._values, self._names, self._rng = concepts, values, names, rng
        self._contrasts = [contrast for contrast in contrasts if contrast.held_out]
        self._by_label = {stems(label): concept for concept in concepts for label in concept.labels}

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

    def _pick(self, layout: Layout, fits: Callable[[Element], bool]) -> int | None:
        """Each distinct name is as likely as any other, and content is likelier than navigation."""
        places = [self._rng.choice(twins) for (_, name), twins in layout.twins.items() if 0 < len(name) < 9]
        places = [place for place in places if fits(layout.elements[place])]
        weights = [1 if layout.elements[place].role == "link" else 4 for place in places]
        return self._rng.choices(places, weights)[0] if places else None

    def _worded(self, element: Element, name: str | None = None, *, whole: bool = False) -> str:
        rng, words = self._rng, (name or element.name).split()
        if len(words) > 1 and not whole and rng.random() < 0.2:
            words = words[: rng.randint((len(words) + 1) // 2, len(words) - 1)]
        text = " ".join(words)
        if len(text) > 5 and text.replace(" ", "").isalpha() and rng.random() < 0.05:
            at = rng.randrange(1, len(text) - 2)
            text = text[:at] + text[at + 1] + text[at] + text[at + 2 :]
        text = text.lower() if rng.random() < 0.5 else text
        if element.role == "link" and text.endswith("s") and rng.random() < 0.3:
            return rng.choice(
                [f"list of {text}", f"{text} list", f"{text[:-1]} list", f"{text} table", f"{text} overview"]
            )
        kinds = ["icon", "icon", "button"] if "icon" in element.states else _KIND_WORDS.get(element.role, [""])
        return f"{text} {rng.choice(kinds)}".strip() if rng.random() < 0.35 else text

    def _named(self, layout: Layout, place: int, query: Query) -> Example | None:
        """The answer is the element, or its twins with it, or nothing once they are taken away."""
        element, said = layout.elements[place], set(lexicon.specific(query.target))
        kin = FIELD_ROLES if query.want in ("field", "toggle") else None
        others = [
            (other, layout.names[at])
            for at, other in enumerate(layout.elements)
            if (other.role in kin if kin else other.is_control or query.want == "thing")
        ]
        twins = [other for other, name in others if name == layout.names[place]]
        rivals = [other for other, name in others if said <= set(name) and other not in twins]
        if rivals and said != set(lexicon.specific(element.name)):
            return None
        if self._rng.random() < 0.16 and not rivals:
            gone = {other.ref for other in layout.elements if stems(other.name) == layout.names[place]}
            gone |= {other.ref for other in layout.elements if other.effect and other.effect == element.effect}
            return Example(without(layout.screen, gone), query, ())
        twins = [twin for twin in twins if "disabled" not in twin.states] or twins
        differ = len({twin.effect or twin.ref for twin in twins}) > 1 and query.want != "thing"
        return Example(layout.screen, query, tuple(twin.ref for twin in twins), differ)

    def _by_name(self, layout: Layout) -> Example | None:
        want = self._rng.choices(["click", "thing"], [5, 1])[0]
        place = self._pick(layout, lambda each: each.role not in FIELD_ROLES and (each.is_control or want == "thing"))
        if place is None:
            return None
        target = self._worded(layout.elements[place])
        return self._named(layout, place, Query(want, target, text=f"Click the {target}"))

    def _by_synonym(self, layout: Layout) -> Example | None:
        """Relabel a control, and call it by another word for that label."""
        rng = self._rng
        place = self._pick(
            layout,
            lambda each: (
                each.role in ("button", "textbox", "checkbox")
                or (each.is_control and stems(each.name) in self._by_label)
            ),
        )
        if place is None or len(layout.twins[layout.elements[place].role, layout.names[place]]) > 1:
            return None
        element = layout.elements[place]
        if (concept := self._by_label.get(layout.names[place])) is None or rng.random() < 0.3:
            concept = rng.choice(self._concepts)
            element = replace(element, name=rng.choice(concept.labels), hint="")
            layout = Layout(
                replace(layout.screen, elements=(*layout.elements[:place], element, *layout.elements[place + 1 :]))
            )
        if any(self._by_label.get(name) is concept for at, name in enumerate(layout.names) if at != place):
            return None
        want = "toggle" if element.role in TOGGLE_ROLES else "field" if element.role in FIELD_ROLES else "click"
        target = rng.choice(concept.phrases)
        return self._named(
            layout, place, Query(want, target, rng.choice(self._values) * (want == "field"), text=target)
        )

    def _by_contrast(self, layout: Layout) -> Example | None:
        """Relabel some controls with lookalikes, with or without the right label among them."""
        rng, (phrase, right, wrong) = self._rng, self._rng.choice(self._contrasts)
        role = rng.choice(["button", "link", "textbox", "checkbox"])
        places = [at for at, each in enumerate(layout.elements) if each.role == role and not layout.columns[at]]
        said = set(lexicon.specific(f"{phrase} {right}"))
        if len(places) < 2 or any(said & set(name) for name in layout.names):
            return None
        labels = [right] * (rng.random() < 0.7) + rng.sample(wrong, rng.randint(1, len(wrong)))
        elements, places = list(layout.elements), rng.sample(places, len(places))
        for place, label in zip(places, labels, strict=False):
            elements[place] = replace(elements[place], name=label, hint="", effect="")
        want = {"textbox": "field", "checkbox": "toggle"}.get(role, "click")
        query = Query(want, phrase, rng.choice(self._values) * (want == "field"), text=phrase)
        answers = (elements[places[0]].ref,) * (labels[0] == right)
        return Example(replace(layout.screen, elements=tuple(elements)), query, answers)

    def _near_miss(self, layout: Layout) -> Example | None:
        """A label with one word changed names nothing."""
        rng = self._rng
        if (place := self._pick(layout, lambda each: each.is_control and 1 < len(each.name.split()) < 5)) is None:
            return None
        element = layout.elements[place]
        words, other = element.name.split(), rng.choice(rng.choice(self._concepts).labels).split()[-1].lower()
        at = rng.randrange(len(words))
        if (
            not lexicon.specific(words[at])
            or not lexicon.specific(other)
            or set(stems(other)) & layout.vocabulary.keys()
        ):
            return None
        target = " ".join([*words[:at], other, *words[at + 1 :]])
        want = "toggle" if element.role in TOGGLE_ROLES else "field" if element.role in FIELD_ROLES else "click"
        return Example(
            layout.screen, Query(want, target, rng.choice(self._values) * (want == "field"), text=target), ()
        )

    def _foreign(self, layout: Layout) -> Example | None:
        """A field or column from some other app."""
        rng, concept = self._rng, self._rng.choice(self._concepts)
        if any(set(lexicon.specific(text)) & layout.vocabulary.keys() for text in concept.labels + concept.phrases):
            return None
        target = rng.choice(concept.labels).lower()
        if rng.random() < 0.5 and (found := self._row_and_name(layout)):
            return Example(layout.screen, Query("read", target, context=found[2], text=target), ())
        want = rng.choice(["field", "field", "click", "toggle"])
        return Example(
            layout.screen, Query(want, target, rng.choice(self._values) * (want == "field"), text=target), ()
        )

    def _dialog(self, layout: Layout) -> Example | None:
        """A question with two answers. With so little to choose from, it is easy to choose wrongly."""
        rng = self._rng
        if (place := self._pick(layout, lambda each: each.is_control)) is None:
            return None
        act, subject = rng.choice(rng.choice(_ACTIONS[2:])[0]), rng.choice(self._names)
        question = rng.choice(
            [f"{act} {subject}?", f"Are you sure you want to {act.lower()} this item?", "Are you sure?"]
        )
        yes, no = rng.choice([*_AGREEING[0], act, act]), rng.choice(_REFUSING[0])
        buttons = [
            Element("yes", "button", yes, states=frozenset(rng.sample(["submit", "focused"], rng.randint(0, 2)))),
            Element("no", "button", no),
        ]
        elements = (Element("t0", rng.choice(["text", "heading"]), question), *rng.sample(buttons, 2))
        screen = replace(layout.screen, elements=elements, groups=(Group("dialog", 0, 3),))
        target, answers = rng.choice(
            [
                (rng.choice([yes, *_AGREEING[1]]), ("yes",)),
                (rng.choice([no, *_REFUSING[1]]), ("no",)),
                (layout.elements[place].name, ()),
            ]
        )
        if not answers and set(stems(target)) & set(stems(" ".join([question, *_AGREEING[1], *_REFUSING[1], yes, no]))):
            return None
        context = rng.choice(["", "", "", "dialog", "pop-up"]) if answers else ""
        return Example(
            screen, Query("click", target, context=context, text=target, refers_back=rng.random() < 0.2), answers
        )

    def _row_action(self, layout: Layout) -> Example | None:
        """Give a plain table's rows some actions, and ask for one that is there, one that isn't, or the record."""
        rng = self._rng
        if not layout.lists or not layout.columns[(rows := layout.lists[0])[0].end - 1] or len(rows) > 40:
            return None
        if any(each.role == "button" or "icon" in each.states for each in layout.screen.members(rows[0])):
            return None
        kinds = rng.sample(_ACTIONS[:3], 3) if rng.random() < 0.6 else rng.sample(_ACTIONS, 3)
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
        return None if kind in _ACTIONS[:2] else absent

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

    def _by_place(self, layout: Layout) -> Example | None:
        """A field known only by its kind and place."""
        rng = self._rng
        role, word = rng.choice(
            [("select", "dropdown"), ("textbox", "box"), ("textbox", "field"), ("checkbox", "checkbox")]
        )
        places = [at for at, each in enumerate(layout.elements) if each.role == role and "search" not in each.states]
        if not places:
            return None
        nth = rng.randrange(min(len(places), 3))
        element, want = layout.elements[places[nth]], "toggle" if role == "checkbox" else "field"
        query = Query(want, word, rng.choice(element.options or self._values) * (want == "field"), text=word)
        before = layout.elements[places[nth] - 1]
        if before.role in FIELD_ROLES and rng.random() < 0.5:
            return Example(layout.screen, replace(query, recent=before.ref, refers_back=True), (element.ref,))
        if len(places) > 1 and rng.random() < 0.2 and not element.options:
            return Example(layout.screen, query, tuple(layout.elements[at].ref for at in places), True)
        return Example(layout.screen, replace(query, position=_ORDINALS[nth]), (element.ref,))

    def _field(self, layout: Layout) -> Example | None:
        rng = self._rng
        if (place := self._pick(layout, lambda each: each.role in FIELD_ROLES - {"file"})) is None:
            return None
        element = layout.elements[place]
        target = self._worded(element)
        if element.role in TOGGLE_ROLES:
            want, value = ("field", rng.choice(["yes", "no", "on"])) if rng.random() < 0.1 else ("toggle", "")
        else:
            want, value = "field", rng.choice(element.options or self._values)
        if rng.random() < 0.2 and element.role != "radio":
            want, value = rng.choice(["read", "read", "thing", "click"]), ""
        example = self._named(layout, place, Query(want, target, value, text=target, refers_back=rng.random() < 0.15))
        twins = sum(name == layout.names[place] for name in layout.names) > 1
        return None if want in ("read", "click") and twins else example

    def _choice(self, layout: Layout) -> Example | None:
        """A value that names an option, a radio button or one of a run of links."""
        rng = self._rng
        place = self._pick(layout, lambda each: len(each.options) > 1 or each.role in ("radio", "option", "link"))
        if place is None:
            return None
        element, lead = layout.elements[place], layout.leads[place]
        if element.options:
            option = rng.choice(element.options)
            if sum(option in other.options or option == other.name for other in layout.elements) > 1 or not stems(
                option
            ):
                return None
            query = (
                Query("field", value=option, text=option) if rng.random() < 0.6 else Query("click", option, text=option)
            )
            return Example(layout.screen, query, (element.ref,))
        run = [at for at in range(max(place - 3, 0), min(place + 4, len(layout.leads))) if layout.leads[at] == lead]
        words = [word for word in lead.rstrip(":").split() if word.lower() not in lexicon.FILLERS]
        if len(run) < 2 or not 0 < len(words) < 5 or layout.columns[place]:
            return None
        target = " ".join(words).lower() + rng.choice(["", "", " filter"])
        query = Query("field", target, element.name, text=f"{target} {element.name}")
        if rng.random() < 0.3:
            query = Query("click", element.name, context=target, text=query.text)
        return Example(layout.screen, query, (element.ref,))

    def _row_and_name(self, layout: Layout) -> tuple[Group, list[Group], str] | None:
        """A row, its fellows, and words that are in it alone."""
        if not layout.lists:
            return None
        rng = self._rng
        rows = rng.choice(layout.lists[:1] * 3 + layout.lists[:3])
        row = rng.choice(rows[:5] if rng.random() < 0.4 else rows)
        cells = [each.name for each in layout.screen.members(row) if each.role in ("text", "link", "item", "heading")]
        names = [name for name in cells[:5] if 0 < len(stems(name)) < 7]
        names += [f"{a} {b}" for a, b in pairwise(names) if a.istitle() and b.istitle()]
        names += [word for name in names[:2] if " " in name for word in name.split()[:2] if word.istitle()]
        others = [{word for at in other.span for word in layout.contents[at]} for other in rows if other != row]
        names = [
            name for name in names if lexicon.specific(name) and not any(set(stems(name)) <= words for words in others)
        ]
        return (row, rows, rng.choice(names)) if names else None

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
                else rng.choice([_ORDINALS[place]] * 3 + ["top"] * (not place))
            )
            record = rng.choice([*_RECORDS, noun])
            in_list = rng.choice(["", "", "list", "table"])
            query = replace(query, target=record, context=in_list) if is_record else replace(query, context=record)
            return Example(screen, replace(query, position=position), refs)
        if way < 0.34:
            if rng.random() < 0.5:
                others = {each.ref for other in rows if other != row for each in screen.members(other)}
                screen = without(screen, others)
            target = rng.choice([*_RECORDS, "details", "page", "profile", noun]) if is_record else query.target
            return Example(screen, replace(query, target=target, subject=name, refers_back=rng.random() < 0.85), refs)
        if way < 0.39 and not is_record and len(rows) > 1:
            twins = [each for other in rows for each in screen.members(other) if _same_part(layout, each, answers[0])]
            return Example(screen, query, tuple(each.ref for each in twins), len(twins) > 1)
        if way > 0.8:
            # The row is gone, and its neighbours look just like it.
            screen, refs = without(screen, {each.ref for each in screen.members(row)}), ()
            if any(set(stems(name)) <= set(stems(each.name)) for each in screen.elements):
                name = rng.choice(self._names)
        elif rng.random() < 0.2:
            screen = without(screen, {each.ref for other in rows if other != row for each in screen.members(other)})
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
                without(layout.screen, gone), Query("click", control.name, context=found[2], text=control.name), ()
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
            return Example(without(layout.screen, gone), replace(query, context=name), ())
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
        page = without(replace(screen, elements=(*elements, *screen.elements[end:]), groups=groups), headers)
        column, cell = rng.choice(list(pairs.items()))
        query = Query(
            "read", column.lower(), context=name * (rng.random() < 0.3), text=column, refers_back=rng.random() < 0.3
        )
        if rng.random() < 0.12:
            return Example(page, replace(query, context=rng.choice(self._names)), ())
        return Example(page, query, (cell.ref,))

    def _search(self, layout: Layout) -> Example | None:
        rng = self._rng
        typed = [at for at, each in enumerate(layout.elements) if each.role in TYPED_ROLES]
        said = {at: {*layout.names[at], *stems(layout.elements[at].hint)} for at in typed}
        boxes = [at for at in typed if "search" in layout.elements[at].states or said[at] & {"search", "q"}]
        boxes = [at for at in boxes if "navigation" not in layout.kinds[at]] or boxes
        if (
            len(boxes) > 1
            or not typed
            or (not boxes and any(words & {"filter", "find", "value"} for words in said.values()))
        ):
            return None
        noun = rng.choice([word for word in layout.page_words if word.isalpha()] or ["list"])
        target = rng.choice(["", "", "", "", "search box", "list", f"{noun}s"])
        query = Query("search", target, context=rng.choice(["", "", "", "list", noun]), text="Search")
        return Example(layout.screen, query, tuple(layout.elements[at].ref for at in boxes))

    def _under_heading(self, layout: Layout) -> Example | None:
        rng = self._rng
        place = self._pick(layout, lambda each: each.is_control)
        if place is None or (heading := layout.headings[place]) < 0 or not 0 < len(layout.names[heading]) < 5:
            return None
        element = layout.elements[place]
        twins = layout.twins[element.role, layout.names[place]]
        if sum(layout.names[layout.headings[twin]] == layout.names[heading] for twin in twins) > 1:
            return None
        want = "toggle" if element.role in TOGGLE_ROLES else "field" if element.role in FIELD_ROLES else "click"
        target, value = (
            self._worded(element, whole=True),
            rng.choice(element.options or self._values) * (want == "field"),
        )
        query = Query(want, target, value, text=target)
        if len(twins) > 1 and twins.index(place) < 5 and rng.random() < 0.4:
            return Example(layout.screen, replace(query, position=_ORDINALS[twins.index(place)]), (element.ref,))
        if rng.random() < 0.15:
            return Example(layout.screen, replace(query, context=rng.choice(self._names)), ())
        context = layout.elements[heading].name + rng.choice(["", " section", " panel"])
        return Example(layout.screen, replace(query, context=context), (element.ref,))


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
