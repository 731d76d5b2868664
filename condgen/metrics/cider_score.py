"""CIDEr-D (Vedantam et al. 2015): agreement with the references on rare n-grams."""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from condgen.metrics.ngrams import NGram, Words, ngrams, words_of

ORDERS = (1, 2, 3, 4)
LENGTH_DEVIATION = 6


def cider(candidates: Sequence[str | Words], references: Sequence[Sequence[str | Words]]) -> float:
    """The mean over photos, 0 to 10. Papers print it times 100."""
    answers = [[words_of(reference) for reference in photo] for photo in references]
    photos_with = Counter(
        gram
        for photo in answers
        for gram in {gram for answer in photo for n in ORDERS for gram in ngrams(answer, n)}
    )

    def tf_idf(words: Words, n: int) -> dict[NGram, float]:
        return {
            gram: count * math.log(len(answers) / max(photos_with[gram], 1))
            for gram, count in ngrams(words, n).items()
        }

    def similarity(candidate: Words, answer: Words, n: int) -> float:
        written, wanted = tf_idf(candidate, n), tf_idf(answer, n)
        overlap = sum(min(written.get(gram, 0), weight) * weight for gram, weight in wanted.items())
        norms = math.hypot(*written.values()) * math.hypot(*wanted.values())
        penalty = math.exp(-((len(candidate) - len(answer)) ** 2) / (2 * LENGTH_DEVIATION**2))
        return penalty * overlap / norms if norms else 0.0

    return 10 * fmean(
        fmean(similarity(candidate, answer, n) for answer in photo for n in ORDERS)
        for candidate, photo in zip(map(words_of, candidates), answers, strict=True)
    )
