"""A story as a student types it → the words that a memory network can read."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from condgen.data.babi import DROPS, ENTITIES, GIVES, MOVES, NAMES, OBJECTS, PLACES, TAKES
from condgen.data.text import lower_words, split_sentences, tidy
from condgen.errors import InputError

MAX_SENTENCES = 320
MAX_CHARACTERS = 40_000
# Stand-ins for names, places and objects that bAbI never had. Training swaps them in at random.
SPARES = [f"<new {number}>" for number in range(1, 41)]

QUESTIONS = (
    "Where is NAME?",
    "Where is the OBJECT?",
    "Where was the OBJECT before the PLACE?",
    "Where was NAME before the PLACE?",
    "Where will NAME go?",
    "Is NAME in the PLACE?",
    "What is NAME carrying?",
    "How many objects is NAME carrying?",
    "What did NAME give to NAME?",
    "Who did NAME give the OBJECT to?",
    "Who gave the OBJECT to NAME?",
    "Who gave the OBJECT?",
    "Who received the OBJECT?",
    "What is DIRECTION of the PLACE?",
    "What is the PLACE DIRECTION of?",
    "How do you go from the PLACE to the PLACE?",
    "What is NAME afraid of?",
    "What color is NAME?",
    "Is the SHAPE RELATION the SHAPE?",
    "Is the BOX bigger than the BOX?",
    "Does the BOX fit in the BOX?",
    "Why did NAME go to the PLACE?",
    "Why did NAME get the OBJECT?",
)
_SPARE = r"<new \d+>"
_SLOTS = {
    "NAME": "|".join([*NAMES, _SPARE]),
    "PLACE": "|".join([*PLACES, _SPARE]),
    "OBJECT": "|".join([*OBJECTS, _SPARE]),
    "BOX": "|".join(["box of chocolates", "box", "chocolate", *OBJECTS, _SPARE]),
    "SHAPE": "triangle|pink rectangle|(?:blue|red|yellow) (?:square|sphere)",
    "DIRECTION": "?:north|south|east|west",
    "RELATION": "?:above|below|to the (?:left|right) of",
}
_QUESTION_FORMS = [
    re.compile(
        re.sub(
            "[A-Z]{2,}",
            lambda slot: f"({_SLOTS[slot[0]]})",
            (form[0].lower() + form[1:-1]).replace("the ", "(?:the )?"),
        )
    )
    for form in QUESTIONS
]
_SPELLINGS = {
    "where's": "where is",
    "what's": "what is",
    "isn't": "is not",
    "now": "",
    "traveled": "travelled",
    "colour": "color",
    "grey": "gray",
    "pyjamas": "pajamas",
    **dict.fromkeys(["his", "her", "their", "my"], "the"),
}
_ACTIONS = {*MOVES, *TAKES, *DROPS, *GIVES}
# bAbI has these nouns only with these questions. With any other, a cat is a new thing.
_SPECIAL_NOUNS = set("box chocolate cat mouse sheep wolf frog lion rhino swan square".split())
_THEIR_QUESTIONS = set("afraid color bigger fit above below left right".split())
_MARKERS = {"the", "to", "in", "or"}  # a place or an object follows
_OPENERS = {"then", "afterwards", "yesterday", "that", "morning", "afternoon", "evening"}


@dataclass(frozen=True)
class Sentence:
    text: str
    words: list[str]  # vocabulary words and spares
    unusable: list[str]  # left out of `words`

    @property
    def has_several_facts(self) -> bool:
        return sum(word in _ACTIONS for word in self.words) > 1


@dataclass(frozen=True)
class Story:
    facts: list[Sentence]
    question: Sentence
    meanings: dict[str, str]  # spare → what it stands for


def words_in(sentence: str) -> list[str]:
    return " ".join(_SPELLINGS.get(word, word) for word in lower_words(sentence)).split()


def split_story(text: str) -> list[str]:
    """One sentence a line, a paragraph, or bAbI's numbered lines. The question comes last."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"This story is over the limit of {MAX_CHARACTERS:,} characters.")
    sentences: list[str] = []
    for line in text.splitlines():
        if re.match(r"\s*1\s", line):  # bAbI starts a new story
            sentences = []
        line = re.sub(r"(?<=\?)\s*\t.*|\t\S+\t[\d ]+$", "", line)  # bAbI's answer and its facts
        line = re.sub(r"^(?:\d+[.):]?|[-*•])\s+", "", tidy(line))
        sentences += split_sentences(re.sub(r"(?<=\w\w[.?!])(?=\w)", " ", line))
    sentences = [sentence for sentence in sentences if re.search(r"[^\W\d_]", sentence)]
    facts = [sentence for sentence in sentences[:-1] if not _asks(sentence)]
    if not sentences:
        raise InputError("The input is empty. Write a story, then a question.")
    if len(facts) > MAX_SENTENCES:
        raise InputError(f"This story has {len(facts)} sentences; the limit is {MAX_SENTENCES}.")
    if not facts or not _asks(sentences[-1]):
        raise InputError(
            "Write a story, then one question. Put a full stop or a line end after each sentence."
        )
    return [*facts, sentences[-1]]


def _asks(sentence: str) -> bool:
    opening = r"(?:where|what|who|how|why|is|does)\b"
    return sentence.endswith("?") or bool(re.match(opening, sentence, re.IGNORECASE))


def read_story(text: str, vocabulary: Collection[str]) -> Story:
    texts = split_story(text)
    if _THEIR_QUESTIONS.isdisjoint(words_in(texts[-1])):
        vocabulary = set(vocabulary) - _SPECIAL_NOUNS
    phrases = [_phrases(words_in(sentence), vocabulary) for sentence in texts]
    new = _new_entities(phrases, vocabulary)
    if len(new) > len(SPARES):
        raise InputError(
            f"This story has {len(new)} names, places and objects that are new to the model, "
            f"and it can tell {len(SPARES)} apart."
        )
    spares = dict(zip(new, SPARES, strict=False))
    *facts, question = (
        Sentence(
            text,
            words=[spares.get(p, p) for p in sentence if p in vocabulary or p in spares],
            unusable=[p for p in sentence if p not in vocabulary and p not in spares],
        )
        for text, sentence in zip(texts, phrases, strict=True)
    )
    story = Story(facts, question, {spare: phrase for phrase, spare in spares.items()})
    _check_question(story)
    return story


def _phrases(words: list[str], vocabulary: Collection[str]) -> list[str]:
    """Joins the new words of one place or object: "the living room", "to New York"."""
    phrases: list[str] = []
    for word in words:
        after_marker = len(phrases) > 1 and phrases[-2] in _MARKERS
        if after_marker and word not in vocabulary and phrases[-1] not in vocabulary:
            phrases[-1] += f" {word}"
        else:
            phrases.append(word)
    return phrases


def _new_entities(sentences: list[list[str]], vocabulary: Collection[str]) -> list[str]:
    """The new phrases that name something, in order. The last sentence is the question."""
    unknown = [
        (before, phrase, after, place)
        for phrases in sentences[:-1]
        if any(phrase in vocabulary for phrase in phrases)
        for place, (before, phrase, after) in enumerate(
            zip(["", *phrases[:-1]], phrases, [*phrases[1:], ""], strict=True)
        )
        if phrase not in vocabulary
    ]
    # In a question, only its form can tell whether a new word names something.
    asked = [phrase for phrase in sentences[-1] if phrase not in vocabulary]
    acting = {phrase for before, phrase, after, _ in unknown if not before and after in _ACTIONS}
    known = {*ENTITIES, *asked, *acting}

    def names_something(before: str, phrase: str, after: str, place: int) -> bool:
        if phrase in known or after in known:  # not "Later" in "Later Mary", nor "big" kitchen
            return phrase in known
        is_subject = not before or before in _OPENERS or (before == "and" and place <= 3)
        is_goal = before in _MARKERS or (before in MOVES and not after)  # "went home"
        return is_goal or (is_subject and after not in ("", "he", "she", "they", "the"))

    return list(dict.fromkeys([entry[1] for entry in unknown if names_something(*entry)] + asked))


def _check_question(story: Story) -> None:
    asked = " ".join(story.question.words)
    match = next(filter(None, (form.fullmatch(asked) for form in _QUESTION_FORMS)), None)
    if not match:
        raise InputError(
            f"The model cannot understand “{story.question.text[:100]}”. It knows only bAbI's "
            "kinds of question, such as “Where is Mary?” and “What is Mary carrying?”."
        )
    if not any(f" {match[1]} " in f" {' '.join(fact.words)} " for fact in story.facts):
        subject = story.meanings.get(match[1], match[1])
        raise InputError(f"The question is about “{subject}”, which the story never mentions.")
