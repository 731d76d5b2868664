"""The live hypotheses of a search, and the two moves that every search is made of."""

from collections.abc import Sequence

import numpy as np

from condgen.search.protocol import Floats, Step, Stepper
from condgen.search.tree import Fate, Node

RIVALS = 5  # so many next tokens are recorded for every hypothesis, however low they rank


class Frontier:
    def __init__(self, model: Stepper) -> None:
        self.model = model
        self.live = [Node(None, model.bos, model.pieces[model.bos], fate=Fate.KEPT)]
        self.steps: list[list[Node]] = []
        self._state = model.start()

    def predict(self) -> Step:
        """Run the model one step for all live hypotheses."""
        tokens = [hypothesis.token for hypothesis in self.live]
        return self.model.step(self._state, tokens, position=len(self.steps))

    def expand(self, step: Step, best: int, also: int | None = None) -> list[Node]:
        """Extend each hypothesis by each token, and record the candidates, likeliest first.

        Of those hypotheses × vocabulary candidates, only some become nodes: the `best` overall,
        each hypothesis's rivals, and the token `also`. Ties go to the lower token id.
        """
        totals = step.log_probs + np.array([[hypothesis.total] for hypothesis in self.live])
        totals[:, self.model.unwritable] = -np.inf
        bar = np.minimum(_kth_largest(totals.ravel(), best), _kth_largest(totals, RIVALS))
        wanted = totals >= np.maximum(bar, np.finfo(float).min)  # never a token of probability 0
        if also is not None:
            wanted[:, also] = True

        candidates = []
        for index in np.flatnonzero(wanted).tolist():
            row, token = divmod(index, totals.shape[1])
            parent, log_prob = self.live[row], step.log_probs.item(index)
            candidates.append(
                Node(
                    parent,
                    token,
                    self.model.pieces[token],
                    log_prob,
                    total=parent.total + log_prob,
                    length=parent.length + 1,
                    reading=step.readings[row] if step.readings else None,
                )
            )
        candidates.sort(key=lambda candidate: (-candidate.total, candidate.token))
        self.steps.append(candidates)
        return candidates

    def advance(self, step: Step, survivors: list[Node]) -> None:
        """Go on with `survivors`, each from its parent's state."""
        row_of: dict[Node | None, int] = {node: row for row, node in enumerate(self.live)}
        rows = np.array([row_of[survivor.parent] for survivor in survivors], dtype=np.int64)
        self._state = tuple(part[rows] for part in step.state)
        self.live = survivors
        for survivor in survivors:
            survivor.fate = Fate.KEPT

    def take(self, step: Step, token: int) -> Node:
        """Extend the one live hypothesis by `token`, whatever its rank."""
        candidates = self.expand(step, best=1, also=token)
        for candidate in candidates:
            candidate.fate = Fate.PASSED_OVER
        chosen = next(candidate for candidate in candidates if candidate.token == token)
        self.advance(step, [chosen])
        if token == self.model.eos:
            chosen.fate = Fate.FINISHED
        return chosen

    def force(self, tokens: Sequence[int]) -> None:
        for token in tokens:
            self.take(self.predict(), token).forced = True


def _kth_largest(values: Floats, k: int) -> Floats:
    """(…, n) → (…, 1). With fewer than k values, the smallest."""
    index = max(values.shape[-1] - k, 0)
    return np.partition(values, index, axis=-1)[..., index, None]
