"""Finds, fetches and loads the pretrained photo encoder."""

import os
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from tqdm import tqdm

from condgen.errors import InputError
from condgen.models.photo_encoder import FEATURE_SIZE, PhotoEncoder
from condgen.paths import ENCODER_VARIABLE

ENCODER = "facebook/dinov2-small"
_FILES = ("config.json", "model.safetensors")
_HOW_TO_GET_IT = (
    "Connect to the internet once and run `condgen models --download`. Or copy config.json and "
    f"model.safetensors from huggingface.co/{ENCODER} into a folder, and name that folder with "
    f"`--encoder` or the variable {ENCODER_VARIABLE}."
)
_loading = threading.Lock()


def photo_encoder() -> PhotoEncoder:
    """The one copy that all captioners share."""
    with _loading:
        return _load(os.environ.get(ENCODER_VARIABLE))


def encoder_folder(on_progress: Callable[[float], None] = lambda share: None) -> Path:
    """Where the encoder's files are. Uses the network only if they are not on this machine."""
    if named := os.environ.get(ENCODER_VARIABLE):
        if not all((Path(named) / file).is_file() for file in _FILES):
            raise InputError(f"The encoder's folder lacks its files. {_HOW_TO_GET_IT}")
        return Path(named)

    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import (
        get_hf_file_metadata,
        hf_hub_download,
        hf_hub_url,
        try_to_load_from_cache,
    )

    class Progress(tqdm):  # type: ignore[type-arg]
        def update(self, n: Any = 1) -> None:
            super().update(n)
            on_progress(min(self.n / (self.total or 1), 1))

    for file in _FILES:
        if not isinstance(path := try_to_load_from_cache(ENCODER, file), str):
            try:
                # Offline this fails at once, where the download would retry for half a minute.
                get_hf_file_metadata(hf_hub_url(ENCODER, file))
                path = hf_hub_download(ENCODER, file, tqdm_class=Progress)
            except Exception as error:
                raise InputError(
                    f"The photo encoder {ENCODER} (88 MB) could not be downloaded. {_HOW_TO_GET_IT}"
                ) from error
    return Path(str(path)).parent


@cache
def _load(named_folder: str | None) -> PhotoEncoder:
    folder = encoder_folder()
    from transformers import Dinov2Model
    from transformers.utils import logging

    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        loaded: Any = Dinov2Model.from_pretrained(
            folder, local_files_only=True, use_safetensors=True, output_loading_info=True
        )
        backbone, report = loaded
        if report["missing_keys"] or backbone.config.hidden_size != FEATURE_SIZE:
            raise ValueError("these are another model's files")
    except Exception as error:
        raise InputError(
            f"The encoder's files are damaged, or are not {ENCODER}. {_HOW_TO_GET_IT}"
        ) from error
    return PhotoEncoder(backbone)
