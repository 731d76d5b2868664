import random

import numpy as np
import pytest
import torch

from condgen import InputError
from condgen.app.lesson import prose
from condgen.data.babi import TASKS, Question
from condgen.data.batches import Batch
from condgen.data.rewording import before_the_drop, reword
from condgen.models.memory_network import MemoryConfig, MemoryNetwork
from condgen.tasks.memory import pad_words

FACTS = [
    "Olu went to the barn.",
    "Olu took the spade.",
    "Mary moved to the office.",
    "Olu travelled to the field.",
]
QUESTION = "Where is the spade?"
STORY = " ".join([*FACTS, QUESTION])


@pytest.fixture
def model(load):
    return load("memory")


def test_two_hops_find_two_facts_with_words_that_babi_never_had(model):
    trace = model.generate(STORY)
    assert (trace.text, trace.source_tokens) == ("field", FACTS)
    assert trace.attention.shape == (4, 4)
    assert trace.attention.sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert {1, 3} <= set(trace.attention.argmax(axis=1))


@pytest.mark.parametrize(
    "text",
    [
        "\r\n\r\n".join([*FACTS, QUESTION]) + "\r\n",
        "\n".join(sentence[:-1] for sentence in [*FACTS, QUESTION]).upper(),
        "".join([*FACTS, QUESTION]).replace(".", "。").replace("?", "？"),
        "".join([*FACTS, "where's the spade"]).lower(),
        "\n".join(f"{n}. {sentence}" for n, sentence in enumerate([*FACTS, QUESTION], 1)),
        f"1 Fred went to the park.\n1 {FACTS[0]}\n2 Where is Olu? \tbarn\t1\n3 {FACTS[1]}\n"
        f"4 {FACTS[2]}\n5 {FACTS[3]}\n6 {QUESTION} \tfield\t3 5\n",
    ],
)
def test_every_way_of_typing_a_story_is_read_alike(model, text):
    assert np.array_equal(model.generate(text).attention, model.generate(STORY).attention)


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("Mary went to the kitchen. Mary took the apple. Where is the apple?", "kitchen"),
        ("Tom walked to the living room. Ana went to New York. Where is Tom?", "living room"),
        ("Later Tom quickly went to the big kitchen. Ana went to Paris. Where is Ana?", "paris"),
        ("Tom went to the park. Mary went home. Where is Mary?", "home"),
        ("Mary took the cat. Mary went to the vet. Tom went to the zoo. Where is the cat?", "vet"),
        ("Fred got the milk. Fred gave the milk to Jeff. Who received the milk?", "Jeff"),
        ("Mary got the milk. Mary took the apple. What is Mary carrying?", "milk,apple"),
    ],
)
def test_answers_come_in_babis_form(model, text, answer):
    assert model.generate(text).text == answer


def test_random_stories_of_moves(model):
    rng, right = random.Random(0), 0
    for _ in range(100):
        moves = [
            (rng.choice(["Ada", "Bo", "Cy", "John"]), rng.choice(["lab", "pier", "garden", "zoo"]))
            for _ in range(7)
        ]
        text = " ".join(f"{name} went to the {place}." for name, place in moves)
        right += model.generate(f"{text} Where is {moves[0][0]}?").text == dict(moves)[moves[0][0]]
    assert right >= 95


def test_a_sentence_that_is_switched_off_is_as_if_deleted(model):
    off = model.generate(STORY, hide=[2])
    deleted = model.generate(STORY.replace(FACTS[2], ""))
    assert not off.attention[:, 2].any()
    assert off.attention[:, [0, 1, 3]] == pytest.approx(deleted.attention, abs=1e-5)
    assert model.generate(STORY, hide=[3]).text == "barn"


def test_score_repeats_generate_and_marks_the_unknown(model):
    assert model.score(STORY, "Field").log_prob == pytest.approx(model.generate(STORY).log_prob)
    assert model.score(STORY, "barn").log_prob < -2
    assert model.score(STORY, "moon").unknown == [0]


def test_unusable_words_are_marked(model):
    trace = model.generate("Ana went to the park. Tom happily ran to the shop. Where is Tom?")
    assert trace.source.unknown == [1]
    assert "happily, ran" in trace.source.notes[0]


def test_the_oldest_of_a_long_story_are_cut(model):
    trace = model.generate("Ana went to the park. " * 319 + "Tom went to the shop. Where is Tom?")
    assert (trace.text, trace.source.cut) == ("shop", list(range(220)))
    assert not trace.attention[:, :220].any()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "empty"),
        ("Where is Mary?", "Write a story"),
        ("Mary went to the park. John went to the office.", "then one question"),
        ("Mary went to the park. Why is the sky blue?", "cannot understand"),
        ("Mary went to the park. Where is the park?", "cannot understand"),
        ("Mary went to the park. Where is Zed?", "“zed”, which the story never mentions"),
        ("Mary went to the park. Where is John?", "never mentions"),
        ("Mary went to the park " * 4 + ". Where is Mary?", "12 words"),
        ("Mary went to the park. " * 321 + "Where is Mary?", "limit is 320"),
        ("x" * 50_000, "40,000"),
        ("".join(f"Mary went to the room{n}. " for n in range(41)) + "Where is Mary?", "tell 40"),
    ],
    ids=lambda value: value[-25:],
)
def test_refusals_name_the_cause(model, text, cause):
    with pytest.raises(InputError, match=cause):
        model.generate(text)


def test_every_task_has_an_example_that_the_model_can_read_whole(model):
    assert list(prose("stories")) == list(TASKS)
    assert not any(model.generate(story).source.notes for story in prose("stories").values())


def test_one_hop_fails_where_two_succeed(load):
    one, two = (
        load(f"memory-{hops}").card["figures"]["error % by task"]["2"]
        for hops in ("1-hop", "2-hops")
    )
    assert one > 2 * two
    story = prose("stories")["Two supporting facts"]
    assert load("memory-2-hops").generate(story).text == "attic"
    assert load("memory-1-hop").generate(story).text != "attic"


@pytest.mark.parametrize("kind", [{}, {"shared": True}, {"simple": True}])
def test_padding_changes_nothing(kind):
    torch.manual_seed(0)
    network, words = MemoryNetwork(MemoryConfig(8, 2, **kind), 20), torch.randint(1, 20, (2, 4, 5))
    padded = torch.nn.functional.pad(words, (1, 2, 3, 0))
    torch.testing.assert_close(network(padded)[-1].next_query, network(words)[-1].next_query)


def test_rewording_keeps_the_answer_right(model):
    torch.manual_seed(0)
    ids = model.vocabulary.look_up
    words = pad_words(
        [
            ids(s.split())
            for s in ("mary went to the park", "john went to the office", "where is mary")
        ]
    )
    stories, answers = reword(
        model.vocabulary, Batch(words.repeat(200, 1, 1), torch.tensor([ids(["park"])] * 200))
    )
    assert torch.equal(stories[:, 0, 4], answers[:, 0])
    assert torch.equal(stories[:, 0, 0], stories[:, 2, 2])
    assert all(len({*story[:2, [0, 4]].flatten().tolist()}) == 4 for story in stories)
    assert len(answers.unique()) > 12


def test_a_story_is_shortened_only_before_a_drop():
    story = [
        "Mary went to the park.",
        "Mary took the milk.",
        "Mary left the milk.",
        "Mary went to the office.",
    ]
    dropped, held = (Question(s, "Where is the milk?", "park", []) for s in (story, story[:2]))
    assert before_the_drop([dropped, held]) == [held]
