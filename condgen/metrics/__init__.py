"""Scores of an output against references."""

from condgen.metrics.bleu_score import Bleu, bleu, corpus_bleu
from condgen.metrics.cider_score import cider

__all__ = ["Bleu", "bleu", "cider", "corpus_bleu"]
