"""Queries for a control or field, by its label, its place or its section."""

from dataclasses import replace

from deftly.data.screen import FIELD_ROLES, TOGGLE_ROLES, TYPED_ROLES, Element, Group
from deftly.data.text import stems
from deftly.models import lexicon
from deftly.models.layout import Layout
from deftly.models.query import Query
from deftly.training.examples import Example
from deftly.training.generation.wording import ACTIONS, ORDINALS, Wording

_AGREEING = (
    ["OK", "Yes", "Confirm", "Yes, I'm sure", "Continue", "Proceed"],
    ["Confirm", "Confirm the deletion", "Accept", "Yes", "OK", "Go ahead", "Agree"],
)
_REFUSING = (
    ["Cancel", "No", "Keep it", "No, go back"],
    ["Cancel", "Dismiss", "No", "Decline", "Back out", "Never mind", "Abort"],
)


class ControlQueries(Wording):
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
        act, subject = rng.choice(rng.choice(ACTIONS[2:])[0]), rng.choice(self._names)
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
        return Example(layout.screen, replace(query, position=ORDINALS[nth]), (element.ref,))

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
            return Example(layout.screen, replace(query, position=ORDINALS[twins.index(place)]), (element.ref,))
        if rng.random() < 0.15:
            return Example(layout.screen, replace(query, context=rng.choice(self._names)), ())
        context = layout.elements[heading].name + rng.choice(["", " section", " panel"])
        return Example(layout.screen, replace(query, context=context), (element.ref,))
