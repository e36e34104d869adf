"""What a claim says of its subject, where the model tagged none of it. Dropping it would pass a false claim."""

import re

from deftly.data.text import literal
from deftly.models.clauses import PARTS, Clause

_PREDICATE = re.compile(
    r"(?i)\b(?:is|are|was|were|been|be|got|gets?)(?: (?:now|still|also|both|all|\w+ly))* ([a-z]+)\b"
)
# Words that claim no more than presence or equality, or that lead on to a tagged part.
_PLAIN = frozenset(
    literal(
        "shown showing displayed visible listed present there here included available offered found seen back open"
        " loaded returned mentioned reported given presented rendered named called titled labelled labeled set equal"
        " a an the in on at among under inside within to of for as with by from no not now still also both all been"
        " being exactly just only one that this it its her his their my our what about up out taken redirected told"
        " logged signed marked written filled left somewhere anywhere"
    )
)
GONE = frozenset(literal("deleted removed gone erased missing absent hidden dismissed"))
ORDER = {**dict.fromkeys(("above", "before"), 1), **dict.fromkeys(("below", "after"), -1)}
# Outcomes that apps report in one another's words.
SAME_OUTCOMES = (
    frozenset(literal("saved updated changed modified edited stored applied successful")),
    frozenset(literal("saved added created registered submitted successful")),
    frozenset(literal("deleted removed erased")),
    frozenset(literal("sent submitted delivered received successful")),
)


def untagged_words(clause: Clause) -> tuple[str, ...]:
    tagged = {word for part in PARTS.values() for text in getattr(clause, part) for word in literal(text)}
    return tuple(word for word in literal(clause.text) if word not in tagged)


def predicate_of(clause: Clause) -> str:
    untagged = untagged_words(clause)
    said = (word.lower() for word in _PREDICATE.findall(clause.text))
    return next((word for word in said if word in untagged and word not in _PLAIN), "")


def tells_of(message: str, outcome: str) -> bool:
    kin = {outcome}.union(*(words for words in SAME_OUTCOMES if outcome in words))
    return not kin.isdisjoint(literal(message))


def same_outcome(message: str, other: str) -> bool:
    """ "Saved" may become "updated", but not "deleted"."""
    ours, theirs = (
        [word for word in literal(text) if word.endswith("ed") or word == "sent"] for text in (message, other)
    )
    return not (ours and theirs) or any(tells_of(other, word) for word in ours)
