"""The bAbI tasks (Weston et al. 2015)."""

import re
import tarfile
from pathlib import Path
from typing import NamedTuple

TASKS = (
    "One supporting fact",
    "Two supporting facts",
    "Three supporting facts",
    "Two-argument relations",
    "Three-argument relations",
    "Yes or no",
    "Counting",
    "Lists",
    "Negation",
    "Indefinite knowledge",
    "Coreference",
    "Conjunction",
    "Compound coreference",
    "Time",
    "Deduction",
    "Induction",
    "Positions",
    "Sizes",
    "Paths",
    "Motivations",
)
NAMES = (
    "antoine bernhard bill brian daniel emily fred gertrude greg jason jeff jessica john julie "
    "julius lily mary sandra sumit winona yann"
).split()
PLACES = "bathroom bedroom cinema garden hallway kitchen office park school".split()
OBJECTS = "apple football milk pajamas chest container suitcase".split()
ENTITIES = NAMES + PLACES + OBJECTS
MOVES = "journeyed moved travelled went".split()
TAKES = "got grabbed picked took".split()
DROPS = "discarded dropped left put".split()
GIVES = "gave handed passed".split()
MOODS = "bored hungry thirsty tired".split()
DEV_SHARE = 0.05


class Question(NamedTuple):
    story: list[str]
    question: str
    answer: str
    supporting: list[int]  # indices into `story`; for measuring only


def read_babi(data: Path, split: str) -> dict[int, list[Question]]:
    """The 10k set by task number, or 1k where a copy lacks the file. Dev is the end of train."""
    with tarfile.open(data / "babi" / "tasks_1-20_v1-2.tar.gz") as archive:
        kind = "test" if split == "test" else "train"
        files = {
            (match[1], int(match[2])): file.read().decode()
            for member in archive
            if (match := re.search(rf"/(en|en-10k)/qa(\d+)_.*_{kind}\.txt$", member.name))
            and (file := archive.extractfile(member))
        }
    tasks = {}
    for task in range(1, len(TASKS) + 1):
        questions = _parse(files.get(("en-10k", task)) or files["en", task])
        cut = len(questions) - round(DEV_SHARE * len(questions))
        tasks[task] = {"train": questions[:cut], "dev": questions[cut:], "test": questions}[split]
    return tasks


def _parse(text: str) -> list[Question]:
    questions: list[Question] = []
    facts: dict[str, str] = {}
    for line in text.splitlines():
        number, _, rest = line.partition(" ")
        if number == "1":
            facts = {}
        sentence, *labels = rest.split("\t")
        if labels:
            supporting = [list(facts).index(fact) for fact in labels[1].split()]
            questions.append(
                Question(list(facts.values()), sentence.strip(), labels[0], supporting)
            )
        else:
            facts[number] = sentence
    return questions
