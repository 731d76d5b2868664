"""How a memory network is trained, from answers alone, and measured."""

import random
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import cache, partial
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from torch.nn.functional import pad
from tqdm import tqdm

from condgen.data.babi import NAMES, OBJECTS, PLACES, Question, read_babi
from condgen.data.batches import Example, mix
from condgen.data.rewording import before_the_drop, reword, with_later_news
from condgen.data.stories import SPARES, words_in
from condgen.data.vocabulary import Vocabulary
from condgen.errors import InputError
from condgen.models.memory_network import MemoryConfig
from condgen.search.trace import Trace
from condgen.tasks.checkpoint import Checkpoint
from condgen.tasks.memory import MEMORY_SIZE, StoryReader, pad_words
from condgen.tasks.model import Model
from condgen.tasks.recipe import Figures, Recipe
from condgen.training.loop import Material, Plan
from condgen.training.objectives import answer_loss

STORY_SIZES = (6, 10, 16, 26, 50, MEMORY_SIZE)  # stories are padded to these, to share batches
EASY_TASK_REPEATS = 0.25
NEW_WORDS = {
    "names": (NAMES, "amara bao chen diego farid hana ines kofi leila nikolai priya zoe".split()),
    "places": (PLACES, "attic balcony cellar garage gym harbour library market museum".split()),
    "objects": (OBJECTS, "book camera guitar key lamp scarf ticket umbrella".split()),
}


@dataclass(frozen=True, kw_only=True)
class MemoryRecipe(Recipe):
    memory: MemoryConfig
    repeats: Mapping[int, float]  # by task: how often an epoch shows each of its questions

    def prepare(self, data: Path) -> tuple[Model, Material]:
        tasks = read_babi(data, "train")
        texts = {
            text
            for task in tasks.values()
            for q in task
            for text in (*q.story, q.question, q.answer)
        }
        vocabulary = Vocabulary.of_words(sorted({w for t in texts for w in words_in(t)}), 1, SPARES)
        ids = cache(lambda sentence: vocabulary.look_up(words_in(sentence)))

        def example(question: Question) -> Example:
            story = question.story[-MEMORY_SIZE:]
            size = next(size for size in STORY_SIZES if size >= len(story))
            words = pad_words([ids(sentence) for sentence in (*story, question.question)])
            return Example(pad(words, (0, 0, size - len(story), 0)), [ids(question.answer)])

        sets = [
            (list(map(example, task)), self.repeats.get(n, EASY_TASK_REPEATS))
            for n, task in tasks.items()
        ]
        sets.append((list(map(example, before_the_drop(tasks[2]))), 0.4))
        sets.append((list(map(example, with_later_news(tasks[1]))), 0.6))
        dev = [example(question) for task in read_babi(data, "dev").values() for question in task]
        config = self.config("memory", memory=asdict(self.memory))
        model = StoryReader(Checkpoint(self.name, config, {"output": vocabulary}, card={}))
        size = sum(map(len, tasks.values()))
        return model, Material(
            lambda rng, _: mix(sets, rng), partial(reword, vocabulary), dev, size
        )

    def evaluate(self, model: Model, data: Path, split: str, **settings: Any) -> Figures:
        tasks, rng = read_babi(data, split), random.Random(0)
        answered = {n: _ask(model, task) for n, task in tqdm(tasks.items(), "Tasks", disable=None)}
        errors = {n: _error(tasks[n], traces) for n, traces in answered.items()}
        reworded = {n: [_with_new_words(question, rng) for question in tasks[n]] for n in (1, 2)}
        return {
            "mean error %": round(fmean(errors.values()), 2),
            "error % by task": {str(n): error for n, error in errors.items()},
            "error % with new words": {
                f"task {n}": _error(task, _ask(model, task)) for n, task in reworded.items()
            },
            "supporting facts found %": {
                f"task {n}": _percent(map(_finds_facts, tasks[n], answered[n])) for n in (1, 2)
            },
        }


def _ask(model: Model, questions: list[Question]) -> list[Trace | None]:
    """As text, the way a student would. A refusal counts as a wrong answer."""
    traces: list[Trace | None] = [None] * len(questions)
    for index, question in enumerate(questions):
        with suppress(InputError):
            traces[index] = model.generate("\n".join([*question.story, question.question]))
    return traces


def _error(questions: list[Question], traces: list[Trace | None]) -> float:
    return _percent(not t or t.text != q.answer for q, t in zip(questions, traces, strict=True))


def _finds_facts(question: Question, trace: Trace | None) -> bool:
    """Whether each supporting fact has the top weight in some hop."""
    tops = [np.argmax(hop.reading.weights) for hop in trace.hops] if trace else []
    return all(fact in tops for fact in question.supporting)


def _percent(cases: Iterable[bool]) -> float:
    return round(100 * fmean(cases), 1)


def _with_new_words(question: Question, rng: random.Random) -> Question:
    """Every name, place and object becomes one that bAbI never had."""
    whole = " ".join([*question.story, question.question]).lower()
    becomes: dict[str, str] = {}
    for old, new in NEW_WORDS.values():
        used = [word for word in old if word in whole]
        becomes |= zip(used, rng.sample(new, len(used)), strict=True)

    def swap(text: str) -> str:
        return re.sub(r"\w+", lambda word: becomes.get(word[0].lower(), word[0]), text)

    story = list(map(swap, question.story))
    return Question(story, swap(question.question), swap(question.answer), question.supporting)


MEMORY = MemoryRecipe(
    name="memory",
    summary="One memory network for all twenty bAbI tasks.",
    data="bAbI (Weston et al. 2015), the 10k set; for task 3, the 1k set",
    terms="CC BY 3.0",
    objective=answer_loss,
    memory=MemoryConfig(size=128, hops=4),
    repeats={2: 1.5, 3: 4, 5: 0.5, 7: 1, 8: 1.5, 16: 1, 17: 2, 18: 1, 19: 3},
    plan=Plan(
        epochs=24, batch_tokens=1000, learning_rate=5e-3, weight_decay=0.05, label_smoothing=0
    ),
)


def _small(name: str, summary: str, **memory: Any) -> MemoryRecipe:
    return replace(
        MEMORY,
        name=f"memory-{name}",
        summary=f"A small memory network. {summary}",
        memory=MemoryConfig(size=80, **memory),
        objective=partial(answer_loss, steer=False),
        repeats={2: 3, 3: 3, 15: 1},
        plan=replace(MEMORY.plan, epochs=8),
    )


RECIPES = [
    MEMORY,
    _small("simple", "One vector a sentence, one read, and a network on top.", hops=1, simple=True),
    _small("1-hop", "One hop, with a vector to match and one to read.", hops=1),
    _small("2-hops", "Two hops, each with embeddings of its own.", hops=2),
    _small("3-hops", "Three hops, each with embeddings of its own.", hops=3),
    _small("3-shared", "Three hops that share their embeddings.", hops=3, shared=True),
]
