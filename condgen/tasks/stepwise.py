"""Models that write token by token: input → encoder → decoder ⇄ search → Trace."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np
import torch
from torch import nn

from condgen.errors import InputError
from condgen.models.decoder import Decoder, DecoderConfig
from condgen.models.encoder_decoder import EncoderDecoder
from condgen.models.source import Source
from condgen.search.beam import beam_search
from condgen.search.sampling import sample
from condgen.search.scoring import follow
from condgen.search.trace import Input, Trace
from condgen.search.tree import Search
from condgen.tasks import options
from condgen.tasks.checkpoint import Checkpoint
from condgen.tasks.model import Model
from condgen.tasks.stepper import DecoderStepper


@dataclass(frozen=True)
class Encoded:
    """An input after the encoder, to be decoded any number of times."""

    model: Model
    parts: list[tuple[Input, Source]]  # one a sentence


class StepwiseModel(Model):
    network: EncoderDecoder

    def __init__(self, checkpoint: Checkpoint) -> None:
        super().__init__(checkpoint)
        self.beam: int = self.config["beam"]
        self.length_alpha: float = self.config["length_alpha"]
        self.settings()
        decoder = Decoder(DecoderConfig(**self.config["decoder"]), len(self.vocabulary))
        self.network = EncoderDecoder(self.build_encoder(), decoder).eval()

    @abstractmethod
    def build_encoder(self) -> nn.Module:
        """The trained part of the encoder."""

    @abstractmethod
    def read(self, source: Any) -> list[Input]:
        """Check and clean what the user gave: one Input for each photo or sentence."""

    @abstractmethod
    def run_encoder(self, given: Input) -> Source:
        """Encode one input, without its `hidden` positions."""

    @abstractmethod
    def output_pieces(self, text: str) -> list[str]:
        """Split an output that the user typed."""

    @abstractmethod
    def longest_output(self, given: Input) -> int:
        """The default limit on a search's steps."""

    @torch.inference_mode()
    def encode(self, source: Any, hide: Any = None) -> Encoded:
        """Run the encoder. `hide` lists source positions to blank out before it runs."""
        if isinstance(source, Encoded):
            if source.model is not self:
                raise InputError("Another model encoded this input. Give the input itself.")
            if hide is None:
                return source
            inputs = [given for given, _ in source.parts]
        else:
            inputs = self.read(source)
        if hide is not None:
            inputs = [self.with_hidden(_only(inputs, "hide"), hide)]
        return Encoded(self, [(given, self.run_encoder(given)) for given in inputs])

    def with_hidden(self, given: Input, hide: Any) -> Input:
        hidden = options.positions("hide", hide, given.positions)
        return replace(given, hidden=sorted({*given.hidden, *hidden}))

    def settings(self, **given: Any) -> dict[str, Any]:
        beam, alpha = given.get("beam"), given.get("length_alpha")
        beam = self.beam if beam is None else beam
        alpha = self.length_alpha if alpha is None else alpha
        return {
            "beam": options.whole_number("beam", beam, 1, options.MAX_BEAM),
            "length_alpha": options.number("length_alpha", alpha, 0, options.MAX_LENGTH_ALPHA),
        }

    def generate(
        self,
        source: Any,
        *,
        beam: int | None = None,
        length_alpha: float | None = None,
        temperature: float | None = None,
        seed: int | None = None,
        max_length: int | None = None,
        prefix: str | Sequence[str] = (),
        hide: Any = None,
        block: Any = None,
        attention: Mapping[int, Any] | None = None,
    ) -> Trace:
        """Search for an output by beam search or, given a `temperature`, sample one.

        The last four options ask "what if": `prefix` forces the first tokens, `hide` blanks
        source positions before encoding, `block` only keeps attention off them, and `attention`
        sets the weights of chosen output positions.
        """
        if temperature is not None:
            temperature = options.number("temperature", temperature, 0, options.MAX_TEMPERATURE)
            if beam not in (None, 1):
                raise InputError(
                    "Give a beam width to search or a temperature to sample, not both."
                )
            beam = 1
        width, alpha = self.settings(beam=beam, length_alpha=length_alpha).values()
        if max_length is not None:
            options.whole_number("max_length", max_length, 1, options.MAX_OUTPUT_TOKENS)
        if seed is not None:
            options.whole_number("seed", seed, 0, 2**64 - 1)
        rng = np.random.default_rng(seed)
        pieces = self._pieces(prefix)
        forced = self.vocabulary.look_up(pieces)
        if max_length is not None and max_length <= len(pieces):
            raise InputError("max_length must leave room for a token after the prefix.")

        parts = self.encode(source, hide).parts
        if pieces:
            _only(parts, "prefix")
        traces = []
        for given, stepper in self._steppers(parts, block, attention):
            limit = max_length or max(self.longest_output(given), len(forced) + 10)
            if temperature:
                search = sample(stepper, temperature, rng, limit, forced)
            else:
                search = beam_search(stepper, width, alpha, limit, forced)
            traces.append(self._trace(search, given, pieces))
        return Trace.of_sentences(traces)

    def score(
        self,
        source: Any,
        output: str | Sequence[str],
        *,
        hide: Any = None,
        block: Any = None,
        attention: Mapping[int, Any] | None = None,
        seed: int | None = None,
    ) -> Trace:
        """The Trace of an `output` that you give, as text or as a list of tokens.

        `seed` has no effect on soft attention, which draws nothing.
        """
        steppers = self._steppers(self.encode(source, hide).parts, block, attention)
        traces = []
        outputs = self.split_output(output, len(steppers))
        for (given, stepper), part in zip(steppers, outputs, strict=True):
            pieces = self._pieces(part)
            if isinstance(part, str) and not pieces:
                raise InputError("There is nothing to score. Type at least one word.")
            search = follow(stepper, self.vocabulary.look_up(pieces))
            traces.append(self._trace(search, given, pieces))
        return Trace.of_sentences(traces)

    def split_output(
        self, output: str | Sequence[str], parts: int
    ) -> Sequence[str | Sequence[str]]:
        """One output for each part of the input."""
        return [output]

    def _pieces(self, output: str | Sequence[str] | None) -> list[str]:
        too_long = InputError(f"An output can have {options.MAX_OUTPUT_TOKENS} tokens at most.")
        if isinstance(output, str):
            if len(output) > 100 * options.MAX_OUTPUT_TOKENS:
                raise too_long
            output = self.output_pieces(output)
        output = [] if output is None else output
        if not isinstance(output, Sequence) or not all(isinstance(p, str) for p in output):
            raise InputError("An output is a text or a list of tokens.")
        if len(output) > options.MAX_OUTPUT_TOKENS:
            raise too_long
        return list(output)

    def _steppers(
        self, parts: list[tuple[Input, Source]], block: Any, attention: Mapping[int, Any] | None
    ) -> list[tuple[Input, DecoderStepper]]:
        decoder = self.network.decoder
        weights = {}
        if block is not None or attention is not None:
            if decoder.config.context != "attention":
                raise InputError(f"{self.name} has no attention to block or to set.")
            given, source = _only(parts, "block or attention")
            blocked = options.positions("block", block, given.positions)
            if len(blocked) == given.positions:
                raise InputError("Attention needs at least one position that is not blocked.")
            mask = source.mask.clone()
            mask[:, blocked] = False
            parts = [(replace(given, blocked=blocked), source._replace(mask=mask))]
            checked = options.hand_set_weights(
                {} if attention is None else attention, given.positions, decoder.config.softmax
            )
            weights = {position: torch.from_numpy(row) for position, row in checked.items()}
        pieces = self.vocabulary.pieces
        return [
            (given, DecoderStepper(decoder, pieces, source, weights)) for given, source in parts
        ]

    def _trace(self, search: Search, given: Input, typed: list[str]) -> Trace:
        for node, piece in zip(search.hypotheses[0].path(), typed, strict=False):
            node.piece = piece  # an unknown word is shown as it was typed
        return Trace.of_search(search, given, self.vocabulary.join, DecoderStepper.unwritable)


Part = TypeVar("Part")


def _only(parts: Sequence[Part], option: str) -> Part:
    if len(parts) > 1:
        raise InputError(f"Use {option} on one sentence at a time; this text has {len(parts)}.")
    return parts[0]
