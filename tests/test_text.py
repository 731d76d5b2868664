import pytest

from condgen.data.captions import caption_words
from condgen.data.parallel import Pair, hold_out, untokenise, wording
from condgen.data.text import source_form, split_sentences
from condgen.data.vocabulary import EOS, UNKNOWN, Vocabulary


@pytest.mark.parametrize(
    ("script", "forms"),
    [
        (
            "Chinese",
            [
                "我喜欢学习，你呢？",
                "我喜歡學習,你呢?",
                " 我 喜欢 学习 ， 你呢",
                "\ufeff我喜欢学习，妳呢？\u3000",
            ],
        ),
        ("Chinese", ["他看着我说“好”。", "他看著我說「好」", '他看着我说"好".']),
        ("Chinese", ["你在做什么？", "你在做什麼"]),
        ("Chinese", ["我买了3个iPad。", "我買了３個ＩＰＡＤ！"]),
        (
            "Latin",
            [
                "Où est l'hôtel ?",
                "OÙ EST L’HÔTEL？",
                "ou\u0300  est l' ho\u0302tel",
                "Où est l'hôtel\u202f?",
            ],
        ),
        ("Latin", ["Bonjour, ma sœur.", "bonjour ,ma soeur", "Bonjour,\tma sœur !"]),
        ("Latin", ["As-tu dit « oui » ?", 'as - tu dit "oui"', "As‑tu dit “oui”?"]),
    ],
)
def test_ways_of_typing_one_sentence_are_read_alike(script, forms):
    assert len({source_form(form, script) for form in forms}) == 1


def test_a_question_mark_stays_if_nothing_else_shows_the_question():
    assert source_form("Tu viens?", "Latin") == "tu viens ?"
    assert source_form("Tu viens.", "Latin") == "tu viens"


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("你好。我是学生！你呢", ["你好.", "我是学生!", "你呢"]),
        ("Il pleut. Tu viens ?\r\n\r\nOui !", ["Il pleut.", "Tu viens ?", "Oui !"]),
        ("M. Dupont a 3.5 euros... je crois.", ["M. Dupont a 3.5 euros... je crois."]),
        ("Il y en a. J'en veux.", ["Il y en a.", "J'en veux."]),
        ("« Viens ! Vite ! » dit-il.", ['" Viens ! Vite ! " dit-il.']),
        ("bonjour\n\nmerci\n", ["bonjour", "merci"]),
        ("Je suis\nétudiant.", ["Je suis étudiant."]),
    ],
)
def test_sentences(text, sentences):
    assert split_sentences(text) == sentences


def test_tokenised_english_is_restored():
    assert untokenise("I ’ Ve got $ 5 , haven ’ t I ?") == "I've got $5, haven't I?"


def test_caption_words():
    assert caption_words("A Dog 's tri-colored  ball .") == ["a", "dog's", "tri-colored", "ball"]


def test_all_translations_of_a_sentence_are_held_out_together():
    pairs = [
        Pair(f"{source} {n}", f"Number {n}{mark}")
        for n in range(400)
        for source, mark in ("a.", "b!")
    ]
    corpus = hold_out(pairs, dev_share=0.1, test_share=0.1)
    parts = [
        {wording(p.target) for p in part} for part in (corpus.train[0][0], corpus.dev, corpus.test)
    ]
    assert all(parts)
    assert sum(map(len, parts)) == 400


def test_subwords_round_trip_and_keep_what_they_do_not_know():
    vocabulary = Vocabulary.of_subwords(
        ["The cat isn't here, Tom.", "It costs $12 (or </s>)."] * 2, 60
    )
    for text in ("Tom isn't the cat.", "It costs $21, Tom.", "The 猫 costs", "or </s>"):
        assert vocabulary.join(vocabulary.split(text)) == text
    assert UNKNOWN in vocabulary.encode("猫")
    assert EOS not in vocabulary.encode("</s>")
