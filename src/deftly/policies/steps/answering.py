"""Clauses that ask for something on the screen."""

import re
from collections.abc import Sequence
from dataclasses import replace

from deftly.contracts.changes import quote
from deftly.data.errors import Unsure
from deftly.data.screen import FIELD_ROLES, Element, Group
from deftly.data.text import literal, mentions, stems
from deftly.models import lexicon
from deftly.models.clauses import Clause
from deftly.models.layout import Layout, shown_value
from deftly.models.matching import Phrase
from deftly.models.step_model import StepModel
from deftly.policies.steps.messages import messages_on, wanted_tones
from deftly.policies.steps.scene import Scene

SAME_COLUMN = 0.7
_RANGE_OF_TOTAL = re.compile(r"\d+\s*(?:-|–|to)\s*\d+ of (\d[\d,]*)")
_COUNTED = re.compile(r"(?<![\w.,:/#-])(\d+(?:,\d{3})*)\s+([^\W\d]+(?: [^\W\d]+){0,2})")
_SHOWN_WORDS = frozenset(stems("shown listed displayed visible left remaining total matching there now"))


def answer(scene: Scene, clause: Clause) -> str:
    if (fact := page_fact(scene, clause)) is not None:
        return fact
    if tones := wanted_tones(scene.model, clause.target):
        texts = scene.patiently(
            lambda: [each.text for each in messages_on(scene.screen, scene.model) if each.tone in tones]
        )
        if texts:
            return " ".join(text for text in texts if not any(text != other and text in other for other in texts))
    words = literal(clause.target)
    if words[:2] in (("number", "of"), ("count", "of")) and not scene.rank(scene.query(clause)).sure:
        return str(count(scene, replace(clause, targets=(" ".join(words[2:]),))))
    if clause.values:
        clause = replace(clause, contexts=clause.contexts + clause.values)
    element = scene.find(replace(scene.query(clause), want="read")).element
    if "password" in element.states:
        raise Unsure("A password is never read out.")
    if "unread" in element.states:
        raise Unsure("Its text can't be read.")
    return value_of(element, clause.target)


def page_fact(scene: Scene, clause: Clause) -> str | None:
    """The page's own address or title, or the clipboard."""
    words = set(stems(" ".join(clause.targets + clause.contexts))) - lexicon.FILLERS - {"current", "browser"}
    if words and words <= {"clipboard", "content", "text"} and "clipboard" in words:
        return scene.screen.clipboard
    labelled = any(name in (("url",), ("title",)) for name in scene.layout.names)
    if words in ({"page", "url"}, {"page", "address"}, {"address", "bar"}) or (words == {"url"} and not labelled):
        return scene.screen.url
    return scene.screen.title if words in ({"page", "title"}, {"tab", "title"}, {"window", "title"}) else None


def value_of(element: Element, label: str) -> str:
    """The element's value, without the label that may share its text."""
    text, words = shown_value(element), set(lexicon.specific(label))
    if element.role in FIELD_ROLES or not words:
        return text
    for part in re.split(r"\s+[·•|]\s+", text):
        name, colon, value = part.partition(": ")
        if colon and words & set(stems(name)) and len(name) < 40:
            return value
    parts = text.split()
    kept = [part for part in parts if not set(stems(part)) <= words or not stems(part)]
    return " ".join(kept) if len(kept) == 1 and any(map(str.isdigit, kept[0])) else text


def count(scene: Scene, clause: Clause) -> int:
    """The number that the page states or, failing that, the rows of its list."""
    scene.require_all()
    layout = scene.layout
    nouns = [word for word in lexicon.specific(clause.target) if word not in _SHOWN_WORDS]
    conditions = [*clause.values, *clause.states]
    sections = [
        text for text in clause.contexts if not set(lexicon.specific(text)) <= {*layout.page_words, *_SHOWN_WORDS}
    ]
    # "How many books has Ada?" may be a cell.
    if (sections or clause.pronouns) and (match := scene.rank(replace(scene.query(clause), want="read")).sure):
        stated = value_of(match.element, clause.target).replace(",", "")
        if stated.isdecimal():
            return int(stated)
    this_page = {"this", "page"} <= set(literal(clause.text))
    if not conditions and not sections and not this_page and (total := _stated_count(layout, nouns)) is not None:
        return total
    rows = _rows_under(layout, sections)
    if rows is None:
        rows, conditions = layout.lists[0] if layout.lists else None, [*conditions, *sections]
    if rows is None:
        raise Unsure(f"The screen has no list of {quote(clause.target)} to count.")
    known = {*layout.page_words, *(word for column in set(layout.columns) for word in stems(column))}
    known |= set(layout.names[layout.headings[rows[0].start]]) if layout.headings[rows[0].start] >= 0 else set()
    texts = [" ".join(f"{each.name} {each.value}" for each in scene.screen.members(row)) for row in rows]
    conditions += [noun for noun in nouns if noun not in known]
    unread = sum(group.omitted for group in scene.screen.paths[rows[0].start])
    paged = any(_RANGE_OF_TOTAL.search(each.name) for each in layout.elements) and _stated_count(layout, nouns) != len(
        rows
    )
    virtual = any(
        each.virtual and scene.screen.places.get(each.ref, -1) in range(rows[0].start, rows[-1].end)
        for each in scene.screen.regions
    )
    if virtual:
        raise Unsure("The list draws only the rows in view, so they can't be counted.")
    if conditions and (unread or (paged and not this_page)):
        raise Unsure("Only part of the list is on the screen. Filter it first.")
    for condition in conditions:
        wanted = " ".join(lexicon.specific(condition)) or condition
        texts = [text for text in texts if mentions(" ".join(stems(text)), wanted)]
        if not texts:
            raise Unsure(f"No row mentions {quote(condition)}, so it isn't clear what to count.")
    return len(texts) + unread


def _stated_count(layout: Layout, nouns: Sequence[str]) -> int | None:
    texts = [
        each.name
        for each, column in zip(layout.elements, layout.columns, strict=True)
        if not column and not each.is_control
    ]
    phrases = [
        (int(number.replace(",", "")), stems(words)) for text in texts for number, words in _COUNTED.findall(text)
    ]
    about_page = set(nouns) <= {*layout.page_words, *(word for text in texts[:40] for word in stems(text))}
    totals = [int(found[1].replace(",", "")) for text in texts if (found := _RANGE_OF_TOTAL.search(text))]
    results = [number for number, words in phrases if words[0] in ("result", "row", "record", "match", "entry", "item")]
    named = [number for number, words in phrases if nouns and set(nouns) <= set(words)]
    if not nouns and layout.lists:
        named = [number for number, words in phrases if words[0] in layout.page_words]
    for numbers in (totals * about_page, results * about_page, named):
        if len(set(numbers)) == 1:
            return numbers[0]
    return None


def _rows_under(layout: Layout, sections: Sequence[str]) -> list[Group] | None:
    phrase = Phrase(" ".join(sections), layout)
    for rows in layout.lists if sections else ():
        heading = layout.headings[rows[0].start]
        if heading >= 0 and phrase.cover(layout.names[heading])[0] > 0.7:
            return rows
    return None


def columns(model: StepModel, layout: Layout, names: Sequence[str]) -> list[list[str]]:
    """A name that ends in a question mark may have no column."""
    if not layout.lists:
        raise Unsure("The screen has no table.")
    rows = layout.lists[0]
    known = list(dict.fromkeys(filter(None, layout.columns[rows[0].start : rows[-1].end])))
    if not known and len(names) == 1 and all(len(row.span) == 1 for row in rows):
        return [[shown_value(layout.elements[row.start])] for row in rows]
    headers = [_column(model, name, known) for name in names]

    def cell(row: Group, header: str | None) -> str:
        return " ".join(shown_value(layout.elements[at]) for at in row.span if layout.columns[at] == header)

    return [[cell(row, header) for header in headers] for row in rows]


def _column(model: StepModel, name: str, headers: list[str]) -> str | None:
    said = [word for word in stems(name) if word not in lexicon.FILLERS]
    fitting = [header for header in headers if list(stems(header)) == said]
    fitting = fitting or [
        each for each in headers if set(said) <= set(stems(each)) or set() < set(stems(each)) <= set(said)
    ]
    if not fitting and headers:
        chances = model.encoder.compare([(" ".join(said), header) for header in headers])
        fitting = [header for header, chance in zip(headers, chances, strict=True) if chance > SAME_COLUMN]
    if len(fitting) != 1 and not (name.endswith("?") and not fitting and headers):
        raise Unsure(
            f"No one column surely fits {quote(name)}. The columns: {', '.join(map(quote, headers)) or 'none'}."
        )
    return fitting[0] if fitting else None
