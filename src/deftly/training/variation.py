"""Make new steps from written ones, so that the model learns a sentence's shape and not its nouns."""

import random
import string
from collections import defaultdict

from deftly.training.tagged import TaggedClause

_TYPED = {"set", "with", "search", "append", "check", "check-not"}
_JOINS = [
    ("", "and "),
    ("", "and "),
    (",", "then "),
    ("", "and "),
    (",", "and then "),
    (".", "Then "),
    (",", ""),
    (";", ""),
    (".", ""),
    ("", "then "),
]
_MONTHS = ["January", "Feb", "March", "April", "May", "June", "July", "Aug", "September", "Oct", "November", "December"]


class Variation:
    def __init__(self, steps: list[list[TaggedClause]], labels: list[str], rng: random.Random) -> None:
        self._steps, self._labels, self._rng = steps, labels, rng
        self._pools: dict[tuple[str, str, bool], list[str]] = defaultdict(list)
        for clause in (clause for step in steps for clause in step):
            for place, (part, text) in enumerate(clause.runs):
                self._pools[clause.verb, part, _leads(clause, place)].append(text)
        # A clause of a word or two, such as "and save", is the easiest to miss.
        self._short = [
            step for step in steps if len(step) == 1 and len("".join(text for _, text in step[0].runs).split()) < 3
        ]
        self._short += [step for step in self._short if step[0].runs[0][0] == "t" and " " not in step[0].runs[0][1]] * 3
        self._names = [text for text in self._pools["click", "c", False] if text.istitle()]

    def vary(self, step: list[TaggedClause]) -> list[TaggedClause]:
        rng = self._rng
        if rng.random() < 0.3 and len(step) < 3:
            step = self._join(step, rng.choice(self._steps if rng.random() < 0.55 else self._short))
        share = rng.choice([0, 0.4, 0.8])
        step = [self._swap_parts(clause, share) for clause in step]
        last = step[-1]
        if last.runs[-1] == ("", "."):
            last = TaggedClause(last.verb, last.runs[:-1]) if rng.random() < 0.5 else last
        elif last.runs[-1][1][-1] not in ".?!" and rng.random() < 0.2:
            last = TaggedClause(last.verb, (*last.runs, ("", ".")))
        step = [*step[:-1], last]
        if rng.random() < 0.12:
            step = [TaggedClause(c.verb, tuple((part, text.lower()) for part, text in c.runs)) for c in step]
        elif rng.random() < 0.4:
            step = [_recase(step[0], upper=rng.random() < 0.75), *step[1:]]
        return step

    def _join(self, first: list[TaggedClause], second: list[TaggedClause]) -> list[TaggedClause]:
        if first[-1].runs[-1][1][-1] in ".?!" or "goal" in (first[-1].verb, second[0].verb) or len(second) > 2:
            return first
        mark, joining = self._rng.choice(_JOINS)
        ending = TaggedClause(first[-1].verb, first[-1].runs + ((("", mark),) if mark else ()))
        opening = _recase(second[0], upper=mark == "." and not joining)
        opening = TaggedClause(opening.verb, ((("", joining),) if joining else ()) + opening.runs)
        return [*first[:-1], ending, opening, *second[1:]]

    def _swap_parts(self, clause: TaggedClause, share: float) -> TaggedClause:
        rng, runs = self._rng, []
        for place, (part, text) in enumerate(clause.runs):
            before = clause.runs[place - 1][1] if place else ""
            if part in ("t", "v", "c", "m") and rng.random() < share:
                text = self._replacement(clause, place)
                if part == "v" and before.endswith(" ") and rng.random() < 0.12 and '"' not in text:
                    runs += [("", '"'), (part, text), ("", '"')]
                    continue
            elif not part and len(text) > 6 and rng.random() < 0.03:
                at = rng.randrange(2, len(text) - 2)
                text = text[:at] + text[at + 1 :] if text[at].isalpha() else text
            runs.append((part, text))
        return TaggedClause(clause.verb, tuple(runs))

    def _replacement(self, clause: TaggedClause, place: int) -> str:
        rng, (part, text) = self._rng, clause.runs[place]
        leads = _leads(clause, place)
        before = clause.runs[place - 1][1].lower() if place else ""
        if part == "t" and (
            leads or clause.verb in ("submit", "with", "count") or not before.endswith(("the ", '"', "on "))
        ):
            # Here the target doubles as the sentence's verb or grammar, so no other fits.
            return text
        if part == "v" and clause.verb in _TYPED and rng.random() < 0.35:
            return self._made_up_value()
        if part in ("t", "m") and clause.verb in ("click", "hover", "double") and rng.random() < 0.35:
            return rng.choice(self._labels) + rng.choice(
                ["", "", "", " button", " link", " tab"] if part == "t" else [""]
            )
        return rng.choice(self._pools[clause.verb, part, leads])

    def _made_up_value(self) -> str:
        rng = self._rng
        name = rng.choice(self._names)
        word = name.split()[0].lower()
        code = "".join(rng.choices(string.ascii_letters + string.digits, k=rng.randint(4, 10)))
        number = rng.randint(0, 10 ** rng.randint(1, 5))
        return rng.choice(
            [
                name,
                f"{name} {rng.choice(self._names)}",
                f"{word}@{rng.choice(['example.com', 'mail.example.org', 'corp.test'])}",
                f"{word}{rng.choice('-_.#!')}{number}",
                f"{code[:3].upper()}-{number}",
                code,
                str(number),
                f"{number}.{rng.randint(0, 99):02}",
                f"+{rng.randint(1, 99)} {rng.randint(10, 999)} {rng.randint(1000, 999999)}",
                f"0{rng.randint(10, 9999)} {rng.randint(100, 999999)}",
                f"20{rng.randint(10, 35)}-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}",
                f"{rng.randint(1, 28)} {rng.choice(_MONTHS)} {rng.randint(1960, 2035)}",
                f"{rng.randint(1, 200)} {name} {rng.choice(['Street', 'Road', 'Lane', 'Ave'])}",
                f"{{{word}}}",
            ]
        )


def _leads(clause: TaggedClause, place: int) -> bool:
    """Whether nothing but joining words comes before this run."""
    before = " ".join(text for _, text in clause.runs[:place]).lower().replace(",", " ").split()
    return set(before) <= {"and", "then", "now", "please", "also", "first", "finally", "next"}


def _recase(clause: TaggedClause, upper: bool) -> TaggedClause:
    (part, text), *rest = clause.runs
    if part in ("v", "c"):
        return clause
    return TaggedClause(clause.verb, ((part, (text[0].upper() if upper else text[0].lower()) + text[1:]), *rest))
