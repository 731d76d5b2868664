"""A visitor's edits to a run, and the runs before and after them."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from condgen.app import viewer
from condgen.app.inputs import Given
from condgen.app.lesson import refusals, show_notes
from condgen.app.runs import encoded
from condgen.data.vocabulary import EOS, SPECIAL_PIECES
from condgen.search.trace import Trace
from condgen.tasks.stepwise import StepwiseModel
from condgen.views.attention import attention_data, viewer_for


@dataclass
class WhatIf:
    about: tuple[str, Given]  # the model and input that these edits apply to
    hide: list[int] = field(default_factory=list)
    block: list[int] = field(default_factory=list)
    prefix: list[str] = field(default_factory=list)
    weights: dict[int, list[float]] = field(default_factory=dict)
    output: str = ""
    focus: int | None = None

    def apply(self, action: dict[str, Any]) -> None:
        """Take one request from a viewer."""
        match action:
            case {"hide": positions}:
                self.hide = sorted(positions)
            case {"block": positions}:
                self.block = sorted(positions)
            case {"force": prefix}:
                self._go_on_from(prefix, step=len(prefix) - 1)
            case {"weigh": {"prefix": prefix, "weights": weights}}:
                self._go_on_from(prefix, step=len(prefix))
                self.weights[len(prefix)] = weights
            case {"output": output}:
                self.output, self.prefix, self.weights = output.strip(), [], {}
        self.focus = action.get("step")

    def _go_on_from(self, prefix: list[str], step: int) -> None:
        self.prefix, self.output = prefix, ""
        self.weights = {earlier: row for earlier, row in self.weights.items() if earlier <= step}

    def edits(self) -> list[str]:
        made = {
            f"{len(self.hide)} hidden": self.hide,
            f"{len(self.block)} blocked": self.block,
            "weights set by hand": self.weights,
            "token forced": self.prefix and len(self.prefix) not in self.weights,
            "your own words": self.output,
        }
        return [edit for edit, is_made in made.items() if is_made]

    def run(self, model: StepwiseModel) -> Trace:
        source = encoded(model, self.about[1], self.hide)
        changes: dict[str, Any] = {"block": self.block or None, "attention": self.weights or None}
        if self.output:
            return model.score(source, self.output, **changes)
        if self.prefix[-1:] == [SPECIAL_PIECES[EOS]]:
            return model.score(source, self.prefix[:-1], **changes)
        return model.generate(source, prefix=self.prefix, **changes)


def explore(
    page: str, model: StepwiseModel, given: Given, own: str, **viewer_options: Any
) -> WhatIf:
    """The attention viewer, with a box for one's `own` output, and any edit beside the original."""
    state = st.session_state

    def reset() -> None:
        state[page] = WhatIf((model.name, given))

    if page not in state or state[page].about != (model.name, given):
        reset()
    what_if: WhatIf = state[page]

    before = model.generate(encoded(model, given))
    show_notes(before.source.notes)
    traces = {"": before}
    with st.container():
        if edits := what_if.edits():
            with refusals():
                traces = {"Before": before, f"After: {', '.join(edits)}": what_if.run(model)}
    data = attention_data(traces, what_if.focus) | viewer_options
    data |= {"edited": bool(edits), "own": {"name": own, "text": what_if.output}}
    viewer.show(
        viewer_for(before),
        data,
        key=f"{page} viewer",
        on_action=lambda action: reset() if "reset" in action else what_if.apply(action),
    )
    return what_if
