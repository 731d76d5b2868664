"""Frozen photo features, computed once and kept on disk."""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from platformdirs import user_cache_path
from torch import Tensor
from tqdm import tqdm

SHARD_PHOTOS = 250
BATCH_PHOTOS = 10


def cached_features(
    photos: Sequence[Path], encode: Callable[[Sequence[Path]], Tensor], encoder_name: str
) -> list[Tensor]:
    """One (vectors, size) float16 tensor a photo, mapped from disk.

    Finished shards survive an interruption, so a second call goes on where the first stopped.
    """
    folder = user_cache_path("condgen") / "features"
    folder.mkdir(parents=True, exist_ok=True)
    features: list[Tensor] = []
    with tqdm(total=len(photos), desc="Encoding photos", unit="photo", delay=1) as progress:
        for start in range(0, len(photos), SHARD_PHOTOS):
            shard = photos[start : start + SHARD_PHOTOS]
            file = folder / f"{_fingerprint(shard, encoder_name)}.npy"
            if not file.exists():
                starts = range(0, len(shard), BATCH_PHOTOS)
                encoded = torch.cat([encode(shard[i : i + BATCH_PHOTOS]) for i in starts])
                unfinished = file.with_suffix(".part.npy")
                np.save(unfinished, encoded.half().numpy())
                unfinished.replace(file)
            features.extend(torch.from_numpy(np.load(file, mmap_mode="c")))
            progress.update(len(shard))
    return features


def _fingerprint(photos: Sequence[Path], encoder_name: str) -> str:
    digest = hashlib.sha256(encoder_name.encode())
    for photo in photos:
        digest.update(photo.read_bytes())
    return digest.hexdigest()[:24]
