"""What training minimises."""

from collections.abc import Callable
from typing import Any

from torch import Tensor
from torch.nn.functional import cross_entropy

from condgen.data.batches import Batch
from condgen.data.vocabulary import PAD
from condgen.models.encoder_decoder import EncoderDecoder
from condgen.models.memory_network import MemoryNetwork

EARLIER_HOPS = 0.05

# (network, batch, label smoothing) → one loss for each output token of the batch: (tokens,).
Objective = Callable[[Any, Batch, float], Tensor]


def teacher_forcing(network: EncoderDecoder, batch: Batch, label_smoothing: float) -> Tensor:
    """−log P(y_t | y_<t, x) for each token, with the reference fed as y_<t."""
    fed, wanted = batch.outputs[:, :-1], batch.outputs[:, 1:]
    source = network.encoder(batch.sources)
    state = network.decoder.start(source, rows_per_source=len(fed) // len(batch.sources))
    features = network.decoder(fed, state, source).features
    is_token = wanted != PAD
    logits = network.decoder.logits(features[is_token])
    return cross_entropy(
        logits, wanted[is_token], label_smoothing=label_smoothing, reduction="none"
    )


def answer_loss(
    network: MemoryNetwork, batch: Batch, label_smoothing: float, steer: bool = True
) -> Tensor:
    """−log P of each word of the answer. Nothing tells the hops which sentences to read.

    The answers after earlier hops count a little, so that they too mean something. Unless they
    `steer` the hops, they train only the answer layer: a network with no hop to spare would
    otherwise spend its first on guessing, and never learn to chain two facts.
    """
    wanted = batch.outputs[:, 1:]
    is_token = wanted != PAD

    def loss(query: Tensor) -> Tensor:
        logits = network.answer_logits(query, words=wanted.shape[1])[is_token]
        return cross_entropy(
            logits, wanted[is_token], label_smoothing=label_smoothing, reduction="none"
        )

    *earlier, last = (hop.next_query for hop in network(batch.sources))
    return loss(last) + EARLIER_HOPS * sum(loss(q if steer else q.detach()) for q in earlier)
