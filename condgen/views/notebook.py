"""A Trace in a notebook: the pages' own viewer, inside a frame."""

import html
import json

from condgen.search.trace import Trace
from condgen.views import bundle
from condgen.views.attention import attention_data, viewer_for
from condgen.views.hops import hops_pane

FRAME_HEIGHT = 620


def notebook_html(trace: Trace) -> str:
    if trace.attention is None:
        return f"<p>{html.escape(trace.text)}</p>"
    return "".join(map(_frame, trace.parts))


def _frame(trace: Trace) -> str:
    viewer = "hops" if trace.hops else viewer_for(trace)
    shown = {"panes": [hops_pane("", trace)]} if trace.hops else attention_data({"": trace})
    data = json.dumps(shown).replace("<", "\\u003c")
    page = (
        f'<!doctype html><meta charset="utf-8"><style>{bundle.style(viewer)}</style>'
        f'<body style="background: white"><div class="viewer"></div><script type="module">'
        f"{bundle.script(viewer)}\n"
        f'mount(document.querySelector(".viewer"), {data}, {{ memory: {{}} }});</script>'
    )
    return (
        f'<iframe title="Attention" sandbox="allow-scripts" srcdoc="{html.escape(page)}" '
        f'style="width: 100%; height: {FRAME_HEIGHT}px; border: 0"></iframe>'
    )
