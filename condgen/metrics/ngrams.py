"""Words and n-grams, as the metrics count them."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import TypeVar

from condgen.data.text import HAN

Token = TypeVar("Token", str, int)
Words = Sequence[str]
NGram = tuple[str, ...]

# The convention of WMT and sacreBLEU: marks stand alone, except inside words and numbers.
_ALONE = re.compile(rf"[!-&(-+/:-@\[-`{{-~{HAN}]|(?<!\d)[.,]|[.,](?!\d)|(?<=\d)-")


def words_of(sentence: str | Words) -> Words:
    """Split a string, Chinese by character; a list is taken as already split."""
    return _ALONE.sub(r" \g<0> ", sentence).split() if isinstance(sentence, str) else sentence


def ngrams(words: Sequence[Token], n: int) -> Counter[tuple[Token, ...]]:
    return Counter(tuple(words[start : start + n]) for start in range(len(words) - n + 1))
