"""The decoder, given one input, as a search sees it."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor

from condgen.data.vocabulary import BOS, EOS, PAD, UNKNOWN
from condgen.models.decoder import Decoder, DecoderState
from condgen.models.source import Source
from condgen.search.protocol import Reading, State, Step


class DecoderStepper:
    bos = BOS
    eos = EOS
    unwritable: Sequence[int] = [PAD, UNKNOWN, BOS]

    def __init__(
        self, decoder: Decoder, pieces: Sequence[str], source: Source, weights: Mapping[int, Tensor]
    ) -> None:
        """`weights` maps an output position to attention (positions,) that is set by hand."""
        self.decoder = decoder
        self.pieces = pieces
        self.source = source
        self.weights = weights

    @torch.inference_mode()
    def start(self) -> State:
        return tuple(part.numpy() for part in self.decoder.start(self.source))

    @torch.inference_mode()
    def step(self, state: State, tokens: Sequence[int], position: int) -> Step:
        features, attended, next_state = self.decoder(
            torch.tensor(tokens)[:, None],
            DecoderState(*map(torch.from_numpy, state)),
            self.source,
            self.weights.get(position),
        )
        log_probs = self.decoder.logits(features[:, 0]).log_softmax(dim=-1)
        readings = attended and list(map(Reading, *(part.numpy()[0] for part in attended)))
        return Step(log_probs.numpy(), readings, tuple(part.numpy() for part in next_state))
