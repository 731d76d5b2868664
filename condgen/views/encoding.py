"""Tokens, numbers and photos in the forms that the viewers read."""

import base64
import io
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PIL.Image import Image

from condgen.data.vocabulary import BOS, EOS, SPECIAL_PIECES, WORD_START
from condgen.search.trace import Input

Data = dict[str, Any]
_NAMES = {SPECIAL_PIECES[BOS]: "⟨start⟩", SPECIAL_PIECES[EOS]: "⟨end⟩", " ": "␣", WORD_START: "␣"}


def labeller(pieces: Iterable[str]) -> Callable[[str], str]:
    """How to show tokens like these. Among sub-words, "·ing" continues a word."""
    subwords = any(piece.startswith(WORD_START) for piece in pieces)

    def label(piece: str) -> str:
        if piece in _NAMES:
            return _NAMES[piece]
        return f"·{piece}" if subwords and piece[:1].isalnum() else piece.lstrip(WORD_START)

    return label


def source_labels(given: Input) -> list[str]:
    return list(map(labeller(given.tokens or []), given.tokens or []))


def pack(numbers: ArrayLike) -> str:
    """Base64 of little-endian float32, which a browser reads without parsing."""
    return base64.b64encode(np.asarray(numbers, dtype="<f4").tobytes()).decode()


def source_data(given: Input) -> Data:
    data: Data = {"hidden": given.hidden, "blocked": given.blocked, "unknown": given.unknown}
    if given.photo:
        return data | {"photo": _inline(given.photo), "size": given.photo.size, "grid": given.grid}
    return data | {"tokens": source_labels(given)}


def _inline(photo: Image) -> str:
    """Inside the visitor's own message, so that no URL leads to an upload."""
    jpeg = io.BytesIO()
    photo.save(jpeg, "JPEG", quality=85)
    return "data:image/jpeg;base64," + base64.b64encode(jpeg.getvalue()).decode()
