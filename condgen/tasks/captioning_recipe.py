"""How a captioner is trained and measured."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any
from zipfile import ZipFile

import torch
from torch import Tensor
from tqdm import tqdm

from condgen.data.batches import Batch, Example
from condgen.data.captions import CaptionedPhoto, caption_words, read_coco, read_flickr8k
from condgen.data.entities import coverage, read_grounded_captions
from condgen.data.feature_cache import cached_features
from condgen.data.photos import open_photo
from condgen.data.typical_captions import with_typical_captions
from condgen.data.vocabulary import Vocabulary
from condgen.metrics import cider, corpus_bleu
from condgen.models.decoder import DecoderConfig
from condgen.models.photo_encoder import GRID
from condgen.search.trace import Input
from condgen.tasks.captioning import Captioner, features, squash
from condgen.tasks.checkpoint import Checkpoint
from condgen.tasks.model import Model
from condgen.tasks.pretrained import ENCODER
from condgen.tasks.recipe import Figures, StepwiseRecipe
from condgen.tasks.stepwise import Encoded
from condgen.training.loop import Material, Plan

MIN_WORD_COUNT = 5
REGIONS_KEPT = 128
TYPICAL_FROM = 0.8  # of the epochs


@dataclass(frozen=True, kw_only=True)
class CaptionRecipe(StepwiseRecipe):
    def prepare(self, data: Path) -> tuple[Model, Material]:
        train = [read_flickr8k(data, "train"), read_coco(data, "train")]
        captions = (caption for photos in train for photo in photos for caption in photo.captions)
        vocabulary = Vocabulary.of_words(
            (" ".join(caption_words(c)) for c in captions), MIN_WORD_COUNT
        )

        def examples(photos: list[CaptionedPhoto]) -> list[Example]:
            return [
                Example(vectors, [vocabulary.look_up(caption_words(c)) for c in photo.captions[:5]])
                for photo, vectors in zip(photos, _features_of(photos), strict=True)
            ]

        flickr, coco = map(examples, train)
        everything = flickr + coco
        typical = with_typical_captions(flickr) + with_typical_captions(coco)

        def draw_epoch(rng: random.Random, progress: float) -> list[Example]:
            return everything if progress < TYPICAL_FROM else typical

        dev = examples(read_flickr8k(data, "dev")) + examples(read_coco(data, "dev"))
        config = self.config("captioning", encoder=ENCODER)
        model = Captioner(Checkpoint(self.name, config, {"output": vocabulary}, card={}))
        return model, Material(draw_epoch, drop_some_regions, dev, len(everything))

    def evaluate(self, model: Model, data: Path, split: str, **settings: Any) -> Figures:
        flickr = read_flickr8k(data, split)
        return {
            f"Flickr8k {split}": caption_quality(model, flickr, **settings),
            "COCO dev": caption_quality(model, read_coco(data, "dev"), **settings),
            f"Attention, Flickr8k {split}": attention_in_boxes(model, flickr, data),
        }


def drop_some_regions(batch: Batch) -> Batch:
    """Half the regions are faster to train on, and harder to learn by heart."""
    regions = 1 + torch.randperm(batch.sources.shape[1] - 1)[:REGIONS_KEPT]
    return Batch(batch.sources[:, [0, *regions.tolist()]], batch.outputs)


def caption_quality(model: Model, photos: list[CaptionedPhoto], **settings: Any) -> Figures:
    written = [model.generate(photo, **settings).tokens for photo in _encoded(model, photos)]
    references = [[caption_words(caption) for caption in photo.captions] for photo in photos]
    return {
        "BLEU-1": round(100 * corpus_bleu(written, references, order=1).score, 2),
        "BLEU-4": round(100 * corpus_bleu(written, references).score, 2),
        "CIDEr": round(100 * cider(written, references), 2),
        "photos": len(photos),
    }


def attention_in_boxes(model: Model, photos: list[CaptionedPhoto], data: Path) -> Figures:
    """Feeding the reference: the weight inside a phrase's boxes, at the phrase's last word."""
    weights, shares = [], []
    with ZipFile(data / "flickr30k-entities" / "annotations.zip") as archive:
        for photo, encoded in zip(photos, _encoded(model, photos), strict=True):
            for caption in read_grounded_captions(archive, photo.path.stem.partition("_")[0]):
                attention = model.score(encoded, " ".join(caption.words)).attention
                assert attention is not None
                for word, boxes in caption.boxes.items():
                    inside = coverage(boxes, GRID)
                    weights.append(attention[word] @ inside)
                    shares.append(inside.mean())
    return {
        "weight in the boxes": round(fmean(weights), 3),
        "boxes' share of the photo": round(fmean(shares), 3),
        "ratio": round(fmean(weights) / fmean(shares), 2),
        "phrases": len(weights),
    }


def _features_of(photos: list[CaptionedPhoto]) -> list[Tensor]:
    paths = [photo.path for photo in photos]
    return cached_features(
        paths, lambda few: features([squash(open_photo(p)) for p in few]), ENCODER
    )


def _encoded(model: Model, photos: list[CaptionedPhoto]) -> Iterator[Encoded]:
    assert isinstance(model, Captioner)
    for vectors in tqdm(_features_of(photos), "Decoding", disable=None):
        with torch.inference_mode():
            source = model.network.encoder(vectors[None])
        yield Encoded(model, [(Input(grid=GRID), source)])


RECIPES = [
    CaptionRecipe(
        name="caption-soft",
        summary="Photo → caption, with soft attention over 16 × 16 regions of a frozen DINOv2.",
        data="Flickr8k (Hodosh, Young and Hockenmaier 2013); "
        "14,000 photos of COCO (Lin et al. 2014, Chen et al. 2015)",
        terms="Non-commercial research and education",
        decoder=DecoderConfig(
            embedding_size=256, hidden_size=384, source_size=384, dropout=0.3, match_gain=3.5
        ),
        plan=Plan(epochs=10, batch_tokens=3500, learning_rate=4e-3, weight_decay=0.15),
        beam=3,
        length_alpha=0.2,
    )
]
