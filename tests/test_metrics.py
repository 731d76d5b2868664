import math

import pytest
import sacrebleu
from hypothesis import given, settings
from hypothesis import strategies as st

import condgen
from condgen.metrics import bleu, cider, corpus_bleu

REFERENCES = ["the cat is on the mat", "there is a cat on the mat"]
WORDS = ["the", "The", "cat", "isn't", "on", "a", "mat.", "3.5", "1-2", "well-fed,", '"hi"', "$4?"]
sentences = st.lists(st.sampled_from(WORDS), min_size=1, max_size=12).map(" ".join)


def test_seven_times_the_is_clipped():
    result = bleu("the the the the the the the", REFERENCES)
    assert result.precisions[0] == (2, 7)
    assert result.score == 0


def test_the_lectures_bleu():
    result = condgen.metrics.bleu("the cat the cat on the mat", REFERENCES)
    assert result.precisions == [(5, 7), (4, 6), (2, 5), (1, 4)]
    assert result.score == pytest.approx(0.4671, abs=5e-5)


def test_a_short_candidate_is_penalised():
    assert bleu("the cat is on", REFERENCES).score == pytest.approx(math.exp(1 - 6 / 4))
    assert bleu("", REFERENCES).score == 0


def test_chinese_is_scored_by_character():
    assert bleu("我喜欢猫和狗", ["我喜欢猫"]).precisions[0] == (4, 6)


@settings(max_examples=100, deadline=None, derandomize=True, database=None)
@given(st.lists(st.tuples(sentences, sentences, sentences), min_size=1, max_size=8))
def test_corpus_bleu_equals_sacrebleu(rows):
    candidates, *streams = map(list, zip(*rows, strict=True))
    expected = sacrebleu.corpus_bleu(candidates, streams, smooth_method="none")
    result = corpus_bleu(candidates, [row[1:] for row in rows])
    assert result.precisions == list(zip(expected.counts, expected.totals, strict=True))
    assert 100 * result.score == pytest.approx(expected.score)


def test_cider_by_hand():
    references = [["a b c d"], ["e f g h"]]
    assert cider(["a b c d", "e f g h"], references) == pytest.approx(10)
    # Every n-gram is equally rare, so the cosines are √(2/4) and √(1/3), and 0 for n = 3 and 4.
    half = (math.sqrt(2 / 4) + math.sqrt(1 / 3)) / 4 * math.exp(-(2**2) / 72)
    assert cider(["a b", "x"], references) == pytest.approx(10 * half / 2)


def test_cider_ignores_a_word_that_every_photo_has():
    assert cider(["a", "a"], [["a cat"], ["a dog"]]) == 0
