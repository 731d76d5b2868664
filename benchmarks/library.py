"""The library and the command, against the bare networks."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import torch
from transformers import Dinov2Model

import condgen
from benchmarks.inputs import FRENCH, phone_photo, story
from condgen.app.presets import example_photos
from condgen.tasks.pretrained import encoder_folder


def compare(
    baseline: tuple[str, Callable[[], object]],
    jobs: dict[str, Callable[[], object]],
    rounds: int = 15,
) -> None:
    """Takes turns, so that a busy moment slows all alike."""
    jobs = dict([baseline]) | jobs
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(rounds + 1):
        for name, job in jobs.items():
            started = time.perf_counter()
            job()
            times[name].append(time.perf_counter() - started)
    medians = {name: median(seconds[1:]) for name, seconds in times.items()}
    for name, seconds in medians.items():
        print(f"{name:<52}{1000 * seconds:8.1f} ms {seconds / medians[baseline[0]]:6.2f}×")
    print()


@torch.inference_mode()
def captioning(folder: Path) -> None:
    model, photo = condgen.load("caption-soft"), example_photos()["coffee"]
    bare, pixels = Dinov2Model.from_pretrained(encoder_folder()), torch.randn(1, 3, 224, 224)
    encoded = model.encode(photo)
    jobs = {
        "file → beam-5 caption, 600 × 400 JPEG": lambda: model.generate(photo, beam=5),
        "another width (10), already encoded": lambda: model.generate(encoded, beam=10),
        "a forced word, already encoded": lambda: model.generate(encoded, prefix="a bowl"),
    }
    for name, width in (("12 MP.jpg", 4000), ("50 MP.jpg", 8165), ("12 MP.heic", 4000)):
        phone_photo(width).save(file := folder / name, quality=90 if "jpg" in name else 50)
        jobs[f"file → beam-5 caption, {name}"] = lambda file=file: model.generate(file, beam=5)
    compare(("one bare fp32 pass of the encoder", lambda: bare(pixels)), jobs)


@torch.inference_mode()
def translation(sentence: str) -> None:
    model = condgen.load("fr-en")
    network, trace = model.network, model.generate(sentence, beam=5)
    tokens, steps = torch.full((1, len(trace.source_tokens)), 9), len(trace.search.steps)

    def bare() -> None:
        source = network.encoder(tokens)
        state, previous = network.decoder.start(source, 5), torch.full((5, 1), 9)
        for _ in range(steps):
            features, _, state = network.decoder(previous, state, source)
            network.decoder.logits(features).log_softmax(dim=-1)

    compare(
        (f"bare encoder ({tokens.shape[1]} tokens) and {steps} decoder steps", bare),
        {"text → recorded beam-5 translation": lambda: model.generate(sentence, beam=5)},
        rounds=40,
    )


def memory() -> None:
    model = condgen.load("memory")
    words = torch.randint(4, 100, (1, 51, 6))
    jobs = {
        f"story of {n} sentences → answer": partial(model.generate, story(n)) for n in (5, 50, 320)
    }
    with torch.inference_mode():
        compare(("the bare network on 50 sentences", lambda: model.network(words)), jobs, rounds=40)


def commands() -> None:
    def python(*arguments: str) -> Callable[[], object]:
        return lambda: subprocess.run([sys.executable, *arguments], check=True, capture_output=True)

    run = ("-m", "condgen", "run")
    compare(
        ("python -c 'import torch'", python("-c", "import torch")),
        {
            "condgen run fr-en": python(*run, "fr-en", FRENCH[0]),
            "condgen run caption-soft": python(*run, "caption-soft", str(example_photos()["cat"])),
        },
        rounds=3,
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        captioning(Path(scratch))
    for text in ("Merci.", FRENCH[0], ", et ".join(s.rstrip(".") for s in FRENCH[:4])):
        translation(text)
    memory()
    commands()
