"""Queries with known answers, read from training/grounded."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from deftly.data.screen import Screen
from deftly.models.query import Query, query_of
from deftly.training import tagged


@dataclass(frozen=True)
class Example:
    screen: Screen
    query: Query
    # Refs of the right elements, or none if the target is absent.
    answers: tuple[str, ...]
    ambiguous: bool = False


def written(folder: Path, screens: dict[str, Screen]) -> Iterator[tuple[str, Example]]:
    """Each example with its screen's name."""
    name = ""
    for line in tagged.lines_in(folder):
        if line.startswith("@"):
            name = line[1:].strip()
            continue
        answer, step, *subject = line.split(" :: ")
        clause = replace(tagged.label(tagged.parse_line(step)).clauses()[0], subject="".join(subject))
        if clause.verb.startswith("check") and not clause.target:
            continue
        if clause.verb == "click" and not clause.target and not clause.positions:
            clause = replace(clause, targets=clause.contexts or (clause.subject,), contexts=())
        refs = () if answer == "none" else tuple(answer.rstrip(" ?").replace(" ", "").split(","))
        query = query_of(replace(clause, contexts=clause.contexts + clause.menus[-1:]))
        yield name, Example(screens[name], query, refs, answer.endswith("?"))


def with_history(example: Example, subjects: list[str], rng: random.Random) -> Example:
    """A live step has steps before it, which mostly have no bearing on it."""
    query, screen = example.query, example.screen
    fields = [element for element in screen.elements if element.role in ("textbox", "select", "checkbox")]
    if example.ambiguous:
        return example
    if fields and not query.recent and rng.random() < 0.4:
        answer = screen.get(example.answers[0]) if example.answers else None
        form = answer and screen.group_of(answer, "form")
        in_form = [field for field in fields if form and screen.places[field.ref] in form.span]
        query = replace(query, recent=rng.choice(in_form if in_form and rng.random() < 0.8 else fields).ref)
    if not query.subject and rng.random() < 0.4:
        query = replace(
            query, subject=rng.choice(subjects if rng.random() < 0.6 else [e.name[:30] for e in screen.elements])
        )
    return replace(example, query=query)
