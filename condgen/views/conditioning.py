"""A model and its Traces → one card of the conditioning viewer."""

from collections.abc import Mapping

from condgen.models.decoder import DecoderConfig
from condgen.search.trace import Trace
from condgen.views.encoding import Data


def conditioning_card(title: str, config: DecoderConfig, traces: Mapping[str, Trace]) -> Data:
    return {
        "title": title,
        "firstState": config.first_state,
        "context": config.context,
        "outputs": [_output(label, trace) for label, trace in traces.items()],
    }


def _output(label: str, trace: Trace) -> Data:
    assert trace.search is not None
    path = trace.search.hypotheses[0].path()
    return {
        "label": label,
        "text": trace.text,
        "finished": trace.finished,
        "steps": [{"logP": node.log_prob, "total": node.total} for node in path],
    }
