"""One number to edit for each fork of a toy tree."""

from dataclasses import replace

import streamlit as st

from condgen.tasks.toy_trees import ToyTree


def edit_forks(tree: ToyTree) -> ToyTree:
    st.markdown(f"{tree.lesson} Change a probability, and the other branch gets the rest:")
    forks = {}
    for column, (prefix, usual) in zip(
        st.columns(len(tree.forks)), tree.forks.items(), strict=True
    ):
        token = tree.next_tokens[prefix][0]
        forks[prefix] = column.number_input(
            f"P({token} | {prefix})" if prefix else f"P({token})",
            min_value=0.0,
            max_value=1.0,
            value=usual,
            step=0.05,
            key=f"fork {tree.title} {prefix}",
            persist_state="session",
        )
    return replace(tree, forks=forks)
