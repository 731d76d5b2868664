import pytest
import torch
from torch.nn.functional import cosine_similarity, scaled_dot_product_attention

from condgen.models.attention import Attention, CosineMatch, DotMatch
from condgen.models.decoder import Decoder, DecoderConfig
from condgen.models.source import Source

CONFIGS = [
    {"first_state": "zero", "context": "none"},
    {"first_state": "summary", "context": "none"},
    {"context": "none"},
    {"context": "summary"},
    *({"match": match} for match in ("cosine", "dot", "bilinear", "network")),
    {"softmax": False},
]


@pytest.fixture
def source():
    torch.manual_seed(0)
    mask = torch.tensor([[True] * 5, [True] * 3 + [False] * 2])
    return Source(torch.randn(2, 5, 8), mask, torch.randn(2, 8))


def run(decoder, tokens, source):
    state = decoder.start(source, len(tokens) // len(source.vectors))
    return decoder(tokens, state, source).features


def test_dot_attention_equals_torchs(source):
    queries = torch.randn(2, 4, 8)
    expected = scaled_dot_product_attention(
        queries, source.vectors, source.vectors, source.mask[:, None], scale=1
    )
    torch.testing.assert_close(Attention(DotMatch())(queries, source).context, expected)


def test_cosine_match_equals_torchs(source):
    queries = torch.randn(2, 4, 8)
    expected = cosine_similarity(queries[:, :, None], source.vectors[:, None], dim=-1)
    torch.testing.assert_close(CosineMatch()(queries, source.vectors), expected)


def test_without_softmax_the_scores_are_the_weights(source):
    attended = Attention(DotMatch(), softmax=False)(torch.randn(2, 4, 8), source)
    torch.testing.assert_close(attended.weights, attended.scores * source.mask[:, None])


@pytest.mark.parametrize("config", CONFIGS, ids=str)
def test_the_written_out_steps_equal_the_fused_pass(config, source):
    decoder, tokens = Decoder(DecoderConfig(6, 8, 8, **config), 11), torch.randint(11, (6, 4))
    state, stepped = decoder.start(source, 3), []
    for column in tokens.split(1, dim=1):
        features, _, state = decoder(column, state, source)
        stepped.append(features)
    torch.testing.assert_close(torch.cat(stepped, dim=1), run(decoder, tokens, source))


@pytest.mark.parametrize("config", CONFIGS, ids=str)
def test_each_row_reads_only_its_own_source(config, source):
    decoder, tokens = Decoder(DecoderConfig(6, 8, 8, **config), 11), torch.randint(11, (6, 4))
    second = Source(*(part[1:] for part in source))
    torch.testing.assert_close(run(decoder, tokens, source)[3:], run(decoder, tokens[3:], second))


@pytest.mark.parametrize(
    ("config", "reads_summary", "reads_vectors"),
    [
        ({"first_state": "zero", "context": "none"}, False, False),
        ({"first_state": "summary", "context": "none"}, True, False),
        ({"first_state": "zero", "context": "summary"}, True, False),
        ({"first_state": "zero", "context": "attention"}, False, True),
    ],
)
def test_the_config_decides_what_reaches_the_decoder(config, reads_summary, reads_vectors, source):
    decoder, tokens = Decoder(DecoderConfig(6, 8, 8, **config), 11), torch.randint(11, (2, 4))

    def matters(**change):
        changed = run(decoder, tokens, source._replace(**change))
        return not torch.allclose(changed, run(decoder, tokens, source))

    assert matters(summary=-source.summary) == reads_summary
    assert matters(vectors=-source.vectors) == reads_vectors
