"""What training minimises."""

from collections.abc import Callable

from torch import Tensor
from torch.nn.functional import cross_entropy

from condgen.data.batches import Batch
from condgen.data.vocabulary import PAD
from condgen.models.encoder_decoder import EncoderDecoder

# Returns one loss for each output token of the batch: (tokens,).
Objective = Callable[[EncoderDecoder, Batch], Tensor]


def teacher_forcing(network: EncoderDecoder, batch: Batch, label_smoothing: float = 0.0) -> Tensor:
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
