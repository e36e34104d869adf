"""Text reduced to comparable words."""

import json
import re
import unicodedata
from functools import lru_cache

Tokens = tuple[str, ...]
_TOKEN = re.compile(
    r"[\u3040-\u30ff\u4e00-\u9fff]|(?:(?<![\w.,-])-)?\d+(?:[.,]\d+)*|[^\W\d_\u3040-\u30ff\u4e00-\u9fff]+"
)
_IGNORED = re.compile(r"[\u0300-\u036f]|(?<=\b[a-z])-(?=[a-z]{3})|['’]s\b|\(s\)")
_UNSAFE = re.compile(r"[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\U000e0000-\U000e007f]")
_GROUPED_NUMBER = re.compile(r"-?\d{1,3}(,\d{3})+(\.\d+)?")


@lru_cache(maxsize=50_000)
def literal(text: str) -> Tokens:
    """Words and numbers, without case, accents or punctuation. 1,200.50 equals 1200.5."""
    plain = _IGNORED.sub("", unicodedata.normalize("NFKD", text.replace("−", "-")).casefold())
    return tuple(_number(token) if token[-1].isdigit() else token for token in _TOKEN.findall(plain))


@lru_cache(maxsize=50_000)
def stems(text: str) -> Tokens:
    """As `literal`, with English plurals made singular."""
    return tuple(map(_singular, literal(text)))


def find_run(part: Tokens, whole: Tokens) -> int:
    """Where `part` starts in `whole`, or -1."""
    starts = range(len(whole) - len(part) + 1) if part else ()
    return next((at for at in starts if whole[at] == part[0] and whole[at : at + len(part)] == part), -1)


def mentions(text: str, part: str) -> bool:
    """Whole words only: "Unpaid" doesn't mention "paid", nor "1042" "104"."""
    return find_run(literal(part), literal(text)) >= 0 if literal(part) else part.strip() in text


def quoted(text: str) -> str:
    """A JSON string that can't break a line, steer a terminal or turn text around."""
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(text, ensure_ascii=False))


def is_number(token: str) -> bool:
    return token[-1].isdigit()


def _number(token: str) -> str:
    if _GROUPED_NUMBER.fullmatch(token):
        token = token.replace(",", "")
    return token.rstrip("0").rstrip(".") if re.fullmatch(r"-?\d+\.\d{1,2}", token) else token


def _singular(word: str) -> str:
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "xes", "ches", "shes")) else word[:-1]
