"""Keep passwords out of everything that leaves the session."""

import json
import re
from typing import TypeVar, cast
from urllib.parse import quote, quote_plus

T = TypeVar("T")
MASK = "••••"
SHORT_SECRET = 4


class Redactor:
    def __init__(self) -> None:
        self._forms: set[str] = set()
        self._pattern: re.Pattern[str] | None = None

    def add(self, secret: str) -> None:
        if not secret.strip():
            return
        escaped = json.dumps(secret, ensure_ascii=False)[1:-1]
        self._forms |= {secret, escaped, quote(secret, safe=""), quote_plus(secret), " ".join(secret.split())}
        forms = sorted(self._forms, key=len, reverse=True)
        # A very short secret is masked only as a whole word, or it would blot out everything.
        self._pattern = re.compile(
            "|".join(
                re.escape(form) if len(form) >= SHORT_SECRET else rf"(?<!\w){re.escape(form)}(?!\w)" for form in forms
            )
        )

    def __call__(self, data: T) -> T:
        """The same text, list or dictionary with every secret masked."""
        if self._pattern is None:
            return data
        if isinstance(data, str):
            return cast(T, self._pattern.sub(MASK, data))
        if isinstance(data, dict):
            return cast(T, {key: self(value) for key, value in data.items()})
        if isinstance(data, list | tuple):
            return cast(T, type(data)(map(self, data)))
        return data
