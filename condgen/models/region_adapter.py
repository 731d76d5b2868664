"""The trained layer between a frozen photo encoder and the decoder."""

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, layer_norm

from condgen.models.source import Source


class RegionAdapter(nn.Module):
    """Works on each region alone, so h_i still stands for region i."""

    def __init__(self, feature_size: int, size: int) -> None:
        super().__init__()
        self.project = nn.Linear(feature_size, size)
        self.normalise = nn.LayerNorm(size)

    def forward(self, features: Tensor) -> Source:
        """Read `features` (photos, 1 + regions, feature size); the first is the whole photo's."""
        features = layer_norm(features.float(), features.shape[-1:])
        regions = self.normalise(gelu(self.project(features[:, 1:])))
        mask = torch.ones(regions.shape[:2], dtype=torch.bool)
        return Source(regions, mask, summary=features[:, 0])
