"""What every encoder hands to the decoder."""

from typing import NamedTuple

from torch import Tensor


class Source(NamedTuple):
    """A batch of inputs, each a set of vectors: image regions, source tokens, and so on."""

    vectors: Tensor  # (sources, positions, size): h_1 … h_n
    mask: Tensor  # (sources, positions): True where attention may look
    summary: Tensor  # (sources, size): the whole input in one vector
