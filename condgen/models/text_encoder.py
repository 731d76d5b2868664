"""The bidirectional RNN that reads a sentence."""

import torch
from torch import Tensor, nn

from condgen.models.dropout import SequenceDropout
from condgen.models.source import Source


class TextEncoder(nn.Module):
    """h_i = [forward state at i; backward state at i] (Bahdanau et al. 2015, §3.2).

    We add token i's own embedding to h_i. Rare words are learned sooner, and h_i stays mostly
    about position i, which makes attention easier to read.
    """

    def __init__(
        self, vocabulary_size: int, embedding_size: int, size: int, layers: int, dropout: float
    ) -> None:
        super().__init__()
        self.embedding = nn.Embedding(vocabulary_size, embedding_size)
        nn.init.normal_(self.embedding.weight, std=embedding_size**-0.5)
        self.layers = nn.ModuleList(
            nn.LSTM(
                size if layer else embedding_size, size // 2, bidirectional=True, batch_first=True
            )
            for layer in range(layers)
        )
        self.shortcut = nn.Linear(embedding_size, size, bias=False)
        nn.init.normal_(self.shortcut.weight, std=0.1 * embedding_size**-0.5)
        self.normalise = nn.LayerNorm(size)
        self.dropout = SequenceDropout(dropout)

    def forward(self, tokens: Tensor) -> Source:
        """Read `tokens` (sources, length). Batches hold one length only, so nothing is padded."""
        embedded = self.dropout(self.embedding(tokens) * self.embedding.embedding_dim**0.5)
        states, _ = self.layers[0](embedded)
        for layer in self.layers[1:]:
            states = states + layer(self.dropout(states))[0]
        forwards, backwards = states.chunk(2, dim=-1)
        return Source(
            vectors=self.normalise(states + self.shortcut(embedded)),
            mask=torch.ones_like(tokens, dtype=torch.bool),
            summary=torch.cat([forwards[:, -1], backwards[:, 0]], dim=-1),
        )
