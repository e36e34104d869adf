"""What the model reads in a step, and how its scores for each word become clauses."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from deftly.models.lexicon import specific
from deftly.models.words import Word

VERBS = (
    *("click", "double", "right", "hover", "set", "append", "clear", "tick", "untick", "search", "submit", "with"),
    *("press", "scroll", "drag", "goto", "back", "forward", "reload", "wait", "wait-not", "ask", "count", "check"),
    *("check-not", "again", "goal"),
)
PARTS = {
    "t": "targets",
    "v": "values",
    "c": "contexts",
    "m": "menus",
    "p": "positions",
    "r": "pronouns",
    "s": "states",
    "n": "numbers",
}
TAGS = ("O", *(f"{edge}-{part}" for part in PARTS for edge in "BI"))
# A word's scores: one for each tag, one for each verb, and one for "a clause starts here".
TAG_SCORES = slice(0, len(TAGS))
VERB_SCORES = slice(len(TAGS), len(TAGS) + len(VERBS))
START_SCORE = len(TAGS) + len(VERBS)

# A pair has no clauses, so the same score serves for "they match".
PAIR_SCORE = START_SCORE
# Missing a clause could skip an action unseen, so a joining word starts one at lower odds.
_JOINING, _JOINING_ODDS = frozenset({"and", "then", "&"}), -2.0
_DOUBTFUL_ODDS = np.log(0.6)

_FOLLOWS = np.array([[0 if to[0] != "I" or before[1:] == to[1:] else -np.inf for to in TAGS] for before in TAGS])


@dataclass(frozen=True)
class Clause:
    """One action, question or check. Every part is copied from the step, character for character."""

    verb: str
    text: str = ""
    targets: tuple[str, ...] = ()
    values: tuple[str, ...] = ()
    contexts: tuple[str, ...] = ()
    menus: tuple[str, ...] = ()
    positions: tuple[str, ...] = ()
    pronouns: tuple[str, ...] = ()
    states: tuple[str, ...] = ()
    numbers: tuple[str, ...] = ()
    # What the steps before were about: a hint for ties, where a context is a demand.
    subject: str = ""
    # Names, numbers and quotations that belong to no part. Ignoring them could skip something.
    loose: tuple[str, ...] = field(default=(), compare=False)
    confidence: float = field(default=1.0, compare=False)

    @property
    def target(self) -> str:
        return " ".join(self.targets)

    @property
    def value(self) -> str:
        return self.values[0] if self.values else ""


def assemble(step: str, words: Sequence[Word], tags: Sequence[str], verb: str) -> Clause:
    """The clause that these words of the step make, given their tags."""
    spans: list[tuple[str, list[Word]]] = []
    for word, tag in zip(words, tags, strict=True):
        if tag[0] == "B":
            spans.append((PARTS[tag[2]], [word]))
        elif tag[0] == "I":
            spans[-1][1].append(word)
    parts = {name: tuple(_copy(step, span) for part, span in spans if part == name) for name in PARTS.values()}
    start = words[0].start - words[0].quoted
    text = step[start : words[-1].end + words[-1].quoted]
    return Clause(verb, text, **parts, subject="", loose=(), confidence=1.0)


def decode(step: str, words: Sequence[Word], scores: NDArray[np.float32], verbs: Sequence[str] = VERBS) -> list[Clause]:
    tag_odds = _log_softmax(scores[:, TAG_SCORES])
    verb_odds = _log_softmax(scores[:, VERB_SCORES])
    allowed = [VERBS.index(verb) for verb in verbs]
    starts = _starts(words, scores[:, START_SCORE])
    clauses = []
    for first, last in pairwise([*starts, len(words)]):
        chances = np.exp(_log_softmax(verb_odds[first:last].mean(0)[allowed]))
        tags = _joined(_likeliest_tags(tag_odds[first:last]), words[first:last])
        clause = assemble(step, words[first:last], tags, verbs[int(chances.argmax())])
        loose = _loose(words[first:last], tags, tag_odds[first:last, 0] < _DOUBTFUL_ODDS)
        clauses.append(replace(clause, loose=loose, confidence=float(chances.max())))
    return clauses


def _joined(tags: list[str], words: Sequence[Word]) -> list[str]:
    """Two targets or bare values with nothing between them are one."""
    return [
        f"I{tag[1:]}"
        if at
        and tag in ("B-t", "B-v")
        and tags[at - 1][1:] == tag[1:]
        and not (words[at].quoted or words[at - 1].quoted)
        else tag
        for at, tag in enumerate(tags)
    ]


def _starts(words: Sequence[Word], odds: NDArray[np.float32]) -> list[int]:
    starts = [0]
    for place, word in enumerate(words[1:], 1):
        joins = not word.quoted and word.text.lower() in _JOINING
        beside_start = joins and (starts[-1] == place - 1 or odds[place + 1 : place + 2].max(initial=-1) > 0)
        if (odds[place] > 0 or (joins and not beside_start and odds[place] > _JOINING_ODDS)) and _has_words(
            words[place:]
        ):
            starts.append(place)
    return starts


def _loose(words: Sequence[Word], tags: Sequence[str], doubtful: NDArray[np.bool_]) -> tuple[str, ...]:
    loose, replaced, opening = [], False, True
    for word, tag, doubted in zip(words, tags, doubtful, strict=True):
        # An old value ("from 30 to 35", "instead of Red") has no part to play.
        replaced = tag == "O" and (replaced or word.text.lower() in ("from", "instead", "replace", "not", "than"))
        named = not opening and word.text.istitle() and word.text.split("'")[0].split("’")[0] != "I"
        named = named or (doubted and bool(specific(word.text)) and len(word.text) > 2)
        if tag == "O" and not replaced and (word.quoted or named or any(map(str.isdigit, word.text))):
            loose.append(word.text)
        opening = word.text in ".:;!?-–—" or (opening and word.text.lower() in ("and", "then", "now", "please"))
    return tuple(loose)


def _has_words(words: Sequence[Word]) -> bool:
    return any(word.quoted or any(map(str.isalnum, word.text)) for word in words)


def _copy(step: str, span: Sequence[Word]) -> str:
    if len(span) == 1:
        return span[0].text
    return step[span[0].start - span[0].quoted : span[-1].end + span[-1].quoted]


def _log_softmax(scores: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.asarray(scores - np.logaddexp.reduce(scores, axis=-1, keepdims=True))


def _likeliest_tags(odds: NDArray[np.float32]) -> list[str]:
    """Viterbi, so that no part continues without having begun."""
    best, trail = _FOLLOWS[0] + odds[0], []
    for word in odds[1:]:
        paths = best[:, None] + _FOLLOWS
        trail.append(paths.argmax(0))
        best = paths.max(0) + word
    path = [int(best.argmax())]
    for previous in reversed(trail):
        path.append(int(previous[path[-1]]))
    return [TAGS[index] for index in reversed(path)]
