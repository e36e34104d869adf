"""Split a step into the words that the model tags, keeping their places so that values are copied exactly."""

import re
from typing import NamedTuple

_QUOTED = r"""(?<![^\s(\[:=,>/])(?:"[^"]*"|“[^”]*”|„[^“”]*[“”]|«[^»]*»|`[^`]*`|'.*?'|‘.*?’)(?![^\W_])"""
_EDGE = r"""[.,;:!?()\[\]"“”…]"""
_BREAK = r"->|=>|[>→»›=]"
_ADDRESS = r"(?:\w+://|/\w|[\w.:-]+/[\w/.-]*\?)"
_POSSESSIVE = r"['’]s\b"
_ENDING = rf"(?:{_POSSESSIVE}|{_EDGE}|['’])*(?:\s|$)"
_WORD = re.compile(
    rf"(?P<quoted>{_QUOTED})|{_ADDRESS}\S*?(?={_ENDING})|{_BREAK}|{_POSSESSIVE}|\.(?=\w)\S*?(?={_ENDING})|{_EDGE}"
    rf"|\S+?(?={_ENDING}|{_BREAK})"
)


class Word(NamedTuple):
    """A word, a punctuation mark or a whole quotation. A quotation's place leaves out its marks."""

    text: str
    start: int
    end: int
    quoted: bool = False


def split_words(step: str) -> list[Word]:
    return [
        Word(found[0][1:-1], found.start() + 1, found.end() - 1, True)
        if found["quoted"]
        else Word(found[0], found.start(), found.end())
        for found in _WORD.finditer(step)
    ]
