"""Makes bAbI's stories more like a student's: new names, and small words left out."""

import random

import torch
from torch import Tensor

from condgen.data.babi import DROPS, ENTITIES, MOODS, MOVES, NAMES, Question
from condgen.data.batches import Batch
from condgen.data.stories import SPARES, words_in
from condgen.data.vocabulary import PAD, Vocabulary

SWAP_CHANCES = torch.tensor([0, 0.5, 1])  # one is drawn for each story
USUAL_SPARES = 12  # a story takes the spares in order, so the first ones need the most practice
# bAbI says "there" only where the place is known, a hint that students do not give.
DROP_CHANCES = {"there": 0.9, "the": 0.05, **dict.fromkeys(MOVES, 0.05)}


def before_the_drop(questions: list[Question]) -> list[Question]:
    """Task 2's stories, ended just before the object is put down. The answer stays the same.

    bAbI never asks where an object is if its holder has not moved since; students do.
    """
    shortened = []
    for story, question, answer, _ in questions:
        thing = words_in(question)[-1]
        *earlier, last = (i for i, fact in enumerate(story) if thing in fact)
        holder, verb, *_rest = story[last].split()
        if verb in DROPS and not any(holder in fact for fact in story[earlier[-1] + 1 : last]):
            shortened.append(Question(story[:last], question, answer, supporting=[]))
    return shortened


def with_later_news(questions: list[Question]) -> list[Question]:
    """Task 1's stories, continued with other people's moves. The answer stays the same.

    bAbI mostly asks about a recent sentence; students also ask about the first.
    """
    rng = random.Random(0)
    facts = sorted({fact for question in questions for fact in question.story})
    continued = []
    for question in questions:
        name = words_in(question.question)[-1]
        news = [f for f in rng.choices(facts, k=rng.randint(2, 14)) if name not in f.lower()]
        continued.append(question._replace(story=question.story + news))
    return continued


def reword(vocabulary: Vocabulary, batch: Batch) -> Batch:
    words, answers = batch
    drop_chance = torch.zeros(len(vocabulary))
    drop_chance[vocabulary.look_up(DROP_CHANCES)] = torch.tensor(list(DROP_CHANCES.values()))
    dropped = torch.rand(words.shape) < drop_chance[words]
    becomes = _swaps(vocabulary, words.flatten(1))
    swapped = becomes.gather(1, words.flatten(1)).view_as(words)
    return Batch(swapped.masked_fill(dropped, PAD), becomes.gather(1, answers))


def _swaps(vocabulary: Vocabulary, words: Tensor) -> Tensor:
    """(stories, words) → (stories, vocabulary): the token that each token becomes."""
    stories = len(words)
    entities, spares, moods = (
        torch.tensor(vocabulary.look_up(kind)) for kind in (ENTITIES, SPARES, MOODS)
    )
    occurs = torch.zeros(stories, len(vocabulary), dtype=torch.bool).scatter(1, words, True)
    chance = SWAP_CHANCES[torch.randint(len(SWAP_CHANCES), (stories, 1))]
    swapped = occurs[:, entities] & (torch.rand(stories, len(entities)) < chance)
    # That the thirsty go to the kitchen is knowledge about the kitchen itself.
    swapped[occurs[:, moods].any(dim=1), len(NAMES) :] = False

    held_back = (torch.arange(len(spares)) >= USUAL_SPARES) & (torch.rand(stories, 1) < 0.8)
    shuffled = spares[(torch.rand(held_back.shape) + held_back).argsort(dim=1)]
    replacements = shuffled.gather(1, (swapped.cumsum(dim=1) - 1).clamp(min=0))
    becomes = torch.arange(len(vocabulary)).repeat(stories, 1)
    becomes[:, entities] = torch.where(swapped, replacements, entities)
    return becomes
