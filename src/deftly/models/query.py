"""What the ranker is asked to find."""

from dataclasses import dataclass

from deftly.models.clauses import Clause

WANTS = ("click", "field", "toggle", "search", "read", "thing")
_WANT_OF_VERB = {
    **dict.fromkeys(("click", "double", "right", "submit"), "click"),
    **dict.fromkeys(("set", "with", "append", "clear"), "field"),
    **dict.fromkeys(("tick", "untick"), "toggle"),
    "search": "search",
    "ask": "read",
}


@dataclass(frozen=True)
class Query:
    want: str
    target: str = ""
    value: str = ""
    context: str = ""
    position: str = ""
    # The whole clause, in case the label is more of it than the target.
    text: str = ""
    # What a pronoun would mean, and whether there is one.
    subject: str = ""
    refers_back: bool = False
    # The ref of the element that was used last.
    recent: str = ""
    # Fields that this step has filled already. A second value is not for them.
    filled: frozenset[str] = frozenset()


def query_of(clause: Clause, recent: str = "") -> Query:
    want = _WANT_OF_VERB.get(clause.verb, "thing")
    if clause.verb.startswith("check") and clause.values:
        want = "read"
    return Query(
        want=want,
        target=clause.target,
        # What a check expects must not steer where it looks.
        value=clause.value if want in ("field", "toggle") else "",
        context=" ".join(clause.contexts),
        position=" ".join(clause.positions),
        text=clause.text,
        subject=clause.subject,
        refers_back=bool(clause.pronouns),
        recent=recent,
    )
