import streamlit as st

from condgen.app import inputs, lesson, library
from condgen.app.card import card_button
from condgen.app.links import beam_search_button
from condgen.app.what_if import explore
from condgen.models.attention import Attention, BilinearMatch
from condgen.models.decoder import Decoder
from condgen.models.lstm import LSTM
from condgen.tasks.captioning import Captioner

heading = lesson.heading("captioning")
names = ["caption-soft", *library.own_models("captioning")]
model = library.model(
    inputs.model_choice(heading, "captioner", {name: name for name in names}), Captioner
)
beam_search_button(heading, model)
card_button(heading, model)

photo = inputs.photo_input()
with lesson.refusals(), st.container():
    explore("captioning", model, photo, own="caption")
    st.caption(photo.credit)

lesson.ending("captioning", Attention.forward, BilinearMatch, Decoder.forward, LSTM.step)
