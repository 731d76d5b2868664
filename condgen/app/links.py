"""Ways from one lesson into another."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from condgen.app.course import BEAM_SEARCH
from condgen.tasks.model import Model

SEARCHED = "searched"  # the key of the beam search page's choice of model


def beam_search_button(place: DeltaGenerator, model: Model) -> None:
    if place.button("See the search", icon=f":material/{BEAM_SEARCH.icon}:"):
        st.session_state[SEARCHED] = model.name
        st.switch_page(BEAM_SEARCH.page())
