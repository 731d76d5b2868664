"""Traces → the data of the photo viewer and the alignment viewer."""

from collections.abc import Mapping

from condgen.data.vocabulary import EOS
from condgen.search.frontier import RIVALS
from condgen.search.trace import Trace
from condgen.views.encoding import Data, labeller, pack, source_data


def viewer_for(trace: Trace) -> str:
    return "photo" if trace.grid else "alignment"


def attention_data(traces: Mapping[str, Trace], focus: int | None = None) -> Data:
    """One pane for each titled Trace of one sentence. `focus` is the step to open on."""
    return {"panes": [_pane(title, trace) for title, trace in traces.items()], "focus": focus}


def _pane(title: str, trace: Trace) -> Data:
    assert trace.search is not None
    label = labeller(node.piece for node in trace.search.steps[0])
    steps = []
    for index, node in enumerate(trace.search.hypotheses[0].path()):
        siblings = [rival for rival in trace.search.steps[index] if rival.parent is node.parent]
        rivals = siblings[:RIVALS] if node in siblings[:RIVALS] else [*siblings[: RIVALS - 1], node]
        step = {
            "label": label(node.piece),
            "logP": node.log_prob,
            "total": node.total,
            "end": node.token == EOS,
            "forced": node.forced,
            "unknown": index in trace.unknown,
            "rivals": [
                {"piece": r.piece, "label": label(r.piece), "logP": r.log_prob, "chosen": r is node}
                for r in rivals
            ],
        }
        if node.reading:
            step |= {name: pack(numbers) for name, numbers in node.reading._asdict().items()}
        steps.append(step)
    return {
        "title": title,
        "text": trace.text,
        "tokens": trace.tokens,
        "finished": trace.finished,
        "source": source_data(trace.source),
        "steps": steps,
    }
