"""Read the tagged steps of training/steps."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from deftly.models.clauses import VERBS, Clause, assemble
from deftly.models.words import Word, split_words

_PART = re.compile(r"\[([tvcmprsn]) (.*?)\](?!\])")
_NEXT_CLAUSE = re.compile(rf" \| (?=(?:{'|'.join(VERBS)}): )")


@dataclass(frozen=True)
class TaggedClause:
    """A verb and its runs of text, each with its part's letter, or none."""

    verb: str
    runs: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Labelled:
    """A step with a tag, a verb and a start mark for each word."""

    text: str
    words: list[Word]
    tags: list[str]
    verbs: list[str]
    starts: list[bool]

    def clauses(self) -> list[Clause]:
        firsts = [index for index, starts in enumerate(self.starts) if starts]
        return [
            assemble(self.text, self.words[first:last], self.tags[first:last], self.verbs[first])
            for first, last in zip(firsts, [*firsts[1:], len(self.words)], strict=True)
        ]


def parse_line(line: str) -> list[TaggedClause]:
    clauses = []
    for chunk in _NEXT_CLAUSE.split(line.strip()):
        verb, _, body = chunk.partition(": ")
        if verb not in VERBS or not body:
            raise ValueError(f"not a tagged step: {line}")
        pieces = ["", *_PART.split(body)]
        runs = [("", pieces[1])]
        for at in range(2, len(pieces), 3):
            runs += [(pieces[at], pieces[at + 1]), ("", pieces[at + 2])]
        clauses.append(TaggedClause(verb, tuple(run for run in runs if run[1])))
    return clauses


def label(clauses: list[TaggedClause]) -> Labelled:
    text = ""
    owners: list[tuple[int, int]] = []
    for number, clause in enumerate(clauses):
        for place, (_, run) in enumerate(clause.runs):
            run = f" {run}" if number and not place else run
            text += run
            owners += [(number, place)] * len(run)
    words = split_words(text)
    labelled = Labelled(text, words, [], [], [])
    before = (-1, -1)
    for word in words:
        number, place = owner = owners[min(word.start, len(owners) - 1)]
        part = clauses[number].runs[place][0]
        labelled.tags.append(f"{'I' if owner == before else 'B'}-{part}" if part else "O")
        labelled.verbs.append(clauses[number].verb)
        labelled.starts.append(number != before[0])
        before = owner
    return labelled


def lines_in(folder: Path) -> Iterator[str]:
    for file in sorted(folder.glob("*.txt")):
        yield from filter(None, map(str.strip, file.read_text("utf-8").splitlines()))


def load(data: Path) -> tuple[list[list[TaggedClause]], list[list[TaggedClause]]]:
    """Steps to train on, and one in twenty held out."""
    lines = list(lines_in(data / "steps"))
    lines += [line.split(" :: ")[1] for line in lines_in(data / "grounded") if not line.startswith("@")]
    kept: dict[bool, list[list[TaggedClause]]] = {False: [], True: []}
    for line in dict.fromkeys(lines):
        kept[zlib.crc32(line.encode()) % 20 == 0].append(parse_line(line))
    return kept[False], kept[True]
