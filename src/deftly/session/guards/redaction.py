"""Keep secrets out of everything that leaves the session, also when a page echoes them."""

import html
import json
import re
from dataclasses import fields, is_dataclass, replace
from typing import TypeVar, cast
from urllib.parse import quote, quote_plus

T = TypeVar("T")
MASK = "••••"
SHORT_SECRET = 4
# Our own vocabulary, which a secret that happens to equal it must not blot out.
_OURS = frozenset({"ref", "role", "states", "kind", "status", "prompt", "site", "decider", "verdict", "verb", "shot"})


class Redactor:
    def __init__(self) -> None:
        self._masks: dict[str, str] = {}
        self._pattern: re.Pattern[str] | None = None

    def add(self, secret: str, mask: str = MASK) -> None:
        if not secret.strip():
            return
        escaped = (
            json.dumps(secret, ensure_ascii=False)[1:-1],
            quote(secret, safe=""),
            quote(secret),
            quote_plus(secret),
        )
        for form in (secret, *escaped, html.escape(secret), " ".join(secret.split())):
            self._masks.setdefault(_pattern_of(form, mask != MASK), mask)
        self._masks = dict(sorted(self._masks.items(), key=lambda item: -len(item[0])))
        self._pattern = re.compile("|".join(f"({pattern})" for pattern in self._masks))

    def __call__(self, data: T) -> T:
        """The same text, collection or dataclass, with every secret masked."""
        if self._pattern is None:
            return data
        if isinstance(data, str):
            masks = list(self._masks.values())
            return cast(T, self._pattern.sub(lambda found: masks[(found.lastindex or 1) - 1], data))
        if isinstance(data, dict):
            return cast(T, {key: value if key in _OURS else self(value) for key, value in data.items()})
        if type(data) in (list, tuple):
            return type(data)(map(self, data))  # type: ignore[call-arg, call-overload]
        if is_dataclass(data) and not isinstance(data, type):
            return replace(data, **self({field.name: getattr(data, field.name) for field in fields(data)}))
        return data


def _pattern_of(form: str, named: bool) -> str:
    if len(form) < SHORT_SECRET or (form.isalpha() and not named):
        # A very short secret, or a password such as "admin", would blot out parts of other words.
        return rf"(?<![^\W_]){re.escape(form)}(?![^\W_])"
    # Pages change case, and long texts are cut short, perhaps in the middle of a secret.
    head, tail = form[:SHORT_SECRET], form[SHORT_SECRET:]
    cuts = "|".join(re.escape(tail[:end]) for end in reversed(range(min(len(tail), 200))))
    return rf"(?i:{re.escape(head)}(?:{re.escape(tail)}|(?:{cuts})(?=…|\.\.\.)))"
