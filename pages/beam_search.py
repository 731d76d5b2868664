import streamlit as st

from condgen.app import inputs, lesson, library, viewer
from condgen.app.card import card_button
from condgen.app.links import SEARCHED
from condgen.app.runs import encoded, sentence_of
from condgen.app.toy_editor import edit_forks
from condgen.search.beam import beam_search, can_beat, prune
from condgen.search.frontier import Frontier
from condgen.tasks.stepwise import StepwiseModel
from condgen.tasks.toy_trees import TOY_TREES
from condgen.views.tree import tree_data

heading = lesson.heading("beam_search")
name = heading.selectbox(
    "Search in",
    [*TOY_TREES, *(name for name, task in library.tasks().items() if task != "memory")],
    format_func=lambda name: f"Toy tree: {name}" if name in TOY_TREES else f"Model: {name}",
    key=SEARCHED,
    width=290,
    persist_state="session",
)
model = None if name in TOY_TREES else library.model(name, StepwiseModel)
width = heading.slider(
    "Beam width B",
    1,
    10,
    min(model.beam, 10) if model else 2,
    key=f"width {name}",
    width=170,
    persist_state="session",
)
alpha = heading.slider(
    "Length exponent α",
    0.0,
    2.0,
    model.length_alpha if model else 0.0,
    step=0.05,
    key=f"alpha {name}",
    width=170,
    persist_state="session",
)

if model is None:
    picture = st.container()
    tree = edit_forks(TOY_TREES[name])
    with picture:
        viewer.show("tree", tree_data(tree.generate(width, alpha), tree.generate(1)), "toy tree")
else:
    is_photo = model.config["task"] == "captioning"
    input_column, card_column = st.columns([6, 1])
    with input_column:
        given = inputs.photo_input() if is_photo else inputs.text_input(model, "The input")
    card_button(card_column, model)
    with lesson.refusals():
        source = encoded(model, sentence_of(model, given))
        trace = model.generate(source, beam=width, length_alpha=alpha)
        lesson.show_notes(trace.source.notes)
        greedy = model.generate(source, beam=1)
        viewer.show("tree", tree_data(trace, greedy, len(model.vocabulary)), "tree")

lesson.ending("beam_search", beam_search, prune, can_beat, Frontier.expand)
