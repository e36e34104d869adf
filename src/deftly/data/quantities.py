"""Dates, times and numbers as people write them."""

import re
from datetime import date, datetime

from deftly.data.errors import Unsure

_NUMERIC_DATE = re.compile(r"(?<![\d/.-])(\d{1,2})([/.-])(\d{1,2})\2(?:\d{4}|\d{2})(?![\d/-])")
_MONTH_FIRST = frozenset({"en-us", "en-ph", "es-us"})
# These don't say which order is meant, or put the year first.
_NO_ORDER = frozenset({"", "en", "en-ca", "en-za", "zh", "ja", "ko", "hu", "sv", "lt"})
_POINT_LANGUAGES = frozenset({"en", "zh", "ja", "ko", "he", "th", "hi"})
_DEFAULTS = (datetime(2000, 1, 1), datetime(2004, 3, 3, 3))
_NATIVE_FORMS = {
    "date": ("%Y-%m-%d", ("year", "month", "day"), "9 March 2027"),
    "month": ("%Y-%m", ("year", "month"), "March 2027"),
    "time": ("%H:%M", ("hour",), "14:30"),
    "datetime-local": ("%Y-%m-%dT%H:%M", ("year", "month", "day", "hour"), "9 March 2027 14:30"),
}
NATIVE_KINDS = frozenset({*_NATIVE_FORMS, "number", "range"})


def native_value(text: str, kind: str, language: str) -> str:
    """The form that a native field of this kind takes."""
    if not text.strip():
        return ""
    if kind not in _NATIVE_FORMS:
        return number_in(text, language)
    form, needed, example = _NATIVE_FORMS[kind]
    moment = _moment(text, needed, _day_first(text, language))
    if moment is None:
        raise Unsure(f"{text!r} is not a whole {kind.removesuffix('-local')}. Write it like {example}")
    return moment.strftime(form + ":%S" * bool(moment.second and "%M" in form))


def date_in(text: str, language: str) -> date | None:
    """Raises Unsure if day and month could change places."""
    moment = _moment(text, ("year", "month", "day"), _day_first(text, language)) if len(text) < 60 else None
    return moment.date() if moment else None


def readings(text: str, *needed: str) -> set[date]:
    """Every date that a screen's text could be."""
    if len(text) > 60 or not re.search(r"\d{4}|\d[/.-]\d", text):
        return set()
    moments = (_moment(text, needed or ("year", "month", "day"), day_first, fuzzy=True) for day_first in (False, True))
    return {moment.date() for moment in moments if moment}


def number_in(text: str, language: str) -> str:
    found = re.fullmatch(r"([+-]?)\s*[$€£¥]?\s*([\d.,' \u00a0\u202f]*\d)\s*[%$€£¥]?", text.strip().replace("−", "-"))
    if found is None:
        raise Unsure(f"{text!r} is not a number")
    digits, tongue = re.sub(r"[' \u00a0\u202f]", "", found[2]), language.lower().partition("-")[0]
    marks = re.findall(r"[.,]", digits)
    point = marks[-1] if marks and marks.count(marks[-1]) == 1 else ""
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits):
        if not tongue and point == ",":
            raise Unsure(
                f"{text} could be a thousand or a fraction, and the page names no language."
                " Leave the comma out, or use a point"
            )
        point = "." if not tongue or tongue in _POINT_LANGUAGES else ","
    whole, _, fraction = digits.partition(point) if point else (digits, "", "")
    if not re.fullmatch(r"\d*|\d{1,3}([.,]\d{2,3})*[.,]\d{3}", whole) or not (fraction or "0").isdecimal():
        raise Unsure(f"{text!r} is not a number")
    return found[1].strip("+") + (re.sub(r"[.,]", "", whole) or "0") + f".{fraction}" * bool(fraction)


def _day_first(text: str, language: str) -> bool:
    numeric, language = _NUMERIC_DATE.search(text), language.lower()
    if numeric is None:
        return False
    first, second = int(numeric[1]), int(numeric[3])
    if first == second or max(first, second) > 12:
        return first > 12
    if language in _NO_ORDER or language.partition("-")[0] in _NO_ORDER - {"en"}:
        raise Unsure(
            f"{numeric[0]} could be day or month first, and the page's language doesn't settle it. Name the month"
        )
    return language not in _MONTH_FIRST


def _moment(text: str, needed: tuple[str, ...], day_first: bool, fuzzy: bool = False) -> datetime | None:
    """Parsed over two different defaults, so that a part which the text lacks is never made up."""
    from dateutil import parser

    text = re.sub(
        r"(?i)\b(noon|midday)\b", "12:00", re.sub(r"(?i)\bmidnight\b", "0:00", re.sub(r"(?i)^the ", "", text))
    )
    text = re.sub(r"(?i)\b(\d{1,2})\.(\d\d)(?= ?[ap]m\b)", r"\1:\2", text)
    day_first = day_first and not re.match(r"\s*\d{4}", text)
    try:
        one, other = (
            parser.parse(text, default=each, dayfirst=day_first, fuzzy=fuzzy, ignoretz=True) for each in _DEFAULTS
        )
    except (ValueError, OverflowError):
        return None
    return one if all(getattr(one, part) == getattr(other, part) for part in needed) else None
