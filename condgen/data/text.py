"""Text as people type it → the one form that a model was trained on."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache

from opencc import OpenCC

HAN = "\u3007\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"

_PLAIN_MARKS = str.maketrans(
    dict.fromkeys("“”„«»「」『』", '"')
    | dict.fromkeys("‘’‚`´ʼ", "'")
    | dict.fromkeys("‐‑‒–—―−", "-")
    | {"。": ".", "｡": ".", "、": ","}
)
_FINAL_MARKS = (".", "?", "!", '"')
_MARKS = re.compile(r'"|[.?!](?: ?[.?!])*')
_ABBREVIATION = re.compile(r"(?<![\w'])(?:[b-xz]|mm|mme|mlle|mrs?|ms|dr|st|prof)$", re.IGNORECASE)
_ASKS = re.compile(
    r"[吗呢谁哪么]|多[少久大远长]|怎样|如何|为何|是否|几[^乎]|(.)[不没]\1"
    r"|^(?:où|qui|quand|comment|pourquoi|combien|quel(?:le)?s?|que|qu')(?!\w)"
    r"| - (?:je|tu|ils?|elles?|on|nous|vous|ce)\b"
)
# Spellings that OpenCC leaves as they are, or converts although they are already simplified.
_CHINESE_VARIANTS = {"妳": "你", "想像": "想象", "显着": "显著", "土着": "土著"}


def tidy(text: str) -> str:
    """Plain punctuation, half-width forms, single spaces, and nothing invisible."""
    plain = unicodedata.normalize("NFKC", text.translate(_PLAIN_MARKS))
    spaced = " ".join(plain.split())
    if not spaced.isprintable():
        spaced = " ".join("".join(filter(str.isprintable, spaced)).split())
    return spaced


def lower_words(text: str) -> list[str]:
    """Lower-case words, with their inner apostrophes and hyphens but no other punctuation."""
    return re.findall(r"[^\W_]+(?:['-][^\W_]+)*", text.lower())


def split_sentences(text: str) -> list[str]:
    """Tidy sentences. Line ends separate them only in a text without final punctuation."""
    lines = [line for line in map(tidy, text.splitlines()) if line]
    if lines and lines[-1].endswith(_FINAL_MARKS):
        lines = [" ".join(lines)]
    sentences = []
    for line in lines:
        start, in_quotes = 0, False
        for marks in _MARKS.finditer(line):
            if marks[0] == '"':
                in_quotes = not in_quotes
            elif not in_quotes and _ends_sentence(marks):
                sentences.append(line[start : marks.end()].strip())
                start = marks.end()
        sentences.append(line[start:].strip())
    return [sentence for sentence in sentences if sentence]


def _ends_sentence(marks: re.Match[str]) -> bool:
    line, start, end = marks.string, marks.start(), marks.end()
    before, after = line[max(start - 6, 0) : start], line[end : end + 1]
    if marks[0].startswith("..") or (marks[0] == "." and _ABBREVIATION.search(before.rstrip())):
        return False
    if marks[0].endswith("."):  # inside 3.5 or example.com it ends nothing
        return after == " " or bool(re.search(f"[{HAN}]", before[-1:] + after))
    return after == " " or after.isalnum()


def source_form(sentence: str, script: str) -> str:
    """What a translator reads: lower case, one way of spacing, and no needless final mark.

    People leave out the final mark, so it is dropped in training too. Only a question mark that
    is the sole sign of a question stays: "Tu viens ?"
    """
    text = re.sub(" ?' ?", "'", tidy(sentence).lower().replace("œ", "oe"))
    if script == "Chinese":
        text = simplified(text.replace(" ", ""))
    else:
        text = " ".join(re.findall(r"\d+|[^\s\d!-@\[-`{-~]+'?|\S", text))
    body = text.rstrip(" .?!")
    if "?" in text[len(body) :] and not _ASKS.search(body):
        return body + ("?" if script == "Chinese" else " ?")
    return body


def simplified(chinese: str) -> str:
    # Taiwan's 么 is another word (幺), but a student's 么 is the simplified 麼.
    text: str = _converter().convert(chinese.replace("么", "麼"))
    for variant, usual in _CHINESE_VARIANTS.items():
        text = text.replace(variant, usual)
    return text


@cache
def _converter() -> OpenCC:
    return OpenCC("tw2s")


def scripts(characters: Iterable[str]) -> Counter[str]:
    """How many letters each script has here, by names such as "Latin" and "Chinese"."""
    counts: Counter[str] = Counter()
    for character, count in Counter(characters).items():
        if character.isalpha():
            name = unicodedata.name(character, "unknown").split()[0]
            counts["Chinese" if name == "CJK" else name.title()] += count
    return counts
