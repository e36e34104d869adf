"""What every maker of queries shares: stocks of words, and ways to name an element or a row."""

import random
from collections.abc import Callable
from itertools import pairwise

from deftly.data.screen import FIELD_ROLES, Element, Group
from deftly.data.text import stems
from deftly.models import lexicon
from deftly.models.layout import Layout
from deftly.models.query import Query
from deftly.training.examples import Example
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
ORDINALS = ["first", "second", "third", "fourth", "fifth"]
# Labels of a row's actions, and other words for them. The first two open the record.
ACTIONS = [
    (["View", "Show", "Details"], ["eye icon", "View details"]),
    (["Edit", "Change", "Modify"], ["pencil", "pencil icon", "Update", "Amend"]),
    (["Delete", "Remove"], ["bin icon", "trash icon", "Get rid of", "Erase", "Bin"]),
    (["Approve", "Accept"], ["Sign off", "Approve button"]),
    (["Duplicate", "Clone", "Copy"], ["Make a copy", "copy icon"]),
    (["Download", "Export"], ["download icon", "Save a copy"]),
    (["Reject", "Decline"], ["Refuse", "Turn down"]),
]


class Wording:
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
            return Example(layout.screen.without(gone), query, ())
        twins = [twin for twin in twins if "disabled" not in twin.states] or twins
        differ = len({twin.effect or twin.ref for twin in twins}) > 1 and query.want != "thing"
        return Example(layout.screen, query, tuple(twin.ref for twin in twins), differ)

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
