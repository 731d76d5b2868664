"""Conditional generation with RNNs and attention, for teaching.

>>> import condgen
>>> condgen.load("dates").generate("3 May 1979").text
'1979-05-03'
"""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from condgen import metrics
from condgen.errors import InputError
from condgen.search.trace import Trace

if TYPE_CHECKING:
    from condgen.tasks.model import Model

__all__ = ["InputError", "Trace", "load", "metrics"]


def load(name: str | os.PathLike[str]) -> Model:
    """A shipped model by its name, or the one in a checkpoint folder."""
    # Importing torch takes a second or more, which the home page and the metrics do not need.
    from condgen.tasks import catalog

    return catalog.load(name)
