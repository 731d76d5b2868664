import io
import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import ExifTags, Image

from condgen import InputError
from condgen.data.entities import coverage
from condgen.paths import ENCODER_VARIABLE
from condgen.tasks.pretrained import photo_encoder


@pytest.mark.parametrize(
    ("name", "words"),
    [("cat", {"cat"}), ("coffee", {"cup", "coffee"}), ("photographer", {"man", "camera"})],
)
def test_captions_name_the_subject(captioner, photos, name, words):
    assert words & set(captioner.generate(photos[name]).tokens)


def test_a_cat_is_not_a_dog(captioner, cat):
    def log_prob(animal):
        return captioner.score(cat, f"a close up of a {animal}").log_prob

    assert log_prob("cat") > log_prob("dog") + 2


@pytest.mark.parametrize("corner", [(0, 0), (1, 0), (0, 1)])
def test_attention_finds_the_cat_and_columns_run_row_by_row(captioner, photos, corner):
    scene = Image.open(photos["rocket"]).resize((600, 400))
    scene.paste(Image.open(photos["cat"]).resize((300, 200)), (300 * corner[0], 200 * corner[1]))
    weights = captioner.score(scene, "a cat").attention[1].reshape(2, 8, 2, 8).sum(axis=(1, 3))
    assert weights[corner[1], corner[0]] > 0.5


def test_a_turned_photo_gets_the_same_caption(captioner, photos, cat):
    exif, file = Image.Exif(), io.BytesIO()
    exif[ExifTags.Base.Orientation] = 6
    Image.open(photos["cat"]).rotate(90, expand=True).save(file, "PNG", exif=exif)
    assert np.array_equal(captioner.generate(file).attention, captioner.generate(cat).attention)


def test_nothing_under_the_paint_reaches_the_model(captioner, photos):
    cat = Image.open(photos["cat"]).resize((448, 448))
    other = cat.copy()
    other.paste("red", (0, 0, 448, 224))
    top = np.arange(256).reshape(16, 16) < 128
    first, second = captioner.generate(cat, hide=top), captioner.generate(other, hide=range(128))
    assert first.log_prob == second.log_prob
    assert "cat" not in captioner.generate(cat, hide=range(256)).tokens


def test_an_encoded_photo_is_not_encoded_again(captioner, cat):
    with photo_encoder().register_forward_hook(lambda *_: pytest.fail("encoded again")):
        assert captioner.generate(cat, beam=7, prefix="A Dog").tokens[:2] == ["a", "dog"]


def test_unknown_words_are_scored_and_marked(captioner, cat):
    trace = captioner.score(cat, "A zyzzyva, sleeping.")
    assert (trace.tokens, trace.unknown) == (["a", "zyzzyva", "sleeping"], [1])
    assert trace.attention.shape == (3, 256)
    with pytest.raises(InputError, match="at least one word"):
        captioner.score(cat, " ... ")


def test_it_never_writes_the_unknown_token(captioner, cat):
    traces = [captioner.generate(cat, temperature=3, seed=seed) for seed in range(5)]
    traces.append(captioner.generate(cat, prefix="a sign that says", beam=10))
    written = {node.piece for trace in traces for step in trace.search.steps for node in step}
    assert len(written) > 100
    assert not written & {"<unk>", "<pad>", "<s>"}


def test_a_one_pixel_photo_gets_a_caption(captioner):
    assert captioner.generate(Image.new("RGB", (1, 1)), hide=[0]).tokens


def test_a_missing_or_broken_encoder_says_how_to_get_it(captioner, photos, tmp_path, monkeypatch):
    monkeypatch.setenv(ENCODER_VARIABLE, str(tmp_path))
    with pytest.raises(InputError, match=r"lacks its files.*condgen models --download"):
        captioner.generate(photos["cat"])
    (tmp_path / "config.json").write_text("{}")
    (tmp_path / "model.safetensors").write_text("cut off")
    with pytest.raises(InputError, match="damaged"):
        captioner.generate(photos["cat"])


def test_without_a_network_the_download_says_what_to_do(tmp_path):
    offline = os.environ | {"HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    offline.pop(ENCODER_VARIABLE, None)
    command = [sys.executable, "-m", "condgen", "models", "--download"]
    result = subprocess.run(command, env=offline, capture_output=True, text=True)
    assert result.returncode == 2
    assert "could not be downloaded" in result.stderr


def test_coverage_counts_overlapping_boxes_once():
    shares = coverage([(0, 0, 0.75, 0.5), (0, 0, 0.5, 0.5)], grid=(2, 2))
    assert shares.tolist() == [1, 0.5, 0, 0]
