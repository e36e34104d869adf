"""Every benchmark counts tokens with one tokenizer."""

from functools import cache

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct"


@cache
def _tokenizer():
    return Tokenizer.from_file(hf_hub_download(TOKENIZER, "tokenizer.json")).compile()


def count(text: str) -> int:
    return len(_tokenizer().encode(text, add_special_tokens=False).ids)
