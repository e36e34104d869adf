"""Split a task, as people type or save it, into steps."""

import re
from pathlib import Path
from typing import NamedTuple

from deftly.data.errors import BadInput

LONGEST_TASK = 1_000_000
_MARKER = re.compile(
    r"(?:[-*+–—>]\s+|[•◦▪‣●·\uf0b7]\s*)?(?:\[[ xX]?\]\s+)?"
    r"(?:(?:step\s*\d+\s*[.):–-]?|\(?\d{1,4}(?:\.\d+)*[.)]|[a-z]\))\s+|\d{1,4}[.)](?=[^\W\d])|\d{1,4}\t)?",
    re.I,
)
_HANDOVER = re.compile(
    r"(?i)hand[ -]?over\b(?: to (me|a person|the user)\b|\s*[:.]|$| for\b)|(wait|pause) (for|until|while) (me|I)\b"
    r"|(ask|let) me (for|to|enter|type|sign|log)\b"
)
_NOTING = re.compile(r"(?i)(?:note|remember|store|keep|save|copy|read)(?: down)? (.+?),? (?:as|in|into) \{(\w+)\}\.?")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b"))


def split_task(task: str) -> list[str]:
    """One step for each line, without list markers, blank lines and `#` comments."""
    if len(task) > LONGEST_TASK:
        raise BadInput(f"The task is longer than {LONGEST_TASK:,} characters. Split it into several runs.")
    if "\0" in task:
        raise BadInput("The task holds null characters. Save it as plain UTF-8 text.")
    lines = (line.strip() for line in task.translate(_INVISIBLE).replace("\xa0", " ").splitlines())
    steps = (_MARKER.sub("", line, count=1) for line in lines if not line.startswith("#"))
    if found := [step for step in steps if any(map(str.isalnum, step))]:
        return found
    raise BadInput('The task is empty. Give a step, such as "Click Sign in".')


def read_text(file: Path) -> str:
    try:
        return file.read_text("utf-8-sig")
    except OSError as error:
        raise BadInput(f"Can't read {file}: {error.strerror}. Check the path.") from None
    except UnicodeDecodeError:
        raise BadInput(f"{file} is not UTF-8 text. Save it as UTF-8.") from None


def search_terms(step: str) -> tuple[str, ...]:
    """The words by which a device picks rows out of a very long list."""
    words = (word.strip("\"'“”‘’.,;:!?()#").removesuffix("'s").removesuffix("’s") for word in step.lower().split())
    return tuple(dict.fromkeys(word for word in words if len(word) > 2 or word[-1:].isdigit()))[:12]


def is_handover(step: str) -> bool:
    return bool(_HANDOVER.match(step))


class Noted(NamedTuple):
    question: str
    name: str


def noted_in(step: str) -> Noted | None:
    """A step such as "Note the total as {total}" keeps a value for later ones."""
    found = _NOTING.fullmatch(step)
    return (
        Noted(found[1], found[2]) if found and not re.match(r"(?i)(it|this|the (file|document))$", found[1]) else None
    )
