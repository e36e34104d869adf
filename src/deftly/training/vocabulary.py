"""Prune the multilingual vocabulary to a fifth, since its embeddings are most of the model's size."""

import json
import unicodedata
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from huggingface_hub import hf_hub_download

from deftly.models.pieces import Pieces

BASE_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENGLISH_WORDS = "sentence-transformers/all-MiniLM-L6-v2"
# The likeliest pieces of each script that are kept besides those that English and our data need.
QUOTAS = {
    "LATIN": 14000,
    "CYRILLIC": 6000,
    "CJK": 6500,
    "ARABIC": 800,
    "HIRAGANA": 400,
    "KATAKANA": 500,
    "HANGUL": 1200,
}
OTHER_QUOTA = 90


def prune(texts: Iterable[str], out: Path) -> list[int]:
    """Write the smaller tokenizer to `out`, and return the original ids of its pieces."""
    source = Path(hf_hub_download(BASE_MODEL, "tokenizer.json"))
    tokenizer, pieces = json.loads(source.read_text("utf-8")), Pieces(source)
    vocabulary = tokenizer["model"]["vocab"]
    english = json.loads(Path(hf_hub_download(ENGLISH_WORDS, "tokenizer.json")).read_text("utf-8"))["model"]["vocab"]
    words = {word for word in english if word.isascii() and word.isalpha()}
    words |= {word.title() for word in words if english[word] < 12000}
    words |= {form for text in texts for word in text.split() for form in (word, word.casefold())}
    kept = {0, 1, 2, 3} | {piece for word in words for piece in pieces.ids(word)}
    taken: Counter[str] = Counter()
    for index in sorted(range(4, len(vocabulary) - 1), key=lambda index: -vocabulary[index][1]):
        letters = vocabulary[index][0].lstrip("▁") or " "
        script = unicodedata.name(letters[0], "?").split()[0] if letters[0].isalpha() else "SIGN"
        taken[script] += 1
        if taken[script] <= QUOTAS.get(script, OTHER_QUOTA) or (len(letters) == 1 and ord(letters) < 0x700):
            kept.add(index)
    order = sorted(kept)
    tokenizer["model"]["vocab"] = [[vocabulary[index][0], round(vocabulary[index][1], 3)] for index in order]
    tokenizer |= {"added_tokens": [], "post_processor": None, "truncation": None, "padding": None}
    out.write_text(json.dumps(tokenizer, ensure_ascii=False, separators=(",", ":")), "utf-8")
    return order
