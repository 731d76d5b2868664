"""The one training loop."""

import random
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import nn
from tqdm import tqdm

from condgen.data.batches import Batch, Example, collate, group
from condgen.models.precision import has_fast_bfloat16
from condgen.training.objectives import Objective
from condgen.training.optimisers import build_optimisers, learning_rate_factor
from condgen.training.snapshots import History, restore_snapshot, save_snapshot

FEWEST_UPDATES = 16  # an epoch; a teacher's few hundred pairs would otherwise be one batch


@dataclass(frozen=True)
class Plan:
    epochs: int
    batch_tokens: int
    learning_rate: float
    weight_decay: float = 0.1
    label_smoothing: float = 0.1
    restart: float = 1.0  # the share of the run after which the learning rate rises again
    seed: int = 0


@dataclass(frozen=True)
class Material:
    """What a run learns from."""

    draw_epoch: Callable[
        [random.Random, float], Sequence[Example]
    ]  # given the share of epochs done
    augment: Callable[[Batch], Batch]  # changes a batch at random
    dev: Sequence[Example]
    size: int  # how many different training examples there are


def fit(
    network: nn.Module, material: Material, objective: Objective, plan: Plan, snapshot: Path
) -> History:
    """Train, going on from `snapshot` if it exists, and renew it after every epoch."""
    optimisers = build_optimisers(network, plan.weight_decay)
    history = restore_snapshot(snapshot, network, optimisers) if snapshot.exists() else []
    for epoch in range(len(history), plan.epochs):
        # Seeded by epoch, so that a resumed run repeats an uninterrupted one.
        rng = random.Random(f"{plan.seed} {epoch}")
        torch.manual_seed(rng.getrandbits(32))
        started = time.perf_counter()
        drawn = material.draw_epoch(rng, epoch / plan.epochs)
        batch_tokens = min(plan.batch_tokens, 1 + sum(e.tokens for e in drawn) // FEWEST_UPDATES)
        groups = group(drawn, batch_tokens, rng)
        label = f"Epoch {epoch + 1}/{plan.epochs}"
        total_loss = total_tokens = 0.0
        network.train()
        for index, examples in enumerate(tqdm(groups, label, leave=False, disable=None)):
            batch = material.augment(collate(examples))
            with torch.autocast("cpu", enabled=has_fast_bfloat16()):
                losses = objective(network, batch, plan.label_smoothing)
            # A fixed divisor gives every token the same say, in small batches too.
            (losses.sum() / batch_tokens).backward()  # type: ignore[no-untyped-call]
            progress = (epoch + (index + 0.5) / len(groups)) / plan.epochs
            _update(
                network,
                optimisers,
                plan.learning_rate * learning_rate_factor(progress, plan.restart),
            )
            total_loss += losses.sum().item()
            total_tokens += len(losses)

        loss, dev_loss = total_loss / total_tokens, _dev_loss(network, objective, material.dev)
        seconds = time.perf_counter() - started
        history.append(
            {"loss": round(loss, 4), "dev_loss": round(dev_loss, 4), "seconds": round(seconds, 1)}
        )
        save_snapshot(snapshot, network, optimisers, history)
        print(
            f"{label}: loss {loss:.3f}, dev loss {dev_loss:.3f}, {seconds:.0f} s", file=sys.stderr
        )
    network.eval()
    return history


def _update(
    network: nn.Module, optimisers: Sequence[torch.optim.Optimizer], learning_rate: float
) -> None:
    torch.nn.utils.clip_grad_norm_(network.parameters(), max_norm=1.0)
    for optimiser in optimisers:
        optimiser.param_groups[0]["lr"] = learning_rate
        optimiser.step()
        optimiser.zero_grad()


@torch.no_grad()
def _dev_loss(network: nn.Module, objective: Objective, examples: Sequence[Example]) -> float:
    """Nats a token, without dropout or label smoothing."""
    network.eval()
    losses = []
    for batch in map(collate, group(examples, tokens=4000, rng=random.Random(0))):
        with torch.autocast("cpu", enabled=has_fast_bfloat16()):
            losses.append(objective(network, batch, 0))
    return torch.cat(losses).mean().item()
