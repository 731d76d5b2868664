"""Encodes each input once, however many settings a visitor tries on it."""

from collections.abc import Sequence
from functools import lru_cache

import streamlit as st

from condgen.app.inputs import Given
from condgen.tasks.stepwise import Encoded, StepwiseModel

KEPT_FOR_A_VISITOR = 12


def sentence_of(model: StepwiseModel, given: Given) -> Given:
    """The input itself or, of several sentences, the one that the visitor picks."""
    parts = [part.text for part, _ in encoded(model, given).parts]
    if len(parts) == 1:
        return given
    st.text(model.generate(encoded(model, given)).text)
    index = st.selectbox(
        "Translated one by one. Look inside:",
        range(len(parts)),
        format_func=lambda i: f"{i + 1}. {parts[i]}",
        key=f"sentence {given.key}",
        persist_state="session",
    )
    return Given(parts[index], parts[index])


def encoded(model: StepwiseModel, given: Given, hide: Sequence[int] = ()) -> Encoded:
    if given.is_example and not hide:
        return _encode_example(model, given)
    if "encode" not in st.session_state:
        st.session_state["encode"] = lru_cache(KEPT_FOR_A_VISITOR)(_encode)
    result: Encoded = st.session_state["encode"](model, given, tuple(hide))
    return result


def _encode(model: StepwiseModel, given: Given, hide: tuple[int, ...] = ()) -> Encoded:
    return model.encode(given.value, hide or None)


_encode_example = lru_cache(128)(_encode)
