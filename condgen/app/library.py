"""The models that this server offers, loaded once for all visitors.

Importing this module does not import torch, so the home page need not wait for it.
"""

from __future__ import annotations

import os
import threading
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import condgen
from condgen.errors import InputError
from condgen.paths import MODELS_VARIABLE

if TYPE_CHECKING:
    from condgen.tasks.model import Model

Kind = TypeVar("Kind", bound="Model")
_loading = threading.Lock()


@dataclass
class WarmUp:
    running: bool = False
    downloaded: float | None = None  # the share of the photo encoder, if it had to be fetched


warm_up = WarmUp()


@cache
def folders() -> dict[str, Path]:
    """The shipped models, then those that whoever started the server named."""
    from condgen.tasks.catalog import shipped

    offered = shipped()
    for folder in map(Path, filter(None, os.environ.get(MODELS_VARIABLE, "").split(os.pathsep))):
        name = folder.resolve().name
        while name in offered:
            name += " (own)"
        offered[name] = folder
    return offered


@cache
def tasks() -> dict[str, str]:
    """Each offered model's task, found without loading it."""
    from condgen.tasks.checkpoint import read_config

    return {name: read_config(folder)["task"] for name, folder in folders().items()}


def own_models(task: str) -> list[str]:
    from condgen.tasks.catalog import shipped

    own = folders().keys() - shipped().keys()
    return [name for name, its_task in tasks().items() if name in own and its_task == task]


def model(name: str, kind: type[Kind]) -> Kind:
    with _loading:
        loaded = _load(name)
    assert isinstance(loaded, kind)
    return loaded


@cache
def _load(name: str) -> Model:
    loaded = condgen.load(folders()[name])
    loaded.name = name
    return loaded


def start_warming_up() -> None:
    """Fetch and run the slowest model in the background, before a visitor asks for it."""
    warm_up.running = True
    threading.Thread(target=_warm_up, daemon=True).start()


def _warm_up() -> None:
    try:
        from condgen.app.presets import example_photos
        from condgen.tasks.captioning import Captioner
        from condgen.tasks.pretrained import encoder_folder

        encoder_folder(on_progress=lambda share: setattr(warm_up, "downloaded", share))
        model("caption-soft", Captioner).generate(example_photos()["cat"])
    except InputError:
        pass  # the other lessons still work, and the captioning page says how to get the encoder
    finally:
        warm_up.running = False
