"""Puts a browser viewer on a page. Stepping and hovering in it never reach the server."""

import json
from collections.abc import Callable
from typing import Any

import streamlit as st

from condgen.views import bundle
from condgen.views.encoding import Data

# Streamlit calls this after a change of theme too, which must not reset the viewer.
_ADAPTER = """
export default function ({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector(".viewer");
  if (root.shown === data) return;
  root.shown = data;
  const send = (action) => setTriggerValue("action", action);
  mount(root, JSON.parse(data), { send, memory: (root.memory ??= {}) });
}
"""


def show(viewer: str, data: Data, key: str, on_action: Callable[[Any], None] | None = None) -> None:
    """`on_action` gets what the visitor asks for in the viewer, before the page runs again."""

    def act() -> None:
        if on_action and (action := st.session_state[key].get("action")):
            on_action(action)

    _component(viewer)(key=key, data=json.dumps(data), on_action_change=act)


@st.cache_resource(show_spinner=False)
def _component(viewer: str) -> Callable[..., Any]:
    return st.components.v2.component(
        f"condgen_{viewer}",
        html='<div class="viewer"></div>',
        css=bundle.style(viewer),
        js=bundle.script(viewer) + _ADAPTER,
    )
