"""An end-to-end memory network (Sukhbaatar et al. 2015).

    α_i = softmax(q·x_i)    which sentences match the question
    o = Σ α_i h_i           what they say
    q ← q + o               and read again

Two departures from the lecture. A sentence's vectors also hold its word order and its age, as in
the paper. And after every hop a small network rewrites q, where the paper has at most a ReLU.
"""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn

from condgen.models.attention import Attended

LONGEST_SENTENCE = 12
LONGEST_ANSWER = 4  # a list of three things, and the end
AGE_FREQUENCIES = 0.7 ** torch.arange(-1, 14)


@dataclass(frozen=True)
class MemoryConfig:
    size: int
    hops: int
    shared: bool = False  # all hops use the same x_i and h_i
    simple: bool = False  # h_i = x_i, and a network answers from o and q


class Hop(NamedTuple):
    attended: Attended  # q, the scores, α and o, each (stories, 1, …)
    next_query: Tensor  # (stories, size)


class SentenceEncoder(nn.Module):
    """Σ_j l_j ∘ E[w_j], where l_j is learned for the word's distance from either end (§4.1)."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.from_start = nn.Embedding(LONGEST_SENTENCE, size)
        self.from_end = nn.Embedding(LONGEST_SENTENCE, size)
        for places in (self.from_start, self.from_end):
            nn.init.normal_(places.weight, mean=0.5, std=0.4)
        self.normalise = nn.LayerNorm(size)

    def forward(self, words: Tensor, embedding: nn.Embedding) -> Tensor:
        """(…, words), where 0 is no word → (…, size)."""
        present = words.flatten(0, -2) != 0
        sentence, _ = present.nonzero(as_tuple=True)
        before = present.cumsum(dim=1)[present] - 1
        after = present.sum(dim=1)[sentence] - 1 - before
        placed = embedding(words[words != 0]) * (self.from_start(before) + self.from_end(after))
        sums = placed.new_zeros(len(present), placed.shape[1]).index_add(0, sentence, placed)
        encoded: Tensor = self.normalise(sums)
        return encoded.view(*words.shape[:-1], -1)


class Memory(nn.Module):
    """Turns each sentence, and how long ago it was said, into one of its vectors."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.from_sentence = nn.Linear(size, size, bias=False)
        nn.init.eye_(self.from_sentence.weight)  # so that shared words match from the start
        self.from_age = nn.Linear(2 * len(AGE_FREQUENCIES) + 2, size)

    def forward(self, sentences: Tensor, ages: Tensor) -> Tensor:
        """(stories, sentences, size) and (stories, sentences, age features) → like `sentences`."""
        vectors: Tensor = self.from_sentence(sentences) + self.from_age(ages)
        return vectors


def age_features(present: Tensor) -> Tensor:
    """(stories, sentences) → (stories, sentences, features). The last sentence has age 0."""
    age = (present.sum(dim=1, keepdim=True) - present.cumsum(dim=1))[..., None].float()
    angles = age * AGE_FREQUENCIES
    return torch.cat([angles.sin(), angles.cos(), age.log1p(), age / 8], dim=-1)


class Rethink(nn.Module):
    """The small network between hops. It can turn "Mary has the milk" into "where is Mary?"."""

    def __init__(self, input_size: int, size: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Linear(input_size, 3 * size), nn.ReLU(), nn.Linear(3 * size, size)
        )
        self.normalise = nn.LayerNorm(size)

    def forward(self, updated: Tensor, inputs: Tensor) -> Tensor:
        """(stories, size) and (stories, input size) → (stories, size)."""
        query: Tensor = self.normalise(updated + self.layers(inputs))
        return query


class MemoryNetwork(nn.Module):
    def __init__(self, config: MemoryConfig, vocabulary_size: int) -> None:
        super().__init__()
        self.config = config
        size, memories = config.size, 1 if config.shared else config.hops
        self.embedding = nn.Embedding(vocabulary_size, size)
        nn.init.normal_(self.embedding.weight, std=0.5)
        self.encode_sentences = SentenceEncoder(size)
        self.encode_question = SentenceEncoder(size)
        self.to_match = nn.ModuleList(Memory(size) for _ in range(memories))
        self.to_read = nn.ModuleList(Memory(size) for _ in range(0 if config.simple else memories))
        self.rethink = nn.ModuleList(
            Rethink(2 * size if config.simple else size, size) for _ in range(config.hops)
        )
        self.to_answer = nn.Linear(size, LONGEST_ANSWER * size)

    def forward(self, words: Tensor) -> list[Hop]:
        """`words` is (stories, sentences + 1, words): the story, then its question."""
        story, question = words[:, :-1], words[:, -1]
        present = story.any(dim=-1)
        sentences, ages = self.encode_sentences(story, self.embedding), age_features(present)
        to_match = [memory(sentences, ages) for memory in self.to_match]
        to_read = [memory(sentences, ages) for memory in self.to_read] or to_match

        query, hops = self.encode_question(question, self.embedding), []
        for hop, rethink in enumerate(self.rethink):
            which = 0 if self.config.shared else hop
            attended = read_memory(query, to_match[which], to_read[which], present)
            read = attended.context[:, 0]
            updated = query + read
            query = rethink(updated, torch.cat([read, query], 1) if self.config.simple else updated)
            hops.append(Hop(attended, query))
        return hops

    def answer_logits(self, query: Tensor, words: int = LONGEST_ANSWER) -> Tensor:
        """(stories, size) → (stories, words, vocabulary).

        Words are scored against their own embeddings, so one from the story can be copied.
        """
        wanted = self.to_answer(query).unflatten(-1, (LONGEST_ANSWER, -1))[:, :words]
        logits: Tensor = wanted @ self.embedding.weight.T * self.config.size**-0.5
        return logits


def read_memory(query: Tensor, to_match: Tensor, to_read: Tensor, present: Tensor) -> Attended:
    """One hop. q is (stories, size); x and h are (stories, sentences, size)."""
    queries = query[:, None]
    scores = queries @ to_match.mT * 2 * query.shape[-1] ** -0.5  # the factor is part of x_i
    weights = scores.masked_fill(~present[:, None], -torch.inf).softmax(dim=-1)
    return Attended(queries, scores, weights, context=weights @ to_read)
