"""The captions that say best what most people would say of a photo.

Training ends on these, which makes a captioner plainer, and raises its BLEU.
"""

import math

import torch
from torch.nn.functional import normalize

from condgen.data.batches import Example
from condgen.metrics.ngrams import ngrams

NEIGHBOURS = 8
CAPTIONS_KEPT = 2
USUAL_LENGTH = 9.5
ORDERS = (1, 2, 3, 4)

NGrams = list[set[tuple[int, ...]]]  # one set for each order


def with_typical_captions(photos: list[Example]) -> list[Example]:
    """A photo's own captions judge the candidates: one another, and those of similar photos."""
    summaries = normalize(torch.stack([photo.source[0] for photo in photos]).float(), dim=1)
    count = min(1 + NEIGHBOURS, len(photos))
    nearest = torch.cat(
        [(rows @ summaries.T).topk(count).indices for rows in torch.split(summaries, 1000)]
    )
    counted = [list(map(_ngrams, photo.outputs)) for photo in photos]

    typical = []
    for photo, judges, similar in zip(photos, counted, nearest.tolist(), strict=True):
        if len(judges) > CAPTIONS_KEPT:
            scored = [
                (_agreement(grams, len(caption), [j for j in judges if j is not grams]), caption)
                for other in similar
                for caption, grams in zip(photos[other].outputs, counted[other], strict=True)
            ]
            scored.sort(key=lambda entry: -entry[0])
            typical.append(
                Example(photo.source, [caption for _, caption in scored[:CAPTIONS_KEPT]])
            )
    return typical


def _ngrams(words: list[int]) -> NGrams:
    return [set(ngrams(words, n)) for n in ORDERS]


def _agreement(candidate: NGrams, length: int, judges: list[NGrams]) -> float:
    """Like BLEU, but smoothed, and on sets so that half a million candidates take seconds."""
    precisions = [
        (len(set().union(*(grams & judge[order] for judge in judges))) + 0.3) / (len(grams) + 1)
        for order, grams in enumerate(candidate)
    ]
    brevity_penalty = min(1, math.exp(1 - USUAL_LENGTH / max(length, 1)))
    return brevity_penalty * math.pow(math.prod(precisions), 1 / len(ORDERS))
