"""Dropout for sequences."""

from torch import Tensor, nn
from torch.nn.functional import dropout


class SequenceDropout(nn.Dropout):
    """Drops the same units at every step (Gal and Ghahramani 2016), so it draws few numbers."""

    def forward(self, input: Tensor) -> Tensor:
        """(rows, steps, size) → the same shape."""
        if not self.training:
            return input
        return input * dropout(input.new_ones(len(input), 1, input.shape[2]), self.p)
