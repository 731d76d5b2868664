"""Ancestral sampling: draw a token, feed it back, and repeat."""

from collections.abc import Sequence

import numpy as np

from condgen.search.frontier import Frontier
from condgen.search.protocol import Stepper
from condgen.search.tree import Search, Stop


def sample(
    model: Stepper,
    temperature: float,
    rng: np.random.Generator,
    max_length: int,
    prefix: Sequence[int] = (),
) -> Search:
    """Draw each token with chance ∝ P^(1 / temperature). The record holds the model's own P."""
    frontier = Frontier(model)
    frontier.force(prefix)
    while len(frontier.steps) < max_length:
        step = frontier.predict()
        log_probs = step.log_probs[0].astype(float)
        log_probs[list(model.unwritable)] = -np.inf
        chances = np.exp(log_probs - log_probs.max()) ** (1 / temperature)
        token = int(rng.choice(len(chances), p=chances / chances.sum()))
        frontier.take(step, token)
        if token == model.eos:
            return Search(frontier.steps, frontier.live, Stop.EXHAUSTED)
    return Search(frontier.steps, frontier.live, Stop.LENGTH_LIMIT)
