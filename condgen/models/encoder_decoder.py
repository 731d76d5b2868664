"""The two halves that are trained and saved together."""

from torch import nn

from condgen.models.decoder import Decoder


class EncoderDecoder(nn.Module):
    def __init__(self, encoder: nn.Module, decoder: Decoder) -> None:
        super().__init__()
        self.encoder = encoder
        self.decoder = decoder
